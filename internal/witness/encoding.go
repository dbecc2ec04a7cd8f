package witness

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/dynamicpb"

	"github.com/protodiff/protodiff/internal/schema"
)

// An Encoding is a way for a message to travel.
type Encoding int

// The encodings. Readers of both drop unknown fields.
const (
	Binary Encoding = iota
	JSON
)

func (e Encoding) write(message protoreflect.Message, types Types) ([]byte, error) {
	if e == Binary {
		return proto.MarshalOptions{Deterministic: true}.Marshal(message.Interface())
	}
	return writeJSON(byJSONNames, message, types)
}

// A naming is one of ProtoJSON's two spellings of keys.
type naming int

const (
	byJSONNames naming = iota
	byProtoNames
)

func writeJSON(keys naming, message protoreflect.Message, types Types) ([]byte, error) {
	text, err := protojson.MarshalOptions{Resolver: types, UseProtoNames: keys == byProtoNames}.Marshal(message.Interface())
	if err != nil {
		return nil, err
	}
	// The runtime varies its spacing from build to build.
	var compact bytes.Buffer
	err = json.Compact(&compact, text)
	return compact.Bytes(), err
}

func (e Encoding) read(payload []byte, reader Side) (protoreflect.Message, error) {
	message := dynamicpb.NewMessage(reader.Message)
	unmarshal := proto.UnmarshalOptions{DiscardUnknown: true, AllowPartial: true, Resolver: reader.Types}.Unmarshal
	if e == JSON {
		unmarshal = protojson.UnmarshalOptions{DiscardUnknown: true, AllowPartial: true, Resolver: reader.Types}.Unmarshal
	}
	if err := unmarshal(payload, message); err != nil {
		return nil, err
	}
	if proto.CheckInitialized(message) != nil {
		// The runtime names any one of the missing fields, a different one from run to run.
		return nil, fmt.Errorf("required field %s not set", firstMissing(message))
	}
	return message, nil
}

func firstMissing(message protoreflect.Message) protoreflect.FullName {
	descriptor := message.Descriptor()
	for i := range descriptor.RequiredNumbers().Len() {
		if field := descriptor.Fields().ByNumber(descriptor.RequiredNumbers().Get(i)); !message.Has(field) {
			return field.FullName()
		}
	}
	var fields []protoreflect.FieldDescriptor
	for field := range message.Range {
		if schema.Element(field).Message() != nil {
			fields = append(fields, field)
		}
	}
	slices.SortFunc(fields, func(a, b protoreflect.FieldDescriptor) int { return cmp.Compare(a.Number(), b.Number()) })
	for _, field := range fields {
		for _, inner := range settingOf(message, field).elements {
			if name := firstMissing(inner.Message()); name != "" {
				return name
			}
		}
	}
	return ""
}

// show returns a message as ProtoJSON, unless that text would not tell exactly what it holds.
func show(keys naming, message protoreflect.Message, side Side) (json.RawMessage, error) {
	text, err := writeJSON(keys, message, side.Types)
	if err != nil {
		return nil, err
	}
	again, err := JSON.read(text, side)
	if err != nil {
		return nil, err
	}
	if !proto.Equal(message.Interface(), again.Interface()) {
		return nil, errors.New("the message changes on its way through JSON")
	}
	return text, nil
}

func sameJSON(a, b []byte) bool {
	var first, second any
	return json.Unmarshal(a, &first) == nil && json.Unmarshal(b, &second) == nil && reflect.DeepEqual(first, second)
}

var runtimeNoise = regexp.MustCompile(`proto: |\(line \d+:\d+\): `)

// tidy strips what the runtime varies on purpose, and positions in a payload of one line.
func tidy(err error) string {
	return runtimeNoise.ReplaceAllString(strings.ReplaceAll(err.Error(), "\u00a0", " "), "")
}
