package load

import (
	"slices"

	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/descriptorpb"
)

// An elementKind says how source paths go on inside one kind of declaration.
// The numbers are those of descriptor.proto's fields.
type elementKind struct {
	children map[int32]*elementKind
	options  int32
}

var fileKind = func() *elementKind {
	field := &elementKind{options: 8}
	enum := &elementKind{options: 3, children: map[int32]*elementKind{2: {options: 3}}}
	service := &elementKind{options: 3, children: map[int32]*elementKind{2: {options: 4}}}
	message := &elementKind{options: 7}
	message.children = map[int32]*elementKind{2: field, 3: message, 4: enum, 6: field, 8: {options: 2}}
	return &elementKind{options: 8, children: map[int32]*elementKind{4: message, 5: enum, 6: service, 7: field}}
}()

// dropMinorLocations keeps the locations of declarations, statements and options. Those of names,
// types and numbers are three quarters of all, and would take most of a descriptor's memory.
func dropMinorLocations(file *descriptorpb.FileDescriptorProto) {
	if info := file.GetSourceCodeInfo(); info != nil {
		info.Location = slices.DeleteFunc(info.Location, func(l *descriptorpb.SourceCodeInfo_Location) bool { return isMinor(l.GetPath()) })
	}
}

func isMinor(path []int32) bool {
	kind := fileKind
	for len(path) >= 2 && kind.children[path[0]] != nil {
		kind, path = kind.children[path[0]], path[2:]
	}
	switch len(path) {
	case 0, 2:
		return false
	case 1:
		return kind != fileKind || path[0] == kind.options || kind.children[path[0]] != nil
	}
	return path[0] != kind.options
}

// declaredAt returns the full name of the declaration that a source path leads to.
func declaredAt(file *descriptorpb.FileDescriptorProto, path []int32) (name protoreflect.FullName, ok bool) {
	kind, element := fileKind, file.ProtoReflect()
	for name = protoreflect.FullName(file.GetPackage()); len(path) >= 2 && kind.children[path[0]] != nil; path = path[2:] {
		kind = kind.children[path[0]]
		element = element.Get(element.Descriptor().Fields().ByNumber(protoreflect.FieldNumber(path[0]))).List().Get(int(path[1])).Message()
		name = name.Append(protoreflect.Name(element.Get(element.Descriptor().Fields().ByName("name")).String()))
	}
	return name, len(path) == 0
}
