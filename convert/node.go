package convert

import (
	"encoding/json"
	"reflect"

	"github.com/protodiff/protodiff/convert/internal/tree"
)

// A node is one schema, in JSON Schema or in OpenAPI. Its fields are written in this order.
// kin-openapi's own would lose the order of properties, and round bounds to float64.
type node struct {
	Dialect     string `key:"$schema"`
	Ref         string `key:"$ref"`
	Title       string `key:"title"`
	Description string `key:"description"`
	Type        types  `key:"type"`
	Format      string `key:"format"`
	Nullable    bool   `key:"nullable"`
	Enum        []any  `key:"enum"`

	Minimum          json.Number `key:"minimum"`
	ExclusiveMinimum json.Number `key:"exclusiveMinimum"`
	ExcludesMinimum  bool        `key:"exclusiveMinimum"` // as OpenAPI 3.0 has it
	Maximum          json.Number `key:"maximum"`
	ExclusiveMaximum json.Number `key:"exclusiveMaximum"`
	ExcludesMaximum  bool        `key:"exclusiveMaximum"`

	MinLength uint64  `key:"minLength"`
	MaxLength *uint64 `key:"maxLength"`
	Pattern   string  `key:"pattern"`

	Items       *node   `key:"items"`
	MinItems    uint64  `key:"minItems"`
	MaxItems    *uint64 `key:"maxItems"`
	UniqueItems bool    `key:"uniqueItems"`

	Required         []string `key:"required"`
	Properties       members  `key:"properties"`
	PropertyNames    *node    `key:"propertyNames"`
	Values           *node    `key:"additionalProperties"`
	AllowsOthers     *bool    `key:"additionalProperties"`
	MinProperties    uint64   `key:"minProperties"`
	MaxProperties    *uint64  `key:"maxProperties"`
	DependentSchemas members  `key:"dependentSchemas"`

	AllOf []*node `key:"allOf"`
	AnyOf []*node `key:"anyOf"`
	OneOf []*node `key:"oneOf"`
	Not   *node   `key:"not"`

	Default    any   `key:"default"`
	Example    any   `key:"example"`
	Examples   []any `key:"examples"`
	ReadOnly   bool  `key:"readOnly"`
	WriteOnly  bool  `key:"writeOnly"`
	Deprecated bool  `key:"deprecated"`

	ListType      string   `key:"x-kubernetes-list-type"`
	ListMapKeys   []string `key:"x-kubernetes-list-map-keys"`
	MapType       string   `key:"x-kubernetes-map-type"`
	PatchMergeKey string   `key:"x-kubernetes-patch-merge-key"`
	PatchStrategy string   `key:"x-kubernetes-patch-strategy"`

	ProtoName      string      `key:"x-protobuf-name"`
	ProtoPackage   string      `key:"x-protobuf-package"`
	ProtoNumber    int32       `key:"x-protobuf-number"`
	ProtoType      string      `key:"x-protobuf-type"`
	ProtoOneof     string      `key:"x-protobuf-oneof"`
	ProtoBehavior  []string    `key:"x-protobuf-behavior"`
	ProtoOmits     []string    `key:"x-protobuf-omits"`
	ProtoExclusive []exclusion `key:"x-protobuf-exclusive"`
	ProtoComment   *string     `key:"x-protobuf-comment"`
	ProtoValues    []enumValue `key:"x-protobuf-values"`

	Definitions members `key:"$defs"`
}

// An exclusion allows at most one of some properties, or if it is required, exactly one.
type exclusion struct {
	Properties []string `key:"properties"`
	Required   bool     `key:"required"`
}

type enumValue struct {
	Name        string `key:"name"`
	Number      *int32 `key:"number"`
	Description string `key:"description"`
	Deprecated  bool   `key:"deprecated"`
}

// The types of JSON Schema.
const (
	typeArray   = "array"
	typeBoolean = "boolean"
	typeInteger = "integer"
	typeNull    = "null"
	typeNumber  = "number"
	typeObject  = "object"
	typeString  = "string"
)

type types []string

// MarshalYAML writes a single type without brackets.
func (t types) MarshalYAML() (any, error) {
	if len(t) == 1 {
		return t[0], nil
	}
	return []string(t), nil
}

type member struct {
	name   string
	schema *node
}

type members []member

// MarshalYAML keeps the order.
func (ms members) MarshalYAML() (any, error) {
	return tree.Object(mapSlice(ms, func(m member) tree.Member { return tree.Member{Key: m.name, Value: m.schema} })), nil
}

func typed(name string) *node { return &node{Type: types{name}} }

func formatted(format string) *node { return &node{Type: types{typeString}, Format: format} }

func matching(expression string) *node { return &node{Type: types{typeString}, Pattern: expression} }

func not(n *node) *node { return &node{Not: n} }

func nothing() *node { return not(&node{}) }

// either allows what any of the alternatives does. Nil ones are left out.
func either(alternatives ...*node) *node {
	var union []*node
	for _, n := range alternatives {
		switch {
		case n == nil:
		case n.AnyOf != nil && reflect.DeepEqual(*n, node{AnyOf: n.AnyOf}):
			union = append(union, n.AnyOf...)
		default:
			union = append(union, n)
		}
	}
	switch len(union) {
	case 0:
		return nothing()
	case 1:
		return union[0]
	default:
		return &node{AnyOf: union}
	}
}

func orNull(n *node) *node {
	if len(n.Type) == 1 && n.Enum == nil && n.Not == nil && n.AllOf == nil && n.AnyOf == nil && n.OneOf == nil && n.Ref == "" {
		n.Type = types{n.Type[0], typeNull}
		return n
	}
	return either(n, typed(typeNull))
}

// and narrows n to what other allows too.
func (n *node) and(other *node) *node {
	n.AllOf = append(n.AllOf, other)
	return n
}

func (n *node) refuse(other *node) *node {
	if n.Not != nil {
		return n.and(not(other))
	}
	n.Not = other
	return n
}

func (n *node) match(expression string) {
	if n.Pattern != "" {
		n.and(matching(expression))
	} else {
		n.Pattern = expression
	}
}
