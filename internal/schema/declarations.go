package schema

import (
	"iter"
	"slices"

	"google.golang.org/protobuf/reflect/protoreflect"
)

// WithImports returns the files and all that they import, each once.
func WithImports(files []protoreflect.FileDescriptor) []protoreflect.FileDescriptor {
	var all []protoreflect.FileDescriptor
	seen := map[string]bool{}
	for queue := slices.Clone(files); len(queue) > 0; queue = queue[1:] {
		if file := queue[0]; !seen[file.Path()] {
			seen[file.Path()] = true
			all = append(all, file)
			for imported := range Each(file.Imports()) {
				queue = append(queue, imported.FileDescriptor)
			}
		}
	}
	return all
}

// A container is a file or a message.
type container interface {
	Messages() protoreflect.MessageDescriptors
	Enums() protoreflect.EnumDescriptors
	Extensions() protoreflect.ExtensionDescriptors
}

// Declarations yields the messages, enums and extensions of files, nested ones too, but no map entry.
func Declarations(files []protoreflect.FileDescriptor) iter.Seq[protoreflect.Descriptor] {
	var all []protoreflect.Descriptor
	var collect func(container)
	collect = func(c container) {
		for message := range Each(c.Messages()) {
			if !message.IsMapEntry() {
				all = append(all, message)
				collect(message)
			}
		}
		for enum := range Each(c.Enums()) {
			all = append(all, enum)
		}
		for extension := range Each(c.Extensions()) {
			all = append(all, extension)
		}
	}
	for _, file := range files {
		collect(file)
	}
	return slices.Values(all)
}

// A List is one of protoreflect's lists of descriptors.
type List[T any] interface {
	Len() int
	Get(int) T
}

// Each ranges over a list.
func Each[T any](items List[T]) iter.Seq[T] {
	return func(yield func(T) bool) {
		for i := range items.Len() {
			if !yield(items.Get(i)) {
				return
			}
		}
	}
}

// Element describes one value of a field: for a map that is its value, else the field itself.
func Element(field protoreflect.FieldDescriptor) protoreflect.FieldDescriptor {
	if field.IsMap() {
		return field.MapValue()
	}
	return field
}
