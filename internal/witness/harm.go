package witness

import (
	"encoding/json"
	"math/big"
	"slices"

	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/dynamicpb"

	"github.com/protodiff/protodiff/internal/schema"
)

// intact reports whether the fields under test mean to the reader what they meant to the writer.
// Comparing whole messages would not do: 1250 and "1250" differ, yet nothing was lost.
func (t trial) intact(sent, received protoreflect.Message) bool {
	if len(t.writer.Path) == 0 {
		return t.same(t.messageAtom(sent, t.writer), t.messageAtom(received, t.reader))
	}
	sent, received = t.writer.holderIn(sent), t.reader.holderIn(received)
	return received != nil &&
		t.sameField(sent, received, t.writer.field(), t.reader.field()) &&
		t.sameField(sent, received, t.writer.Rival, t.reader.Rival)
}

// strayed reports whether nothing arrived in the field under test.
func (t trial) strayed(received protoreflect.Message) bool {
	if len(t.reader.Path) == 0 {
		return false
	}
	holder := t.reader.holderIn(received)
	return holder != nil && len(settingOf(holder, t.reader.field()).elements) == 0
}

// holderIn follows the path to the message that holds the field under test, or returns nil.
func (s Side) holderIn(message protoreflect.Message) protoreflect.Message {
	for _, field := range s.Path[:len(s.Path)-1] {
		elements := settingOf(message, field).elements
		if len(elements) == 0 {
			return nil
		}
		message = elements[0].Message()
	}
	return message
}

func (t trial) sameField(sent, received protoreflect.Message, written, read protoreflect.FieldDescriptor) bool {
	asEntries := written != nil && read != nil && written.IsMap() != read.IsMap()
	return slices.EqualFunc(t.atoms(sent, written, t.writer, asEntries), t.atoms(received, read, t.reader, asEntries), t.same)
}

// An atom is one value, without its type.
type atom struct {
	// text is a number in decimal, the content of a string or bytes, or an encoded message.
	text string
	// json is set for a message, and enum for an enum's value.
	json string
	enum protoreflect.EnumDescriptor
	name protoreflect.Name
}

func (t trial) same(sent, received atom) bool {
	switch {
	case sent.enum != nil && received.enum != nil && sent.name != "":
		renamed := sent.text == received.text && received.name != "" &&
			received.enum.Values().ByName(sent.name) == nil && sent.enum.Values().ByName(received.name) == nil
		known := received.enum.Values().ByName(sent.name)
		return renamed || known != nil && received.enum.Values().ByNumber(known.Number()).Name() == received.name
	case t.encoding == JSON && (sent.enum == nil) != (received.enum == nil):
		return sent.text == received.text || string(sent.name) == received.text || sent.text == string(received.name)
	default:
		return sent.text == received.text || sent.json != "" && sent.json == received.json
	}
}

func (t trial) atoms(message protoreflect.Message, field protoreflect.FieldDescriptor, side Side, asEntries bool) []atom {
	var atoms []atom
	held := settingOf(message, field)
	for i, value := range held.elements {
		switch {
		case !field.IsMap():
			atoms = append(atoms, t.atom(value, field, side))
		case asEntries:
			entry := dynamicpb.NewMessage(field.Message())
			entry.Set(field.MapKey(), held.keys[i])
			entry.Set(field.MapValue(), value)
			atoms = append(atoms, t.messageAtom(entry, side))
		default:
			atoms = append(atoms, t.atom(held.keys[i], field.MapKey(), side), t.atom(value, field.MapValue(), side))
		}
	}
	return atoms
}

func (t trial) atom(value protoreflect.Value, field protoreflect.FieldDescriptor, side Side) atom {
	switch v := value.Interface().(type) {
	case protoreflect.Message:
		return t.messageAtom(v, side)
	case protoreflect.EnumNumber:
		a := atom{text: value.String(), enum: field.Enum()}
		if declared := field.Enum().Values().ByNumber(v); declared != nil {
			a.name = declared.Name()
		}
		return a
	case bool:
		if v {
			return atom{text: "1"}
		}
		return atom{text: "0"}
	case float32, float64:
		if exact := new(big.Rat).SetFloat64(value.Float()); exact != nil {
			return atom{text: exact.RatString()}
		}
	case []byte:
		return atom{text: string(v)}
	}
	return atom{text: value.String()}
}

func (t trial) messageAtom(message protoreflect.Message, side Side) atom {
	text, _ := JSON.write(message, side.Types)
	a := atom{text: string(text), json: string(text)}
	switch {
	case t.encoding == JSON:
		// A type that is written as a string equals that string.
		_ = json.Unmarshal(text, &a.text)
	case schema.FormOf(message.Descriptor(), schema.ProtoJSON) != schema.FormAny:
		// The bytes of an Any mean something else in any other message.
		payload, _ := Binary.write(message, side.Types)
		a.text = string(payload)
	}
	return a
}
