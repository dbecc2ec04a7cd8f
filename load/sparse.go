package load

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/protodiff/protodiff/internal/git"
)

// A sparseTree is the disk, with the files that a sparse checkout leaves in git's index.
type sparseTree struct {
	diskTree
	hidden *commitTree
}

// completeSparse keeps what is not checked out from looking removed when a commit is compared with the disk.
func (l *loader) completeSparse(f *finder) error {
	commit, ok := f.other.tree.(*commitTree)
	if !ok || !isOnDisk(f.tree) || f.workTree != commit.workTree {
		return nil
	}
	repo := &git.Repository{Root: f.workTree.root}
	entries, err := repo.SparseEntries(l.ctx)
	entries = slices.DeleteFunc(entries, func(entry git.Entry) bool {
		if !isKept(entry) {
			return true
		}
		_, err := os.Lstat(filepath.Join(repo.Root, entry.Path))
		return err == nil
	})
	if len(entries) > 0 {
		hidden := newCommitTree("", f.workTree)
		hidden.add(l, repo, entries, "")
		f.tree = sparseTree{hidden: hidden}
	}
	return err
}

func (t sparseTree) resolve(path string) (target string, isDir bool, err error) {
	if target, isDir, err = t.diskTree.resolve(path); errors.Is(err, fs.ErrNotExist) {
		return t.hidden.resolve(path)
	}
	return target, isDir, err
}

func (t sparseTree) readDir(dir string) ([]dirEntry, error) {
	entries, err := t.diskTree.readDir(dir)
	hidden, ok := t.hidden.dirs[dir]
	if ok && errors.Is(err, fs.ErrNotExist) {
		err = t.hidden.unreadable[dir]
	}
	entries = append(entries, hidden...)
	slices.SortStableFunc(entries, func(a, b dirEntry) int { return strings.Compare(a.name, b.name) })
	return slices.CompactFunc(entries, func(a, b dirEntry) bool { return a.name == b.name }), err
}

func (t sparseTree) read(path string, limit int, buffer []byte) ([]byte, error) {
	return t.hidden.read(path, limit, buffer)
}

func (t sparseTree) objectID(path string) string { return t.hidden.objectID(path) }
