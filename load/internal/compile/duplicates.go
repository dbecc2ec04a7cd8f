package compile

import (
	"fmt"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/protodiff/protodiff/internal/location"
	"github.com/protodiff/protodiff/internal/schema"
	"github.com/protodiff/protodiff/load/internal/diag"
	"github.com/protodiff/protodiff/load/internal/filegraph"
)

// findDuplicates returns the conflicts between files that do not import each other, which no single
// call of the parser sees. A file that is a copy of another gets one problem, not one for each name.
func findDuplicates(graph *filegraph.Graph, files []File) []diag.Problem {
	// The key includes the package, since unrelated packages may use the same option number.
	type extensionKey struct {
		pkg, extendee protoreflect.FullName
		number        protoreflect.FieldNumber
	}
	declaredIn := map[protoreflect.FullName]*filegraph.File{}
	extensions := map[extensionKey]protoreflect.FullName{}
	var problems []diag.Problem
	for _, f := range files {
		if f.Builtin != nil {
			continue
		}
		report := func(kind diag.Kind, d protoreflect.Descriptor, format string, args ...any) {
			problem := f.Problem(graph.Input, fmt.Sprintf(format, args...)).WithKind(kind)
			if f.Source != nil {
				at := location.Of(d)
				problem = problem.At(f.Text(), at.StartLine+1, at.StartColumn+1)
			}
			problems = append(problems, problem)
		}
		hasDuplicate := false
		for _, d := range packageMembers(f.Descriptor) {
			name := d.FullName()
			if first := declaredIn[name]; first != nil {
				report(diag.DuplicateName, d, "%s is also declared in %s", name, first.Display())
				hasDuplicate = true
				break
			}
			if other, isPackage := graph.FindPackage(string(name)); isPackage {
				report("", d, "%s is also the name of a package, in %s", name, other)
			} else {
				declaredIn[name] = f.File
			}
		}
		for x := range schema.Extensions(f.Descriptor) {
			key := extensionKey{f.Descriptor.Package(), x.ContainingMessage().FullName(), x.Number()}
			if first := extensions[key]; first != "" && !hasDuplicate {
				report("", x, "%s extends %s with the number %d, which %s also uses", x.FullName(), key.extendee, key.number, first)
			}
			extensions[key] = x.FullName()
		}
	}
	return problems
}

// packageMembers returns what a file declares directly in its package. That includes the values of its top-level enums.
func packageMembers(file protoreflect.FileDescriptor) []protoreflect.Descriptor {
	var members []protoreflect.Descriptor
	for d := range schema.Children(file) {
		members = append(members, d)
		if enum, ok := d.(protoreflect.EnumDescriptor); ok {
			for value := range schema.Each(enum.Values()) {
				members = append(members, value)
			}
		}
	}
	return members
}
