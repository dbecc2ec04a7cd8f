package vfs

import (
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io/fs"
	"path"
	"path/filepath"
	"strings"
	"sync"

	"github.com/protodiff/protodiff/internal/dirs"
	"github.com/protodiff/protodiff/internal/git"
	"github.com/protodiff/protodiff/internal/kubernetes"
	"github.com/protodiff/protodiff/internal/paths"
)

// A Commit is an FS that shows a git commit at the path of its working tree. Paths outside
// the working tree, and paths that git ignores, belong to no commit and are read from the disk.
type Commit struct {
	WorkTree *WorkTree

	env     *Env
	ref     string
	newHash func() hash.Hash
	folders tree
	// pins holds the commit of each submodule.
	pins map[string]string
}

// A blobStore is the repository of a commit or of one of its submodules.
type blobStore struct {
	repo *git.Repository
	// reader starts a git process on its first call.
	reader func() (*git.Blobs, error)
}

var errNotCheckedOut = errors.New("this submodule is not checked out; run git submodule update --init")

func (e *Env) newCommit(ref string, workTree *WorkTree) *Commit {
	return &Commit{
		WorkTree: workTree, env: e, ref: ref, newHash: sha1.New,
		folders: tree{workTree.Root: {}}, pins: map[string]string{},
	}
}

// OpenCommit returns the commit that ref names in the repository that contains path. It also
// returns path itself, with any symbolic link that leads to the repository resolved.
func (e *Env) OpenCommit(ref, path string) (*Commit, string, error) {
	existing := path
	for !dirs.Exists(existing) && filepath.Dir(existing) != existing {
		existing = filepath.Dir(existing)
	}
	repo, id, err := e.findCommit(ref, path, existing)
	if err != nil {
		return nil, "", err
	}
	if !paths.Contains(repo.Root, path) {
		target, err := filepath.EvalSymlinks(existing)
		if err != nil {
			return nil, "", err
		}
		path = filepath.Join(target, strings.TrimPrefix(path, existing))
	}
	workTree := e.WorkTreeOf(repo.Root)
	if workTree == nil || workTree.Root != repo.Root {
		// The working tree has no .git entry when GIT_DIR names the repository.
		workTree = &WorkTree{Root: repo.Root, Ignored: func() (map[string]bool, error) { return nil, nil }}
	}
	entries, err := repo.Entries(e.ctx, id)
	if err != nil {
		return nil, "", err
	}
	c := e.newCommit(ref, workTree)
	if len(id) == hex.EncodedLen(sha256.Size) {
		c.newHash = sha256.New
	}
	c.addEntries(repo, entries, path)
	c.folders.sort()
	return c, path, nil
}

// findCommit returns the repository that has ref, and the commit's ID. It tries the working
// directory's repository first, so that a path into a submodule can go with a ref of the parent.
func (e *Env) findCommit(ref, path, existingDir string) (repo *git.Repository, id string, err error) {
	dirs := []string{existingDir}
	if here := e.WorkTreeOf(e.WorkDir); here != nil && paths.Contains(here.Root, path) && here != e.WorkTreeOf(existingDir) {
		dirs = []string{e.WorkDir, existingDir}
	}
	for _, dir := range dirs {
		if repo, err = git.Open(e.ctx, dir); err == nil {
			if id, err = repo.Commit(e.ctx, ref); err == nil {
				break
			}
		}
	}
	return repo, id, err
}

// BufLock is the name of the file in which buf pins dependencies.
const BufLock = "buf.lock"

// isRelevant reports whether loading may need an entry. A Commit omits the others to save memory.
func isRelevant(entry git.Entry) bool {
	return entry.Kind != git.File || paths.IsProto(entry.Path) || paths.IsYAML(entry.Path) ||
		strings.HasSuffix(entry.Path, GoMod) || strings.HasSuffix(entry.Path, BufLock)
}

// relevanceAmong returns isRelevant, extended to the Go files beside a Kubernetes generated.proto in entries.
func relevanceAmong(entries []git.Entry) func(git.Entry) bool {
	goDirs := git.DirsWithFile(entries, kubernetes.GeneratedFile)
	return func(entry git.Entry) bool {
		return isRelevant(entry) || len(goDirs) > 0 && strings.HasSuffix(entry.Path, ".go") && goDirs[path.Dir(entry.Path)]
	}
}

