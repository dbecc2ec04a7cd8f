package narrow

import (
	"slices"

	"google.golang.org/protobuf/types/descriptorpb"

	"github.com/protodiff/protodiff/internal/schema"
	"github.com/protodiff/protodiff/load/internal/filegraph"
	"github.com/protodiff/protodiff/load/internal/protoscan"
)

var descriptorFile = descriptorpb.File_google_protobuf_descriptor_proto

// findDescriptorUsers returns the files in which a field or an rpc may have a message of descriptor.proto
// as its type. Only there are custom options sent as data, like any other extension.
func (p *pair) findDescriptorUsers() []string {
	messages := nameSet{}
	for m := range schema.Each(descriptorFile.Messages()) {
		messages[protoscan.NameOf([]byte(m.Name()))] = true
	}
	path := descriptorFile.Path()
	isDescriptorFile := func(f *filegraph.File) bool { return f.Name == path }
	var users []string
	for f := range p.files() {
		if slices.ContainsFunc(f.VisibleImports(), isDescriptorFile) && mayUseAsType(f, messages) {
			users = append(users, f.Name)
		}
	}
	return users
}

// mayUseAsType reports whether a file mentions one of the messages other than to extend it.
func mayUseAsType(f *filegraph.File, messages nameSet) bool {
	if f.Builtin != nil {
		for c := range schema.Containers(f.Builtin) {
			for m := range schema.Each(c.Messages()) {
				for field := range schema.Each(m.Fields()) {
					if field.Message() != nil && field.Message().ParentFile().Path() == descriptorFile.Path() {
						return true
					}
				}
			}
		}
		return false
	}
	declarations, ok := f.Declarations()
	count := func(names []protoscan.Name) (n int) {
		for _, name := range names {
			if messages[name] {
				n++
			}
		}
		return n
	}
	return !ok || slices.ContainsFunc(declarations.List, func(d protoscan.Declaration) bool { return count(d.Mentions) > count(d.Extends) })
}
