package load

import (
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/descriptorpb"
)

// A container is a file or a message.
type container interface {
	Messages() protoreflect.MessageDescriptors
	Enums() protoreflect.EnumDescriptors
	Extensions() protoreflect.ExtensionDescriptors
}

func each[D any](list interface {
	Len() int
	Get(int) D
}, visit func(D),
) {
	for i := range list.Len() {
		visit(list.Get(i))
	}
}

// eachTopLevel visits what a file declares in its package. That includes the values of its enums.
func eachTopLevel(file protoreflect.FileDescriptor, visit func(protoreflect.Descriptor)) {
	each(file.Messages(), func(m protoreflect.MessageDescriptor) { visit(m) })
	each(file.Services(), func(s protoreflect.ServiceDescriptor) { visit(s) })
	each(file.Extensions(), func(x protoreflect.ExtensionDescriptor) { visit(x) })
	each(file.Enums(), func(e protoreflect.EnumDescriptor) {
		visit(e)
		each(e.Values(), func(v protoreflect.EnumValueDescriptor) { visit(v) })
	})
}

// eachContainer visits a file or message, and all messages inside it.
func eachContainer(c container, visit func(container)) {
	visit(c)
	each(c.Messages(), func(m protoreflect.MessageDescriptor) { eachContainer(m, visit) })
}

func eachExtension(file protoreflect.FileDescriptor, visit func(protoreflect.ExtensionDescriptor)) {
	eachContainer(file, func(c container) { each(c.Extensions(), visit) })
}

// eachMessage visits message protos, nested ones too, with their full names.
func eachMessage(scope protoreflect.FullName, messages []*descriptorpb.DescriptorProto, visit func(protoreflect.FullName, *descriptorpb.DescriptorProto)) {
	for _, m := range messages {
		name := scope.Append(protoreflect.Name(m.GetName()))
		visit(name, m)
		eachMessage(name, m.GetNestedType(), visit)
	}
}
