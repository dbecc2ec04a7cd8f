package convert

import (
	"math/big"
	"regexp"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/protodiff/protodiff/internal/schema"
)

// A described schema comes with sentences for the rules that it could not express.
type described struct {
	schema *node
	notes  []string
}

func (n *node) noted(notes []string) described { return described{n, notes} }

// A slot is the place of a single value: a field, a list's element, or a map's key or value.
type slot struct {
	field   protoreflect.FieldDescriptor // gives the type
	kind    protoreflect.Kind            // the field's, or the one that its wrapper holds
	dialect schema.Dialect
	rules   schema.Rules
}

func (w *walker) slotOf(field protoreflect.FieldDescriptor, rules *schema.Rules) slot {
	s := slot{field: field, kind: field.Kind(), dialect: w.dialectOf(field.ContainingMessage())}
	if rules != nil {
		s.rules = *rules
	}
	if message := field.Message(); message != nil {
		s.kind = protoreflect.MessageKind
		if wrapped := schema.WrappedKind(message); wrapped != 0 {
			s.kind = wrapped
		}
	}
	return s
}

// field describes a field's values, null aside. required says that its options refuse its absence,
// which for a field without presence is the same as its zero value.
func (w *walker) field(field protoreflect.FieldDescriptor, unchecked bool) (value described, required bool) {
	rules, _ := schema.FieldRules(field)
	if unchecked || schema.StopsValidation(field) {
		rules = schema.Rules{SkipNested: true}
	}
	implicit := !field.HasPresence()
	if field.Cardinality() == protoreflect.Repeated {
		value = w.collection(field, rules)
		required = rules.Required || rules.Count.Min > 0 && !rules.IgnoreZero
	} else {
		s := w.slotOf(field, &rules)
		required = rules.Required || implicit && !rules.IgnoreZero && !allowsZero(s)
		if rules.Required && implicit {
			s = w.refusingZero(s)
		}
		value = w.value(s)
	}
	return value, required || w.plain() && declaredRequired(field)
}

func (w *walker) collection(field protoreflect.FieldDescriptor, rules schema.Rules) described {
	if rules.Required {
		rules.Count.Min, rules.IgnoreZero = max(rules.Count.Min, 1), false
	}
	if rules.SkipNested {
		rules.Items = &schema.Rules{SkipNested: true}
	}
	var n *node
	notes := mapSlice(rules.Opaque, opaqueNote)
	if field.IsMap() {
		values, keys := w.value(w.slotOf(field.MapValue(), rules.Items)), w.mapKey(w.slotOf(field.MapKey(), rules.Keys))
		n = &node{Type: types{typeObject}, Values: values.withNotes(), PropertyNames: keys.schema}
		n.MinProperties, n.MaxProperties = limits(rules.Count)
		notes = append(notes, keys.notes...)
	} else {
		n = &node{Type: types{typeArray}, Items: w.value(w.slotOf(field, rules.Items)).withNotes(), UniqueItems: rules.Unique}
		n.MinItems, n.MaxItems = limits(rules.Count)
	}
	if rules.IgnoreZero && rules.Count.Min > 0 {
		return w.orZero(n.noted(notes), w.empty(field))
	}
	return n.noted(notes)
}

// withNotes puts the notes into the schema's own description.
func (d described) withNotes() *node {
	if d.notes != nil {
		d.schema.wrapRef()
		d.schema.Description = paragraphs(d.notes...)
	}
	return d.schema
}

// wrapRef makes room for other keys, which OpenAPI 3.0 and many tools for 3.1 ignore beside $ref.
func (n *node) wrapRef() {
	if n.Ref != "" {
		n.AllOf, n.Ref = append([]*node{{Ref: n.Ref}}, n.AllOf...), ""
	}
}

func limits(size schema.Size) (fewest uint64, most *uint64) {
	if size.HasMax {
		most = &size.Max
	}
	return size.Min, most
}

