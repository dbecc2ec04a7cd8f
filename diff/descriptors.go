package diff

import (
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/protodiff/protodiff/internal/schema"
)

type (
	fullName    = protoreflect.FullName
	descriptor  = protoreflect.Descriptor
	fileDesc    = protoreflect.FileDescriptor
	messageDesc = protoreflect.MessageDescriptor
	fieldDesc   = protoreflect.FieldDescriptor
	oneofDesc   = protoreflect.OneofDescriptor
	enumDesc    = protoreflect.EnumDescriptor
	valueDesc   = protoreflect.EnumValueDescriptor
	serviceDesc = protoreflect.ServiceDescriptor
	rpcDesc     = protoreflect.MethodDescriptor
)

// A scope is a file or a message.
type scope interface {
	Messages() protoreflect.MessageDescriptors
	Enums() protoreflect.EnumDescriptors
	Extensions() protoreflect.ExtensionDescriptors
}

// declarations returns the messages, enums, extensions and services directly inside d.
func declarations(d descriptor) []descriptor {
	in, ok := d.(scope)
	if !ok {
		return nil
	}
	var all []descriptor
	for message := range schema.Each(in.Messages()) {
		if !message.IsMapEntry() {
			all = append(all, message)
		}
	}
	all = appendEach(all, in.Enums())
	all = appendEach(all, in.Extensions())
	if file, ok := d.(fileDesc); ok {
		all = appendEach(all, file.Services())
	}
	return all
}

func appendEach[T descriptor](all []descriptor, items schema.List[T]) []descriptor {
	for i := range items.Len() {
		all = append(all, items.Get(i))
	}
	return all
}

// walk visits every declaration inside d, at any depth, outer ones first.
func walk(d descriptor, visit func(descriptor)) {
	for _, inner := range declarations(d) {
		visit(inner)
		walk(inner, visit)
	}
}

// declared returns the declaration of that name directly inside d, or nil.
func declared(d descriptor, name protoreflect.Name) descriptor {
	in, ok := d.(scope)
	if !ok {
		return nil
	}
	if message := in.Messages().ByName(name); message != nil && !message.IsMapEntry() {
		return message
	}
	if enum := in.Enums().ByName(name); enum != nil {
		return enum
	}
	if extension := in.Extensions().ByName(name); extension != nil {
		return extension
	}
	if file, ok := d.(fileDesc); ok {
		if service := file.Services().ByName(name); service != nil {
			return service
		}
	}
	return nil
}

// noun says what d is, in the word that rule IDs and messages use.
func noun(d descriptor) string {
	switch d := d.(type) {
	case messageDesc:
		return "message"
	case fieldDesc:
		if d.IsExtension() {
			return "extension"
		}
		return "field"
	case enumDesc:
		return "enum"
	case valueDesc:
		return "value"
	case oneofDesc:
		return "oneof"
	case serviceDesc:
		return "service"
	case rpcDesc:
		return "rpc"
	default:
		return "file"
	}
}

// nameOf returns the name by which reports know d.
func nameOf(d descriptor) string {
	switch d := d.(type) {
	case fileDesc:
		return d.Path()
	case valueDesc:
		// Protobuf puts a value beside its enum; people look for it inside.
		return string(d.Parent().FullName().Append(d.Name()))
	default:
		return strings.TrimPrefix(string(d.FullName()), "*.")
	}
}

func packageOf(d descriptor) fullName { return d.ParentFile().Package() }

func isTopLevel(d descriptor) bool {
	_, top := d.Parent().(fileDesc)
	return top
}

// namedType returns the message or enum that a field holds, or nil for a scalar.
func namedType(field fieldDesc) descriptor {
	field = schema.Element(field)
	if message := field.Message(); message != nil {
		return message
	}
	if enum := field.Enum(); enum != nil {
		return enum
	}
	return nil
}

// realOneof leaves out the oneof that stands behind proto3's optional.
func realOneof(field fieldDesc) oneofDesc {
	if oneof := field.ContainingOneof(); oneof != nil && !oneof.IsSynthetic() {
		return oneof
	}
	return nil
}

func isRequired(field fieldDesc) bool { return field.Cardinality() == protoreflect.Required }
func isRepeated(field fieldDesc) bool { return field.Cardinality() == protoreflect.Repeated }

// typeText spells a field's type as its declaration would.
func typeText(field fieldDesc) string {
	switch named := namedType(field); {
	case field.IsMap():
		return "map<" + typeText(field.MapKey()) + ", " + typeText(field.MapValue()) + ">"
	case field.IsList() && named != nil:
		return "repeated " + nameOf(named)
	case field.IsList():
		return "repeated " + field.Kind().String()
	case named != nil:
		return nameOf(named)
	default:
		return field.Kind().String()
	}
}
