package compile

import (
	"context"
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protodesc"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
	"google.golang.org/protobuf/types/descriptorpb"

	"github.com/protodiff/protodiff/internal/edition"
	"github.com/protodiff/protodiff/internal/location"
	"github.com/protodiff/protodiff/internal/messageset"
)

// A compiler gives each unit of a batch its descriptor, or its problems.
type compiler struct {
	ctx          context.Context
	allowUnknown bool
}

func (c compiler) compileBatch(b *batch) {
	var sources []*unit
	for _, u := range b.units {
		if u.file.Source != nil {
			var err error
			if u.text, err = u.file.Source.Text(); err != nil {
				u.problems = append(u.problems, u.file.Source.ReadProblem(err))
				continue
			}
			if !u.lacksImports {
				sources = append(sources, u)
				continue
			}
		}
		// This file is compiled alone, so the source files that it imports must be compiled first.
		if slices.ContainsFunc(u.imports, func(imported *unit) bool { return slices.Contains(sources, imported) }) {
			c.compileSources(sources)
			sources = nil
		}
		c.compileAlone(u)
	}
	c.compileSources(sources)
	for _, u := range b.units {
		if u.file.Source != nil {
			u.getText, u.text = u.file.Source.TextGetter(u.text), nil
		}
	}
}

// compileSources compiles source files together if it can. Otherwise it splits them in halves,
// down to single files, so that an error never depends on how the files were grouped.
func (c compiler) compileSources(units []*unit) {
	if len(units) == 0 || c.ctx.Err() != nil {
		return
	}
	if compileTogether(units) {
		return
	}
	if len(units) == 1 {
		c.compileAlone(units[0])
		return
	}
	c.compileSources(units[:len(units)/2])
	c.compileSources(units[len(units)/2:])
}

// compileTogether compiles source files in one call of the parser, and reports whether that succeeded.
// It records no problems of the parser.
func compileTogether(units []*unit) bool {
	job, ok := jobFor(units...)
	if !ok {
		return false
	}
	linked, errs := job.simplified(units).link(entryPoints(units)...)
	if len(errs) > 0 {
		return false
	}
	for _, u := range units {
		if u.importsCompiled() {
			u.build(linked[u.file.Name])
		}
	}
	return true
}

// entryPoints returns the names of the units that no other unit imports. The parser reaches the rest
// from these. If it is given all names, its check for cycles takes cubic time in the depth of the imports.
func entryPoints(units []*unit) []string {
	imported := map[string]bool{}
	for _, u := range units {
		for _, imp := range u.file.Outline.Imports {
			imported[imp.Path] = imported[imp.Path] || !imp.OptionsOnly
		}
	}
	var names []string
	for _, u := range units {
		if !imported[u.file.Name] {
			names = append(names, u.file.Name)
		}
	}
	return names
}

// compileAlone compiles one file of any kind, and records its problems.
func (c compiler) compileAlone(u *unit) {
	isOverridden := func(imported *unit) bool { return imported.descriptor != imported.file.Builtin }
	switch {
	case !u.importsCompiled():
	case u.file.Builtin != nil && !slices.ContainsFunc(u.imports, isOverridden):
		u.descriptor, u.importable = u.file.Builtin, u.file.Builtin
	case u.file.Source == nil:
		file := proto.CloneOf(u.file.Proto)
		prepareForVisibility(file)
		if c.allowUnknown || u.lacksImports {
			u.buildWithUnknowns(file)
		} else {
			u.build(file)
		}
	default:
		u.failWith(u.compileSource(c.allowUnknown || u.lacksImports))
	}
}

// compileSource compiles one source file. If the parser rejects the file as it is, it tries edited copies.
func (u *unit) compileSource(allowUnknown bool) (errs []parserError) {
	job, _ := jobFor(u)
	if !u.lacksImports {
		var linked map[string]*descriptorpb.FileDescriptorProto
		if linked, errs = job.link(u.file.Name); len(errs) == 0 {
			u.build(linked[u.file.Name])
			return nil
		}
	}
	if allowUnknown || u.maySetLimitsFeature() {
		if errs = u.compileCopy(job, nil, allowUnknown); len(errs) == 0 {
			return nil
		}
	}
	if file, syntaxErrs := job.parse(u.file.Name); len(syntaxErrs) == 0 {
		_, imports := u.visibleDescriptors()
		if shared := findSharedNumbers(file, imports); len(shared) > 0 {
			return u.compileCopy(job, shared, allowUnknown)
		}
	}
	return errs
}

