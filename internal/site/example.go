package site

import (
	"bytes"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
)

const (
	// maxExampleDepth is how many levels of an example show their optional fields.
	maxExampleDepth = 3
	// comfortableKeys is the size above which an example shows fewer levels.
	comfortableKeys = 28
	// maxExampleBytes stops rules that demand a huge value.
	maxExampleBytes = 16 << 10

	anyType = "google.protobuf.Any"
)

// examples makes up values that pass the schemas of a document.
type examples struct {
	*document
	// hints are values that the routes suggest for a property, such as a resource's name.
	hints    map[*schema]string
	patterns map[string]*regexp.Regexp
	objects  map[objectKey]json.RawMessage
	// filling holds the lists and maps in the making, since a hand-written one may hold itself.
	filling    map[objectKey]bool
	checksLeft int
}

type objectKey struct {
	shape *schema
	way   direction
	depth int
}

// A slot is the place for which a value is wanted.
type slot struct {
	name string
	way  direction
	// depth is how many more levels show their optional fields.
	depth int
	// skip passes over that many good values, to get different ones.
	skip int
}

func newExamples(d *document) *examples {
	return &examples{
		document: d, hints: map[*schema]string{}, patterns: map[string]*regexp.Regexp{},
		objects: map[objectKey]json.RawMessage{}, filling: map[objectKey]bool{},
	}
}

// of returns an example of a readable size, or nil if it finds no valid one.
func (e *examples) of(s *schema, name string, way direction) json.RawMessage {
	var value json.RawMessage
	for depth := maxExampleDepth; depth > 0; depth-- {
		value = e.value(s, slot{name: name, way: way, depth: depth})
		if value != nil && bytes.Count(value, []byte(`":`)) <= comfortableKeys {
			return value
		}
	}
	if value == nil {
		return e.value(s, slot{name: name, way: way})
	}
	return value
}

func (e *examples) value(s *schema, at slot) json.RawMessage {
	shape := e.shape(s)
	if key := (objectKey{shape, at.way, at.depth}); shape.is("array") || shape.isMap() {
		if e.filling[key] {
			return nil
		}
		e.filling[key] = true
		defer delete(e.filling, key)
	}
	var made json.RawMessage
	switch {
	case shape.is("array"):
		made = e.list(shape, at)
	case shape.isMap():
		made = e.dictionary(shape, at)
	case shape.is("object") || shape.Properties != nil:
		made = e.object(s, at)
	default:
		return e.scalar(s, at)
	}
	for _, given := range e.given(s) {
		if e.accepts(s, given) {
			return given
		}
	}
	if len(made) > maxExampleBytes {
		return nil
	}
	return made
}

// given returns the examples that the schema's author wrote.
func (e *examples) given(s *schema) []json.RawMessage {
	var all []json.RawMessage
	for _, part := range e.parts(s) {
		if all = append(all, part.Examples...); part.Example != nil {
			all = append(all, part.Example)
		}
	}
	return all
}

// size is how many elements a collection gets.
func size(least uint64, most *uint64) int {
	if most != nil && *most == 0 {
		return 0
	}
	return int(min(max(least, 1), maxExampleBytes))
}

func (e *examples) list(s *schema, at slot) json.RawMessage {
	var items []string
	for i := range size(s.MinItems, s.MaxItems) {
		if s.UniqueItems {
			at.skip = i
		}
		item := e.value(s.Items, at)
		if item == nil || s.UniqueItems && slices.Contains(items, string(item)) || i*len(item) > maxExampleBytes {
			break
		}
		items = append(items, string(item))
	}
	if !within(len(items), s.MinItems, s.MaxItems) {
		return nil
	}
	return json.RawMessage("[" + strings.Join(items, ",") + "]")
}

