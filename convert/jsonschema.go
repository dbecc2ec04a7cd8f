package convert

import (
	"cmp"
	"fmt"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/protodiff/protodiff/convert/internal/tree"
	"github.com/protodiff/protodiff/internal/schema"
	"github.com/protodiff/protodiff/internal/suggest"
)

// A Mode says which side of ProtoJSON a JSON Schema describes.
type Mode string

// The modes. The zero value means ModeInput.
const (
	// ModeInput is what a parser accepts: both spellings of a name, quoted numbers, enum numbers, null.
	ModeInput Mode = "input"
	// ModeOutput is what a serializer writes.
	ModeOutput Mode = "output"
)

// JSONSchemaOptions tune [JSONSchema]. The zero value is ready to use.
type JSONSchemaOptions struct {
	// Message, if set, becomes the root, and only what it reaches is kept. It is a full name, or
	// the end of one if that is unique.
	Message string
	Mode    Mode
	Dialect Dialect
	// ProtoNames describes a serializer that writes proto field names instead of JSON names.
	ProtoNames bool
	// AllowUnknown lets objects have properties that are no field.
	AllowUnknown bool
}

// JSONSchema returns one self-contained JSON Schema 2020-12 document, with the messages and enums
// of the files, and all that they reach, under $defs by full name. Warnings say what it leaves out.
func JSONSchema(files []protoreflect.FileDescriptor, opts JSONSchemaOptions) (document []byte, warnings []string, err error) {
	if err := cmp.Or(checkChoice("mode", opts.Mode, ModeInput, ModeOutput), opts.Dialect.validate()); err != nil {
		return nil, nil, err
	}
	w := &walker{dialect: opts.Dialect, protoNames: opts.ProtoNames, allowUnknown: opts.AllowUnknown}
	if opts.Mode == ModeOutput {
		w.style = serializerOutput
	}
	w.start(files)

	root := &node{}
	if opts.Message == "" {
		w.requestAll(files)
	} else {
		message, err := findMessage(files, opts.Message)
		if err != nil {
			return nil, nil, err
		}
		root = w.ref(message)
	}
	root.Dialect, root.Definitions = "https://json-schema.org/draft/2020-12/schema", w.finish()
	return tree.JSON(tree.From(root, nil)), w.warnings, nil
}

// findMessage prefers the input's own messages to imported ones.
func findMessage(files []protoreflect.FileDescriptor, name string) (protoreflect.Descriptor, error) {
	messagesOf := func(files []protoreflect.FileDescriptor) (messages []protoreflect.Descriptor) {
		for d := range schema.Declarations(files) {
			if _, ok := d.(protoreflect.MessageDescriptor); ok {
				messages = append(messages, d)
			}
		}
		return messages
	}
	message, err := find("message", name, messagesOf(files))
	if err == nil {
		return message, nil
	}
	for _, imported := range messagesOf(schema.WithImports(files)) {
		if hasFullName(imported, name) {
			return imported, nil
		}
	}
	return nil, err
}

func hasFullName(d protoreflect.Descriptor, name string) bool {
	return string(d.FullName()) == strings.TrimPrefix(name, ".") || schema.KubernetesDefinition(d) == name
}

// find picks a declaration by its full name, or by the end of it if that is unique.
func find[D protoreflect.Descriptor](what, name string, candidates []D) (found D, err error) {
	var matches []string
	for _, d := range candidates {
		if hasFullName(d, name) {
			return d, nil
		}
		if strings.HasSuffix(string(d.FullName()), "."+name) {
			found, matches = d, append(matches, string(d.FullName()))
		}
	}
	switch len(matches) {
	case 1:
		return found, nil
	case 0:
		return found, fmt.Errorf("the input has no %s %q%s", what, name, suggestion(name, candidates))
	default:
		return found, fmt.Errorf("the %s %q could be %s", what, name, joinWords(matches, "or"))
	}
}

func suggestion[D protoreflect.Descriptor](name string, candidates []D) string {
	closest := suggest.Closest(string(protoreflect.FullName(name).Name()), mapSlice(candidates, func(d D) string { return string(d.Name()) }))
	for _, d := range candidates {
		if string(d.Name()) == closest {
			return fmt.Sprintf("; did you mean %s?", d.FullName())
		}
	}
	return ""
}
