package schema

import (
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
)

// Option returns the value of a custom option on d, or the zero T if it is not set.
// T is the Go type that generated code gives the extension.
func Option[T any](d protoreflect.Descriptor, extension protoreflect.ExtensionType) T {
	var value T
	if options := d.Options(); options != nil && proto.HasExtension(options, extension) {
		value, _ = proto.GetExtension(options, extension).(T)
	}
	return value
}

// Deprecated reports whether d itself has the deprecated option.
func Deprecated(d protoreflect.Descriptor) bool {
	options, ok := d.Options().(interface{ GetDeprecated() bool })
	return ok && options.GetDeprecated()
}
