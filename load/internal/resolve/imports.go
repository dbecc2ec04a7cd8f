package resolve

import (
	"fmt"
	"slices"
	"strings"

	"github.com/protodiff/protodiff/load/internal/apifiles"
	"github.com/protodiff/protodiff/load/internal/builtin"
	"github.com/protodiff/protodiff/load/internal/diag"
	"github.com/protodiff/protodiff/load/internal/filegraph"
	"github.com/protodiff/protodiff/load/internal/listing"
	"github.com/protodiff/protodiff/load/internal/protoscan"
	"github.com/protodiff/protodiff/load/internal/source"
)

// A resolver builds the graph of one revision. It owns the graph's nodes until result returns them.
type resolver struct {
	api    *apifiles.API
	opts   Options
	finder *finder
	// fallback supplies the imports that a descriptor set was built without. It may be nil.
	fallback *filegraph.Graph

	// apiFiles holds the nodes of api.Files. A source file has no name at first.
	apiFiles []*filegraph.File
	byName   map[string]*filegraph.File
	// reached holds the files of the API, followed by those that they import, directly or not.
	reached []*filegraph.File
	// usedRoots holds the roots that gave a file its name.
	usedRoots map[root]bool
	// lookups holds what is known of each import path that a file has named.
	lookups map[string]*lookup
	// missing lets one message cover all the files that import a path.
	missing map[string]*missingImport
	// guesses are the imports that may have matched a file only by its name.
	guesses []guess
	// withheld holds the imports that count as missing although a file matches; see importsToWithhold.
	withheld withheldImports
	// allowedMissing and broken become the fields of the result.
	allowedMissing []string
	broken         []*filegraph.File
	report         diag.Report
}

// A lookup is what a resolver knows of one import path.
type lookup struct {
	// matches are those of the latest import of the path.
	matches    []match
	isSearched bool
	// settled is the file, if the path needs no further search or check, whichever file imports it.
	settled *filegraph.File
	// firstImporter is the file whose import gave the path to a source file.
	firstImporter *filegraph.File
}

func newResolver(scanner *source.Scanner, api *apifiles.API, other *listing.Listing, opts Options) (*resolver, error) {
	size := len(api.Files)
	r := &resolver{
		api: api, opts: opts, usedRoots: map[root]bool{}, missing: map[string]*missingImport{},
		byName: make(map[string]*filegraph.File, size), lookups: make(map[string]*lookup, size),
		apiFiles: make([]*filegraph.File, 0, size),
	}
	for _, f := range api.Files {
		if f.Source != nil {
			r.apiFiles = append(r.apiFiles, filegraph.FromSource(f.Source, true))
		} else {
			r.byName[f.Path] = filegraph.FromProto(f.Proto, true)
			r.apiFiles = append(r.apiFiles, r.byName[f.Path])
		}
	}
	for _, f := range api.Omitted {
		if f.Proto != nil {
			r.byName[f.Path] = filegraph.FromProto(f.Proto, false)
		}
	}
	if i := slices.IndexFunc(opts.Surveys, func(s *Survey) bool { return s.finder.input == api.Listing }); i >= 0 {
		r.finder = opts.Surveys[i].finderFor(r.apiFiles)
		return r, nil
	}
	var err error
	r.finder, err = newFinder(scanner, api, other, r.apiFiles, opts)
	return r, err
}

// followImports resolves the imports of the API's files, and of each file that those reach.
func (r *resolver) followImports() {
	r.reached = slices.Clone(r.apiFiles)
	isReached := make(map[*filegraph.File]bool, len(r.reached))
	for _, f := range r.reached {
		isReached[f] = true
	}
	for i := 0; i < len(r.reached); i++ {
		f := r.reached[i]
		r.checkSource(f)
		f.Imports = slices.Grow(f.Imports, len(f.Outline.Imports))
		for _, imp := range f.Outline.Imports {
			if r.withheld.has(f, imp.Path) {
				r.addMissing(f, imp.Path, imp.Offset)
				continue
			}
			l := r.lookups[imp.Path]
			if l == nil {
				l = new(lookup)
				r.lookups[imp.Path] = l
			} else if l.settled != nil && l.settled != f {
				f.Imports = append(f.Imports, l.settled)
				continue
			}
			imported := r.resolveImport(f, imp, l)
			r.noteGuess(guess{f, imp.Path, l.matches})
			if imported == nil {
				continue
			}
			if r.isSettled(imp.Path, l.matches) {
				l.settled = imported
			}
			f.Imports = append(f.Imports, imported)
			if !isReached[imported] {
				isReached[imported], r.reached = true, append(r.reached, imported)
			}
		}
	}
}

// isSettled reports whether an import path that was just resolved means the same file for every importer.
func (r *resolver) isSettled(name string, matches []match) bool {
	if len(matches) > 1 || len(matches) == 1 && matches[0].root.origin == inferredFromImports {
		// The importer decides between several matches, and whether an inferred one is a guess.
		return false
	}
	return r.finder.survey == nil || !r.finder.survey.dependsOnImporter(name)
}

// checkSource reports what the scan found wrong with a file.
func (r *resolver) checkSource(f *filegraph.File) {
	if f.Source == nil {
		return
	}
	if problem, found := f.Source.ScanProblem(); found {
		r.report.Add(problem)
		if f.Outline.Err != nil {
			r.broken = append(r.broken, f)
		}
	}
}

