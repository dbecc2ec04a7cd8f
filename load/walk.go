package load

import (
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/descriptorpb"

	"github.com/protodiff/protodiff/internal/schema"
)

// A container is a file or a message.
type container interface {
	Messages() protoreflect.MessageDescriptors
	Enums() protoreflect.EnumDescriptors
	Extensions() protoreflect.ExtensionDescriptors
}

// eachTopLevel visits what a file declares in its package. That includes the values of its enums.
func eachTopLevel(file protoreflect.FileDescriptor, visit func(protoreflect.Descriptor)) {
	for m := range schema.Each(file.Messages()) {
		visit(m)
	}
	for s := range schema.Each(file.Services()) {
		visit(s)
	}
	for x := range schema.Each(file.Extensions()) {
		visit(x)
	}
	for e := range schema.Each(file.Enums()) {
		visit(e)
		for v := range schema.Each(e.Values()) {
			visit(v)
		}
	}
}

// eachContainer visits a file or message, and all messages inside it.
func eachContainer(c container, visit func(container)) {
	visit(c)
	for m := range schema.Each(c.Messages()) {
		eachContainer(m, visit)
	}
}

func eachExtension(file protoreflect.FileDescriptor, visit func(protoreflect.ExtensionDescriptor)) {
	eachContainer(file, func(c container) {
		for x := range schema.Each(c.Extensions()) {
			visit(x)
		}
	})
}

// eachMessage visits message protos, nested ones too, with their full names.
func eachMessage(scope protoreflect.FullName, messages []*descriptorpb.DescriptorProto, visit func(protoreflect.FullName, *descriptorpb.DescriptorProto)) {
	for _, m := range messages {
		name := scope.Append(protoreflect.Name(m.GetName()))
		visit(name, m)
		eachMessage(name, m.GetNestedType(), visit)
	}
}
