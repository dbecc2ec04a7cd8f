package load

import (
	"maps"
	"slices"

	"github.com/protodiff/protodiff/internal/protoscan"
)

// An edit is a file whose declarations changed inside an unchanged frame.
// It concerns only the importers that mention one of them, directly or through other declarations.
type edit struct {
	changed names
	// shadowing holds the names that imports bring into view or take out of it.
	shadowing    names
	declarations protoscan.Declarations
}

type names map[protoscan.Name]bool

// affectedBy returns the files that may compile differently, or whose rpcs may carry a change.
func (g *graph) affectedBy(changed []string) *nameSet {
	edits := make([]*edit, len(changed))
	eachOnAllCores(len(changed), func(i int) { edits[i] = g.editOf(changed[i]) })

	sweeping, edited := new(nameSet), map[string]*edit{}
	for i, name := range changed {
		if edits[i] == nil {
			sweeping.add(name)
		} else {
			edited[name] = edits[i]
		}
	}
	mentioning := g.mentioning(edited, g.withImporters(sweeping))
	for _, name := range mentioning {
		// A built-in file, such as annotations.proto over the user's http.proto, has no text to follow names in.
		if f := g.revisions[1].files[name]; f.outline.ExtendsMessages || f.source == nil {
			sweeping.add(name)
		}
	}
	g.withImporters(sweeping).add(mentioning...)
	return sweeping
}

// withImporters adds to a set everything that imports a member, and returns it.
func (g *graph) withImporters(set *nameSet) *nameSet {
	set.grow(func(name string) {
		set.add(g.importers[name]...)
		g.eachVersion(name, func(f *file) {
			// An extension travels in the message that it extends, whose users never import it.
			if f.outline.ExtendsMessages {
				set.add(importedSources(f)...)
			}
		})
	})
	return set
}

// editOf returns nil if a change may concern any importer, or there is none to spare.
func (g *graph) editOf(name string) *edit {
	before, after := g.revisions[0].files[name], g.revisions[1].files[name]
	// The compiler uses descriptor.proto without a file mentioning it.
	if before == nil || after == nil || before.own != after.own || after.outline.Package == "google.protobuf" || len(g.importers[name]) == 0 {
		return nil
	}
	old, oldOK := g.declarationsOf(before)
	current, currentOK := g.declarationsOf(after)
	if !oldOK || !currentOK || old.Frame != current.Frame {
		return nil
	}
	count := map[uint64]int{}
	for _, d := range old.List {
		count[d.Digest]++
	}
	for _, d := range current.List {
		count[d.Digest]--
	}
	e := &edit{changed: names{}, declarations: current}
	var ok bool
	if e.shadowing, ok = g.importChanges(before, after); !ok {
		return nil
	}
	for _, d := range slices.Concat(old.List, current.List) {
		if count[d.Digest] != 0 {
			e.changed.add(d.Declares)
		}
	}
	return e
}

func (n names) add(list []protoscan.Name) {
	for _, name := range list {
		n[name] = true
	}
}

func (g *graph) declarationsOf(f *file) (protoscan.Declarations, bool) {
	if f.source == nil {
		return protoscan.Declarations{}, false
	}
	text, err := g.contents.textOf(f.source)
	return protoscan.Declare(text), err == nil
}

// mentioning returns the edited files, and those that an edit reaches by name. It skips what is known to be affected.
func (g *graph) mentioning(edits map[string]*edit, known *nameSet) []string {
	if len(edits) == 0 {
		return nil
	}
	var reached []string
	tainted := map[*file]names{}
	for _, wave := range wavesOf(g.revisions[1].sortedFiles(), known) {
		results := make([]names, len(wave))
		eachOnAllCores(len(wave), func(i int) { results[i] = g.taint(wave[i], edits[wave[i].name], tainted) })
		for i, f := range wave {
			if results[i] != nil {
				tainted[f], reached = results[i], append(reached, f.name)
			}
		}
	}
	return reached
}

// wavesOf groups files so that each comes in a later wave than its imports.
func wavesOf(files []*file, skip *nameSet) [][]*file {
	var waves [][]*file
	depths := map[*file]int{}
	for _, f := range importsFirst(files) {
		if skip.has[f.name] {
			continue
		}
		depth := 0
		for _, imported := range f.imports {
			depth = max(depth, depths[imported]+1)
		}
		for depths[f] = depth; len(waves) <= depth; {
			waves = append(waves, nil)
		}
		waves[depth] = append(waves[depth], f)
	}
	return waves
}

// taint returns the names in a file whose meaning may have changed, or nil if no edit reaches the file.
func (g *graph) taint(f *file, e *edit, tainted map[*file]names) names {
	seen, own := names{}, names{}
	for _, imported := range visibleImports(f) {
		maps.Copy(seen, tainted[imported])
	}
	var declarations protoscan.Declarations
	switch {
	case e != nil:
		declarations = e.declarations
		maps.Copy(own, e.changed)
		maps.Copy(seen, e.changed)
		maps.Copy(seen, e.shadowing)
	case len(seen) == 0:
		return nil
	default:
		var ok bool
		if declarations, ok = g.declarationsOf(f); !ok {
			return own
		}
	}
	if !spread(declarations, seen, own) && e == nil {
		return nil
	}
	return own
}

// spread adds to own what the declarations that depend on a seen name declare, and reports whether there are any.
func spread(declarations protoscan.Declarations, seen, own names) bool {
	mentionsSeen := func(d protoscan.Declaration) bool {
		return slices.ContainsFunc(d.Mentions, func(name protoscan.Name) bool { return seen[name] })
	}
	if !slices.ContainsFunc(declarations.List, mentionsSeen) {
		return false
	}
	mentionedBy := map[protoscan.Name][]int{}
	for i, d := range declarations.List {
		for _, name := range d.Mentions {
			if users := mentionedBy[name]; len(users) == 0 || users[len(users)-1] != i {
				mentionedBy[name] = append(users, i)
			}
		}
	}
	for queue := slices.Collect(maps.Keys(seen)); len(queue) > 0; queue = queue[1:] {
		for _, user := range mentionedBy[queue[0]] {
			for _, name := range declarations.List[user].Declares {
				if own[name] = true; !seen[name] {
					seen[name], queue = true, append(queue, name)
				}
			}
		}
	}
	return true
}