func (w *walker) value(s slot) described {
	var value described
	switch s.kind {
	case protoreflect.MessageKind:
		value = w.messageValue(s)
	case protoreflect.EnumKind:
		value.schema = w.enumValue(s)
	case protoreflect.BoolKind:
		value.schema = typed(typeBoolean)
		value.schema.Enum = mapSlice(s.rules.In, func(v schema.Value) any { return v.Text == "true" })
	case protoreflect.StringKind:
		value = w.text(s.rules)
	case protoreflect.BytesKind:
		value = w.bytes(s)
	case protoreflect.FloatKind, protoreflect.DoubleKind:
		value.schema = w.float(s)
	default:
		value = w.integer(s)
	}
	value.notes = append(value.notes, mapSlice(s.rules.Opaque, opaqueNote)...)
	if s.rules.IgnoreZero && s.kind != protoreflect.MessageKind && !allowsZero(s) {
		return w.orZero(value, w.zero(s))
	}
	return value
}

// orZero exempts the zero value from the rules. OpenAPI keeps them, since a client can leave the field out.
func (w *walker) orZero(value described, zero *node) described {
	if w.plain() {
		return value
	}
	return either(value.schema, zero).noted(value.notes)
}

func zeroOf(kind protoreflect.Kind) schema.Value {
	switch kind {
	case protoreflect.StringKind, protoreflect.BytesKind:
		return schema.Value{}
	case protoreflect.BoolKind:
		return schema.Value{Text: "false"}
	default:
		return schema.IntValue(new(big.Int))
	}
}

func allowsZero(s slot) bool {
	switch s.kind {
	case protoreflect.StringKind, protoreflect.BytesKind:
		matched, err := regexp.MatchString(s.rules.Pattern, "")
		return s.rules.AllowsText("") && (matched || err != nil) && (s.rules.Format == "" || textFormats[s.rules.Format].allowsEmpty)
	default:
		return s.rules.AllowsNumber(zeroOf(s.kind))
	}
}

func (w *walker) refusingZero(s slot) slot {
	s.rules.IgnoreZero = false
	switch {
	case !allowsZero(s):
	case s.kind == protoreflect.StringKind:
		s.rules.Length.Min = 1
	case s.kind == protoreflect.BytesKind:
		s.rules.Bytes.Min = 1
	case s.kind == protoreflect.BoolKind:
		s.rules.In = []schema.Value{{Text: "true"}}
	default:
		s.rules.NotIn = append(s.rules.NotIn, zeroOf(s.kind))
	}
	return s
}

// zero matches the spellings of a scalar's zero value.
func (w *walker) zero(s slot) *node {
	s.rules = schema.Rules{In: []schema.Value{zeroOf(s.kind)}}
	return w.value(s).schema
}

// empty matches the value that a field without presence has when it is not set.
func (w *walker) empty(field protoreflect.FieldDescriptor) *node {
	switch {
	case field.IsMap():
		return &node{Type: types{typeObject}, MaxProperties: new(uint64)}
	case field.IsList():
		return &node{Type: types{typeArray}, MaxItems: new(uint64)}
	default:
		return w.zero(w.slotOf(field, nil))
	}
}

// mapKey returns a nil schema if any string will do, or if the style cannot constrain keys.
func (w *walker) mapKey(s slot) described {
	var key described
	switch s.kind {
	case protoreflect.StringKind:
		if key = w.value(s); isAnyString(key.schema) {
			key.schema = nil
		}
	case protoreflect.BoolKind:
		key.schema = &node{Enum: []any{"true", "false"}}
		if s.rules.In != nil {
			key.schema.Enum = mapSlice(s.rules.In, textOf)
		}
	default:
		key.schema = w.integerKey(s)
	}
	key.notes = mapSlice(key.notes, func(note string) string { return "Keys: " + note })
	if w.style == openAPI30 || w.plain() && s.kind != protoreflect.StringKind {
		key.schema = nil
	}
	return key
}

func textOf(v schema.Value) any { return v.Text }
