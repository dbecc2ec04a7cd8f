package convert

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/protodiff/protodiff/internal/schema"
)

// A style is the kind of schema that a walk writes.
type style int

const (
	parserInput      style = iota // JSON Schema for all that a parser accepts
	serializerOutput              // JSON Schema for what a serializer writes
	openAPI30                     // the usual form only, as renderers and generators want it
	openAPI31
)

// A walker turns types into schemas, and collects the definitions that those refer to.
type walker struct {
	style        style
	dialect      Dialect
	protoNames   bool
	allowUnknown bool

	files       []protoreflect.FileDescriptor
	definitions map[string]*node // nil while pending
	pending     []definition
	extensions  map[protoreflect.FullName][]protoreflect.FieldDescriptor // by the message that they extend
	dialects    map[protoreflect.FileDescriptor]schema.Dialect
	warnings    []string
}

// A definition is a message or an enum that gets a named schema.
type definition struct {
	name      string
	of        protoreflect.Descriptor
	unchecked bool // without validation rules, for fields that switch them off
}

func (w *walker) start(files []protoreflect.FileDescriptor) {
	w.files = files
	w.definitions = map[string]*node{}
	w.dialects = map[protoreflect.FileDescriptor]schema.Dialect{}
	w.extensions = map[protoreflect.FullName][]protoreflect.FieldDescriptor{}
	for d := range schema.Declarations(schema.WithImports(files)) {
		if extension, ok := d.(protoreflect.FieldDescriptor); ok {
			extended := extension.ContainingMessage().FullName()
			w.extensions[extended] = append(w.extensions[extended], extension)
		}
	}
}

// plain reports whether the walk is for OpenAPI.
func (w *walker) plain() bool { return w.style >= openAPI30 }

func (w *walker) warnf(format string, args ...any) {
	w.warnings = append(w.warnings, fmt.Sprintf(format, args...))
}

func (w *walker) dialectOf(d protoreflect.Descriptor) schema.Dialect {
	file := d.ParentFile()
	switch {
	case w.dialect == DialectProtoJSON:
		return schema.ProtoJSON
	case w.dialect == DialectKubernetes, schema.IsKubernetesType(d):
		return schema.Kubernetes
	case file == nil:
		return schema.ProtoJSON
	}
	dialect, ok := w.dialects[file]
	if !ok {
		dialect = schema.DialectOf(file)
		w.dialects[file] = dialect
	}
	return dialect
}

func (w *walker) formOf(message protoreflect.MessageDescriptor) schema.Form {
	return schema.FormOf(message, w.dialectOf(message))
}

func (w *walker) describe(d protoreflect.Descriptor) string {
	switch file := d.ParentFile(); {
	case file == nil:
		return ""
	case strings.HasPrefix(file.Path(), "google/protobuf/") && !slices.Contains(w.files, file):
		// Each compiler brings its own copy of these, with or without comments.
		return ""
	case w.dialectOf(d) == schema.Kubernetes:
		return schema.KubernetesDescription(d)
	default:
		return schema.Description(d)
	}
}

func (w *walker) nameOf(d protoreflect.Descriptor) string {
	if w.dialectOf(d) == schema.Kubernetes {
		return schema.KubernetesDefinition(d)
	}
	return string(schema.TypeName(d))
}

func (w *walker) refTo(name string) *node {
	if w.plain() {
		return &node{Ref: "#/components/schemas/" + name}
	}
	return &node{Ref: "#/$defs/" + name}
}

// ref refers to a message or an enum, and sees to it that it gets defined.
func (w *walker) ref(d protoreflect.Descriptor) *node {
	return w.request(definition{name: w.nameOf(d), of: d})
}

func (w *walker) request(def definition) *node {
	if _, known := w.definitions[def.name]; !known {
		w.definitions[def.name] = nil
		w.pending = append(w.pending, def)
	}
	return w.refTo(def.name)
}

// share refers to a schema that many fields use. Its name has a hyphen, which no type's has.
func (w *walker) share(name string, build func() *node) *node {
	if w.definitions[name] == nil {
		w.definitions[name] = build()
	}
	return w.refTo(name)
}

func (w *walker) requestAll(files []protoreflect.FileDescriptor) {
	for d := range schema.Declarations(files) {
		if _, isExtension := d.(protoreflect.FieldDescriptor); !isExtension {
			w.ref(d)
		}
	}
}

// finish defines all that was referred to, and returns it sorted by name.
func (w *walker) finish() members {
	for ; len(w.pending) > 0; w.pending = w.pending[1:] {
		def := w.pending[0]
		w.definitions[def.name] = w.define(def)
	}
	all := members{}
	for _, name := range slices.Sorted(maps.Keys(w.definitions)) {
		all = append(all, member{name, w.definitions[name]})
	}
	return all
}

func (w *walker) define(def definition) *node {
	var n *node
	switch d := def.of.(type) {
	case protoreflect.EnumDescriptor:
		n = w.enumDefinition(d)
	case protoreflect.MessageDescriptor:
		n = w.messageDefinition(d, def)
	}
	w.annotateType(n, def.of)
	return n
}
