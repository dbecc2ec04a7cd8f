package vfs

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/protodiff/protodiff/internal/git"
	"github.com/protodiff/protodiff/internal/paths"
)

// An Env holds the resources of one load: the working directory, the git checkouts found so far,
// and the processes and connections to close at the end. It is safe for concurrent use.
type Env struct {
	// WorkDir is the working directory, with symbolic links resolved.
	WorkDir string
	// ctx bounds the git processes, which start on first use.
	ctx context.Context

	mu        sync.Mutex
	workTrees map[string]*WorkTree
	closers   []func()
}

// NewEnv returns an Env for the current working directory. The caller must close it.
func NewEnv(ctx context.Context) (*Env, error) {
	dir, err := os.Getwd()
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		return nil, fmt.Errorf("finding the working directory: %w", err)
	}
	return &Env{WorkDir: dir, ctx: ctx, workTrees: map[string]*WorkTree{}}, nil
}

// OnClose registers a function for Close to call.
func (e *Env) OnClose(closer func()) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.closers = append(e.closers, closer)
}

// Close releases all resources. Files of a commit cannot be read afterwards.
func (e *Env) Close() {
	e.mu.Lock()
	defer e.mu.Unlock()
	for _, closer := range slices.Backward(e.closers) {
		closer()
	}
}

// Abs returns path as a clean absolute path.
func (e *Env) Abs(path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(e.WorkDir, path)
}

// A WorkTree is a git checkout.
type WorkTree struct {
	Root string
	// Ignored returns the untracked files and folders that git ignores. The first call runs git.
	Ignored func() (map[string]bool, error)
}

// WorkTreeOf returns the checkout that contains dir, or nil. It returns one value for each checkout.
func (e *Env) WorkTreeOf(dir string) *WorkTree {
	for !hasDotGit(dir) {
		parent := filepath.Dir(dir)
		if parent == dir {
			return nil
		}
		dir = parent
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.workTrees[dir] == nil {
		e.workTrees[dir] = &WorkTree{Root: dir, Ignored: sync.OnceValues(func() (map[string]bool, error) {
			names, err := (&git.Repository{Root: dir}).Ignored(e.ctx)
			ignored := make(map[string]bool, len(names))
			for _, name := range names {
				ignored[filepath.Join(dir, name)] = true
			}
			return ignored, err
		})}
	}
	return e.workTrees[dir]
}

func hasDotGit(dir string) bool {
	_, err := os.Lstat(filepath.Join(dir, ".git"))
	return err == nil
}

// Ignores reports whether git ignores path or a folder above it.
// It returns false if w is nil or if git fails.
func (w *WorkTree) Ignores(path string) bool {
	if w == nil {
		return false
	}
	ignored, _ := w.Ignored()
	for ; len(path) > len(w.Root); path = filepath.Dir(path) {
		if ignored[path] {
			return true
		}
	}
	return false
}

// IsUntrackedCheckout reports whether the checkout at dir is a clone or a linked worktree
// inside outer. It returns false for a submodule, which git tracks.
func (e *Env) IsUntrackedCheckout(outer *WorkTree, dir string) bool {
	if dir == outer.Root || !paths.Contains(outer.Root, dir) {
		return false
	}
	parent := e.WorkTreeOf(filepath.Dir(dir))
	tracked, err := (&git.Repository{Root: parent.Root}).Tracks(e.ctx, paths.Rel(parent.Root, dir))
	return err == nil && !tracked
}

// IsSubmodule reports whether git's index has a submodule at dir.
func (e *Env) IsSubmodule(dir string) bool {
	parent := e.WorkTreeOf(filepath.Dir(dir))
	if parent == nil {
		return false
	}
	// Most repositories have no submodules, and need no git process to say so.
	if _, err := os.Stat(filepath.Join(parent.Root, ".gitmodules")); err != nil {
		return false
	}
	commit, _ := e.PinnedCommit(Disk, dir)
	return commit != ""
}

// Walk is like the function [Walk], but does not read a folder on the disk again if the operation has already read it.
func (e *Env) Walk(fsys FS, dir string, filter Filter) Contents {
	if fsys == Disk {
		fsys = cachedDisk{Disk, e}
	}
	return Walk(fsys, dir, filter)
}

type cachedDisk struct {
	FS
	env *Env
}

func (d cachedDisk) ReadDir(dir string) ([]DirEntry, error) { return readDir(d.env.ctx, dir) }
