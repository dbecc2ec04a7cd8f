package narrow

import (
	"slices"
	"strings"

	"github.com/protodiff/protodiff/internal/parallel"
	"github.com/protodiff/protodiff/load/internal/filegraph"
)

// withRelatedPackages returns the files that a report on the affected files reads:
//   - all files of their packages, since a declaration may have moved between them;
//   - the packages at both ends of a type that an option names in a string;
//   - the packages in which a declaration may have the same name as a new package.
func (p *pair) withRelatedPackages(affected *orderedSet) *orderedSet {
	var affectedPackages, packages orderedSet
	for name := range affected.all() {
		for f := range p.versions(name) {
			affectedPackages.add(f.Outline.Package)
		}
	}
	packages.add(affectedPackages.order...)
	// The old revision can be skipped: if a file differs there, its package is already affected.
	namesAffectedPackage := func(f *filegraph.File) bool {
		return slices.ContainsFunc(p.packagesNamedInStrings(f), func(pkg string) bool { return affectedPackages.has[pkg] })
	}
	for i, isRelated := range parallel.Map(p.after.Files, namesAffectedPackage) {
		if isRelated {
			packages.add(p.after.Files[i].Outline.Package)
		}
	}
	files := new(orderedSet)
	for pkg := range packages.all() {
		for _, name := range p.byPackage[pkg] {
			files.add(name)
			for f := range p.versions(name) {
				for _, named := range p.packagesNamedInStrings(f) {
					files.add(p.byPackage[named]...)
				}
			}
		}
	}
	for pkg := range affectedPackages.all() {
		files.add(p.filesAroundNewPackage(pkg)...)
	}
	return files
}

// packagesNamedInStrings returns the other packages that may declare a type which f names in a string,
// as in response_type: "report.Report". A name without a dot is in the file's own package.
func (p *pair) packagesNamedInStrings(f *filegraph.File) []string {
	if len(f.Outline.NamedTypes) == 0 {
		return nil
	}
	var packages []string
	for _, typeName := range slices.Compact(slices.Sorted(slices.Values(f.Outline.NamedTypes))) {
		if !strings.Contains(typeName, ".") {
			continue
		}
		// The name may be relative to any scope around the file's package.
		for _, scope := range filegraph.Scopes(f.Outline.Package) {
			fullName := strings.TrimPrefix(scope+"."+strings.TrimPrefix(strings.TrimSpace(typeName), "."), ".")
			for _, pkg := range filegraph.Scopes(fullName)[1:] {
				if len(pkg) < len(scope) {
					break
				}
				if p.byPackage[pkg] != nil && (pkg != scope || scope == "") {
					packages = append(packages, pkg)
				}
			}
		}
	}
	return packages
}

// filesAroundNewPackage returns the files that may declare a name which pkg now takes: the new
// package cart.Saved conflicts with a message Saved in package cart. The opposite case needs no
// extra files, since package compile checks a new declaration against all packages.
func (p *pair) filesAroundNewPackage(pkg string) []string {
	var names []string
	for scopes := filegraph.Scopes(pkg); len(scopes) > 1; scopes = scopes[1:] {
		if _, existed := p.before.FindPackage(scopes[0]); existed {
			break
		}
		names = append(names, p.byPackage[scopes[1]]...)
	}
	return names
}
