// Package narrow is the fourth stage of loading. It finds the files that a comparison must compile
// for its report to be the same as if it had compiled them all.
//
// It works on scanned outlines and on the identifiers in each declaration, without parsing.
// Where that is not enough to be sure, it keeps more files.
package narrow

import (
	"iter"
	"slices"
	"sync"

	"github.com/protodiff/protodiff/internal/parallel"
	"github.com/protodiff/protodiff/load/internal/filegraph"
)

// Needed returns the import paths of the files that a comparison of two graphs of source files must
// compile. They include all that those files import, in either revision.
// If comments is set, a file in which only comments changed is needed too.
func Needed(before, after *filegraph.Graph, comments bool) map[string]bool {
	p := newPair(before, after)
	var changed, commentsChanged []string
	parallel.Do(p.index, func() { changed, commentsChanged = p.changedFiles() })
	affected := new(orderedSet)
	if comments {
		// The comments of an imported file are compared only where the API uses its declarations.
		affected.add(slices.DeleteFunc(slices.Clone(commentsChanged), func(name string) bool { return after.File(name).InAPI })...)
	}
	p.addAffected(affected, changed)
	needed := p.withRelatedPackages(affected)
	if len(changed) > 0 {
		needed.add(p.anyImporters()...)
	}
	if comments {
		needed.add(commentsChanged...)
	}
	for size := -1; size < len(needed.order); {
		p.addImports(needed)
		size = len(needed.order)
		needed.add(apiImporters(before, needed)...)
		needed.add(apiImporters(after, needed)...)
	}
	return needed.has
}

// A pair indexes the files of both revisions. It refers to files by import path.
type pair struct {
	before, after *filegraph.Graph
	importers     map[string][]string
	byPackage     map[string][]string
	// conflictProne returns the result of conflictProneFiles for the new revision.
	conflictProne func() map[*filegraph.File]bool
	// descriptorUsers returns the result of findDescriptorUsers.
	descriptorUsers func() []string
}

func newPair(before, after *filegraph.Graph) *pair {
	p := &pair{
		before: before, after: after, importers: make(map[string][]string, len(after.Files)), byPackage: map[string][]string{},
		conflictProne: sync.OnceValue(func() map[*filegraph.File]bool { return conflictProneFiles(after) }),
	}
	p.descriptorUsers = sync.OnceValue(p.findDescriptorUsers)
	return p
}

// index fills p.importers and p.byPackage.
func (p *pair) index() {
	for f := range p.files() {
		newer := p.after.File(f.Name)
		if newer != nil && newer != f && newer.Outline == f.Outline && len(newer.Imports) == len(f.Outline.Imports) {
			// The new version of this file adds the same entries.
			continue
		}
		p.byPackage[f.Outline.Package] = append(p.byPackage[f.Outline.Package], f.Name)
		for _, imported := range f.Imports {
			p.importers[imported.Name] = append(p.importers[imported.Name], f.Name)
		}
	}
}

// files iterates over the files of both revisions.
func (p *pair) files() iter.Seq[*filegraph.File] {
	return func(yield func(*filegraph.File) bool) {
		for _, graph := range []*filegraph.Graph{p.before, p.after} {
			for _, f := range graph.Files {
				if !yield(f) {
					return
				}
			}
		}
	}
}

// versions iterates over the old and the new file with an import path, where they exist.
func (p *pair) versions(name string) iter.Seq[*filegraph.File] {
	return func(yield func(*filegraph.File) bool) {
		for _, f := range []*filegraph.File{p.before.File(name), p.after.File(name)} {
			if f != nil && !yield(f) {
				return
			}
		}
	}
}

// changedFiles returns the files whose meaning may differ, and those that differ only in comments and layout.
func (p *pair) changedFiles() (changed, commentsChanged []string) {
	for _, before := range p.before.Files {
		if p.after.File(before.Name) == nil {
			changed = append(changed, before.Name)
		}
	}
	var edited []string
	for _, after := range p.after.Files {
		switch before := p.before.File(after.Name); {
		case before == nil || before.InAPI != after.InAPI || !before.GoTypes.Equal(after.GoTypes) || !before.HTTPRules.Equal(after.HTTPRules):
			changed = append(changed, after.Name)
		case before.SameContent(after):
		case before.Source != nil && after.Source != nil:
			edited = append(edited, after.Name)
		default:
			changed = append(changed, after.Name)
		}
	}
	keepsMeaning := func(name string) bool { return p.before.File(name).Source.SameMeaning(p.after.File(name).Source) }
	for i, same := range parallel.Map(edited, keepsMeaning) {
		if same {
			commentsChanged = append(commentsChanged, edited[i])
		} else {
			changed = append(changed, edited[i])
		}
	}
	return changed, commentsChanged
}

// addImporters adds to set every file that imports a member, directly or not.
func (p *pair) addImporters(set *orderedSet) {
	for name := range set.all() {
		set.add(p.importers[name]...)
		for f := range p.versions(name) {
			// An extension is sent inside the message that it extends, so it affects
			// the users of that message, although they do not import it.
			if f.Outline.ExtendsMessages {
				set.add(visibleSources(f)...)
			}
			if len(f.Outline.Extensions) > 0 {
				set.add(p.descriptorUsers()...)
			}
		}
	}
}

// addImports adds to set every file that a member imports in either revision, directly or not,
// and every file that may extend a message of a member.
func (p *pair) addImports(set *orderedSet) {
	extenders := map[string][]string{}
	var withExtensions []string
	for f := range p.files() {
		if len(f.Outline.Extensions) > 0 {
			withExtensions = append(withExtensions, f.Name)
		}
		if f.Outline.ExtendsMessages {
			for _, extended := range visibleSources(f) {
				extenders[extended] = append(extenders[extended], f.Name)
			}
		}
	}
	for name := range set.all() {
		set.add(extenders[name]...)
		if withExtensions != nil && slices.Contains(p.descriptorUsers(), name) {
			set.add(withExtensions...)
			withExtensions = nil
		}
		for f := range p.versions(name) {
			for _, imported := range f.Imports {
				set.add(imported.Name)
			}
		}
	}
}

// visibleSources returns the source files whose declarations f can refer to.
func visibleSources(f *filegraph.File) []string {
	var names []string
	for _, visible := range f.VisibleImports() {
		if visible.Source != nil {
			names = append(names, visible.Name)
		}
	}
	return names
}

// An orderedSet holds strings in the order in which they were added. The zero value is empty.
type orderedSet struct {
	has   map[string]bool
	order []string
}

func (s *orderedSet) add(members ...string) {
	if s.has == nil {
		s.has = map[string]bool{}
	}
	for _, member := range members {
		if !s.has[member] {
			s.has[member], s.order = true, append(s.order, member)
		}
	}
}

// all iterates over the members, including those that are added during the iteration.
func (s *orderedSet) all() iter.Seq[string] {
	return func(yield func(string) bool) {
		for i := 0; i < len(s.order); i++ {
			if !yield(s.order[i]) {
				return
			}
		}
	}
}
