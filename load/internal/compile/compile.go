// Package compile is the last stage of loading. It turns graphs of files into descriptors,
// with the protoparse parser.
//
// A file that is the same in both revisions, with all that it imports, is compiled once (plan.go).
// Files go through the parser in batches (link.go), on all cores (schedule.go). A file with an import that
// was not found is compiled without it (unknown.go): unknown types become placeholders (placeholders.go),
// and unknown options stay uninterpreted (options.go). The same steps get around two limits of the parser:
// options that share a number (sharednumbers.go), and a feature of edition 2026 (edition.go).
package compile

import (
	"context"
	"runtime"
	"slices"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/protodiff/protodiff/internal/parallel"
	"github.com/protodiff/protodiff/load/internal/diag"
	"github.com/protodiff/protodiff/load/internal/filegraph"
)

// Options control compilation.
type Options struct {
	// AllowUnknown allows unknown types and options in every file, not only in one that lacks an import.
	AllowUnknown bool
	// WarnGarbled warns of each file of the API in which a description or a string option is not valid UTF-8.
	// In a pair of graphs, it warns only of the files that differ.
	WarnGarbled bool
	// CompactLocations gives source files the result of [location.Compact].
	CompactLocations bool
	// Progress, if set, is called with the number of files compiled so far. Calls never overlap.
	Progress func(done, total int)
}

// A Result is one compiled graph.
type Result struct {
	// Files is in the order of the graph. It is complete only if no result has a problem.
	Files []File
	// Broken holds the files that have errors themselves, as opposed to importing a file that does.
	Broken []*filegraph.File
	Report diag.Report
}

// A File is a compiled file.
type File struct {
	*filegraph.File
	Descriptor protoreflect.FileDescriptor
	// Text returns the source text, or nil if the file has changed since. It is nil if there is no source.
	Text func() []byte
}

// Graphs compiles one graph, or two in the order before, after. It returns an error only if ctx ends.
// A problem in a file that both graphs share is reported for the second.
func Graphs(ctx context.Context, graphs []*filegraph.Graph, opts Options) ([]*Result, error) {
	cores := runtime.GOMAXPROCS(0)
	p, c := newPlan(graphs, cores, opts.CompactLocations), compiler{ctx: ctx, allowUnknown: opts.AllowUnknown}
	if err := runBatches(ctx, p.batches, cores, c.compileBatch, opts.Progress); err != nil {
		return nil, err
	}
	results := make([]*Result, len(graphs))
	for i, graph := range graphs {
		results[i] = p.result(graph, graphs, opts)
	}
	if slices.ContainsFunc(results, func(r *Result) bool { return len(r.Report.Problems) > 0 }) {
		return results, nil
	}
	var workers parallel.Group
	for _, r := range results {
		p.adoptVisibility(r)
	}
	for i, r := range results {
		workers.Go(func() { r.Report.Problems = findDuplicates(graphs[i], r.Files) })
	}
	workers.Wait()
	return results, nil
}

// result collects the compiled files of one of the graphs.
func (p *plan) result(graph *filegraph.Graph, graphs []*filegraph.Graph, opts Options) *Result {
	r := &Result{Files: make([]File, len(graph.Files))}
	for i, f := range graph.Files {
		u := p.units[f]
		r.Files[i] = File{File: f, Descriptor: u.descriptor, Text: u.getText}
		if len(u.problems) > 0 {
			r.Broken = append(r.Broken, f)
		}
		if u.file == f {
			r.Report.Problems = append(r.Report.Problems, u.problems...)
		}
		// A comparison has one note on all missing imports.
		isPair := len(graphs) == 2
		if !u.lacksImports || !isPair {
			u.warnOfUnknowns(f, &r.Report)
		}
		if u.lacksImports && !opts.AllowUnknown && f.InAPI && graph == graphs[len(graphs)-1] {
			r.Report.Problems = append(r.Report.Problems, u.ownUnknownTypes(p.units[u.otherVersion], graphs)...)
		}
		// Only an edited file is sure to be compiled in a partial comparison, whose warnings must be those of a full one.
		warnGarbled := opts.WarnGarbled && f.InAPI && (!isPair || isEdited(f.Name, graphs[0], graphs[1]))
		if warnGarbled && u.garbledLine > 0 {
			r.Report.Warnf("%s:%d: the comment on this declaration is not valid UTF-8, so its description is garbled; save the file as UTF-8", f.Display(), u.garbledLine)
		}
		if warnGarbled && u.hasGarbledOption {
			r.Report.Warnf("%s: the text of an option is not valid UTF-8, so it is garbled; write it in UTF-8", f.Display())
		}
	}
	return r
}

// isEdited reports whether a file was added or removed, or has different content in the two graphs.
func isEdited(name string, before, after *filegraph.Graph) bool {
	older, newer := before.File(name), after.File(name)
	return older == nil || newer == nil || !older.SameContent(newer)
}

// warnOfUnknowns adds a warning for the unknown types of a file, and one for its unknown options.
func (u *unit) warnOfUnknowns(f *filegraph.File, report *diag.Report) {
	var types []string
	for _, unknown := range u.unknownTypes {
		types = append(types, unknown.fullName)
	}
	if len(types) > 0 {
		report.Warnf("%s: these types are unknown, so only their names are checked: %s", f.Display(), joinDistinct(types))
	}
	if len(u.unknownOptions) > 0 {
		report.Warnf("%s: these options are unknown, so they are read only as text: %s", f.Display(), joinDistinct(u.unknownOptions))
	}
	if len(u.sharedOptions) > 0 {
		report.Warnf("%s: these options share their number with another option, so they are read only as text: %s", f.Display(), joinDistinct(u.sharedOptions))
	}
}

// joinDistinct joins the first occurrence of each name with commas.
func joinDistinct(names []string) string {
	var distinct []string
	seen := map[string]bool{}
	for _, name := range names {
		if !seen[name] {
			seen[name], distinct = true, append(distinct, name)
		}
	}
	return strings.Join(distinct, ", ")
}
