package policy

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A Layout is what the settings say about the inside of one input, in paths that start there.
type Layout struct {
	Roots, Paths, Exclude []string
}

// LayoutOf returns the layout for an input that lies at dir. An input that lies nowhere has none.
func (c *Config) LayoutOf(dir string) Layout {
	if dir == "" {
		return Layout{}
	}
	layout := Layout{Roots: inside(dir, c.Roots), Paths: inside(dir, c.Paths), Exclude: inside(dir, c.Exclude)}
	for _, path := range c.Paths {
		if _, whole := Within(path, dir); whole {
			layout.Paths = nil
		}
	}
	return layout
}

// Dir returns the folder at which the paths of the settings start.
func (c *Config) Dir() string { return filepath.Clean(c.dir) }

// CoveredBy tells whether an input that lies at dir holds all that the settings govern.
func (c *Config) CoveredBy(dir string) bool {
	governed := c.Paths
	if len(governed) == 0 {
		governed = []string{cmp.Or(c.Input, c.Dir())}
	}
	return dir != "" && !slices.ContainsFunc(governed, func(path string) bool { _, ok := Within(dir, path); return !ok })
}

// inside returns those of paths that lie below dir, as seen from there.
func inside(dir string, paths []string) []string {
	var found []string
	for _, path := range paths {
		if relative, ok := Within(dir, path); ok && relative != "." {
			found = append(found, relative)
		}
	}
	return found
}

// Within returns path as seen from dir, with forward slashes, and whether it is dir or lies below.
func Within(dir, path string) (string, bool) {
	relative, err := filepath.Rel(absolute(dir), absolute(path))
	if err != nil {
		return path, false
	}
	return filepath.ToSlash(relative), filepath.IsLocal(relative)
}

func absolute(path string) string {
	if full, err := filepath.Abs(path); err == nil {
		return full
	}
	return path
}

// resolve turns a path of the file into one that opens from the working directory.
func resolve(dir, path string) string {
	if path == "" || path == "-" || filepath.IsAbs(path) {
		return path
	}
	return fromHere(filepath.Join(dir, strings.ReplaceAll(path, `\`, "/")))
}

// fromHere returns the shortest way to path from the working directory.
func fromHere(path string) string {
	relative, _ := Within(".", path)
	return relative
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// subfolders names the visible folders in dir. If dir cannot be read, loading it will say so.
func subfolders(dir string) []string {
	entries, _ := os.ReadDir(dir)
	var names []string
	for _, entry := range entries {
		if entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") {
			names = append(names, entry.Name())
		}
	}
	return names
}
