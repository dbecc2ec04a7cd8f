package vfs

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/protodiff/protodiff/internal/git"
)

// sparse is the disk together with the files that a sparse checkout keeps only in git's index.
type sparse struct {
	disk
	index *Commit
}

// WithSparseFiles returns the disk together with the files of a sparse checkout that are not
// checked out. If there are none, it returns Disk.
func (e *Env) WithSparseFiles(workTree *WorkTree) (FS, error) {
	repo := &git.Repository{Root: workTree.Root}
	entries, err := repo.SparseEntries(e.ctx)
	isRelevant := relevanceAmong(entries)
	entries = slices.DeleteFunc(entries, func(entry git.Entry) bool {
		if !isRelevant(entry) {
			return true
		}
		_, err := os.Lstat(filepath.Join(repo.Root, entry.Path))
		return err == nil
	})
	if len(entries) == 0 {
		return Disk, err
	}
	index := e.newCommit("", workTree)
	index.addEntries(repo, entries, "")
	index.folders.sort()
	return sparse{index: index}, err
}

func (s sparse) Resolve(path string) (target string, isDir bool, err error) {
	if target, isDir, err = Disk.Resolve(path); errors.Is(err, fs.ErrNotExist) {
		return s.index.Resolve(path)
	}
	return target, isDir, err
}

func (s sparse) ReadDir(dir string) ([]DirEntry, error) {
	entries, err := Disk.ReadDir(dir)
	indexed := s.index.folders[dir]
	if indexed == nil {
		return entries, err
	}
	if errors.Is(err, fs.ErrNotExist) {
		err = indexed.err
	}
	entries = append(entries, indexed.entries...)
	slices.SortStableFunc(entries, compareNames)
	return slices.CompactFunc(entries, func(a, b DirEntry) bool { return a.Name == b.Name }), err
}

func (s sparse) ReadFile(path string, limit int, buffer []byte) ([]byte, error) {
	return s.index.ReadFile(path, limit, buffer)
}

func (s sparse) BlobID(path string) string { return s.index.BlobID(path) }
