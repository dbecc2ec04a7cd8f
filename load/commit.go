package load

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/protodiff/protodiff/internal/git"
)

// A commitTree shows a commit where its work tree is. What lies outside that, and what git
// ignores there, belongs to no commit and is read from the disk.
type commitTree struct {
	ref      string
	workTree *workTree
	blobs    map[string]blob
	dirs     map[string][]dirEntry
	// unreadable holds the submodules whose commit is not at hand.
	unreadable map[string]error
}

type blob struct {
	id     string
	repo   *git.Repository
	isLink bool
	store  func() (*git.Blobs, error)
}

func newCommitTree(ref string, checkout *workTree) *commitTree {
	return &commitTree{
		ref: ref, workTree: checkout,
		blobs: map[string]blob{}, dirs: map[string][]dirEntry{checkout.root: nil}, unreadable: map[string]error{},
	}
}

// openCommit finds the repository and the commit, and returns path as it is called inside that repository.
func (l *loader) openCommit(ref, path string) (*commitTree, string, error) {
	existing := path
	for !isFolder(existing) && filepath.Dir(existing) != existing {
		existing = filepath.Dir(existing)
	}
	repo, commit, err := l.findCommit(ref, path, existing)
	if err != nil {
		return nil, "", err
	}
	if !contains(repo.Root, path) {
		target, err := filepath.EvalSymlinks(existing)
		if err != nil {
			return nil, "", err
		}
		path = filepath.Join(target, strings.TrimPrefix(path, existing))
	}
	checkout := l.workTreeOf(repo.Root)
	if checkout == nil || checkout.root != repo.Root {
		// GIT_DIR names the repository.
		checkout = &workTree{root: repo.Root, ignored: func() (map[string]bool, error) { return nil, nil }}
	}
	entries, err := repo.Entries(l.ctx, commit)
	if err != nil {
		return nil, "", err
	}
	t := newCommitTree(ref, checkout)
	t.add(l, repo, entries, path)
	for _, entries := range t.dirs {
		slices.SortFunc(entries, func(a, b dirEntry) int { return strings.Compare(a.name, b.name) })
	}
	if len(commit) == sha256IDLength {
		l.contents.use(sha256ObjectID)
	} else {
		l.contents.use(sha1ObjectID)
	}
	return t, path, nil
}

