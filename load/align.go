package load

import "slices"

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
	for _, f := range described.sortedFiles() {
		if twin := sources.files[f.name]; twin != nil {
			f.own = twin.own
		} else if f.own && sources.leavesOut(f.name) {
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

// leavesOut reports whether the sources have a file outside their API, such as an unused vendored one.
func (r *revision) leavesOut(name string) bool {
	matches := r.finder.search(name, nil)
	return len(matches) > 0 && !slices.ContainsFunc(matches, func(m match) bool { return m.file.own })
}

// dropUnserved leaves out the source files that no service needs and the server does not know:
// a server that never linked them says nothing about them.
func dropUnserved(served, sources *revision) {
	needed := map[*file]bool{}
	var need func(f *file)
	need = func(f *file) {
		if !needed[f] {
			needed[f] = true
			for _, imported := range f.imports {
				need(imported)
			}
		}
	}
	for _, f := range sources.api {
		if f.outline.HasService || served.files[f.name] != nil {
			need(f)
		}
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
