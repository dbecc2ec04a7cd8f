package convert

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	gateway "github.com/grpc-ecosystem/grpc-gateway/v2/protoc-gen-openapiv2/options"
	"google.golang.org/genproto/googleapis/api/annotations"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/protodiff/protodiff/convert/internal/tree"
	"github.com/protodiff/protodiff/internal/schema"
)

// annotateType adds what constrains nothing to a definition, whose description so far holds only notes.
func (w *walker) annotateType(n *node, d protoreflect.Descriptor) {
	comment := w.describe(d)
	switch d := d.(type) {
	case protoreflect.EnumDescriptor:
		option := schema.Option[*gateway.EnumSchema](d, gateway.E_Openapiv2Enum)
		n.Title, comment = option.GetTitle(), cmp.Or(option.GetDescription(), comment)
		w.addGatewayExample(n, d, option.GetExample())
	case protoreflect.MessageDescriptor:
		if form := w.formOf(d); form != schema.FormObject && form != schema.FormBareList {
			comment = "" // it is about fields that the JSON does not have
		}
		option := schema.Option[*gateway.Schema](d, gateway.E_Openapiv2Schema)
		n.Title, comment = option.GetJsonSchema().GetTitle(), cmp.Or(option.GetJsonSchema().GetDescription(), comment)
		w.addGatewayExample(n, d, cmp.Or(option.GetExample(), option.GetJsonSchema().GetExample()))
		n.MapType = schema.MarkersOf(d).Merging().MapType
	}
	if w.plain() {
		n.ProtoName = string(schema.TypeName(d))
		if n.ProtoPackage = string(schema.TypeName(d).Parent()); d.ParentFile() != nil {
			n.ProtoPackage = string(d.ParentFile().Package())
		}
		if n.ProtoValues != nil && n.Description != "" {
			n.ProtoComment = &comment
		}
	}
	n.Description = paragraphs(comment, n.Description)
	n.Deprecated = schema.Deprecated(d)
}

// annotateField adds what constrains nothing to a property.
func (w *walker) annotateField(value described, field protoreflect.FieldDescriptor) *node {
	n := value.schema
	option := schema.Option[*gateway.JSONSchema](field, gateway.E_Openapiv2Field)
	behavior := schema.Option[[]annotations.FieldBehavior](field, annotations.E_FieldBehavior)
	n.Title, n.Description = option.GetTitle(), w.describeField(field, value.notes)
	n.Deprecated = schema.Deprecated(field)
	n.ReadOnly = readOnly(field)
	n.WriteOnly = slices.Contains(behavior, annotations.FieldBehavior_INPUT_ONLY) && !n.ReadOnly
	w.addSamples(n, field)

	merging := schema.MarkersOf(field).Merging()
	n.ListType, n.ListMapKeys, n.MapType = merging.ListType, merging.ListMapKeys, merging.MapType
	n.PatchMergeKey, n.PatchStrategy = merging.PatchMergeKey, merging.PatchStrategy

	if w.plain() {
		n.wrapRef()
		n.ProtoName, n.ProtoNumber, n.ProtoType = string(field.Name()), int32(field.Number()), protoType(field)
		if oneof := field.ContainingOneof(); oneof != nil && !oneof.IsSynthetic() {
			n.ProtoOneof = string(oneof.Name())
		}
		n.ProtoBehavior = mapSlice(behavior, annotations.FieldBehavior.String)
	}
	return n
}

func (w *walker) describeField(field protoreflect.FieldDescriptor, notes []string) string {
	option := schema.Option[*gateway.JSONSchema](field, gateway.E_Openapiv2Field)
	return paragraphs(cmp.Or(option.GetDescription(), w.describe(field)), strings.Join(notes, " "))
}

func readOnly(field protoreflect.FieldDescriptor) bool {
	return schema.BehaviorOf(field).OutputOnly || schema.Option[*gateway.JSONSchema](field, gateway.E_Openapiv2Field).GetReadOnly()
}

