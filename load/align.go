package load

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
)

// alignWithSources resolves the imports of a descriptor set or server. Neither says reliably
// which files are the API, so if the other revision is source, that decides.
func (l *loader) alignWithSources(described, sources *revision) error {
	if sources == nil {
		l.resolveImports(described, nil)
		return nil
	}
	if described.server != nil {
		for _, f := range sources.api {
			if described.files[f.name] == nil {
				if err := described.askFor(f.name); err != nil {
					return err
				}
			}
		}
		dropUnserved(described, sources)
	}
	described.api = nil
	roots := sources.rootsOfAPI()
	for _, f := range described.sortedFiles() {
		if twin := sources.files[f.name]; twin != nil {
			f.own = twin.own
		} else if f.own && (sources.leavesOut(f.name) || !l.wouldSelect(f.name, sources.finder, roots)) {
			f.own = false
		}
		if f.own {
			described.api = append(described.api, f)
		}
	}
	described.dropCommonCopies()
	l.resolveImports(described, sources)
	return nil
}

// rootsOfAPI returns the roots under which sources may have had a file that is now gone.
func (r *revision) rootsOfAPI() []root {
	roots := slices.AppendSeq(slices.Clone(r.finder.declared), maps.Keys(r.finder.used))
	dirs := map[string]bool{}
	for _, f := range r.api {
		if dir, ok := strings.CutSuffix(f.source.path, filepath.FromSlash("/"+f.name)); ok && !dirs[dir] {
			dirs[dir], roots = true, append(roots, root{dir: dir})
		}
	}
	return roots
}

// wouldSelect tells whether a file that is known only by its import path would be selected among the sources.
func (l *loader) wouldSelect(name string, sources *finder, roots []root) bool {
	if l.selection.excludes(name) {
		return false
	}
	_, selected := l.selection.holds(name)
	placed := false
	for _, r := range roots {
		if place, ok := r.pathOf(name); ok && contains(sources.dir, place) {
			if _, ok := l.selection.holds(sources.relative(place)); ok {
				return true
			}
			placed = true
		}
	}
	return selected && (!placed || len(l.selection.paths) > 0)
}

// leavesOut reports whether the sources have a file outside their API, such as an unused vendored one.
func (r *revision) leavesOut(name string) bool {
	matches := r.finder.search(name, nil)
	return len(matches) > 0 && !slices.ContainsFunc(matches, func(m match) bool { return m.file.own })
}

// dropUnserved leaves out the source files that no service needs and the server does not know:
// a server that never linked them says nothing about them.
func dropUnserved(served, sources *revision) {
	offered := slices.DeleteFunc(slices.Clone(sources.api), func(f *file) bool { return !f.outline.HasService && served.files[f.name] == nil })
	needed := map[*file]bool{}
	for _, f := range importsFirst(offered) {
		needed[f] = true
	}
	for _, f := range sources.sortedFiles() {
		if !needed[f] {
			delete(sources.files, f.name)
			if f.own {
				sources.warnf("%s is not checked: no service uses it, and %s does not know it", f.shown(), served.input)
			}
		}
	}
}
