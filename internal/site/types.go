package site

import (
	"cmp"
	"slices"
	"strings"
)

// addTypes names every type before it describes any, so that fields can link to them.
func (b *builder) addTypes() {
	var declared []*schema
	for _, named := range b.doc.Components.Schemas {
		s := named.value
		if s.Omits != nil {
			continue
		}
		t := &namedType{Kind: "message", Package: b.packageNamed(s.ProtoPackage)}
		t.Name, t.Description, t.Deprecated = strings.TrimPrefix(s.ProtoName, s.ProtoPackage+"."), describe(s), s.Deprecated
		if !b.doc.shape(s).is("object") && s.EnumValues == nil {
			t.Form = b.jsonForm(s)
		}
		id := s.ProtoName
		if id == "" {
			t.Kind, t.Name, id = "schema", named.key, "schema-"+named.key
		} else {
			b.byName[id] = t
		}
		b.place(&t.element, id, &t.Package.element)
		t.Package.Types = append(t.Package.Types, t)
		b.types[s] = t
		declared = append(declared, s)
	}
	for _, s := range declared {
		b.describeType(b.types[s], s)
	}
}

func describe(s *schema) string {
	text := s.Description
	if s.Comment != nil {
		text = *s.Comment
	}
	return strings.Trim(s.Title+"\n\n"+text, "\n")
}

func (b *builder) describeType(t *namedType, s *schema) {
	if s.EnumValues != nil {
		t.Kind = "enum"
		for _, v := range s.EnumValues {
			added := &value{element{Name: v.Name, Description: v.Description, Deprecated: v.Deprecated}, v.Number}
			b.place(&added.element, t.ID+"."+v.Name, &t.element)
			t.Values = append(t.Values, added)
		}
		return
	}
	for _, p := range b.doc.properties(s) {
		f := b.propertyField(p)
		b.place(&f.element, fieldID(t, p), &t.element)
		b.noteUse(f.Type, link{t.Name + "." + f.Name, f.ID})
		t.Fields = append(t.Fields, f)
	}
	if example := b.examples.of(s, t.Name, eitherWay); !isHollow(example) {
		t.Example = example
	}
}

func fieldID(t *namedType, p property) string {
	if strings.HasPrefix(p.name, "[") && p.Number != 0 {
		return strings.Trim(p.name, "[]") // an extension
	}
	return t.ID + "." + cmp.Or(p.ProtoName, p.name)
}

// noteUse records that user has a type that is written with these links.
func (b *builder) noteUse(typeLinks []link, user link) {
	for _, l := range typeLinks {
		if t := b.byName[l.ID]; t != nil && !slices.Contains(t.UsedBy, user) {
			t.UsedBy = append(t.UsedBy, user)
		}
	}
}

func (b *builder) propertyField(p property) *field {
	f := b.fieldOf(p.schema, p.ProtoType)
	f.Name, f.Description, f.Deprecated, f.Required = p.name, describe(p.schema), p.Deprecated, p.required
	f.ProtoName, f.Number = p.ProtoName, p.Number
	for _, behavior := range p.Behavior {
		if !slices.Contains([]string{"REQUIRED", "OPTIONAL", "OUTPUT_ONLY", "INPUT_ONLY"}, behavior) {
			f.Traits = append(f.Traits, strings.ToLower(strings.ReplaceAll(behavior, "_", " ")))
		}
	}
	if p.ReadOnly {
		f.Traits = append(f.Traits, "output only")
	}
	if p.WriteOnly {
		f.Traits = append(f.Traits, "input only")
	}
	if p.Oneof != "" {
		f.Traits = append(f.Traits, "oneof "+p.Oneof)
	}
	return f
}

func (b *builder) fieldOf(s *schema, protoType string) *field {
	s = cmp.Or(s, &schema{})
	f := &field{Type: b.typeLinks(s, protoType), Constraints: constraintsOf(s, protoType)}
	single := s
	if b.isRepeated(s, protoType) {
		single = s.Items
	} else if s.isMap() {
		single = s.Values
	}
	// 64-bit integers, bytes and the well-known types are not what their names suggest.
	shape := b.doc.shape(single)
	surprising := shape.is("string") && shape.Format != "" && !strings.HasSuffix(strings.TrimSuffix(protoType, ">"), "string")
	if protoType != "" && shape.EnumValues == nil && shape.Properties == nil && shape.Enum == nil &&
		(surprising || strings.Contains(protoType, ".") && (!shape.is("object") || shape.ProtoName == "")) {
		f.Form = b.jsonForm(shape)
	}
	return f
}

// typeLinks writes a type as Protobuf does, or where the document does not tell that, as JSON Schema does.
func (b *builder) typeLinks(s *schema, protoType string) []link {
	if key, value, ok := mapTypes(protoType); ok {
		return []link{{Text: "map<" + key + ", "}, b.linkTo(value), {Text: ">"}}
	}
	named := b.doc.referent(s)
	switch {
	case protoType != "" && b.isRepeated(s, protoType):
		return []link{{Text: "repeated "}, b.linkTo(protoType)}
	case protoType != "":
		return []link{b.linkTo(protoType)}
	case b.types[named] != nil:
		return []link{{b.types[named].Name, b.types[named].ID}}
	case named != nil:
		return []link{b.linkTo(named.ProtoName)}
	case s.Items != nil:
		return append([]link{{Text: "repeated "}}, b.typeLinks(s.Items, "")...)
	case s.isMap():
		return slices.Concat([]link{{Text: "map<string, "}}, b.typeLinks(s.Values, ""), []link{{Text: ">"}})
	}
	return []link{{Text: b.jsonForm(s)}}
}

// isRepeated tells a repeated field from one message whose JSON is an array.
func (b *builder) isRepeated(s *schema, protoType string) bool {
	oneIsArray := protoType == "google.protobuf.ListValue" || b.byName[protoType] != nil && b.byName[protoType].Form == "array"
	return s.Items != nil && (!oneIsArray || s.Items.is("array"))
}

func (b *builder) linkTo(fullName string) link {
	if t := b.byName[fullName]; t != nil {
		return link{t.Name, t.ID}
	}
	return link{Text: strings.TrimPrefix(fullName, "google.protobuf.")}
}

var formatWords = map[string]string{"byte": "base64", "date-time": "RFC 3339", "field-mask": "paths with commas"}

func (b *builder) jsonForm(s *schema) string {
	shape := b.doc.shape(s)
	names := slices.Clone(shape.Type)
	for _, alternative := range shape.alternatives() {
		names = append(names, b.doc.shape(alternative).Type...)
	}
	form := cmp.Or(strings.Join(slices.Compact(names), " or "), "any JSON")
	if words := formatWords[shape.Format]; words != "" {
		return form + ", " + words
	}
	return form
}