// declaredRequired reports whether an option that only documents says that a field is required.
func declaredRequired(field protoreflect.FieldDescriptor) bool {
	listed := slices.Concat(
		schema.Option[*gateway.Schema](field.ContainingMessage(), gateway.E_Openapiv2Schema).GetJsonSchema().GetRequired(),
		schema.Option[*gateway.JSONSchema](field, gateway.E_Openapiv2Field).GetRequired())
	// A member of a oneof that is marked as required is only one of the ways to meet that.
	oneof := field.ContainingOneof()
	return schema.BehaviorOf(field).Required && (oneof == nil || oneof.Fields().Len() == 1) ||
		slices.Contains(listed, string(field.Name())) || slices.Contains(listed, field.JSONName())
}

func protoType(field protoreflect.FieldDescriptor) string {
	switch {
	case field.IsMap():
		return fmt.Sprintf("map<%s, %s>", protoType(field.MapKey()), protoType(field.MapValue()))
	case field.Message() != nil:
		return string(schema.TypeName(field.Message()))
	case field.Enum() != nil:
		return string(schema.TypeName(field.Enum()))
	default:
		return field.Kind().String()
	}
}

// addSamples adds a field's default and examples.
func (w *walker) addSamples(n *node, field protoreflect.FieldDescriptor) {
	rules, hasRules := schema.FieldRules(field)
	s := w.slotOf(field, nil)
	if marked := schema.KubernetesDefault(field); marked != nil && s.dialect == schema.Kubernetes {
		n.Default, _ = tree.ParseJSON(marked)
	} else if field.HasDefault() && !hasRules { // a default need not pass the rules, but OpenAPI says that it must
		n.Default = w.sample(s, schema.DefaultOf(field))
	}
	w.addGatewayExample(n, field, schema.Option[*gateway.JSONSchema](field, gateway.E_Openapiv2Field).GetExample())
	for _, example := range rules.Examples {
		w.addExample(n, w.sample(s, example))
	}
}

// sample writes a constant as a serializer would, or gives nil if the plain schema would refuse that.
func (w *walker) sample(s slot, v schema.Value) any {
	switch s.kind {
	case protoreflect.StringKind, protoreflect.MessageKind:
		return v.Text
	case protoreflect.BytesKind:
		return base64.StdEncoding.EncodeToString([]byte(v.Text))
	case protoreflect.BoolKind:
		return v.Text == "true"
	case protoreflect.EnumKind:
		n, _ := strconv.ParseInt(v.Text, 10, 32)
		if named := s.field.Enum().Values().ByNumber(protoreflect.EnumNumber(n)); named != nil {
			return string(named.Name())
		}
		return nil
	}
	switch {
	case v.Number == nil || v.Number.IsInf():
		return nil
	case integerTypeOf(s.kind).wide && s.dialect == schema.ProtoJSON:
		return v.Text
	default:
		return json.Number(v.Text)
	}
}

func (w *walker) addExample(n *node, example any) {
	switch {
	case example == nil:
	case w.style != openAPI30:
		n.Examples = append(n.Examples, example)
	case n.Example == nil:
		n.Example = example
	}
}

func (w *walker) addGatewayExample(n *node, d protoreflect.Descriptor, text string) {
	if text == "" {
		return
	}
	field, isField := d.(protoreflect.FieldDescriptor)
	example, err := readExample(text, n, isField && field.Enum() != nil)
	if err != nil {
		w.warnf("the example of %s is left out: it is not JSON: %v", d.FullName(), err)
	}
	w.addExample(n, example)
}

// readExample takes JSON, and also what people often write in its place: a string or an enum's
// name without quotes, a number with them, and one element for a list.
func readExample(text string, n *node, isEnum bool) (any, error) {
	example, err := tree.ParseJSON([]byte(text))
	content, quoted := example.(string)
	switch {
	case n.Items != nil && !strings.HasPrefix(strings.TrimSpace(text), "["):
		if example, err = readExample(text, n.Items, isEnum); err == nil {
			return []any{example}, nil
		}
	case quoted && (slices.Contains(n.Type, typeInteger) || slices.Contains(n.Type, typeNumber)):
		unquoted, _ := tree.ParseJSON([]byte(content))
		if number, ok := unquoted.(json.Number); ok {
			return number, nil
		}
	case !quoted && slices.Contains(n.Type, typeString), isEnum && protoreflect.Name(text).IsValid():
		return text, nil
	}
	return example, err
}
