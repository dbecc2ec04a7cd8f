package load

import (
	"slices"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/protodiff/protodiff/internal/protoscan"
)

// importChanges returns the top-level names that only one version of a file can see. It returns
// false if a new import may clash with something in an importer, whatever that mentions.
func (g *graph) importChanges(before, after *file) (names, bool) {
	onlyIn := func(f, other *file) []*file {
		seenThere := new(nameSet)
		for _, visible := range visibleImports(other) {
			seenThere.add(visible.name)
		}
		return slices.DeleteFunc(visibleImports(f), func(visible *file) bool { return seenThere.has[visible.name] })
	}
	added, dropped := onlyIn(after, before), onlyIn(before, after)
	if slices.ContainsFunc(importsFirst(added), func(f *file) bool { return g.clashProne()[f] }) {
		return nil, false
	}
	found := names{}
	for _, f := range slices.Concat(added, dropped) {
		if f.builtin != nil {
			eachTopLevel(f.builtin, func(d protoreflect.Descriptor) { found[protoscan.NameOf([]byte(d.Name()))] = true })
			continue
		}
		declarations, ok := g.declarationsOf(f)
		if !ok {
			return nil, false
		}
		for _, d := range declarations.List {
			found.add(d.Declares)
		}
	}
	return found, true
}

// clashProne returns the files with a clash that checkDuplicates allows, and the compiler refuses
// once both sides are imported: an extension number that another file has too, or a built-in
// file in a package that has other files.
func (r *revision) clashProne() map[*file]bool {
	claimants, members := map[protoscan.Extension][]*file{}, map[string][]*file{}
	for _, f := range r.files {
		claim := func(x protoscan.Extension) { claimants[x] = append(claimants[x], f) }
		for _, x := range f.outline.Extensions {
			claim(x)
		}
		if f.builtin != nil {
			eachExtension(f.builtin, func(x protoreflect.ExtensionDescriptor) {
				claim(protoscan.Extension{Extendee: string(x.ContainingMessage().Name()), Number: int64(x.Number())})
			})
		}
		members[f.outline.Package] = append(members[f.outline.Package], f)
	}
	prone := map[*file]bool{}
	for _, files := range claimants {
		for _, f := range files {
			prone[f] = prone[f] || len(files) > 1
		}
	}
	for _, files := range members {
		if slices.ContainsFunc(files, func(f *file) bool { return f.builtin != nil }) && slices.ContainsFunc(files, func(f *file) bool { return f.builtin == nil }) {
			for _, f := range files {
				prone[f] = true
			}
		}
	}
	return prone
}