// failWith records the errors of the parser, if there are any.
func (u *unit) failWith(errs []parserError) {
	for _, err := range errs {
		u.problems = append(u.problems, u.explain(err))
	}
}

func (u *unit) importsCompiled() bool {
	return !slices.ContainsFunc(u.imports, func(imported *unit) bool { return imported.descriptor == nil })
}

// jobFor returns the parser job for some source files, or false if an import from outside them did not compile.
func jobFor(units ...*unit) (parserJob, bool) {
	job := parserJob{texts: map[string][]byte{}, imports: map[string]protoreflect.FileDescriptor{}}
	for _, u := range units {
		job.texts[u.file.Name] = parserText(u.file, u.text)
	}
	for _, u := range units {
		for _, imported := range u.imports {
			if _, inJob := job.texts[imported.file.Name]; inJob {
				continue
			}
			if imported.descriptor == nil {
				return job, false
			}
			job.imports[imported.file.Name] = imported.importable
		}
	}
	return job, true
}

// visibleDescriptors returns the descriptors of the visible imports, in their public and importable forms.
func (u *unit) visibleDescriptors() (public, importable []protoreflect.FileDescriptor) {
	for _, imported := range u.visible {
		public, importable = append(public, imported.descriptor), append(importable, imported.importable)
	}
	return public, importable
}

// build sets the unit's descriptors from a linked proto. They are the Go runtime's own,
// so that the parser's much larger descriptors can be freed.
func (u *unit) build(linked *descriptorpb.FileDescriptorProto) { u.buildWithStubs(linked, linked) }

// buildWithStubs is build for a file that has separate protos for callers and for the parser.
// The latter also imports the given files of stubs.
func (u *unit) buildWithStubs(public, importable *descriptorpb.FileDescriptorProto, stubs ...protoreflect.FileDescriptor) {
	if u.file.Outline.Edition2026 != nil {
		// The parser was given a lower edition.
		public.Edition = descriptorpb.Edition_EDITION_2026.Enum()
	}
	u.file.GoTypes.Annotate(public)
	u.file.HTTPRules.Annotate(public)
	dropMinorLocations(public)
	dropMinorLocations(importable)
	u.garbledLine = repairComments(public)
	if mayHaveInvalidStrings(u.text) {
		var err error
		if u.hasGarbledOption, err = repairOptions(public); err != nil {
			u.fail(err)
			return
		}
	}
	// The packed form is not UTF-8, so it must follow the repairs.
	if u.isCompact && public.GetSourceCodeInfo() != nil {
		public.SourceCodeInfo = location.Compact(public.GetSourceCodeInfo())
	}
	publicImports, importableImports := u.visibleDescriptors()
	hasUnknowns := public != importable
	descriptor, err := newDescriptor(public, publicImports, hasUnknowns)
	u.importable = descriptor
	if err == nil && (hasUnknowns || !slices.Equal(publicImports, importableImports)) {
		u.importable, err = newDescriptor(importable, append(importableImports, stubs...), false)
	}
	if err != nil {
		u.fail(err)
		return
	}
	u.descriptor = descriptor
}

// fail records an error of the Go runtime.
func (u *unit) fail(err error) {
	// The runtime deliberately varies the kind of space after its prefix.
	message := strings.TrimLeft(strings.TrimPrefix(err.Error(), "proto:"), " \u00a0")
	u.problems = append(u.problems, u.file.Problem(u.input, message))
}

func newDescriptor(file *descriptorpb.FileDescriptorProto, imports []protoreflect.FileDescriptor, allowUnknown bool) (protoreflect.FileDescriptor, error) {
	registry := new(protoregistry.Files)
	for _, imported := range imports {
		if _, err := registry.FindFileByPath(imported.Path()); err == nil {
			continue
		}
		if err := registry.RegisterFile(imported); err != nil {
			return nil, err
		}
	}
	edition.Lower(file)
	messageSets, options := messageset.Demote(file), withholdOptions(file)
	descriptor, err := protodesc.FileOptions{AllowUnresolvable: allowUnknown}.New(file, registry)
	if err != nil {
		return nil, err
	}
	messageSets.Restore(descriptor)
	options.restore(file.GetMessageType(), descriptor.Messages())
	return descriptor, nil
}