// findCommit prefers the working directory's repository, so that a path into a submodule goes with a ref of its parent.
func (l *loader) findCommit(ref, path, existing string) (repo *git.Repository, commit string, err error) {
	dirs := []string{existing}
	if here := l.workTreeOf(l.cwd); here != nil && contains(here.root, path) && here != l.workTreeOf(existing) {
		dirs = []string{l.cwd, existing}
	}
	for _, dir := range dirs {
		if repo, err = git.Open(l.ctx, dir); err == nil {
			if commit, err = repo.Commit(l.ctx, ref); err == nil {
				break
			}
		}
	}
	return repo, commit, err
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// isKept tells whether loading may ask for an entry that is not itself the input.
func isKept(entry git.Entry) bool {
	return entry.Kind != git.File || isProtoName(entry.Path) || strings.HasSuffix(entry.Path, goModName)
}

// add lays entries over their repository's root.
func (t *commitTree) add(l *loader, repo *git.Repository, entries []git.Entry, input string) {
	store := sync.OnceValues(func() (*git.Blobs, error) {
		blobs, err := repo.Blobs(l.ctx)
		if err == nil {
			l.onClose(blobs.Close)
		}
		return blobs, err
	})
	inputName, _ := below(repo.Root, input)
	for _, entry := range entries {
		if !isKept(entry) && entry.Path != inputName {
			continue
		}
		path := filepath.Join(repo.Root, entry.Path)
		switch entry.Kind {
		case git.File:
			t.blobs[path] = blob{id: entry.ID, repo: repo, store: store}
			t.link(path, 0)
		case git.Symlink:
			t.blobs[path] = blob{id: entry.ID, repo: repo, store: store, isLink: true}
			t.link(path, fs.ModeSymlink)
		case git.Submodule:
			t.dirs[path] = nil
			t.link(path, fs.ModeDir)
			t.unreadable[path] = t.addSubmodule(l, &git.Repository{Root: path}, entry.ID, input)
		}
	}
}

func (t *commitTree) addSubmodule(l *loader, repo *git.Repository, commit, input string) error {
	if !hasDotGit(repo.Root) {
		return errNotCheckedOut
	}
	entries, err := repo.Entries(l.ctx, commit)
	if err != nil {
		return fmt.Errorf("this submodule lacks its commit %s; run git fetch in it", commit)
	}
	t.add(l, repo, entries, input)
	return nil
}

// has tells whether a resolved path is the commit's own, rather than read from the disk.
func (t *commitTree) has(path string) bool {
	_, isDir := t.dirs[path]
	return isDir || t.objectID(path) != ""
}

var errNotCheckedOut = errors.New("this submodule is not checked out; git submodule update --init would do that")

// prefetch spares a partial clone a round trip for each file that is about to be read.
func (l *loader) prefetch(sources []*source) {
	const worthAsking = 4
	wanted := map[*git.Repository][]string{}
	for _, s := range sources {
		if commit, ok := s.tree.(*commitTree); ok {
			if b := commit.blobs[s.target]; !l.contents.has(b.id) {
				wanted[b.repo] = append(wanted[b.repo], b.id)
			}
		}
	}
	for repo, ids := range wanted {
		if len(ids) >= worthAsking {
			repo.Prefetch(l.ctx, ids)
		}
	}
}

// link enters path in its folder, and that folder in its own.
func (t *commitTree) link(path string, kind fs.FileMode) {
	dir := filepath.Dir(path)
	if _, known := t.dirs[dir]; !known {
		t.link(dir, fs.ModeDir)
	}
	t.dirs[dir] = append(t.dirs[dir], dirEntry{filepath.Base(path), kind})
}

func (t *commitTree) resolve(path string) (target string, isDir bool, err error) {
	const maxLinks = 40
	for range maxLinks {
		if _, ok := t.dirs[path]; ok {
			return path, true, nil
		}
		if b, ok := t.blobs[path]; ok && !b.isLink {
			return path, false, nil
		}
		link := path
		for len(link) > len(t.workTree.root) && !t.blobs[link].isLink {
			link = filepath.Dir(link)
		}
		if !t.blobs[link].isLink {
			if contains(t.workTree.root, path) && !t.workTree.ignores(path) {
				return "", false, fs.ErrNotExist
			}
			return diskTree{}.resolve(path)
		}
		destination, err := t.read(link, maxSourceBytes, nil)
		if err != nil {
			return "", false, err
		}
		from := filepath.Dir(link)
		if filepath.IsAbs(string(destination)) {
			from = ""
		}
		path = filepath.Join(from, string(destination), strings.TrimPrefix(path, link))
	}
	return "", false, errors.New("too many levels of symbolic links")
}

func (t *commitTree) readDir(dir string) ([]dirEntry, error) {
	if entries, ok := t.dirs[dir]; ok {
		return entries, t.unreadable[dir]
	}
	return diskTree{}.readDir(dir)
}

func (t *commitTree) read(path string, limit int, buffer []byte) ([]byte, error) {
	b, ok := t.blobs[path]
	if !ok {
		return diskTree{}.read(path, limit, buffer)
	}
	store, err := b.store()
	if err != nil {
		return nil, err
	}
	data, size, err := store.Read(b.id, int64(limit))
	if size > int64(limit) {
		return nil, errTooLarge(limit)
	}
	return data, err
}

func (t *commitTree) objectID(path string) string { return t.blobs[path].id }

func (t *commitTree) label() string { return "git:" + t.ref }
