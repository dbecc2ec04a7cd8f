package site

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
)

// A document is the part of OpenAPI 3.1 that the reference shows. It is read here rather than by
// a library in order to keep the order of properties, and bounds beyond float64.
type document struct {
	Info struct {
		Title, Version, Description string
	}
	Servers    []server
	Security   []ordered[[]string]
	Tags       []tag
	Paths      ordered[pathItem]
	Components struct {
		Schemas         ordered[*schema]
		Parameters      map[string]*parameter
		RequestBodies   map[string]*payload
		Responses       map[string]*payload
		SecuritySchemes ordered[securityScheme]
	}

	schemas  map[string]*schema // by $ref
	messages map[string]*schema // by full Protobuf name
}

type server struct {
	URL, Description string
	Variables        map[string]struct{ Default string }
}

type tag struct {
	Name, Description string
	ProtoName         string `json:"x-protobuf-name"`
}

type securityScheme struct {
	Type, Scheme, Name, In, Description string
}

type pathItem struct {
	Get, Head, Post, Put, Patch, Delete, Options, Trace *operation

	Others     ordered[*operation] `json:"x-oai-additionalOperations"`
	Parameters []*parameter
	Servers    []server
}

type operation struct {
	OperationID, Summary, Description string

	Tags        []string
	Deprecated  bool
	Servers     []server
	Security    []ordered[[]string]
	Parameters  []*parameter
	RequestBody *payload
	Responses   ordered[*payload]

	RPC       string `json:"x-protobuf-rpc"`
	Request   string `json:"x-protobuf-request"`
	Response  string `json:"x-protobuf-response"`
	Streaming string `json:"x-protobuf-streaming"`

	method, path string
}

type parameter struct {
	Ref string `json:"$ref"`

	Name, In, Description string
	Required, Deprecated  bool
	Schema                *schema

	Field     string `json:"x-protobuf-field"`
	ProtoType string `json:"x-protobuf-type"`
	Pattern   string `json:"x-protobuf-pattern"`
}

// A payload is a request's body or a response.
type payload struct {
	Ref         string `json:"$ref"`
	Description string
	Content     ordered[struct{ Schema *schema }]
	Field       string `json:"x-protobuf-field"`
}

func parseDocument(text []byte) (*document, error) {
	d := &document{schemas: map[string]*schema{}, messages: map[string]*schema{}}
	if err := json.Unmarshal(text, d); err != nil {
		return nil, err
	}
	for _, named := range d.Components.Schemas {
		d.schemas["#/components/schemas/"+named.key] = named.value
		if named.value.Omits == nil {
			d.messages[named.value.ProtoName] = named.value
		}
	}
	return d, nil
}

// operations returns every operation, with what it inherits and refers to filled in.
func (d *document) operations() []*operation {
	var all []*operation
	for _, path := range d.Paths {
		item := path.value
		methods := ordered[*operation]{
			{"GET", item.Get}, {"HEAD", item.Head}, {"POST", item.Post}, {"PUT", item.Put},
			{"PATCH", item.Patch}, {"DELETE", item.Delete}, {"OPTIONS", item.Options}, {"TRACE", item.Trace},
		}
		for _, method := range append(methods, item.Others...) {
			if op := method.value; op != nil {
				op.method, op.path = method.key, path.key
				d.complete(op, item)
				all = append(all, op)
			}
		}
	}
	return all
}

func (d *document) complete(op *operation, item pathItem) {
	var parameters []*parameter
	for _, p := range append(op.Parameters, item.Parameters...) {
		p = component(d.Components.Parameters, p.Ref, p)
		if !slices.ContainsFunc(parameters, func(other *parameter) bool { return other.Name == p.Name && other.In == p.In }) {
			parameters = append(parameters, p)
		}
	}
	op.Parameters = parameters
	if op.RequestBody != nil {
		op.RequestBody = component(d.Components.RequestBodies, op.RequestBody.Ref, op.RequestBody)
		d.inheritType(op.RequestBody, op.Request)
	}
	for i, response := range op.Responses {
		op.Responses[i].value = component(d.Components.Responses, response.value.Ref, response.value)
		d.inheritType(op.Responses[i].value, op.Response)
	}
	for _, servers := range [][]server{item.Servers, d.Servers} {
		if len(op.Servers) == 0 {
			op.Servers = servers
		}
	}
	if op.Security == nil { // An empty list turns security off.
		op.Security = d.Security
	}
}

// inheritType gives a payload that is one field of a message the field's Protobuf type, which alone
// tells what the keys of a map are.
func (d *document) inheritType(p *payload, message string) {
	declared := d.messages[message]
	for name := range strings.SplitSeq(p.Field, ".") {
		properties := d.properties(declared)
		i := slices.IndexFunc(properties, func(candidate property) bool { return candidate.ProtoName == name })
		if name == "" || i < 0 {
			return
		}
		declared = properties[i].schema
	}
	if _, s := p.media(); s != nil {
		s.ProtoType = declared.ProtoType
	}
}

// component returns what ref names, or else the value that is written in place.
func component[T any](components map[string]*T, ref string, inPlace *T) *T {
	if found := components[ref[strings.LastIndexByte(ref, '/')+1:]]; found != nil {
		return found
	}
	return inPlace
}

const jsonMediaType = "application/json"

// media returns the payload's JSON form if it has one, and else its first. The type is empty if it has none.
func (p *payload) media() (mediaType string, s *schema) {
	if content, ok := p.Content.get(jsonMediaType); ok {
		return jsonMediaType, content.Schema
	}
	if len(p.Content) == 0 {
		return "", nil
	}
	return p.Content[0].key, p.Content[0].value.Schema
}

// ordered is a JSON object that keeps the order of its keys.
type ordered[T any] []entry[T]

type entry[T any] struct {
	key   string
	value T
}

func (o ordered[T]) get(key string) (value T, ok bool) {
	for _, e := range o {
		if e.key == key {
			return e.value, true
		}
	}
	return value, false
}

// UnmarshalJSON passes over the nulls, and over the x- keys whose values are of another shape.
func (o *ordered[T]) UnmarshalJSON(text []byte) error {
	decoder := json.NewDecoder(bytes.NewReader(text))
	if _, err := decoder.Token(); err != nil {
		return err
	}
	for decoder.More() {
		token, err := decoder.Token()
		if err != nil {
			return err
		}
		key, _ := token.(string)
		var value *T
		switch err := decoder.Decode(&value); {
		case err == nil && value != nil:
			*o = append(*o, entry[T]{key, *value})
		case err != nil && !strings.HasPrefix(key, "x-"):
			return err
		}
	}
	return nil
}
