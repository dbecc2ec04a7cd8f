// Package usage finds the fields and rpcs that use a type within one revision.
package usage

import (
	"slices"
	"sync"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/protodiff/protodiff/diff/internal/element"
	"github.com/protodiff/protodiff/diff/internal/match"
	"github.com/protodiff/protodiff/internal/schema"
)

// A Use is an rpc that sends a type, and the payload in which it does.
type Use struct {
	RPC  protoreflect.MethodDescriptor
	Role match.Role
}

// An Index maps types to their users. It is safe for concurrent use.
type Index struct {
	revision *match.Revision
	fields   map[protoreflect.FullName][]protoreflect.FieldDescriptor
	direct   map[protoreflect.FullName][]Use
	// mu guards grouper and its groups, which are made on demand.
	mu      sync.Mutex
	grouper grouper
	// anyImporters holds the packages in which a file of the API imports any.proto.
	anyImporters map[protoreflect.FullName]bool
}

// NewIndex indexes the fields of a revision, including imported ones, and the rpcs of its API.
func NewIndex(revision *match.Revision) *Index {
	x := &Index{
		revision: revision, fields: map[protoreflect.FullName][]protoreflect.FieldDescriptor{}, direct: map[protoreflect.FullName][]Use{},
		anyImporters: map[protoreflect.FullName]bool{},
	}
	x.grouper = grouper{index: x, groups: map[protoreflect.FullName]*group{}, position: map[protoreflect.FullName]int{}}
	for _, file := range revision.AllFiles() {
		for imported := range schema.Each(file.Imports()) {
			if imported.Path() == "google/protobuf/any.proto" && revision.IsAPIPath(file.Path()) {
				x.anyImporters[file.Package()] = true
			}
		}
		for d := range schema.Descendants(file) {
			switch d := d.(type) {
			case protoreflect.MessageDescriptor:
				for field := range schema.Each(d.Fields()) {
					x.addField(field)
				}
			case protoreflect.FieldDescriptor:
				x.addField(d)
			case protoreflect.ServiceDescriptor:
				if revision.InAPI(d) {
					x.addService(d)
				}
			}
		}
	}
	return x
}

func (x *Index) addField(field protoreflect.FieldDescriptor) {
	if named := schema.NamedType(field); named != nil {
		x.fields[named.FullName()] = append(x.fields[named.FullName()], field)
	}
}

func (x *Index) addService(service protoreflect.ServiceDescriptor) {
	for rpc := range schema.Each(service.Methods()) {
		for role, payload := range x.revision.Payloads(rpc) {
			if payload.Name != "" {
				x.direct[payload.Name] = append(x.direct[payload.Name], Use{rpc, match.Role(role)})
			}
		}
	}
}

// Fields returns a new slice of the fields and extensions whose values have the named type.
func (x *Index) Fields(name protoreflect.FullName) []protoreflect.FieldDescriptor {
	return slices.Clone(x.fields[name])
}

// RPCs returns the rpcs whose payloads contain the named type at any depth, sorted by name and role.
// The caller must not modify the result.
func (x *Index) RPCs(name protoreflect.FullName) []Use {
	x.mu.Lock()
	defer x.mu.Unlock()
	if g := x.grouper.groupOf(name); g != nil {
		return g.uses()
	}
	return nil
}

// AnyName is the full name of the well-known type Any.
const AnyName protoreflect.FullName = "google.protobuf.Any"

// IsOperationPayload reports whether a long-running operation names a message as its response or
// metadata, in which case the message is certainly packed in an Any.
func (x *Index) IsOperationPayload(message protoreflect.MessageDescriptor) bool {
	return slices.ContainsFunc(x.direct[message.FullName()], func(u Use) bool {
		return u.Role == match.OperationResponse || u.Role == match.OperationMetadata
	})
}

// MayBeAnyPayload reports whether a message seems to exist in order to be packed in an Any: nothing
// uses it, and another message of its package has an Any field, or another package of the API imports any.proto.
// For other packages the import decides, because a partial load can see it without compiling them.
func (x *Index) MayBeAnyPayload(message protoreflect.MessageDescriptor) bool {
	name := message.FullName()
	isNamespace := message.Fields().Len() == 0 && len(element.Children(message)) > 0
	if isNamespace || len(x.direct[name]) > 0 || len(x.fields[name]) > 0 {
		return false
	}
	if len(x.anyImporters) > 1 || len(x.anyImporters) == 1 && !x.anyImporters[element.Package(message)] {
		return true
	}
	return slices.ContainsFunc(x.fields[AnyName], func(field protoreflect.FieldDescriptor) bool {
		return element.Package(field) == element.Package(message) && field.ContainingMessage().FullName() != name && x.revision.InAPI(field)
	})
}
