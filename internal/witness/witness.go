// Package witness looks for a small message that one revision of a schema writes and the other misreads.
// It knows nothing of rules: it is told where to look, and runs the protobuf runtime there.
package witness

import (
	"cmp"
	"encoding/json"
	"slices"

	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
	"google.golang.org/protobuf/types/dynamicpb"

	"github.com/protodiff/protodiff/internal/schema"
)

// Types finds the extensions and Any payloads of one revision.
type Types interface {
	protoregistry.MessageTypeResolver
	protoregistry.ExtensionTypeResolver
}

// A Side is the place of a change in one revision.
type Side struct {
	Types Types
	// Message is what travels.
	Message protoreflect.MessageDescriptor
	// Path leads from Message to the field under test, whose entry is nil in a revision that lacks it.
	// It enters the elements of lists and the values of maps. An empty path tests Message as a whole.
	Path []protoreflect.FieldDescriptor
	// Rival, if not nil, is a sibling of the field under test that is set with it.
	Rival protoreflect.FieldDescriptor
	// Value, if not nil, is the only enum value worth sending.
	Value protoreflect.EnumValueDescriptor
	// Packed, if not nil, is what an Any holds.
	Packed protoreflect.MessageDescriptor
}

// A Search says where two revisions differ. Both paths have the same length.
type Search struct {
	Old, New Side
	// Omit leaves the field under test unset, to see whether the reader insists on it.
	Omit bool
}

// A Witness is a message that was written, read and harmed.
type Witness struct {
	OldWrites      bool
	Writer, Reader protoreflect.FullName
	Payload        []byte
	// Sent and Received are ProtoJSON. Refusal replaces Received if the reader took nothing.
	Sent, Received json.RawMessage
	Refusal        string
}

// Find returns the plainest witness in an encoding: ordinary values before extreme ones, and
// the old revision as the writer before the new.
func (s Search) Find(encoding Encoding) (Witness, bool) {
	for _, rarity := range []rarity{ordinary, extreme} {
		for _, t := range []trial{
			{encoding: encoding, writer: s.Old, reader: s.New, omit: s.Omit, oldWrites: true},
			{encoding: encoding, writer: s.New, reader: s.Old, omit: s.Omit},
		} {
			if witness, ok := t.search(rarity); ok {
				return witness, true
			}
		}
	}
	return Witness{}, false
}

// A trial is one direction of a search.
type trial struct {
	encoding        Encoding
	writer, reader  Side
	omit, oldWrites bool
}

func (t trial) search(rarity rarity) (Witness, bool) {
	if !t.writer.loaded() || !t.reader.loaded() {
		return Witness{}, false
	}
	samples := sampler{root: cmp.Or(t.writer.Packed, t.writer.Message), rarity: rarity, only: t.writer.Value}
	if len(t.writer.Path) == 0 {
		for _, message := range samples.messages(t.writer.Message, 0) {
			if witness, ok := t.run(message); ok {
				return witness, true
			}
		}
		return Witness{}, false
	}

	field := t.writer.field()
	bare, holder := t.writer.skeleton()
	if t.omit {
		if field != nil {
			holder.Clear(field)
		}
		return t.run(bare)
	}
	// If even the bare message is refused, another change is to blame for whatever follows.
	if field == nil || field.Cardinality() != protoreflect.Required && !t.readerInsists() && t.refuses(bare) && len(t.writer.Path) == 1 {
		return Witness{}, false
	}
	for _, values := range samples.settings(field, 0) {
		message, holder := t.writer.skeleton()
		values.apply(holder, field)
		if rival := t.writer.Rival; rival != nil {
			if settings := (sampler{root: t.writer.Message}).settings(rival, 0); len(settings) > 0 {
				settings[1%len(settings)].apply(holder, rival)
			}
		}
		if witness, ok := t.run(message); ok {
			return witness, true
		}
	}
	return Witness{}, false
}

func (t trial) readerInsists() bool {
	field := t.reader.field()
	return field != nil && field.Cardinality() == protoreflect.Required
}

func (t trial) refuses(message protoreflect.Message) bool {
	payload, err := t.encoding.write(message, t.writer.Types)
	if err == nil {
		_, err = t.encoding.read(payload, t.reader)
	}
	return err != nil
}

// run sends one message, and reports whether it came to visible harm.
func (t trial) run(message protoreflect.Message) (Witness, bool) {
	witness := Witness{OldWrites: t.oldWrites, Writer: t.writer.Message.FullName(), Reader: t.reader.Message.FullName()}
	var err error
	if witness.Sent, err = show(byJSONNames, message, t.writer); err != nil {
		return Witness{}, false
	}
	if witness.Payload, err = t.encoding.write(message, t.writer.Types); err != nil {
		return Witness{}, false
	}
	received, err := t.encoding.read(witness.Payload, t.reader)
	if err != nil {
		witness.Refusal = tidy(err)
		return witness, true
	}
	if t.omit || t.intact(message, received) {
		return Witness{}, false
	}
	witness.Received, err = show(byJSONNames, received, t.reader)
	if err == nil && sameJSON(witness.Sent, witness.Received) && t.strayed(received) {
		// Another field has the JSON key, which only proto names can show.
		if witness.Sent, err = show(byProtoNames, message, t.writer); err == nil {
			witness.Received, err = show(byProtoNames, received, t.reader)
		}
	}
	return witness, err == nil && !sameJSON(witness.Sent, witness.Received)
}

func (s Side) field() protoreflect.FieldDescriptor { return s.Path[len(s.Path)-1] }

// loaded reports whether all the types on the way are known.
func (s Side) loaded() bool {
	return !s.Message.IsPlaceholder() && !slices.ContainsFunc(s.Path, func(field protoreflect.FieldDescriptor) bool {
		return field != nil && isOpaque(field)
	})
}

// skeleton returns the least message that holds the field under test, and the part of it that does.
func (s Side) skeleton() (root, holder protoreflect.Message) {
	root = least(s.Message)
	holder = root
	for _, field := range s.Path[:len(s.Path)-1] {
		inner := least(schema.Element(field).Message())
		setting{elements: []protoreflect.Value{protoreflect.ValueOfMessage(inner)}}.apply(holder, field)
		holder = inner
	}
	return root, holder
}

// usable returns the descriptor under which a dynamic message takes a field.
func usable(field protoreflect.FieldDescriptor) protoreflect.FieldDescriptor {
	if _, typed := field.(protoreflect.ExtensionTypeDescriptor); field.IsExtension() && !typed {
		return dynamicpb.NewExtensionType(field).TypeDescriptor()
	}
	return field
}

func isOpaque(field protoreflect.FieldDescriptor) bool {
	field = schema.Element(field)
	return field.Kind() == 0 || field.Message() != nil && field.Message().IsPlaceholder() ||
		field.Enum() != nil && field.Enum().IsPlaceholder()
}
