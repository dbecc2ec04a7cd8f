package load

import (
	"os"
	"path/filepath"
	"sync"

	"github.com/protodiff/protodiff/internal/git"
)

// A workTree is a git checkout, and what git ignores in it.
type workTree struct {
	root    string
	ignored func() (map[string]bool, error)
}

// workTreeOf returns the checkout that holds dir, or nil. It runs git only when asked what is ignored.
func (l *loader) workTreeOf(dir string) *workTree {
	for !hasDotGit(dir) {
		parent := filepath.Dir(dir)
		if parent == dir {
			return nil
		}
		dir = parent
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.workTrees[dir] == nil {
		l.workTrees[dir] = &workTree{root: dir, ignored: sync.OnceValues(func() (map[string]bool, error) {
			paths, err := (&git.Repository{Root: dir}).Ignored(l.ctx)
			ignored := make(map[string]bool, len(paths))
			for _, path := range paths {
				ignored[filepath.Join(dir, path)] = true
			}
			return ignored, err
		})}
	}
	return l.workTrees[dir]
}

func hasDotGit(dir string) bool {
	_, err := os.Lstat(filepath.Join(dir, ".git"))
	return err == nil
}

// ignores reports whether git ignores path or a folder above it.
func (w *workTree) ignores(path string) bool {
	if w == nil {
		return false
	}
	// Whoever lists the folder reports a failure of git.
	ignored, _ := w.ignored()
	for ; len(path) > len(w.root); path = filepath.Dir(path) {
		if ignored[path] {
			return true
		}
	}
	return false
}

// isUntrackedCheckout tells a linked worktree or a clone inside a work tree from a submodule.
func (l *loader) isUntrackedCheckout(input *workTree, dir string) bool {
	if dir == input.root || !contains(input.root, dir) {
		return false
	}
	parent := l.workTreeOf(filepath.Dir(dir))
	relative, _ := below(parent.root, dir)
	tracked, err := (&git.Repository{Root: parent.root}).Tracks(l.ctx, relative)
	return err == nil && !tracked
}
