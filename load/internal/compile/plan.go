package compile

import (
	"path"
	"slices"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/protodiff/protodiff/load/internal/diag"
	"github.com/protodiff/protodiff/load/internal/filegraph"
)

// A unit is a file to compile. Two revisions share a unit if the file and all that it imports are the same.
type unit struct {
	// file is the node in the newest graph that has the unit, and input names that graph.
	file  *filegraph.File
	input string
	// otherVersion is the file of the same name in the other graph, or nil.
	otherVersion *filegraph.File
	// lacksImports is set if an import that the file could refer to was not found.
	lacksImports bool
	// isCompact is set if the descriptor gets the packed form of its source locations.
	isCompact bool
	// imports and visible are the units of file.Imports and file.VisibleImports.
	imports, visible []*unit
	// batch is the one that compiles the unit. Only its goroutine uses the fields below until it is done.
	batch *batch

	// text is held only while the batch compiles. getText returns it afterwards.
	text    []byte
	getText func() []byte
	// descriptor is nil if the file, or one that it imports, did not compile.
	descriptor protoreflect.FileDescriptor
	// importable is the descriptor that the parser gets when another file imports this one.
	// It has stubs for unknown types, since the parser does not accept placeholders.
	importable     protoreflect.FileDescriptor
	unknownTypes   []unknownType
	unknownOptions []string
	// sharedOptions are the options that the file uses and that share their number with another one.
	sharedOptions []string
	// garbledLine is the line of the first declaration whose comment is not valid UTF-8, or 0.
	garbledLine      int
	hasGarbledOption bool
	problems         []diag.Problem
}

// A batch is a list of units, each after its imports, that go through the parser in one call.
// Each call indexes all imports again, so a call for each file would take several times as long.
type batch struct {
	units []*unit
	bytes int
	// imports are the other batches that compile files which the units import.
	imports []*batch
}

// add adds a unit whose imports are already in batches.
func (b *batch) add(u *unit) {
	u.batch, b.units, b.bytes = b, append(b.units, u), b.bytes+u.file.Size()
	for _, imported := range u.imports {
		if imported.batch != b && !slices.Contains(b.imports, imported.batch) {
			b.imports = append(b.imports, imported.batch)
		}
	}
}

// A plan assigns every file of the graphs to a unit, and every unit to a batch.
type plan struct {
	compact bool
	units   map[*filegraph.File]*unit
	batches []*batch
}

func newPlan(graphs []*filegraph.Graph, cores int, compact bool) *plan {
	p := &plan{compact: compact, units: map[*filegraph.File]*unit{}}
	newest := graphs[len(graphs)-1]
	if len(graphs) == 1 {
		p.batches = makeBatches(cores, p.addUnits(newest, nil))
		return p
	}
	newUnits := p.addUnits(newest, graphs[0])
	var shared, oldOnly []*unit
	isShared := map[*unit]bool{}
	for _, u := range p.addUnits(graphs[0], newest) {
		if u.file == newest.File(u.file.Name) {
			shared, isShared[u] = append(shared, u), true
		} else {
			oldOnly = append(oldOnly, u)
		}
	}
	// The last two lists depend only on the first, so they can compile at the same time.
	p.batches = makeBatches(cores, shared, oldOnly, slices.DeleteFunc(newUnits, func(u *unit) bool { return isShared[u] }))
	return p
}

// addUnits returns the units of a graph, each after its imports. It reuses any that other, which may be nil, already has.
func (p *plan) addUnits(graph, other *filegraph.Graph) []*unit {
	var units []*unit
	for _, f := range filegraph.WithImports(graph.Files) {
		imports := p.unitsOf(f.Imports)
		var otherVersion *filegraph.File
		if other != nil {
			otherVersion = other.File(f.Name)
		}
		u := p.units[otherVersion]
		if u == nil || !f.SameContent(u.file) || !slices.Equal(imports, u.imports) {
			u = &unit{
				file: f, input: graph.Input, otherVersion: otherVersion, lacksImports: len(f.MissingImports()) > 0,
				imports: imports, visible: p.unitsOf(f.VisibleImports()), isCompact: p.compact && f.Source != nil,
			}
		}
		p.units[f], units = u, append(units, u)
	}
	return units
}

func (p *plan) unitsOf(files []*filegraph.File) []*unit {
	units := make([]*unit, len(files))
	for i, f := range files {
		units[i] = p.units[f]
	}
	return units
}

// makeBatches cuts each list into batches, about three for each core, since each batch indexes its imports anew.
// It prefers to cut between folders, since the files of one folder import each other most.
func makeBatches(cores int, lists ...[]*unit) []*batch {
	const minTarget, maxTarget, maxBytes = 32 << 10, 1 << 20, 4 << 20
	total := 0
	for _, u := range slices.Concat(lists...) {
		total += u.file.Size()
	}
	target := min(max(total/(3*cores), minTarget), maxTarget)
	var batches []*batch
	for _, units := range lists {
		var current *batch
		for i, u := range units {
			if current == nil || current.bytes >= maxBytes ||
				current.bytes >= target && path.Dir(u.file.Name) != path.Dir(units[i-1].file.Name) {
				current = new(batch)
				batches = append(batches, current)
			}
			current.add(u)
		}
	}
	return batches
}
