package load

import (
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/descriptorpb"
)

// messageSets holds the names of a file's MessageSets. The Go runtime refuses to build a file
// that has one, so they pass as plain messages and get their option back afterwards.
type messageSets map[protoreflect.FullName]*descriptorpb.MessageOptions

func disguiseMessageSets(file *descriptorpb.FileDescriptorProto) messageSets {
	var sets messageSets
	eachMessage(protoreflect.FullName(file.GetPackage()), file.GetMessageType(), func(name protoreflect.FullName, m *descriptorpb.DescriptorProto) {
		if !m.GetOptions().GetMessageSetWireFormat() {
			return
		}
		if sets == nil {
			sets = messageSets{}
		}
		sets[name], m.Options.MessageSetWireFormat = m.Options, nil
		for _, r := range m.GetExtensionRange() {
			r.End = new(min(r.GetEnd(), int32(protowire.MaxValidNumber)+1))
		}
		for _, r := range m.GetReservedRange() {
			r.End = new(min(r.GetEnd(), int32(protowire.MaxValidNumber)+1))
		}
	})
	return sets
}

func (sets messageSets) restore(file protoreflect.FileDescriptor) {
	if len(sets) == 0 {
		return
	}
	eachContainer(file, func(c container) {
		if m, ok := c.(protoreflect.MessageDescriptor); ok && sets[m.FullName()] != nil {
			sets[m.FullName()].MessageSetWireFormat = new(true)
			m.Options().(*descriptorpb.MessageOptions).MessageSetWireFormat = new(true)
		}
	})
}
