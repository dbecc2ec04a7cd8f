package vfs

import (
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/protodiff/protodiff/internal/paths"
)

// A tree holds the folders of a listing from git, by path.
type tree map[string]*folder

type folder struct {
	entries []DirEntry
	// store has the folder's blobs, if it is part of a commit.
	store *blobStore
	// err is set for a submodule whose commit is not available.
	err error
}

// adder returns a function that adds an entry to t, at a path relative to root that has forward slashes.
// The entry's name is taken from the path. New folders get the store of root, which must be in t.
func (t tree) adder(root string) func(name string, entry DirEntry) {
	// Git lists the files of a folder together, so most need no lookup.
	lastDir, last := "", t[root]
	return func(name string, entry DirEntry) {
		var dir string
		if dir, entry.Name = path.Split(name); dir != lastDir {
			lastDir, last = dir, t.create(paths.Child(root, strings.TrimSuffix(dir, "/")))
		}
		last.entries = append(last.entries, entry)
	}
}

// create returns the folder at a path. It adds that folder and those above it if they are new.
func (t tree) create(dir string) *folder {
	if t[dir] == nil {
		parent := t.create(filepath.Dir(dir))
		parent.entries = append(parent.entries, DirEntry{Name: filepath.Base(dir), Type: fs.ModeDir})
		t[dir] = &folder{store: parent.store}
	}
	return t[dir]
}

// sort must be called after the last entry is added.
func (t tree) sort() {
	for _, f := range t {
		slices.SortFunc(f.entries, compareNames)
	}
}

// find returns the entry at a path and the folder that has it. If there is none, it returns the zero entry.
func (t tree) find(path string) (DirEntry, *folder) {
	if f := t[filepath.Dir(path)]; f != nil {
		if i, found := slices.BinarySearchFunc(f.entries, DirEntry{Name: filepath.Base(path)}, compareNames); found {
			return f.entries[i], f
		}
	}
	return DirEntry{}, nil
}
