package schema

import (
	"slices"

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
	declared := Option[[]annotations.FieldBehavior](field, annotations.E_FieldBehavior)
	return Behavior{
		Optional:        slices.Contains(declared, annotations.FieldBehavior_OPTIONAL),
		Required:        slices.Contains(declared, annotations.FieldBehavior_REQUIRED),
		OutputOnly:      slices.Contains(declared, annotations.FieldBehavior_OUTPUT_ONLY),
		InputOnly:       slices.Contains(declared, annotations.FieldBehavior_INPUT_ONLY),
		Immutable:       slices.Contains(declared, annotations.FieldBehavior_IMMUTABLE),
		Identifier:      slices.Contains(declared, annotations.FieldBehavior_IDENTIFIER),
		UnorderedList:   slices.Contains(declared, annotations.FieldBehavior_UNORDERED_LIST),
		NonEmptyDefault: slices.Contains(declared, annotations.FieldBehavior_NON_EMPTY_DEFAULT),
	}
}