// addEntries adds the relevant entries of a repository, and the entry at the path input.
func (c *Commit) addEntries(repo *git.Repository, entries []git.Entry, input string) {
	env := c.env
	c.folders[repo.Root].store = &blobStore{repo, sync.OnceValues(func() (*git.Blobs, error) {
		blobs, err := repo.Blobs(env.ctx)
		if err == nil {
			env.OnClose(blobs.Close)
		}
		return blobs, err
	})}
	isRelevant := relevanceAmong(entries)
	inputName, _ := paths.Within(repo.Root, input)
	add := c.folders.adder(repo.Root)
	for _, entry := range entries {
		if !isRelevant(entry) && entry.Path != inputName {
			continue
		}
		switch entry.Kind {
		case git.File:
			add(entry.Path, DirEntry{BlobID: entry.ID})
		case git.Symlink:
			add(entry.Path, DirEntry{Type: fs.ModeSymlink, BlobID: entry.ID})
		case git.Submodule:
			path := filepath.Join(repo.Root, entry.Path)
			submodule := c.folders.create(path)
			c.pins[path] = entry.ID
			submodule.err = c.addSubmodule(repo.Submodule(env.ctx, entry.Path), entry.ID, input)
		}
	}
}

func (c *Commit) addSubmodule(repo *git.Repository, id, input string) error {
	if repo == nil {
		return errNotCheckedOut
	}
	entries, err := repo.Entries(c.env.ctx, id)
	if err != nil && !dirs.Exists(repo.Root) {
		return errNotCheckedOut
	} else if err != nil {
		return fmt.Errorf("this submodule does not have the commit %s; run git fetch in it", id)
	}
	c.addEntries(repo, entries, input)
	return nil
}

// PinnedCommit returns the commit that a revision records for the submodule at path, or "" if it has none there.
// For the disk, that is the commit in git's index.
func (e *Env) PinnedCommit(fsys FS, path string) (string, error) {
	if commit, ok := fsys.(*Commit); ok {
		return commit.pins[path], nil
	}
	parent := e.WorkTreeOf(filepath.Dir(path))
	if parent == nil {
		return "", nil
	}
	return (&git.Repository{Root: parent.Root}).Pinned(e.ctx, "", paths.Rel(parent.Root, path))
}

// Has reports whether a resolved path is in the commit, rather than read from the disk.
func (c *Commit) Has(path string) bool {
	return c.folders[path] != nil || c.BlobID(path) != ""
}

// BlobHasher returns a function that computes the ID that the commit's repository gives to a file's content.
func (c *Commit) BlobHasher() func(data []byte) string {
	newHash := c.newHash
	return func(data []byte) string {
		h := newHash()
		fmt.Fprintf(h, "blob %d\x00", len(data))
		h.Write(data)
		return hex.EncodeToString(h.Sum(nil))
	}
}

// Prefetch downloads files in one request if the repository is a partial clone.
// Reading them would otherwise take a request for each.
func (c *Commit) Prefetch(files []string) {
	const minBlobs = 4
	wanted := map[*blobStore][]string{}
	for _, path := range files {
		if entry, folder := c.folders.find(path); entry.BlobID != "" {
			wanted[folder.store] = append(wanted[folder.store], entry.BlobID)
		}
	}
	for store, ids := range wanted {
		if len(ids) >= minBlobs {
			store.repo.Prefetch(c.env.ctx, ids)
		}
	}
}

// Resolve implements FS.
func (c *Commit) Resolve(path string) (target string, isDir bool, err error) {
	const maxLinks, maxLinkBytes = 40, 1 << 20
	for range maxLinks {
		if c.folders[path] != nil {
			return path, true, nil
		}
		if c.BlobID(path) != "" && !c.isLink(path) {
			return path, false, nil
		}
		link := path
		for len(link) > len(c.WorkTree.Root) && !c.isLink(link) {
			link = filepath.Dir(link)
		}
		if !c.isLink(link) {
			if paths.Contains(c.WorkTree.Root, path) && !c.WorkTree.Ignores(path) {
				return "", false, fs.ErrNotExist
			}
			return Disk.Resolve(path)
		}
		destination, err := c.ReadFile(link, maxLinkBytes, nil)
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

func (c *Commit) isLink(path string) bool {
	entry, _ := c.folders.find(path)
	return entry.Type == fs.ModeSymlink
}

// ReadDir implements FS.
func (c *Commit) ReadDir(dir string) ([]DirEntry, error) {
	if folder := c.folders[dir]; folder != nil {
		return folder.entries, folder.err
	}
	return Disk.ReadDir(dir)
}

// ReadFile implements FS.
func (c *Commit) ReadFile(path string, limit int, buffer []byte) ([]byte, error) {
	entry, folder := c.folders.find(path)
	if entry.BlobID == "" {
		return Disk.ReadFile(path, limit, buffer)
	}
	reader, err := folder.store.reader()
	if err != nil {
		return nil, err
	}
	data, size, err := reader.Read(entry.BlobID, int64(limit))
	if size > int64(limit) {
		return nil, TooLarge(limit)
	}
	return data, err
}

// BlobID implements FS.
func (c *Commit) BlobID(path string) string {
	entry, _ := c.folders.find(path)
	return entry.BlobID
}

// Revision implements FS.
func (c *Commit) Revision() string { return "git:" + c.ref }
