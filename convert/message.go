package convert

import (
	"fmt"
	"net/url"
	"slices"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/protodiff/protodiff/internal/schema"
)

func (w *walker) messageDefinition(message protoreflect.MessageDescriptor, def definition) *node {
	switch form := w.formOf(message); form {
	case schema.FormObject:
		return w.object(message, def, nil)
	case schema.FormBareList:
		return w.bareList(message)
	default:
		return w.specialForm(message, form)
	}
}

// object describes a message by its fields, apart from those named in omit.
func (w *walker) object(message protoreflect.MessageDescriptor, def definition, omit []string) *node {
	n := typed(typeObject)
	if !w.plain() && !w.allowUnknown {
		n.AllowsOthers = new(false)
	}
	for _, p := range w.propertiesOf(message) {
		if p.Path == nil {
			n.Properties = append(n.Properties, member{p.Name, typeMeta(p.Name)})
		} else if !slices.Contains(omit, string(p.Path[0].Name())) {
			w.addProperty(n, def, p)
		}
	}
	var notes []string
	for _, group := range exclusiveGroups(message, def.unchecked) {
		group.fields = slices.DeleteFunc(group.fields, func(f protoreflect.FieldDescriptor) bool {
			bound := slices.Contains(omit, string(f.Name()))
			group.required = group.required && !bound
			return bound
		})
		notes = append(notes, w.addGroup(n, group))
	}
	if !def.unchecked {
		notes = append(notes, mapSlice(schema.RulesOfMessage(message).Opaque, opaqueNote)...)
	}
	n.Description = paragraphs(notes...)
	return n
}

// propertiesOf lists a message's keys. ProtoJSON's view is the Kubernetes one with nothing inlined or added.
func (w *walker) propertiesOf(message protoreflect.MessageDescriptor) []schema.KubernetesProperty {
	if w.dialectOf(message) == schema.Kubernetes {
		return schema.KubernetesProperties(message)
	}
	var properties []schema.KubernetesProperty
	seen := map[string]bool{}
	for _, field := range append(slices.Collect(schema.Each(message.Fields())), w.extensions[message.FullName()]...) {
		name := w.keysOf(field)[0]
		if seen[name] {
			w.warnf("%s is left out: another field has its JSON name %q", field.FullName(), name)
			continue
		}
		seen[name] = true
		properties = append(properties, schema.KubernetesProperty{
			Name: name, Path: schema.FieldPath{field}, Required: field.Cardinality() == protoreflect.Required,
		})
	}
	return properties
}

// keyOf is the name under which a field is written.
func (w *walker) keyOf(field protoreflect.FieldDescriptor) string {
	dialect := w.dialectOf(field.ContainingMessage())
	if w.protoNames && dialect == schema.ProtoJSON {
		return field.TextName()
	}
	return schema.JSONName(field, dialect)
}

// lenient reports whether a field's schema takes all that a ProtoJSON parser does.
func (w *walker) lenient(field protoreflect.FieldDescriptor) bool {
	return w.style == parserInput && w.dialectOf(field.ContainingMessage()) == schema.ProtoJSON
}

// keysOf returns every name under which a field may appear, the written one first. Where fields
// share a name, a parser gives it to the first that has it as its JSON name.
func (w *walker) keysOf(field protoreflect.FieldDescriptor) []string {
	written := w.keyOf(field)
	if !w.lenient(field) || field.IsExtension() {
		return []string{written}
	}
	var keys []string
	siblings := field.ContainingMessage().Fields()
	for _, key := range []string{written, field.JSONName(), field.TextName(), string(field.Name())} {
		owner := siblings.ByJSONName(key)
		if owner == nil {
			owner = siblings.ByTextName(key)
		}
		if owner == field && !slices.Contains(keys, key) {
			keys = append(keys, key)
		}
	}
	if keys == nil {
		return []string{field.JSONName()} // an earlier field's, so this one is left out
	}
	return keys
}

