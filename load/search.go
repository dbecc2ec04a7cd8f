package load

import (
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// A match is a file that an import path may mean, and the root under which it does.
type match struct {
	file *file
	root root
}

// search returns the matches of the first way of looking that has any. The user's own
// copies come before the built-in files, and guesses far from the input after them.
func (f *finder) search(name string, importer *file) []match {
	if !isImportPath(name) {
		return nil
	}
	// Most imports end here, with no need to ask the registry.
	for _, way := range []func(string) []match{f.inDeclaredRoots, f.inInputFolder, f.inImportPaths} {
		if matches := way(name); len(matches) > 0 {
			return matches
		}
	}
	ways := []func(string) []match{f.inOwnModules, f.bySuffix, f.inAncestors}
	builtin := findBuiltin(name)
	if builtin == nil {
		ways = append(ways, f.inDependencies, f.byPackage, f.inRepository)
	}
	for _, way := range ways {
		matches := slices.DeleteFunc(way(name), func(m match) bool {
			if m.root.reason != inferred {
				return false
			}
			// acme/validate/validate.proto is no copy of validate/validate.proto.
			return m.file == importer || builtin != nil && m.file.outline.Fault == nil && m.file.outline.Package != string(builtin.Package())
		})
		if len(matches) > 0 {
			return matches
		}
	}
	return nil
}

// isImportPath reports whether a name stays under its root on every system.
func isImportPath(name string) bool { return fs.ValidPath(name) && !strings.Contains(name, `\`) }

const inferred = "inferred from imports"

// under returns the matches in the given roots.
func (f *finder) under(name string, roots ...root) []match {
	var matches []match
	for _, r := range roots {
		place, ok := r.pathOf(name)
		if !ok {
			continue
		}
		if known := f.byTarget[place]; known != nil && known.outline != nil {
			matches = append(matches, match{known, r})
		} else if target, isDir, err := r.tree.resolve(place); err == nil && !isDir {
			matches = append(matches, match{f.scanned(r.tree, listed{place, target}), r})
		}
	}
	return matches
}

func first(matches []match) []match { return matches[:min(1, len(matches))] }

func (f *finder) inDeclaredRoots(name string) []match { return f.under(name, f.declared...) }

func (f *finder) inImportPaths(name string) []match { return first(f.under(name, f.importPaths...)) }

func (f *finder) inputRoot() root { return root{tree: f.tree, dir: f.dir, reason: "the input"} }

func (f *finder) inInputFolder(name string) []match {
	if f.dir == "" {
		return nil
	}
	return f.under(name, f.inputRoot())
}

func indexByBaseName(entries []listed) map[string][]listed {
	index := map[string][]listed{}
	for _, entry := range entries {
		base := filepath.Base(entry.path)
		index[base] = append(index[base], entry)
	}
	return index
}

func (f *finder) sameBaseName(name string) []listed {
	if f.inputIndex == nil {
		f.inputIndex = indexByBaseName(f.listing.protos)
	}
	return f.inputIndex[path.Base(name)]
}

// bySuffix finds the input's files whose path ends in the import path.
func (f *finder) bySuffix(name string) []match { return f.endingIn(name, f.sameBaseName(name)) }

func (f *finder) endingIn(name string, entries []listed) []match {
	var matches []match
	for _, entry := range entries {
		if dir, ok := strings.CutSuffix(entry.path, filepath.FromSlash("/"+name)); ok {
			matches = append(matches, match{f.scanned(f.tree, entry), root{tree: f.tree, dir: filepath.Clean(dir + "/"), reason: inferred}})
		}
	}
	return matches
}

// ancestors returns the input's folder and those above it, up to the top of its repository.
func (f *finder) ancestors() []string {
	if f.dir == "" {
		return nil
	}
	dirs := []string{f.dir}
	for dir := f.dir; filepath.Dir(dir) != dir && (f.workTree == nil || dir != f.workTree.root); {
		dir = filepath.Dir(dir)
		dirs = append(dirs, dir)
	}
	return dirs
}

// inAncestors serves an input that is a subfolder of its root, or one file.
func (f *finder) inAncestors(name string) []match {
	for _, dir := range f.ancestors() {
		above, vendor := root{tree: f.tree, dir: dir, reason: inferred}, root{tree: f.tree, dir: filepath.Join(dir, "vendor"), reason: inferred}
		if matches := slices.DeleteFunc(f.under(name, above, vendor), f.inAnotherCopy); len(matches) > 0 {
			return first(matches)
		}
	}
	return nil
}

// byPackage serves a checkout whose imports start with a prefix that no folder or go.mod gives.
// The file's package must spell the import's folder, as k8s.io.api.core.v1 does k8s.io/api/core/v1.
func (f *finder) byPackage(name string) []match {
	var matches []match
	for _, entry := range f.sameBaseName(name) {
		prefix, ok := strings.CutSuffix(name, "/"+f.relative(entry.path))
		if !ok {
			continue
		}
		if found := f.scanned(f.tree, entry); found.outline.Package == strings.ReplaceAll(path.Dir(name), "/", ".") {
			matches = append(matches, match{found, root{tree: f.tree, prefix: prefix, dir: f.dir, reason: inferred}})
		}
	}
	return matches
}

// inRepository finds a root elsewhere in the input's repository.
func (f *finder) inRepository(name string) []match {
	if f.workTree == nil {
		return nil
	}
	if f.repositoryIndex == nil {
		// Without git's answer, more is searched, and an ambiguity is still an error.
		ignored, _ := f.workTree.ignored()
		f.repositoryIndex = indexByBaseName(list(f.tree, f.workTree.root, filter{ignored: ignored}).protos)
	}
	return slices.DeleteFunc(f.endingIn(name, f.repositoryIndex[path.Base(name)]), f.inAnotherCopy)
}

// inAnotherCopy reports whether a match outside the input belongs to another version of the API.
// Taking it would hide that the input lacks the file.
func (f *finder) inAnotherCopy(m match) bool {
	if contains(f.dir, m.file.source.path) {
		return false
	}
	if other := f.other; other != nil && other.dir != "" && other.dir != f.dir && !contains(other.dir, f.dir) {
		if other.single == nil && contains(other.dir, m.file.source.path) || contains(m.root.dir, other.dir) && !contains(m.root.dir, f.dir) {
			return true
		}
	}
	const samples = 8
	return slices.ContainsFunc(f.listing.protos[:min(samples, len(f.listing.protos))], func(own listed) bool {
		place := filepath.Join(m.root.dir, f.relative(own.path))
		target, isDir, err := f.tree.resolve(place)
		return err == nil && !isDir && target != own.target &&
			f.scanned(f.tree, listed{place, target}).outline.Package == f.scanned(f.tree, own).outline.Package
	})
}

// choose narrows matches to the best. More than one left is an ambiguity.
func choose(matches []match, importer *file) []match {
	rank := func(m match) int {
		switch {
		case m.root.reason == inferred && importer.source != nil && contains(m.root.dir, importer.source.path):
			return 1 + len(m.root.dir)
		case m.file.own:
			return 1
		}
		return 0
	}
	best := rank(slices.MaxFunc(matches, func(a, b match) int { return rank(a) - rank(b) }))
	matches = slices.DeleteFunc(slices.Clone(matches), func(m match) bool { return rank(m) < best })
	if slices.ContainsFunc(matches, func(m match) bool {
		return m.file != matches[0].file && (m.file.own || !m.file.sameText(matches[0].file))
	}) {
		return matches
	}
	return first(matches)
}
