package convert

import (
	"math/big"
	"slices"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/protodiff/protodiff/convert/internal/pattern"
	"github.com/protodiff/protodiff/internal/schema"
)

const (
	yearPattern     = `(?:[1-9][0-9]{3}|0[1-9][0-9]{2}|00[1-9][0-9]|000[1-9])`
	leapYearPattern = `(?:[0-9]{2}(?:0[48]|[2468][048]|[13579][26])|(?:0[48]|[2468][048]|[13579][26])00)`
	dayPattern      = `(?:(?:0[1-9]|1[0-2])-(?:0[1-9]|1[0-9]|2[0-8])|(?:0[13-9]|1[0-2])-(?:29|30)|(?:0[13578]|1[02])-31)`
	minutePattern   = `(?:[01][0-9]|2[0-3]):[0-5][0-9]`
	secondPattern   = `(?:` + yearPattern + `-` + dayPattern + `|` + leapYearPattern + `-02-29)T` + minutePattern + `:[0-5][0-9]`
	writtenNanos    = `(?:\.(?:[0-9]{3}){1,3})?`
	maskPathPattern = `[A-Za-z][A-Za-z0-9]*(?:\.[A-Za-z][A-Za-z0-9]*)*`

	maxDurationSeconds = 315_576_000_000
)

// inPlace lists the forms for which OpenAPI gets no named schema, lest generators make a class of a string.
var inPlace = []schema.Form{
	schema.FormTimestamp, schema.FormDuration, schema.FormFieldMask, schema.FormStruct, schema.FormValue, schema.FormListValue,
}

// messageValue refers to a message, or writes it in place if it is no object to its users.
func (w *walker) messageValue(s slot) described {
	message := s.field.Message()
	form := w.formOf(message)
	var n *node
	switch {
	case form == schema.FormBareList:
		n = w.bareList(message)
	case form == schema.FormObject && s.rules.SkipNested && !w.plain():
		n = w.request(definition{name: w.nameOf(message) + "-unchecked", of: message, unchecked: true})
	case w.plain() && slices.Contains(inPlace, schema.FormOf(message, schema.ProtoJSON)):
		n = w.specialForm(message, form)
		n.Description = ""
	default:
		n = w.ref(message)
	}

	notes := valueNotes(s.rules)
	switch {
	case notes == nil:
	case form == schema.FormDuration && !w.plain():
		constrainStrings(n, s.rules, decimals{"s"})
	case form == schema.FormTimestamp && !w.plain():
		// No pattern can subtract an offset.
		n.and(either(&node{Pattern: `[^Z]$`}, constrainStrings(&node{}, s.rules, instants{})))
	case form == schema.FormFieldMask:
		notes = mapSlice(notes, func(note string) string { return "Each path, or one above it: " + note })
	case form == schema.FormAny:
		notes = mapSlice(notes, func(note string) string { return "`@type`: " + note })
		if !w.plain() {
			typeURL := w.text(schema.Rules{In: s.rules.In, NotIn: s.rules.NotIn}).schema
			if n.Properties = (members{{"@type", typeURL}}); s.rules.In != nil {
				n.Required = []string{"@type"}
			}
		}
	}
	return n.noted(notes)
}

func (w *walker) bareList(message protoreflect.MessageDescriptor) *node {
	items := message.Fields().Get(0)
	n := typed(typeArray)
	if inner := items.Message(); inner != nil {
		n.Items = w.ref(inner) // not in place, as it may hold itself
	} else {
		n.Items = w.value(w.slotOf(items, nil)).schema
	}
	return n
}

// specialForm describes a message whose JSON does not follow from its fields. Its description
// says what that JSON is.
func (w *walker) specialForm(message protoreflect.MessageDescriptor, form schema.Form) *node {
	n, description := &node{}, ""
	switch form {
	case schema.FormOpaque:
		description = "The definition of this type was not available, so any value passes."
	case schema.FormWrapper:
		n = w.value(slot{kind: schema.WrappedKind(message)}).schema
	case schema.FormAny:
		n, description = w.anyMessage(), "A message of any type: `@type` names the type, and the other properties are its fields."
	case schema.FormTimestamp:
		n, description = w.timestamp(), "A time in RFC 3339 form, such as `2024-05-01T10:00:00Z`."
	case schema.FormDuration:
		n, description = w.duration(), "A number of seconds followed by `s`, such as `1.5s`."
	case schema.FormFieldMask:
		n, description = formatted("field-mask"), "Paths of fields in lower camel case, separated by commas."
		if !w.plain() {
			n = matching(pattern.Whole(`(?:` + maskPathPattern + `(?:,` + maskPathPattern + `)*)?`))
		}
	case schema.FormStruct:
		n, description = &node{Type: types{typeObject}, AllowsOthers: new(true)}, "Any JSON object."
	case schema.FormValue:
		description = "Any JSON value."
	case schema.FormListValue:
		n, description = &node{Type: types{typeArray}, Items: &node{}}, "Any JSON array."
	case schema.FormQuantity:
		n.OneOf, description = []*node{typed(typeString), typed(typeNumber)}, "A quantity, such as `500m`, `2Gi` or `3`."
	case schema.FormIntOrString:
		n, description = &node{Format: "int-or-string", OneOf: []*node{typed(typeInteger), typed(typeString)}}, "An integer or a string."
	case schema.FormTime:
		n, description = formatted("date-time"), "A time in RFC 3339 form."
		if !w.plain() {
			n = orNull(n) // as Go writes the zero time
		}
	case schema.FormGoDuration:
		n, description = typed(typeString), "A duration as Go writes it, such as `1h30m`."
	}
	n.Description = description
	return n
}

func (w *walker) anyMessage() *node {
	n := &node{Type: types{typeObject}, Properties: members{{"@type", typed(typeString)}}, AllowsOthers: new(true)}
	if !w.plain() {
		n.Properties[0].schema.MinLength = 1
		n.AnyOf = []*node{{Required: []string{"@type"}}, {MaxProperties: new(uint64)}}
	}
	return n
}

func (w *walker) timestamp() *node {
	n := formatted("date-time")
	switch w.style {
	case parserInput:
		n.Pattern = pattern.Whole(secondPattern + `(?:\.[0-9]{1,9})?(?:Z|[+-]` + minutePattern + `)`)
	case serializerOutput:
		n.Pattern = pattern.Whole(secondPattern + writtenNanos + `Z`)
	}
	return n
}

// duration has no format: JSON Schema's "duration" is ISO 8601, which ProtoJSON refuses.
func (w *walker) duration() *node {
	if w.plain() {
		return matching(`^-?[0-9]+(?:\.[0-9]{1,9})?s$`)
	}
	seconds := pattern.Integers([]pattern.Interval{{Min: new(big.Int), Max: big.NewInt(maxDurationSeconds)}}, pattern.Canonical)
	if w.style == parserInput {
		return matching(pattern.Whole(`[+-]?` + pattern.Either(seconds+`(?:\.[0-9]{0,9})?`, `\.[0-9]{1,9}`) + `s`))
	}
	return matching(pattern.Whole(`-?` + seconds + writtenNanos + `s`))
}