func (w *walker) addProperty(object *node, def definition, p schema.KubernetesProperty) {
	field := p.Path.Leaf()
	value, required := w.field(field, def.unchecked)
	required = required || p.Required
	if w.lenient(field) && !required && !holdsNull(field) {
		value = orNull(value.schema).noted(value.notes)
	}
	object.Properties = append(object.Properties, member{p.Name, w.annotateField(value, field)})

	keys := w.keysOf(field)
	for i, alias := range keys[1:] {
		pointer := strings.NewReplacer("~", "~0", "/", "~1").Replace(p.Name)
		object.Properties = append(object.Properties, member{alias, w.refTo(def.name + "/properties/" + url.PathEscape(pointer))})
		object.DependentSchemas = append(object.DependentSchemas, member{alias, not(hasAnyKey(keys[:i+1]))})
	}
	if required && len(keys) == 1 {
		object.Required = append(object.Required, p.Name)
	} else if required {
		object.and(hasAnyKey(keys))
	}
}

func hasAnyKey(keys []string) *node {
	return either(mapSlice(keys, func(key string) *node { return &node{Required: []string{key}} })...)
}

// holdsNull reports whether a parser takes null as a value of the field's type, not as "unset".
func holdsNull(field protoreflect.FieldDescriptor) bool {
	return schema.IsNullValue(field.Enum()) || field.Message() != nil && schema.FormOf(field.Message(), schema.ProtoJSON) == schema.FormValue
}

// An exclusiveGroup is a oneof, or a validation rule that acts as one.
type exclusiveGroup struct {
	fields   []protoreflect.FieldDescriptor
	required bool
}

func exclusiveGroups(message protoreflect.MessageDescriptor, unchecked bool) []exclusiveGroup {
	var groups []exclusiveGroup
	for oneof := range schema.Each(message.Oneofs()) {
		groups = append(groups, exclusiveGroup{slices.Collect(schema.Each(oneof.Fields())), !unchecked && schema.OneofRequired(oneof)})
	}
	if unchecked {
		return groups
	}
	for _, rule := range schema.RulesOfMessage(message).Oneofs {
		group := exclusiveGroup{required: rule.Required}
		for _, name := range rule.Fields {
			if field := message.Fields().ByName(protoreflect.Name(name)); field != nil {
				group.fields = append(group.fields, field)
			}
		}
		groups = append(groups, group)
	}
	return groups
}

// addGroup constrains an object, or for OpenAPI returns the constraint in words.
func (w *walker) addGroup(object *node, group exclusiveGroup) (note string) {
	if len(group.fields) == 0 || len(group.fields) == 1 && !group.required {
		return ""
	}
	if w.plain() {
		amount := "at most"
		if group.required {
			amount = "exactly"
		}
		keys := mapSlice(group.fields, w.keyOf)
		object.ProtoExclusive = append(object.ProtoExclusive, exclusion{keys, group.required})
		return fmt.Sprintf("Set %s one of %s.", amount, joinWords(mapSlice(keys, code), "and"))
	}
	choices := mapSlice(group.fields, w.isSet)
	if !group.required {
		choices = append(choices, not(either(choices...)))
	}
	object.and(&node{OneOf: choices})
	return ""
}

// isSet matches an object in which a field counts as set.
func (w *walker) isSet(field protoreflect.FieldDescriptor) *node {
	var unset []*node
	if w.lenient(field) && !holdsNull(field) {
		unset = append(unset, typed(typeNull))
	}
	if !field.HasPresence() {
		unset = append(unset, w.empty(field))
	}
	return either(mapSlice(w.keysOf(field), func(key string) *node {
		n := &node{Required: []string{key}}
		if unset != nil {
			n.Properties = members{{key, not(either(unset...))}}
		}
		return n
	})...)
}

func typeMeta(name string) *node {
	n := typed(typeString)
	n.Description = "The API group and version of this object's schema, such as `apps/v1`."
	if name == "kind" {
		n.Description = "The kind of this object, such as `Deployment`."
	}
	return n
}
