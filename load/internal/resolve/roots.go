package resolve

import (
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/protodiff/protodiff/internal/dirs"
	"github.com/protodiff/protodiff/internal/paths"
	"github.com/protodiff/protodiff/load/internal/diag"
	"github.com/protodiff/protodiff/load/internal/listing"
	"github.com/protodiff/protodiff/load/internal/vfs"
)

// A root is an import root: the import path prefix/NAME refers to the file dir/NAME.
type root struct {
	fsys        vfs.FS
	prefix, dir string
	origin      origin
}

// An origin says how a root was found. A folder with several origins is described by the one with the highest value.
type origin int

const (
	goDependency origin = iota
	bufDependency
	configured
	importPath
	inferredFromImports
	inferredFromPackages
	goModule
	inputFolder
)

var originNames = [...]string{
	goDependency:         "a Go dependency",
	bufDependency:        "a dependency in buf's cache",
	configured:           "configured",
	importPath:           "given as an import path",
	inferredFromImports:  "inferred from imports",
	inferredFromPackages: "inferred from packages",
	goModule:             "the Go module",
	inputFolder:          "the input",
}

// pathOf returns where the file with a clean import path would be under r.
func (r root) pathOf(name string) (string, bool) {
	if r.prefix != "" && !paths.HasPrefix(name, r.prefix) {
		return "", false
	}
	return paths.Child(r.dir, strings.TrimPrefix(name[len(r.prefix):], "/")), true
}

// nameOf returns the import path that r gives to a file.
func (r root) nameOf(file string) (string, bool) {
	if !strings.HasPrefix(file, r.dir) {
		return "", false
	}
	relative, ok := paths.Within(r.dir, file)
	return path.Join(r.prefix, relative), ok
}

// rootOf returns the folder that remains when an import path is cut from the end of a file's path.
func rootOf(file, name string) (dir string, ok bool) {
	if !endsIn(file, name) {
		return "", false
	}
	return filepath.Clean(file[:len(file)-len(name)]), true
}

// endsIn reports whether the last elements of a file's path are those of an import path.
func endsIn(file, name string) bool {
	start := len(file) - len(name)
	return start > 0 && file[start-1] == filepath.Separator && file[start:] == filepath.FromSlash(name)
}

// parseImportPath returns the root for an element of Options.ImportPaths, which is DIR or PREFIX=DIR.
// Each revision uses its own version of DIR if it has one, and the folder on disk otherwise.
func parseImportPath(value string, l, other *listing.Listing) (root, error) {
	found := root{fsys: l.FS, origin: importPath}
	written := value
	if prefix, dir, ok := strings.Cut(value, "="); ok && !dirs.Exists(l.Env.Abs(value)) {
		found.prefix, written = strings.Trim(path.Clean("/"+prefix), "/"), dir
	}
	absolute := l.Env.Abs(written)
	onDisk, _, diskErr := vfs.Disk.Resolve(absolute)
	candidates := []string{absolute}
	if other != nil && l.Dir != "" && !paths.Contains(l.Dir, onDisk) {
		// For the inputs old and new, new/third_party means old/third_party in the old revision.
		if relative, ok := paths.Within(other.Dir, onDisk); ok {
			candidates = []string{filepath.Join(l.Dir, relative), absolute}
		}
	}
	for _, candidate := range candidates {
		if target, _, err := l.FS.Resolve(candidate); err == nil {
			found.dir = target
			return found, nil
		}
	}
	if diskErr != nil {
		return root{}, fmt.Errorf("import path %s: %w", value, vfs.WithoutPath(diskErr))
	}
	found.fsys, found.dir = vfs.Disk, onDisk
	return found, nil
}

// describeRoots returns a line for each root, sorted.
func describeRoots(l *listing.Listing, roots map[root]bool) []string {
	origins := map[string]origin{}
	for r := range roots {
		display := l.Display(r.dir)
		if r.prefix != "" {
			display = r.prefix + "=" + display
		}
		origins[display] = max(origins[display], r.origin)
	}
	var lines []string
	for _, display := range slices.Sorted(maps.Keys(origins)) {
		lines = append(lines, diag.Printable("import root "+display+" ("+originNames[origins[display]]+")"))
	}
	return lines
}

// possiblePaths returns a function that gives the paths which a file with an import path would have,
// under the configured roots and the roots of the API's files. All files must be named already.
func (r *resolver) possiblePaths() func(name string) []string {
	roots := maps.Clone(r.usedRoots)
	for _, configured := range r.finder.configuredRoots {
		roots[configured] = true
	}
	for _, f := range r.apiFiles {
		if dir, ok := rootOf(f.Source.Path, f.Name); ok {
			roots[root{dir: dir}] = true
		}
	}
	return func(name string) (found []string) {
		name = path.Clean(name)
		for root := range roots {
			if path, ok := root.pathOf(name); ok {
				found = append(found, path)
			}
		}
		slices.Sort(found)
		return found
	}
}
