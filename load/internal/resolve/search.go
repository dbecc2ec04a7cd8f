package resolve

import (
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/protodiff/protodiff/internal/paths"
	"github.com/protodiff/protodiff/load/internal/apifiles"
	"github.com/protodiff/protodiff/load/internal/builtin"
	"github.com/protodiff/protodiff/load/internal/filegraph"
	"github.com/protodiff/protodiff/load/internal/listing"
	"github.com/protodiff/protodiff/load/internal/source"
	"github.com/protodiff/protodiff/load/internal/vfs"
)

// A finder looks up import paths among the files of one revision.
type finder struct {
	scanner *source.Scanner
	// input is the revision's listing. other is that of the revision it is compared with, or nil.
	input, other *listing.Listing
	// configuredRoots come from Options.Roots, and importPaths from Options.ImportPaths.
	configuredRoots, importPaths []root
	// spareImportPaths come from Options.ImportPaths instead, if the revision has import paths of its own.
	spareImportPaths []root
	// byTarget gives each file one node, whichever links lead to the file.
	byTarget map[string]*filegraph.File
	// survey, if not nil, has chosen the file for each import.
	survey *Survey
	// isConfigured holds the folders of configuredRoots.
	isConfigured map[string]bool

	// These are computed on first use, since most inputs need none of them.
	inputFiles, repositoryFiles func() baseNameIndex
	modules                     func() []module
	bufDependencies             func() *bufDependencies
}

// A match is a file that an import path may refer to, and the root under which it does.
type match struct {
	file *filegraph.File
	root root
}

func newFinder(scanner *source.Scanner, api *apifiles.API, other *listing.Listing, apiFiles []*filegraph.File, opts Options) (*finder, error) {
	l := api.Listing
	f := &finder{
		scanner: scanner, input: l, other: other, byTarget: make(map[string]*filegraph.File, len(apiFiles)),
		inputFiles:      sync.OnceValue(func() baseNameIndex { return indexByBaseName(l.Protos) }),
		repositoryFiles: sync.OnceValue(func() baseNameIndex { return indexByBaseName(repositoryProtos(l)) }),
		modules:         sync.OnceValue(func() []module { return readModules(l) }),
		bufDependencies: sync.OnceValue(func() *bufDependencies { return readBufDependencies(l, apiFiles) }),
	}
	for _, file := range apiFiles {
		if file.Source != nil {
			f.byTarget[file.Source.Target] = file
		}
	}
	if l.Dir != "" {
		f.isConfigured = map[string]bool{}
		for _, dir := range slices.Concat(opts.Roots, api.Roots()) {
			if f.isConfigured[filepath.Join(l.Dir, dir)] {
				continue
			}
			f.isConfigured[filepath.Join(l.Dir, dir)] = true
			f.configuredRoots = append(f.configuredRoots, root{fsys: l.FS, dir: filepath.Join(l.Dir, dir), origin: configured})
		}
	}
	for _, value := range opts.ImportPaths {
		r, err := parseImportPath(value, l, other)
		if err != nil {
			return nil, err
		}
		f.importPaths = append(f.importPaths, r)
	}
	if api.ImportPaths() != nil {
		f.spareImportPaths, f.importPaths = f.importPaths, nil
	}
	for _, value := range api.ImportPaths() {
		// The folder may have been deleted together with its entry in the settings.
		if r, err := parseImportPath(value, l, other); err == nil {
			f.importPaths = append(f.importPaths, r)
		}
	}
	return f, nil
}

// search returns the matches for an import path from the first place that has any.
// If it returns none, the caller uses the built-in file. importer may be nil.
func (f *finder) search(name string, importer *filegraph.File) []match {
	if !isValidImportPath(name) {
		return nil
	}
	for _, place := range []func(string) []match{f.inConfiguredRoots, f.inInputFolder, f.inImportPaths} {
		if matches := place(name); len(matches) > 0 {
			return matches
		}
	}
	// A copy near the input or in a pinned module overrides a built-in file. A copy in one of the later places does not.
	inBufCache := func(name string) []match { return f.inBufCache(name, importer) }
	places := []func(string) []match{f.inOwnModules, f.bySuffix, f.inAncestors, inBufCache}
	builtinFile := builtin.Find(name)
	if builtinFile == nil {
		places = append(places, f.inDependencies, f.byPackage, f.inRepository, f.inSpareImportPaths)
	}
	isWrongGuess := func(m match) bool {
		// The path acme/validate/validate.proto ends in validate/validate.proto, but its package differs.
		hasOtherPackage := builtinFile != nil && m.file.Outline.Err == nil && m.file.Outline.Package != string(builtinFile.Package())
		return m.root.origin == inferredFromImports && (m.file == importer || hasOtherPackage)
	}
	for _, place := range places {
		if matches := slices.DeleteFunc(place(name), isWrongGuess); len(matches) > 0 {
			return matches
		}
	}
	return nil
}

