package convert

import (
	"encoding/json"
	"math/big"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/protodiff/protodiff/internal/schema"
)

func (w *walker) enumValue(s slot) *node {
	enum := s.field.Enum()
	switch {
	case w.plain() && schema.IsNullValue(enum):
		return w.enumSpellings(enum, schema.Rules{})
	case w.plain() && limitsValues(s.rules):
		return w.enumSpellings(enum, s.rules).and(w.ref(enum))
	case !w.plain() && (limitsValues(s.rules) || s.rules.DefinedOnly):
		return w.enumSpellings(enum, s.rules)
	default:
		return w.ref(enum)
	}
}

func (w *walker) enumSpellings(enum protoreflect.EnumDescriptor, rules schema.Rules) *node {
	if enum.IsPlaceholder() {
		return &node{}
	}
	var null *node
	if schema.IsNullValue(enum) {
		switch null = typed(typeNull); w.style {
		case openAPI30:
			return &node{Type: types{typeString}, Nullable: true, Enum: []any{nil}}
		case openAPI31, serializerOutput:
			return null
		}
	}

	var names, numbers []any
	for value := range schema.Each(enum.Values()) {
		v := schema.IntValue(big.NewInt(int64(value.Number())))
		alias := enum.Values().ByNumber(value.Number()) != value
		if !rules.AllowsNumber(v) || alias && w.style == serializerOutput {
			continue
		}
		if names = append(names, string(value.Name())); !alias {
			numbers = append(numbers, json.Number(v.Text))
		}
	}
	var byName, byNumber *node
	if names != nil {
		byName = &node{Type: types{typeString}, Enum: names}
	}
	switch {
	case w.plain():
	case !enum.IsClosed() && !rules.DefinedOnly:
		byNumber = integersIn(int32Type.allowed(rules), rules)
	case w.style == parserInput && numbers != nil:
		byNumber = &node{Type: types{typeInteger}, Enum: numbers}
	}
	return either(byName, byNumber, null)
}

// enumDefinition lists the values' comments in the description, where every renderer shows them.
func (w *walker) enumDefinition(enum protoreflect.EnumDescriptor) *node {
	n := w.enumSpellings(enum, schema.Rules{})
	var lines []string
	for value := range schema.Each(enum.Values()) {
		v := enumValue{string(value.Name()), new(int32(value.Number())), w.describe(value), schema.Deprecated(value)}
		if w.plain() {
			n.ProtoValues = append(n.ProtoValues, v)
		}
		line := "- " + code(v.Name)
		if v.Deprecated {
			line += " (deprecated)"
		}
		if v.Description != "" {
			line += ": " + strings.ReplaceAll(strings.ReplaceAll(v.Description, "\n", "\n  "), "\n  \n", "\n\n")
		}
		if v.Deprecated || v.Description != "" {
			lines = append(lines, line)
		}
	}
	n.Description = strings.Join(lines, "\n")
	return n
}
