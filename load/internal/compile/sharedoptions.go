package compile

import (
	"reflect"

	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/descriptorpb"
)

// protodesc gives each field a deep copy of its options. A copy with a custom option takes five times the
// memory of the field itself, and most fields of a Google API have one of the same few lists. So protodesc
// gets empty options for those fields, and they then become shallow copies of the real ones.

// withheldOptions holds the options that were taken from the fields of a file.
type withheldOptions map[*descriptorpb.FieldDescriptorProto]*descriptorpb.FieldOptions

// withholdOptions empties the options of each field that has only custom options, which protodesc does not read.
// It leaves extensions alone.
func withholdOptions(file *descriptorpb.FileDescriptorProto) withheldOptions {
	withheld, isCustom := withheldOptions{}, map[*descriptorpb.FieldOptions]bool{nil: false}
	empty := new(descriptorpb.FieldOptions)
	var visit func(messages []*descriptorpb.DescriptorProto)
	visit = func(messages []*descriptorpb.DescriptorProto) {
		for _, m := range messages {
			visit(m.GetNestedType())
			for _, field := range m.GetField() {
				options := field.GetOptions()
				if _, known := isCustom[options]; !known {
					isCustom[options] = hasOnlyCustomOptions(options)
				}
				if isCustom[options] {
					withheld[field], field.Options = options, empty
				}
			}
		}
	}
	visit(file.GetMessageType())
	return withheld
}

func hasOnlyCustomOptions(options *descriptorpb.FieldOptions) bool {
	for option := range options.ProtoReflect().Range {
		if !option.IsExtension() {
			return false
		}
	}
	return true
}

// restore puts the options back into the protos of some messages, and into the descriptors that were built from them.
func (w withheldOptions) restore(protos []*descriptorpb.DescriptorProto, built protoreflect.MessageDescriptors) {
	for i, m := range protos {
		w.restore(m.GetNestedType(), built.Get(i).Messages())
		for j, field := range m.GetField() {
			if options := w[field]; options != nil {
				field.Options = options
				// Options returns the descriptor's own message each time. Nothing modifies it later, so it can share its extensions.
				reflect.ValueOf(built.Get(i).Fields().Get(j).Options()).Elem().Set(reflect.ValueOf(options).Elem())
			}
		}
	}
}