// find returns the files that search matches.
func (f *finder) find(name string) (files []*filegraph.File) {
	for _, m := range f.search(name, nil) {
		files = append(files, m.file)
	}
	return files
}

// isValidImportPath reports whether name stays inside its root on every operating system.
func isValidImportPath(name string) bool { return fs.ValidPath(name) && !strings.Contains(name, `\`) }

// node returns the node of a file. It scans the file if that has not been done.
func (f *finder) node(fsys vfs.FS, entry vfs.Entry) *filegraph.File {
	if f.byTarget[entry.Target] == nil {
		at := f.input.Locate(entry)
		at.FS = fsys
		f.byTarget[entry.Target] = filegraph.FromSource(f.scanner.Scan(at), false)
	}
	return f.byTarget[entry.Target]
}

// inRoots returns a match for each of the roots that has the file.
func (f *finder) inRoots(name string, roots ...root) []match {
	var matches []match
	for _, r := range roots {
		path, ok := r.pathOf(name)
		if !ok {
			continue
		}
		if known := f.byTarget[path]; known != nil {
			matches = append(matches, match{known, r})
		} else if target, isDir, err := r.fsys.Resolve(path); err == nil && !isDir {
			matches = append(matches, match{f.node(r.fsys, vfs.Entry{Path: path, Target: target}), r})
		}
	}
	return matches
}

func first(matches []match) []match { return matches[:min(1, len(matches))] }

func (f *finder) inputRoot() root {
	return root{fsys: f.input.FS, dir: f.input.Dir, origin: inputFolder}
}

func (f *finder) inferredRoot(prefix, dir string) root {
	return root{fsys: f.input.FS, prefix: prefix, dir: dir, origin: inferredFromImports}
}

func (f *finder) inConfiguredRoots(name string) []match {
	if len(f.configuredRoots) == 0 {
		return nil
	}
	// With many roots, the listing answers faster than a look into each.
	var roots []root
	for _, entry := range f.inputFiles()[path.Base(name)] {
		if dir, ok := rootOf(entry.Path, name); ok && f.isConfigured[dir] {
			roots = append(roots, root{fsys: f.input.FS, dir: dir, origin: configured})
		}
	}
	if len(roots) == 0 {
		roots = f.configuredRoots
	}
	return f.inRoots(name, roots...)
}

func (f *finder) inInputFolder(name string) []match {
	if f.input.Dir == "" {
		return nil
	}
	return f.inRoots(name, f.inputRoot())
}

func (f *finder) inImportPaths(name string) []match { return first(f.inRoots(name, f.importPaths...)) }

func (f *finder) inSpareImportPaths(name string) []match {
	return first(f.inRoots(name, f.spareImportPaths...))
}

// bySuffix matches the input's files whose paths end in the import path, such as proto/NAME.
func (f *finder) bySuffix(name string) []match { return f.endingIn(name, f.inputFiles()) }

// inAncestors looks in the folders above the input, and in the vendor folder of each.
// It finds the root of an input that is one file or a subfolder.
func (f *finder) inAncestors(name string) []match {
	for _, dir := range ancestors(f.input) {
		matches := f.inRoots(name, f.inferredRoot("", dir), f.inferredRoot("", filepath.Join(dir, "vendor")))
		if matches = slices.DeleteFunc(matches, f.isInAnotherCopy); len(matches) > 0 {
			return first(matches)
		}
	}
	return nil
}

// byPackage matches the input's files whose package spells the import's folder, as k8s.io.api.core.v1
// does for k8s.io/api/core/v1. It finds an import prefix that no folder and no go.mod gives.
func (f *finder) byPackage(name string) []match {
	var matches []match
	for _, entry := range f.inputFiles()[path.Base(name)] {
		prefix, ok := strings.CutSuffix(name, "/"+f.input.Rel(entry.Path))
		if !ok {
			continue
		}
		if file := f.node(f.input.FS, *entry); file.Outline.Package == strings.ReplaceAll(path.Dir(name), "/", ".") {
			matches = append(matches, match{file, f.inferredRoot(prefix, f.input.Dir)})
		}
	}
	return matches
}

// inRepository matches the files anywhere in the input's repository whose paths end in the import path.
func (f *finder) inRepository(name string) []match {
	return slices.DeleteFunc(f.endingIn(name, f.repositoryFiles()), f.isInAnotherCopy)
}

func (f *finder) endingIn(name string, index baseNameIndex) []match {
	var matches []match
	for _, entry := range index[path.Base(name)] {
		if dir, ok := rootOf(entry.Path, name); ok {
			matches = append(matches, match{f.node(f.input.FS, *entry), f.inferredRoot("", dir)})
		}
	}
	return matches
}

// isInAnotherCopy reports whether a match outside the input belongs to another version of the API.
// Using it would hide that the input lacks the file.
func (f *finder) isInAnotherCopy(m match) bool {
	l, file := f.input, m.file.Source.Path
	if paths.Contains(l.Dir, file) {
		return false
	}
	if other := f.other; other != nil && other.Dir != "" && !paths.Contains(other.Dir, l.Dir) {
		isInOtherInput := !other.IsSingleFile && paths.Contains(other.Dir, file)
		isInOtherRoot := paths.Contains(m.root.dir, other.Dir) && !paths.Contains(m.root.dir, l.Dir)
		if isInOtherInput || isInOtherRoot {
			return true
		}
	}
	// A root is a copy if it has a file with the same path and package as one of the input's first few.
	const samples = 8
	return slices.ContainsFunc(l.Protos[:min(samples, len(l.Protos))], func(own vfs.Entry) bool {
		path := filepath.Join(m.root.dir, l.Rel(own.Path))
		target, isDir, err := l.FS.Resolve(path)
		return err == nil && !isDir && target != own.Target &&
			f.node(l.FS, vfs.Entry{Path: path, Target: target}).Outline.Package == f.node(l.FS, own).Outline.Package
	})
}

// bestMatches returns the best match for an importer, or several if the import is ambiguous.
// The deepest inferred root that contains the importer is best, and then a file of the API.
// Identical files outside the API count as one.
func bestMatches(matches []match, importer *filegraph.File) []match {
	if len(matches) == 1 {
		return matches
	}
	rank := func(m match) int {
		switch {
		case m.root.origin == inferredFromImports && importer.Source != nil && paths.Contains(m.root.dir, importer.Source.Path):
			return 1 + len(m.root.dir)
		case m.file.InAPI:
			return 1
		}
		return 0
	}
	best := rank(slices.MaxFunc(matches, func(a, b match) int { return rank(a) - rank(b) }))
	matches = slices.DeleteFunc(slices.Clone(matches), func(m match) bool { return rank(m) < best })
	differsFromFirst := func(m match) bool {
		return m.file != matches[0].file && (m.file.InAPI || !m.file.SameContent(matches[0].file))
	}
	if slices.ContainsFunc(matches, differsFromFirst) {
		return matches
	}
	return first(matches)
}

// A baseNameIndex groups files by the last element of their paths.
type baseNameIndex map[string][]*vfs.Entry

func indexByBaseName(entries []vfs.Entry) baseNameIndex {
	index := make(baseNameIndex, len(entries)/2)
	for i := range entries {
		base := filepath.Base(entries[i].Path)
		index[base] = append(index[base], &entries[i])
	}
	return index
}

// repositoryProtos returns all .proto files of the repository that contains an input.
func repositoryProtos(l *listing.Listing) []vfs.Entry {
	if l.WorkTree == nil {
		return nil
	}
	// If git fails, ignored files are searched too, and an ambiguous import is still an error.
	ignored, _ := l.WorkTree.Ignored()
	return vfs.Walk(l.FS, l.WorkTree.Root, vfs.Filter{Ignored: ignored}).Protos
}

// ancestors returns an input's folder and those above it, up to the top of its repository.
func ancestors(l *listing.Listing) []string {
	if l.Dir == "" {
		return nil
	}
	dirs := []string{l.Dir}
	for dir := l.Dir; filepath.Dir(dir) != dir && (l.WorkTree == nil || dir != l.WorkTree.Root); {
		dir = filepath.Dir(dir)
		dirs = append(dirs, dir)
	}
	return dirs
}
