package history

import (
	"fmt"
	"slices"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/protodiff/protodiff/diff"
)

// An index finds what a revision has under each number.
type index struct {
	members map[slot]protoreflect.Descriptor
	owners  map[protoreflect.FullName]protoreflect.Descriptor
	renamed renames
}

// A scope is a file or a message.
type scope interface {
	Messages() protoreflect.MessageDescriptors
	Enums() protoreflect.EnumDescriptors
	Extensions() protoreflect.ExtensionDescriptors
}

func indexOf(files []protoreflect.FileDescriptor, renamed renames) *index {
	x := &index{map[slot]protoreflect.Descriptor{}, map[protoreflect.FullName]protoreflect.Descriptor{}, renamed}
	for _, file := range files {
		x.addScope(file)
	}
	return x
}

func (x *index) addScope(s scope) {
	for i := range s.Messages().Len() {
		if message := s.Messages().Get(i); !message.IsMapEntry() {
			x.owners[x.renamed.apply(message.FullName())] = message
			x.addFields(message.Fields())
			x.addScope(message)
		}
	}
	for i := range s.Enums().Len() {
		enum := s.Enums().Get(i)
		owner := x.renamed.apply(enum.FullName())
		x.owners[owner] = enum
		for j := range enum.Values().Len() {
			number := enum.Values().Get(j).Number()
			x.members[slot{owner, int32(number)}] = enum.Values().ByNumber(number)
		}
	}
	x.addFields(s.Extensions())
}

func (x *index) addFields(fields interface {
	Len() int
	Get(int) protoreflect.FieldDescriptor
},
) {
	for i := range fields.Len() {
		field := fields.Get(i)
		x.members[slot{x.renamed.apply(field.ContainingMessage().FullName()), int32(field.Number())}] = field
	}
}

func (x *index) reserves(s slot) bool {
	switch owner := x.owners[s.owner].(type) {
	case protoreflect.MessageDescriptor:
		return owner.ReservedRanges().Has(protoreflect.FieldNumber(s.number))
	case protoreflect.EnumDescriptor:
		return owner.ReservedRanges().Has(protoreflect.EnumNumber(s.number))
	}
	return false
}

// typeName spells a field's type as its declaration does. An enum value has none.
func typeName(member protoreflect.Descriptor) string {
	field, ok := member.(protoreflect.FieldDescriptor)
	if !ok {
		return ""
	}
	name := field.Kind().String()
	switch {
	case field.IsMap():
		return fmt.Sprintf("map<%s, %s>", typeName(field.MapKey()), typeName(field.MapValue()))
	case field.Message() != nil:
		name = string(field.Message().FullName())
	case field.Enum() != nil:
		name = string(field.Enum().FullName())
	}
	if field.IsList() {
		return "repeated " + name
	}
	return name
}

// renames maps the old full names of packages, messages and enums to their new ones.
type renames map[protoreflect.FullName]protoreflect.FullName

var renameRules = []string{"package-renamed", "message-renamed", "enum-renamed"}

func renamesIn(changes []diff.Change) renames {
	renamed := renames{}
	for i := range changes {
		if change := &changes[i]; slices.Contains(renameRules, change.Rule) {
			renamed[protoreflect.FullName(change.From)] = protoreflect.FullName(change.To)
		}
	}
	return renamed
}

// apply returns the new name of something that was renamed, or that lies in something that was.
func (r renames) apply(name protoreflect.FullName) protoreflect.FullName {
	for outer := name; len(r) > 0 && outer != ""; outer = outer.Parent() {
		if to, ok := r[outer]; ok {
			return to + name[len(outer):]
		}
	}
	return name
}

// moveOwners files each entry under its owner's new name, since a renamed message keeps its past.
func moveOwners[V any](entries map[slot]V, renamed renames) map[slot]V {
	if len(renamed) == 0 {
		return entries
	}
	moved := make(map[slot]V, len(entries))
	for s, entry := range entries {
		to := slot{renamed.apply(s.owner), s.number}
		if _, taken := moved[to]; !taken || to != s {
			moved[to] = entry
		}
	}
	return moved
}
