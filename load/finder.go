package load

import (
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// A finder knows where one revision's files are.
type finder struct {
	loader *loader
	tree   tree
	// dir is the input's folder, and typedDir the same as the user wrote it. Descriptors have none.
	dir, typedDir string
	// single is set when the input is one file.
	single     *listed
	mayBeEmpty bool
	workTree   *workTree
	// other finds the files of the revision that this one is compared with.
	other *finder

	listing *listing
	// declared are the roots that the user named inside the input, and importPaths those from -I.
	declared, importPaths []root
	// used holds the roots that gave a file its name.
	used     map[root]bool
	byTarget map[string]*file

	inputIndex, repositoryIndex map[string][]listed
	modules                     []*goModule
}

// A root says that the import path prefix/NAME is the file dir/NAME.
type root struct {
	tree        tree
	prefix, dir string
	// reason says how the root was found.
	reason string
}

// pathOf returns where an import path would be under a root.
func (r root) pathOf(name string) (string, bool) {
	if r.prefix != "" && !isUnder(r.prefix, name) {
		return "", false
	}
	return filepath.Join(r.dir, name[len(r.prefix):]), true
}

// nameOf returns the import path of a file under a root.
func (r root) nameOf(file string) (string, bool) {
	relative, ok := below(r.dir, file)
	return path.Join(r.prefix, relative), ok
}

// prepare lists the input and checks the roots that the user gave.
func (f *finder) prepare(r *revision) error {
	f.used, f.byTarget, f.declared, f.importPaths = map[root]bool{}, map[string]*file{}, nil, nil
	switch {
	case f.single != nil:
		f.listing = &listing{protos: []listed{*f.single}}
	case f.dir == "":
		f.listing = new(listing)
	default:
		f.listing = list(f.tree, f.dir, f.filter(r))
	}
	for _, entry := range f.listing.skipped {
		r.warnf("%s was skipped: %v", f.show(entry.path), entry.err)
	}
	if f.dir != "" {
		for _, dir := range f.loader.opts.Roots {
			f.declared = append(f.declared, root{tree: f.tree, dir: filepath.Join(f.dir, dir), reason: "configured"})
		}
	}
	for _, flag := range f.loader.opts.ImportPaths {
		found, err := f.importPath(flag)
		if err != nil {
			return err
		}
		f.importPaths = append(f.importPaths, found)
	}
	return nil
}

// filter leaves out what git ignores, untracked checkouts, and the other revision if that lies inside this one.
func (f *finder) filter(r *revision) filter {
	var skip filter
	if isOnDisk(f.tree) && f.workTree != nil && !f.workTree.ignores(f.dir) {
		var err error
		if skip.ignored, err = f.workTree.ignored(); err != nil {
			r.warnf("files that git ignores are read too, since git failed: %v", err)
		}
		skip.isForeign = func(dir string) bool { return f.loader.isUntrackedCheckout(f.workTree, dir) }
	}
	if f.other != nil && f.other.single == nil && f.other.tree.label() == f.tree.label() {
		skip.otherInput = f.other.dir
	}
	return skip
}

// importPath reads DIR or PREFIX=DIR. Each revision gets its own version of the folder if it has one.
func (f *finder) importPath(flag string) (root, error) {
	found := root{tree: f.tree, reason: "from -I"}
	typed := flag
	if prefix, dir, ok := strings.Cut(flag, "="); ok && !isFolder(f.loader.absolute(flag)) {
		found.prefix, typed = strings.Trim(path.Clean("/"+prefix), "/"), dir
	}
	absolute := f.loader.absolute(typed)
	onDisk, _, diskErr := diskTree{}.resolve(absolute)
	readings := []string{absolute}
	if f.other != nil && f.dir != "" && !contains(f.dir, onDisk) {
		if relative, ok := below(f.other.dir, onDisk); ok {
			readings = []string{filepath.Join(f.dir, relative), absolute}
		}
	}
	for _, reading := range readings {
		if target, _, err := f.tree.resolve(reading); err == nil {
			found.dir = target
			return found, nil
		}
	}
	if diskErr != nil {
		return root{}, fmt.Errorf("import path %s: %w", flag, withoutPath(diskErr))
	}
	found.tree, found.dir = diskTree{}, onDisk
	return found, nil
}

// relative returns a listed file's path inside the input.
func (f *finder) relative(path string) string {
	relative, _ := below(f.dir, path)
	return relative
}

// show returns a path that opens from the working directory, in the user's words where it can.
func (f *finder) show(path string) string {
	if relative, ok := below(f.dir, path); ok {
		return filepath.ToSlash(filepath.Join(f.typedDir, relative))
	}
	cwd := f.loader.cwd
	if contains(cwd, path) || f.workTree != nil && contains(f.workTree.root, path) && contains(f.workTree.root, cwd) {
		if relative, err := filepath.Rel(cwd, path); err == nil {
			path = relative
		}
	}
	return filepath.ToSlash(path)
}

// fileAt returns the one file that a place in the input's tree stands for. It is not read yet.
func (f *finder) fileAt(entry listed) *file { return f.fileIn(f.tree, entry) }

func (f *finder) fileIn(t tree, entry listed) *file {
	if f.byTarget[entry.target] == nil {
		f.byTarget[entry.target] = &file{source: &source{listed: entry, tree: t, shown: f.show(entry.path)}}
	}
	return f.byTarget[entry.target]
}

// scanned is fileIn for a caller that needs the outline.
func (f *finder) scanned(t tree, entry listed) *file {
	found := f.fileIn(t, entry)
	if found.source.content == nil {
		f.loader.contents.scan(found.source)
	}
	found.outline = found.source.content.outline
	return found
}

func (f *finder) describeRoots() []string {
	reasons := map[string]string{}
	for r := range f.used {
		shown := f.show(r.dir)
		if r.prefix != "" {
			shown = r.prefix + "=" + shown
		}
		reasons[shown] = max(reasons[shown], r.reason)
	}
	var lines []string
	for _, shown := range slices.Sorted(maps.Keys(reasons)) {
		lines = append(lines, printable("import root "+shown+" ("+reasons[shown]+")"))
	}
	return lines
}
