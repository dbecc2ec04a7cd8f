package narrow

import (
	"maps"
	"slices"

	"github.com/protodiff/protodiff/internal/parallel"
	"github.com/protodiff/protodiff/load/internal/filegraph"
	"github.com/protodiff/protodiff/load/internal/protoscan"
)

// A localEdit is a change to some declarations of a file that leaves its file-wide statements alone.
// It affects only the importers that mention one of those declarations, directly or through others.
type localEdit struct {
	// changed holds the names of the declarations that were added, removed or edited.
	changed nameSet
	// imported holds the names that an added or removed import makes visible or invisible.
	imported nameSet
	// declarations are those of the new version.
	declarations protoscan.Declarations
}

// A nameSet holds identifiers.
type nameSet map[protoscan.Name]bool

func (s nameSet) add(names []protoscan.Name) {
	for _, name := range names {
		s[name] = true
	}
}

// addAffected adds the files that may compile differently, or whose rpcs may send a changed type.
// At first, affected holds files whose change affects all their importers.
func (p *pair) addAffected(affected *orderedSet, changed []string) {
	edits := map[string]*localEdit{}
	for i, edit := range parallel.Map(changed, p.localEditOf) {
		if edit == nil {
			affected.add(changed[i])
		} else {
			edits[changed[i]] = edit
		}
	}
	p.addImporters(affected)
	reached := p.reachedBy(edits, affected)
	for _, name := range reached {
		// Names cannot be followed through an extension, nor through a built-in file, which has no text.
		// The built-in annotations.proto is reached if it imports the user's own http.proto.
		if f := p.after.File(name); f.Outline.ExtendsMessages || f.Source == nil {
			affected.add(name)
		} else if len(f.Outline.Extensions) > 0 {
			affected.add(p.descriptorUsers()...)
		}
	}
	p.addImporters(affected)
	affected.add(reached...)
}

// localEditOf returns the change to a file as a local edit. It returns nil if the change
// may affect any importer, or if the file has no importers, so that the analysis would save nothing.
func (p *pair) localEditOf(name string) *localEdit {
	before, after := p.before.File(name), p.after.File(name)
	if before == nil || after == nil || before.InAPI != after.InAPI || len(p.importers[name]) == 0 {
		return nil
	}
	if !before.GoTypes.Equal(after.GoTypes) {
		// The text does not show which declarations changed.
		return nil
	}
	if after.Outline.Package == "google.protobuf" {
		// The compiler uses descriptor.proto even in files that mention none of its names.
		return nil
	}
	older, olderOK := before.Declarations()
	newer, newerOK := after.Declarations()
	if !olderOK || !newerOK || older.FileWideDigest != newer.FileWideDigest {
		return nil
	}
	imported, ok := p.importChanges(before, after)
	if !ok {
		return nil
	}
	// The count is 0 for a declaration that is the same in both versions.
	count := map[uint64]int{}
	for _, d := range older.List {
		count[d.Digest]++
	}
	for _, d := range newer.List {
		count[d.Digest]--
	}
	edit := &localEdit{changed: nameSet{}, imported: imported, declarations: newer}
	for _, d := range slices.Concat(older.List, newer.List) {
		if count[d.Digest] != 0 {
			edit.changed.add(d.Declares)
		}
	}
	return edit
}

// reachedBy returns the edited files, and the files that mention a name whose meaning an edit
// may have changed. It does not read the files in skip.
func (p *pair) reachedBy(edits map[string]*localEdit, skip *orderedSet) []string {
	if len(edits) == 0 {
		return nil
	}
	var reached []string
	changedIn := map[*filegraph.File]nameSet{}
	for _, files := range groupByDepth(p.withImporters(slices.Sorted(maps.Keys(edits)), skip)) {
		results := parallel.Map(files, func(f *filegraph.File) nameSet { return changedNames(f, edits[f.Name], changedIn) })
		for i, f := range files {
			if results[i] != nil {
				changedIn[f], reached = results[i], append(reached, f.Name)
			}
		}
	}
	return reached
}

// withImporters returns the new versions of the named files and of all that import them, directly or not.
// It does not follow the files in skip, whose importers are in skip too.
func (p *pair) withImporters(names []string, skip *orderedSet) []*filegraph.File {
	var set orderedSet
	set.add(names...)
	var files []*filegraph.File
	for name := range set.all() {
		if f := p.after.File(name); f != nil && !skip.has[name] {
			files = append(files, f)
			set.add(p.importers[name]...)
		}
	}
	return files
}

// groupByDepth groups files so that each is in a later group than those of its imports that are among them.
func groupByDepth(files []*filegraph.File) [][]*filegraph.File {
	var groups [][]*filegraph.File
	depths := make(map[*filegraph.File]int, len(files))
	for _, f := range files {
		depths[f] = 0
	}
	for _, f := range filegraph.WithImports(files) {
		if _, ok := depths[f]; !ok {
			continue
		}
		depth := 0
		for _, imported := range f.Imports {
			depth = max(depth, depths[imported]+1)
		}
		for len(groups) <= depth {
			groups = append(groups, nil)
		}
		depths[f], groups[depth] = depth, append(groups[depth], f)
	}
	return groups
}

// changedNames returns the names declared in f whose meaning may have changed, or nil if no edit reaches f.
// edit is the file's own edit, or nil. changedIn holds the results for the files that f imports.
func changedNames(f *filegraph.File, edit *localEdit, changedIn map[*filegraph.File]nameSet) nameSet {
	visible := nameSet{}
	for _, imported := range f.VisibleImports() {
		maps.Copy(visible, changedIn[imported])
	}
	if edit != nil {
		maps.Copy(visible, edit.changed)
		maps.Copy(visible, edit.imported)
		changed := maps.Clone(edit.changed)
		maps.Copy(changed, dependents(edit.declarations, visible))
		return changed
	}
	if len(visible) == 0 {
		return nil
	}
	declarations, ok := f.Declarations()
	if !ok {
		return nameSet{}
	}
	return dependents(declarations, visible)
}

// dependents returns the names of the declarations that mention one of the given names, directly or
// through each other. The result is nil only if no declaration does; an option statement declares no name.
func dependents(declarations protoscan.Declarations, names nameSet) nameSet {
	mentionsAny := func(d protoscan.Declaration) bool {
		return slices.ContainsFunc(d.Mentions, func(name protoscan.Name) bool { return names[name] })
	}
	if !slices.ContainsFunc(declarations.List, mentionsAny) {
		return nil
	}
	// mentionedBy maps a name to indexes of declarations.List.
	mentionedBy := map[protoscan.Name][]int{}
	for i, d := range declarations.List {
		for _, name := range d.Mentions {
			if users := mentionedBy[name]; len(users) == 0 || users[len(users)-1] != i {
				mentionedBy[name] = append(users, i)
			}
		}
	}
	found := nameSet{}
	for queue := slices.Collect(maps.Keys(names)); len(queue) > 0; queue = queue[1:] {
		for _, user := range mentionedBy[queue[0]] {
			for _, name := range declarations.List[user].Declares {
				if !found[name] && !names[name] {
					queue = append(queue, name)
				}
				found[name] = true
			}
		}
	}
	return found
}
