// Package dirs reads directories. Within one operation it reads each only once,
// since the search for settings and the search for schemas go through the same tree.
package dirs

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/protodiff/protodiff/internal/parallel"
)

// An Entry is a name in a directory.
type Entry struct {
	Name string
	Type fs.FileMode
}

type cache struct {
	mu      sync.Mutex
	entries map[string][]Entry
}

type cacheKey struct{}

// WithCache returns a context for one operation, during which no file is added or removed.
func WithCache(ctx context.Context) context.Context {
	return context.WithValue(ctx, cacheKey{}, &cache{entries: map[string][]Entry{}})
}

// Exists reports whether path is a directory, or a symbolic link to one. It does not use the cache.
func Exists(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// Read is like [os.ReadDir] for an absolute path, but uses the cache in ctx if there is one.
// The caller must not modify the result.
func Read(ctx context.Context, dir string) ([]Entry, error) {
	c, ok := ctx.Value(cacheKey{}).(*cache)
	if !ok {
		return read(dir)
	}
	c.mu.Lock()
	entries, ok := c.entries[dir]
	c.mu.Unlock()
	if ok {
		return entries, nil
	}
	entries, err := read(dir)
	if err == nil {
		c.mu.Lock()
		c.entries[dir] = entries
		c.mu.Unlock()
	}
	return entries, err
}

func read(dir string) ([]Entry, error) {
	found, err := os.ReadDir(dir)
	entries := make([]Entry, len(found))
	for i, entry := range found {
		entries[i] = Entry{entry.Name(), entry.Type()}
	}
	return entries, err
}

// Files returns the paths of the files at any depth below an absolute directory, relative to it and with
// forward slashes. It follows no link, and enters no directory that has one of the skipped names or cannot be read.
func Files(ctx context.Context, root string, skipped ...string) (files []string) {
	// Each element is a relative path and a slash, or is empty for the root.
	for level := []string{""}; len(level) > 0; {
		listings := parallel.Map(level, func(dir string) []Entry {
			entries, _ := Read(ctx, filepath.Join(root, dir))
			return entries
		})
		var next []string
		for i, dir := range level {
			for _, entry := range listings[i] {
				if !entry.Type.IsDir() {
					files = append(files, dir+entry.Name)
				} else if !slices.Contains(skipped, entry.Name) {
					next = append(next, dir+entry.Name+"/")
				}
			}
		}
		level = next
	}
	slices.Sort(files)
	return files
}
