package schema

import (
	"google.golang.org/genproto/googleapis/api/annotations"
	"google.golang.org/protobuf/reflect/protoreflect"
)

// Behavior is the set of a field's google.api.field_behavior values.
type Behavior struct {
	Optional, Required    bool
	OutputOnly, InputOnly bool
	Immutable, Identifier bool
	UnorderedList         bool
	NonEmptyDefault       bool
}

// BehaviorOf returns the behavior that a field declares.
func BehaviorOf(field protoreflect.FieldDescriptor) Behavior {
	var b Behavior
	for _, value := range Option[[]annotations.FieldBehavior](field, annotations.E_FieldBehavior) {
		switch value {
		case annotations.FieldBehavior_OPTIONAL:
			b.Optional = true
		case annotations.FieldBehavior_REQUIRED:
			b.Required = true
		case annotations.FieldBehavior_OUTPUT_ONLY:
			b.OutputOnly = true
		case annotations.FieldBehavior_INPUT_ONLY:
			b.InputOnly = true
		case annotations.FieldBehavior_IMMUTABLE:
			b.Immutable = true
		case annotations.FieldBehavior_IDENTIFIER:
			b.Identifier = true
		case annotations.FieldBehavior_UNORDERED_LIST:
			b.UnorderedList = true
		case annotations.FieldBehavior_NON_EMPTY_DEFAULT:
			b.NonEmptyDefault = true
		}
	}
	return b
}
