package resolve

import (
	"path"
	"slices"
	"strings"

	"github.com/protodiff/protodiff/internal/parallel"
	"github.com/protodiff/protodiff/internal/paths"
	"github.com/protodiff/protodiff/load/internal/filegraph"
	"github.com/protodiff/protodiff/load/internal/protoscan"
)

// An importSite is an import of a path. importer is the base name of the file that has it, which stays
// the same when that file moves. It is empty to mean every import of the path.
type importSite struct{ importer, name string }

func siteOf(importer *filegraph.File, name string) importSite {
	return importSite{path.Base(importer.Display()), name}
}

// withheldImports are imports that count as missing in both revisions, although a file matches them.
type withheldImports map[importSite]bool

func (w withheldImports) has(importer *filegraph.File, name string) bool {
	return len(w) > 0 && (w[importSite{name: name}] || w[siteOf(importer, name)])
}

// withholdImports returns resolvers that have followed the imports again, without those to withhold.
// It returns the given ones if there are no such imports.
func withholdImports(resolvers []*resolver) ([]*resolver, error) {
	withheld := importsToWithhold(resolvers)
	if len(withheld) == 0 {
		return resolvers, nil
	}
	return parallel.TryMap(resolvers, func(first *resolver) (*resolver, error) {
		r, err := newResolver(first.finder.scanner, first.api, first.finder.other, first.opts)
		if err != nil {
			return nil, err
		}
		r.withheld = withheld
		r.followImports()
		return r, nil
	})
}

// importsToWithhold returns the imports that must be treated as missing, given revisions whose imports
// have been followed. There are two kinds:
//
//   - An import that only the new revision finds. Its types would otherwise seem to change
//     from placeholders into what they really are.
//   - An import whose match is an unrelated file of the same name, in each revision that has the import.
func importsToWithhold(resolvers []*resolver) withheldImports {
	withheld := withheldImports{}
	if len(resolvers) == 2 {
		own := ownFolders{}
		if len(resolvers[0].missing) > 0 {
			own.add(resolvers[0])
		}
		for name := range resolvers[0].missing {
			// A file that is added to the API's own folders is a repair. Elsewhere it is a copy of another project's.
			if f := resolvers[1].byName[name]; f != nil && (!f.InAPI || !own.has(name)) {
				withheld[importSite{name: name}] = true
			}
		}
	}
	isRelated := map[importSite]bool{}
	for _, r := range resolvers {
		for _, g := range r.guesses {
			site := siteOf(g.importer, g.name)
			isRelated[site] = isRelated[site] || slices.ContainsFunc(g.matches, g.isRelated)
		}
	}
	for site, related := range isRelated {
		if !related {
			withheld[site] = true
		}
	}
	return withheld
}

// A guess is an import that was resolved by searching for files whose paths end in the import path.
type guess struct {
	importer *filegraph.File
	name     string
	matches  []match
}

// noteGuess records an import if it may have matched only by its name.
func (r *resolver) noteGuess(g guess) {
	if len(g.matches) > 0 && g.importer.Source != nil && !slices.ContainsFunc(g.matches, g.isWellFounded) {
		r.guesses = append(r.guesses, g)
	}
}

// isWellFounded reports whether there is evidence for a match beyond its name: its root is known or
// contains the importer, or its package spells the folder of the import path.
func (g guess) isWellFounded(m match) bool {
	return m.root.origin != inferredFromImports || paths.Contains(m.root.dir, g.importer.Source.Path) ||
		strings.HasSuffix("/"+strings.ReplaceAll(m.file.Outline.Package, ".", "/"), "/"+path.Dir(g.name))
}

// isRelated reports whether the importer may use something that a match declares or imports publicly.
func (g guess) isRelated(m match) bool {
	importer, importerOK := g.importer.Declarations()
	imported, importedOK := m.file.Declarations()
	if !importerOK || !importedOK || slices.ContainsFunc(m.file.Outline.Imports, func(imp protoscan.Import) bool { return imp.Public }) {
		return true
	}
	declared := imported.Declared()
	return slices.ContainsFunc(importer.List, func(d protoscan.Declaration) bool {
		return slices.ContainsFunc(d.Mentions, func(name protoscan.Name) bool { return declared[name] })
	})
}
