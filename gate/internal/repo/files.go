package repo

import (
	"cmp"
	"context"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/protodiff/protodiff/internal/config"
	"github.com/protodiff/protodiff/internal/dirs"
	"github.com/protodiff/protodiff/internal/git"
	"github.com/protodiff/protodiff/internal/input"
	"github.com/protodiff/protodiff/internal/paths"
)

// FilesAt returns the files of a commit, for reading the settings of that revision.
// Paths outside the repository are read from disk.
func FilesAt(ctx context.Context, repository *git.Repository, commit string) (config.Files, error) {
	files := &commitFiles{repository: repository}
	if err := files.add(ctx, repository, commit, "."); err != nil {
		return nil, err
	}
	files.sort()
	return files, nil
}

type commitFiles struct {
	repository *git.Repository
	// entries are sorted by path.
	entries []entry
}

// An entry is a file of a commit or of one of its submodules.
type entry struct {
	git.Entry
	// read returns the content of the object with an ID.
	read func(id string) ([]byte, error)
}

// add adds the files of a commit of the repository at dir, and those of its submodules.
func (c *commitFiles) add(ctx context.Context, repository *git.Repository, commit, dir string) error {
	entries, err := repository.Entries(ctx, commit)
	read := func(id string) ([]byte, error) { return repository.Blob(ctx, id) }
	c.entries = slices.Grow(c.entries, len(entries))
	for _, e := range entries {
		name := e.Path
		if dir != "." {
			e.Path = dir + "/" + name
		}
		if c.entries = append(c.entries, entry{e, read}); e.Kind != git.Submodule {
			continue
		}
		if submodule := repository.Submodule(ctx, name); submodule != nil {
			// Loading the input reports a submodule that cannot be read, if that matters.
			_ = c.add(ctx, submodule, e.ID, e.Path)
		}
	}
	return err
}

func (c *commitFiles) sort() {
	slices.SortFunc(c.entries, func(a, b entry) int { return strings.Compare(a.Path, b.Path) })
}

// nameOf returns a file's path in the repository, and reports whether it is inside.
// A symbolic link in the last element is left alone, since the commit may not have the same link.
func (c *commitFiles) nameOf(file string) (name string, inside bool) {
	file = paths.Rel(".", file)
	name = path.Join(RepositoryPath(c.repository, path.Dir(file)), path.Base(file))
	return name, fs.ValidPath(name)
}

func (c *commitFiles) search(name string) (int, bool) {
	return slices.BinarySearchFunc(c.entries, name, func(e entry, name string) int { return strings.Compare(e.Path, name) })
}

// below returns the entries in a directory, at any depth.
func (c *commitFiles) below(dir string) []entry {
	if dir == "." {
		return c.entries
	}
	start, _ := c.search(dir + "/")
	end, _ := c.search(dir + "0") // "0" follows "/" in ASCII.
	return c.entries[start:end]
}

func (c *commitFiles) ReadFile(file string) ([]byte, error) {
	name, inside := c.nameOf(file)
	if !inside {
		return config.Disk.ReadFile(file)
	}
	const maxLinks = 8
	for range maxLinks {
		i, found := c.search(name)
		if !found {
			break
		}
		data, err := c.entries[i].read(c.entries[i].ID)
		if err != nil || c.entries[i].Kind != git.Symlink {
			return data, err
		}
		name = path.Join(path.Dir(name), string(data))
	}
	return nil, &fs.PathError{Op: "open", Path: file, Err: fs.ErrNotExist}
}

func (c *commitFiles) Exists(file string) bool {
	name, inside := c.nameOf(file)
	if !inside {
		return config.Disk.Exists(file)
	}
	_, found := c.search(name)
	return found || len(c.below(name)) > 0
}

func (c *commitFiles) List(dir string) []string {
	name, inside := c.nameOf(dir)
	if !inside {
		return config.Disk.List(dir)
	}
	var names []string
	for _, e := range c.below(name) {
		names = append(names, strings.TrimPrefix(e.Path, name+"/"))
	}
	return names
}

// WorkTree returns the files on disk, together with those that a sparse checkout keeps only in git's index.
func WorkTree(ctx context.Context, in input.Input) (config.Files, error) {
	disk := config.DiskIn(ctx)
	root, ok := config.RepositoryRoot(cmp.Or(in.LocalPath(), "."))
	if !ok {
		return disk, nil
	}
	repository := &git.Repository{Root: RealPath(root)}
	if in.Kind == input.Disk && dirs.Exists(in.Path) {
		// Loading a directory needs the ignored files, and git can list them while the settings are read.
		repository.StartIgnored(ctx)
	}
	entries, err := repository.SparseEntries(ctx)
	if len(entries) == 0 {
		// A command that needs git reports what is wrong with it. The others must work without it.
		return disk, nil
	}
	index := &commitFiles{repository: repository}
	read := func(id string) ([]byte, error) { return repository.Blob(ctx, id) }
	for _, e := range entries {
		index.entries = append(index.entries, entry{e, read})
	}
	index.sort()
	return sparseFiles{disk, index}, err
}

// sparseFiles are the files on disk, and those of the index that are not checked out.
// List needs no override, because config.Disk asks git, which lists both.
type sparseFiles struct {
	config.Files
	index *commitFiles
}

func (s sparseFiles) ReadFile(file string) ([]byte, error) {
	if s.Files.Exists(file) {
		return s.Files.ReadFile(file)
	}
	return s.index.ReadFile(file)
}

func (s sparseFiles) Exists(file string) bool { return s.Files.Exists(file) || s.index.Exists(file) }