func (e *examples) dictionary(s *schema, at slot) json.RawMessage {
	keys := s.Keys
	switch keyType, _, _ := mapTypes(s.ProtoType); {
	case keyType == "bool":
		keys = &schema{Type: typeNames{"string"}, Enum: []json.RawMessage{quote("true"), quote("false")}}
	case keyType != "" && keyType != "string":
		keys = &schema{Type: typeNames{"string"}, Format: "uint64"}
	case keys == nil:
		keys = &schema{Type: typeNames{"string"}}
	}
	var members []string
	at.name = "value"
	for i := range size(s.MinProperties, s.MaxProperties) {
		key, value := e.scalar(keys, slot{name: "key", skip: i}), e.value(s.Values, at)
		if key == nil || value == nil || i*len(value) > maxExampleBytes {
			break
		}
		members = append(members, string(key)+":"+string(value))
	}
	if !within(len(members), s.MinProperties, s.MaxProperties) {
		return nil
	}
	return json.RawMessage("{" + strings.Join(members, ",") + "}")
}

func (e *examples) object(s *schema, at slot) json.RawMessage {
	key := objectKey{e.shape(s), at.way, at.depth}
	if s != nil && len(s.AllOf) > 1 {
		key.shape = s
	}
	// While an object is in the making its entry is nil, which ends a cycle of required fields.
	if _, known := e.objects[key]; !known {
		e.objects[key] = nil
		e.objects[key] = e.members(key.shape, at)
	}
	return e.objects[key]
}

func (e *examples) members(s *schema, at slot) json.RawMessage {
	if s.ProtoName == anyType { // Any type that we named would mislead.
		return json.RawMessage("{}")
	}
	properties := e.properties(s)
	groups := s.Exclusive
	// barred holds the properties that one already chosen excludes.
	barred := map[string]bool{}
	choose := func(name string) {
		for _, group := range groups {
			if slices.Contains(group.Properties, name) {
				for _, rival := range group.Properties {
					barred[rival] = true
				}
			}
		}
	}
	for _, p := range properties {
		if p.required {
			choose(p.name)
		}
	}
	var members []string
	for _, p := range properties {
		wanted := slices.ContainsFunc(groups, func(g exclusiveGroup) bool { return g.Required && slices.Contains(g.Properties, p.name) })
		if !p.travels(at.way) || !p.required && (barred[p.name] || !wanted && !e.worthShowing(s, p, at)) {
			continue
		}
		value := e.value(p.schema, slot{name: p.name, way: at.way, depth: max(at.depth-1, 0)})
		if isTypeMeta(s, p) && p.name == "kind" {
			value = quote(lastName(s.ProtoName))
		}
		switch {
		case value == nil && p.required:
			return nil
		case value == nil, !p.required && !wanted && isHollow(value):
		default:
			choose(p.name)
			members = append(members, string(quote(p.name))+":"+string(value))
		}
	}
	return json.RawMessage("{" + strings.Join(members, ",") + "}")
}

func (e *examples) worthShowing(object *schema, p property, at slot) bool {
	switch {
	case p.Deprecated, e.shape(p.schema) == object, e.shape(p.Items) == object:
		return false
	case at.depth == 0: // One plain field says more than an empty object.
		return object.Required == nil && len(object.Properties) > 0 && object.Properties[0].value == p.schema && p.is("string") && !isTypeMeta(object, p)
	case isTypeMeta(object, p):
		return p.name == "kind" // No schema holds the group that apiVersion names.
	}
	return at.way != inRequest || !slices.Contains(p.Behavior, "IDENTIFIER")
}

// isTypeMeta tells whether a property is one that Kubernetes adds to a message.
func isTypeMeta(object *schema, p property) bool { return object.ProtoName != "" && p.Number == 0 }

// isHollow tells whether a value is nothing but brackets.
func isHollow(value json.RawMessage) bool { return len(bytes.Trim(value, "[]{},")) == 0 }

func quote(text string) json.RawMessage {
	var b bytes.Buffer
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // A string always encodes.
	return bytes.TrimSpace(b.Bytes())
}

// unquote returns a string's text, or any other value as JSON.
func unquote(value json.RawMessage) string {
	var text string
	if json.Unmarshal(value, &text) != nil {
		return string(value)
	}
	return text
}
