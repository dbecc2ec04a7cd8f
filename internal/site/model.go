package site

import (
	"encoding/json"
	"strings"

	"github.com/protodiff/protodiff/diff"
)

// A reference is all that the page shows.
type reference struct {
	Title, Version, Description string

	Servers  []server
	Schemes  []namedScheme
	Packages []*protoPackage
	History  *history
	Served   bool
}

type namedScheme struct{ Name, How, Description string }

// An element is anything that has a name and a place on the page.
type element struct {
	// ID is the anchor. For what comes from Protobuf it is the full name; no other ID lacks a hyphen.
	ID, Name, Description string
	Deprecated            bool
	// Mark sums up Changes, and the changes to what the element holds.
	Mark    diff.Kind
	Changes []*change

	parent *element
}

type protoPackage struct {
	element
	Services []*service
	Types    []*namedType
}

type service struct {
	element
	Package *protoPackage
	RPCs    []*rpc
}

type rpc struct {
	element
	Request, Response link
	Streaming         string
	// Bindings has at least one entry, and the main one first.
	Bindings []*binding
}

// A binding is one operation of the document.
type binding struct {
	Method, Path string
	Parameters   []parameterGroup
	Body         *body
	Responses    []*body
	// Security lists the alternatives, any one of which is enough.
	Security []string
	Curl     string
}

type parameterGroup struct {
	In     string
	Fields []*field
}

// A body is the content of a request or of one response.
type body struct {
	Status, MediaType, Description string

	Type    []link
	Fields  []*field
	Example json.RawMessage
}

// A namedType is a message, an enum, or a hand-written schema.
type namedType struct {
	element
	Kind    string
	Package *protoPackage
	// Form is the JSON of a message that is no object.
	Form    string
	Fields  []*field
	Values  []*value
	Example json.RawMessage
	UsedBy  []link
}

type value struct {
	element
	Number int32
}

// A field is a property or a parameter. It has an ID only where it is declared.
type field struct {
	element
	// Declared is the field in its message, for a row that repeats it.
	Declared  *element
	ProtoName string
	Number    int32
	Type      []link
	// Form is the JSON type, where the Protobuf type does not make it plain.
	Form        string
	Required    bool
	Traits      []string
	Constraints []constraint
}

// A constraint is a few words and, if it has any, the values that they are about.
type constraint struct {
	Words  string
	Values []string
}

// A link is text that leads to an anchor, or plain text if it has no ID.
type link struct{ Text, ID string }

func lastName(fullName string) string { return fullName[strings.LastIndexByte(fullName, '.')+1:] }

func parentName(fullName string) string {
	return fullName[:max(0, strings.LastIndexByte(fullName, '.'))]
}

// mapTypes takes "map<key, value>" apart.
func mapTypes(protoType string) (key, value string, ok bool) {
	inner, ok := strings.CutPrefix(protoType, "map<")
	if !ok {
		return "", "", false
	}
	return strings.Cut(strings.TrimSuffix(inner, ">"), ", ")
}
