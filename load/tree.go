package load

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

// A tree is where a revision's files are: the disk, or a commit laid over it. Paths are absolute.
type tree interface {
	// resolve follows the links in a path.
	resolve(path string) (target string, isDir bool, err error)
	// readDir lists a resolved folder, sorted by name.
	readDir(dir string) ([]dirEntry, error)
	// read returns a resolved file's bytes, in buffer if they fit, and refuses more than limit.
	read(path string, limit int, buffer []byte) ([]byte, error)
	// objectID returns git's id for a resolved file if that is known without reading it.
	objectID(path string) string
	// label says, in an error, which revision is meant. It is empty for the disk.
	label() string
}

type dirEntry struct {
	name string
	kind fs.FileMode
}

func errTooLarge(limit int) error {
	return fmt.Errorf("it is larger than %d MiB, which is the limit", limit>>20)
}

type diskTree struct{}

func (diskTree) resolve(path string) (target string, isDir bool, err error) {
	info, err := os.Stat(path)
	if errors.Is(err, syscall.ENOTDIR) {
		return "", false, fs.ErrNotExist
	} else if err != nil {
		return "", false, err
	}
	target, err = filepath.EvalSymlinks(path)
	return target, info.IsDir(), err
}

func (diskTree) readDir(dir string) ([]dirEntry, error) {
	found, err := os.ReadDir(dir)
	entries := make([]dirEntry, len(found))
	for i, entry := range found {
		entries[i] = dirEntry{entry.Name(), entry.Type()}
	}
	return entries, err
}

func (diskTree) read(path string, limit int, buffer []byte) ([]byte, error) {
	// Without O_NONBLOCK, opening a named pipe would wait for a writer.
	f, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	info, err := f.Stat()
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a regular file")
	case info.Size() > int64(limit):
		return nil, errTooLarge(limit)
	}
	content := slices.Grow(buffer[:0], int(info.Size()))[:info.Size()]
	_, err = io.ReadFull(f, content)
	return content, err
}

func (diskTree) objectID(string) string { return "" }

func (diskTree) label() string { return "" }

// below returns path relative to dir, with forward slashes, if it is dir or lies under it.
func below(dir, path string) (relative string, ok bool) {
	rest, ok := strings.CutPrefix(path, dir)
	switch {
	case !ok || dir == "":
		return "", false
	case rest == "":
		return ".", true
	case os.IsPathSeparator(rest[0]):
		return filepath.ToSlash(rest[1:]), true
	}
	return filepath.ToSlash(rest), os.IsPathSeparator(dir[len(dir)-1])
}

func contains(dir, path string) bool {
	_, ok := below(dir, path)
	return ok
}

// isOnDisk tells the work tree from a commit.
func isOnDisk(t tree) bool { return t.label() == "" }