// warnOfEmptyFiles warns of each empty file of the API, unless it is empty in the other revision too, which may be nil.
// An empty file compiles, but it is more often a failed export than an empty API.
func (r *resolver) warnOfEmptyFiles(other *resolver) {
	isEmpty := func(f *filegraph.File) bool { return f != nil && f.Source != nil && f.Size() == 0 }
	for _, f := range r.apiFiles {
		if isEmpty(f) && (other == nil || !isEmpty(other.byName[f.Name])) {
			r.report.Warnf("%s is empty", f.Display())
		}
	}
}

// resolveImport returns the file that an import refers to, and names the file if this is its first import.
// If there is no such file, or more than one, it records why and returns nil.
func (r *resolver) resolveImport(importer *filegraph.File, imp protoscan.Import, l *lookup) *filegraph.File {
	name := imp.Path
	known := r.byName[name]
	switch {
	case r.finder.survey != nil:
		// The input was divided into modules, and the Survey that did so has already chosen the match.
		l.matches = r.finder.surveyed(importer, name)
		if known != nil && len(l.matches) == 0 {
			return known
		}
	case known != nil && len(l.matches) <= 1:
		// With several matches, the best one depends on the importer, so each import is checked.
		return known
	case !l.isSearched:
		l.matches, l.isSearched = r.finder.search(name, importer), true
	}
	matches := l.matches
	if len(matches) == 0 {
		return r.resolveWithoutMatch(importer, imp)
	}
	if r.finder.survey == nil {
		matches = bestMatches(matches, importer)
	}
	found := matches[0].file
	switch {
	case len(matches) > 1:
		candidates := make([]string, len(matches))
		for i, m := range matches {
			candidates[i] = m.file.Display()
		}
		r.failf(diag.AmbiguousImport, importer, imp.Offset, "the import %q is ambiguous: it could be %s", name, strings.Join(candidates, " or "))
	case known == found:
		return known
	case known != nil && !known.InAPI && !found.InAPI && known.SameContent(found):
		return known
	case known != nil:
		r.failf(diag.AmbiguousImport, importer, imp.Offset, "the import %q is ambiguous: it is %s here, but %s in %s",
			name, found.Display(), known.Display(), l.firstImporter.Display())
	case found.Name != "":
		r.failf(diag.InconsistentImport, importer, imp.Offset, "%s is imported as %q here, but as %q in %s",
			found.Display(), name, found.Name, r.lookups[found.Name].firstImporter.Display())
	default:
		r.assignName(found, name)
		l.firstImporter, r.usedRoots[matches[0].root] = importer, true
		return found
	}
	return nil
}

// resolveWithoutMatch returns the fallback's file or the built-in file for an import, or records the import as missing.
func (r *resolver) resolveWithoutMatch(importer *filegraph.File, imp protoscan.Import) *filegraph.File {
	name := imp.Path
	if r.fallback != nil {
		if f := r.fallback.File(name); f != nil && f.Source != nil {
			r.report.Warnf("%s does not hold %s, so that file is taken from %s and its changes are not checked", r.api.Listing.Name, name, r.fallback.Input)
			r.assignName(filegraph.FromSource(f.Source, f.InAPI), name)
			return r.byName[name]
		}
	}
	if descriptor := builtin.Find(name); descriptor != nil {
		r.assignName(filegraph.FromBuiltin(descriptor), name)
		return r.byName[name]
	}
	r.addMissing(importer, name, imp.Offset)
	return nil
}

func (r *resolver) assignName(f *filegraph.File, name string) {
	f.Name, r.byName[name] = name, f
}

// failf records a problem at a byte offset of a file.
func (r *resolver) failf(kind diag.Kind, f *filegraph.File, offset int, format string, args ...any) {
	message := fmt.Sprintf(format, args...)
	if f.Source == nil {
		r.report.Add(f.Problem(r.api.Listing.Name, message).WithKind(kind))
	} else {
		r.report.Add(f.Source.ProblemAt(offset, message).WithKind(kind))
	}
}

// result returns the finished graph. The resolver must not change its files afterwards.
func (r *resolver) result() *Result {
	files := slices.DeleteFunc(slices.Clone(r.reached), func(f *filegraph.File) bool { return r.byName[f.Name] != f })
	r.readGoTypes(files)
	graph := filegraph.New(r.api.Listing.Name, files)
	r.checkCycles(graph)
	if len(r.missing) > 0 {
		// A buf.lock that cannot be read matters only if it might have supplied an import.
		r.report = diag.Join(r.report, r.finder.bufDependencies().report)
	}
	return &Result{
		API: r.api, Graph: graph, Roots: describeRoots(r.api.Listing, r.usedRoots),
		Missing: r.allowedMissing, Broken: r.broken, Report: diag.Join(r.api.Report, r.report),
	}
}

// checkCycles reports each import that closes a cycle, and lists the cycle.
func (r *resolver) checkCycles(graph *filegraph.Graph) {
	// A file's depth is its position in stack, counted from 1.
	const unvisited, finished = 0, -1
	depths := make(map[*filegraph.File]int, len(graph.Files))
	var stack []string
	var visit func(f *filegraph.File)
	visit = func(f *filegraph.File) {
		stack = append(stack, f.Name)
		depths[f] = len(stack)
		for _, imported := range f.Imports {
			switch depth := depths[imported]; depth {
			case finished:
			case unvisited:
				visit(imported)
			default:
				cycle := "the imports form a cycle: " + strings.Join(stack[depth-1:], " -> ") + " -> " + imported.Name
				r.report.Add(f.ImportProblem(r.api.Listing.Name, imported.Name, cycle))
				r.broken = append(r.broken, f)
			}
		}
		depths[f], stack = finished, stack[:len(stack)-1]
	}
	for _, f := range graph.Files {
		if depths[f] == unvisited {
			visit(f)
		}
	}
}
