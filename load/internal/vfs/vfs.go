// Package vfs reads files from the disk, from a git commit or from a sparse checkout through one
// interface, and walks folders in any of them. All paths are absolute.
package vfs

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/protodiff/protodiff/internal/dirs"
)

// An FS holds the files of one revision. It is safe for concurrent use.
type FS interface {
	// Resolve returns path with its symbolic links followed.
	Resolve(path string) (target string, isDir bool, err error)
	// ReadDir returns the entries of a resolved folder, sorted by name.
	ReadDir(dir string) ([]DirEntry, error)
	// ReadFile returns the content of a resolved file, in buffer if it fits.
	// A file of more than limit bytes is an error.
	ReadFile(path string, limit int, buffer []byte) ([]byte, error)
	// BlobID returns git's ID for a resolved file, or "" if the file is read from the disk.
	BlobID(path string) string
	// Revision returns "git:REF" for a commit, and "" for the disk.
	Revision() string
}

// A DirEntry is a name in a folder.
type DirEntry struct {
	Name string
	Type fs.FileMode
	// BlobID is git's ID for a file or link of a commit.
	BlobID string
}

func compareNames(a, b DirEntry) int { return strings.Compare(a.Name, b.Name) }

// IsDisk reports whether fsys is the disk, possibly with a sparse checkout, rather than a commit.
func IsDisk(fsys FS) bool { return fsys.Revision() == "" }

// Disk is the operating system's file system.
var Disk FS = disk{}

type disk struct{}

func (disk) Resolve(path string) (target string, isDir bool, err error) {
	info, err := os.Stat(path)
	if errors.Is(err, syscall.ENOTDIR) {
		return "", false, fs.ErrNotExist
	} else if err != nil {
		return "", false, err
	}
	target, err = filepath.EvalSymlinks(path)
	return target, info.IsDir(), err
}

func (disk) ReadDir(dir string) ([]DirEntry, error) { return readDir(context.Background(), dir) }

func readDir(ctx context.Context, dir string) ([]DirEntry, error) {
	found, err := dirs.Read(ctx, dir)
	entries := make([]DirEntry, len(found))
	for i, entry := range found {
		entries[i] = DirEntry{Name: entry.Name, Type: entry.Type}
	}
	return entries, err
}

func (disk) ReadFile(path string, limit int, buffer []byte) ([]byte, error) {
	return readFile(path, limit, buffer)
}

// bufferFor returns a slice of a file's size, which is a part of buffer if it fits, or the reason why the file must not be read.
func bufferFor(isRegular bool, size int64, limit int, buffer []byte) ([]byte, error) {
	switch {
	case !isRegular:
		return nil, errors.New("not a regular file")
	case size > int64(limit):
		return nil, TooLarge(limit)
	}
	return slices.Grow(buffer[:0], int(size))[:size], nil
}

func (disk) BlobID(string) string { return "" }

func (disk) Revision() string { return "" }

// TooLarge returns the error for a file of more than limit bytes.
func TooLarge(limit int) error {
	return fmt.Errorf("the file is larger than %d MiB, which is the limit", limit>>20)
}

// ErrLFSPointer is the error for a file whose content Git LFS keeps.
var ErrLFSPointer = errors.New("it is a Git LFS pointer, not the schema; keep schemas out of LFS, or compare copies that are checked out")

// IsLFSPointer reports whether data is what git stores in the place of a file that Git LFS keeps.
func IsLFSPointer(data []byte) bool {
	return bytes.HasPrefix(data, []byte("version https://git-lfs.github.com/spec/"))
}

// WithoutPath returns the cause of an *fs.PathError, for a message that names the file
// as the user wrote it. It returns other errors unchanged.
func WithoutPath(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}
