package site

import (
	"cmp"
	"encoding/json"
	"slices"
)

// A schema is a Schema Object.
type schema struct {
	Ref string `json:"$ref"`

	Title, Description, Format, Pattern string

	Type     typeNames
	Enum     []json.RawMessage
	Const    json.RawMessage
	Default  json.RawMessage
	Example  json.RawMessage
	Examples []json.RawMessage

	Minimum, Maximum, ExclusiveMinimum, ExclusiveMaximum, MultipleOf json.Number

	MinLength, MinItems, MinProperties uint64
	MaxLength, MaxItems, MaxProperties *uint64

	UniqueItems, ReadOnly, WriteOnly, Deprecated bool

	Required            []string
	Properties          ordered[*schema]
	Items, Not          *schema
	Keys                *schema `json:"propertyNames"`
	Values              *schema `json:"additionalProperties"`
	AllOf, AnyOf, OneOf []*schema

	ProtoName    string           `json:"x-protobuf-name"`
	ProtoPackage string           `json:"x-protobuf-package"`
	ProtoType    string           `json:"x-protobuf-type"`
	Number       int32            `json:"x-protobuf-number"`
	Oneof        string           `json:"x-protobuf-oneof"`
	Exclusive    []exclusiveGroup `json:"x-protobuf-exclusive"`
	Behavior     []string         `json:"x-protobuf-behavior"`
	Omits        []string         `json:"x-protobuf-omits"`
	Comment      *string          `json:"x-protobuf-comment"`
	EnumValues   []enumValue      `json:"x-protobuf-values"`
	MergeKey     string           `json:"x-kubernetes-patch-merge-key"`
	ListMapKeys  []string         `json:"x-kubernetes-list-map-keys"`

	// boolean tells that the schema was written as true or false.
	boolean bool
}

// An exclusiveGroup is properties of which at most one may be set.
type exclusiveGroup struct {
	Properties []string
	Required   bool
}

type enumValue struct {
	Name, Description string
	Number            int32
	Deprecated        bool
}

func (s *schema) UnmarshalJSON(text []byte) error {
	switch string(text) {
	case "true":
		*s = schema{boolean: true}
	case "false":
		*s = schema{boolean: true, Not: &schema{}}
	default:
		type fields schema
		return json.Unmarshal(text, (*fields)(s))
	}
	return nil
}

// typeNames is the value of "type", which may be one name or a list.
type typeNames []string

func (t *typeNames) UnmarshalJSON(text []byte) error {
	if text[0] == '[' {
		return json.Unmarshal(text, (*[]string)(t))
	}
	*t = typeNames{""}
	return json.Unmarshal(text, &(*t)[0])
}

func (s *schema) is(name string) bool { return slices.Contains(s.Type, name) }

func (s *schema) isMap() bool { return s.Values != nil && !s.Values.boolean && len(s.Properties) == 0 }

func (s *schema) alternatives() []*schema { return slices.Concat(s.OneOf, s.AnyOf) }

// parts returns s and every schema that holds for the same value, through $ref and allOf.
func (d *document) parts(s *schema) []*schema {
	parts := []*schema{cmp.Or(s, &schema{})}
	for i := 0; i < len(parts); i++ {
		for _, next := range append([]*schema{d.schemas[parts[i].Ref]}, parts[i].AllOf...) {
			if next != nil && !slices.Contains(parts, next) {
				parts = append(parts, next)
			}
		}
	}
	return parts
}

// shape returns the part of s that says what kind of value it is.
func (d *document) shape(s *schema) *schema {
	parts := d.parts(s)
	for _, part := range parts {
		if part.Type != nil || part.Properties != nil || part.alternatives() != nil {
			return part
		}
	}
	return parts[0]
}

// referent returns the named schema that s stands for, or nil.
func (d *document) referent(s *schema) *schema {
	for _, part := range d.parts(s) {
		if named := d.schemas[part.Ref]; named != nil {
			return named
		}
	}
	return nil
}

// A property is one key of an object.
type property struct {
	*schema
	name     string
	required bool
}

func (d *document) properties(s *schema) []property {
	var all []property
	var required []string
	parts := d.parts(s)
	for _, part := range parts {
		required = append(required, part.Required...)
	}
	seen := map[string]bool{}
	for _, part := range parts {
		for _, p := range part.Properties {
			if !seen[p.key] {
				seen[p.key] = true
				all = append(all, property{p.value, p.key, slices.Contains(required, p.key)})
			}
		}
	}
	return all
}

// A direction says which way a value travels, and so which properties it has.
type direction int

const (
	eitherWay direction = iota
	inRequest
	inResponse
)

func (p property) travels(way direction) bool {
	return (way != inRequest || !p.ReadOnly) && (way != inResponse || !p.WriteOnly)
}
