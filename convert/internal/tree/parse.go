package tree

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"go.yaml.in/yaml/v4"
)

// ParseJSON reads one JSON value.
func ParseJSON(text []byte) (any, error) {
	if err := json.Unmarshal(text, new(json.RawMessage)); err != nil {
		return nil, err
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	return nextValue(decoder), nil
}

// nextValue reads from text that is known to be valid.
func nextValue(decoder *json.Decoder) any {
	token, _ := decoder.Token()
	switch token {
	case json.Delim('{'):
		object := Object{}
		for decoder.More() {
			key, _ := nextValue(decoder).(string)
			object = append(object, Member{key, nextValue(decoder)})
		}
		_, _ = decoder.Token()
		return object
	case json.Delim('['):
		items := []any{}
		for decoder.More() {
			items = append(items, nextValue(decoder))
		}
		_, _ = decoder.Token()
		return items
	default:
		return token
	}
}

// Parse reads one document of JSON or YAML. An empty one is nil.
func Parse(text []byte) (any, error) {
	if value, err := ParseJSON(text); err == nil {
		return value, nil
	}
	var document yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	if err := decoder.Decode(new(yaml.Node)); !errors.Is(err, io.EOF) {
		return nil, errors.New("it holds more than one YAML document")
	}
	// Decoding refuses repeated keys, and aliases that loop or multiply without bound.
	if err := document.Decode(new(any)); err != nil {
		return nil, err
	}
	return fromYAML(document.Content[0])
}

func fromYAML(node *yaml.Node) (any, error) {
	switch node.Kind {
	case yaml.AliasNode:
		return fromYAML(node.Alias)
	case yaml.MappingNode:
		return objectFromYAML(node)
	case yaml.SequenceNode:
		items := make([]any, len(node.Content))
		for i, child := range node.Content {
			var err error
			if items[i], err = fromYAML(child); err != nil {
				return nil, err
			}
		}
		return items, nil
	}
	switch node.ShortTag() {
	case "!!null", "!!bool", "!!int", "!!float":
		if value, err := ParseJSON([]byte(node.Value)); err == nil {
			return value, nil
		}
		var value any
		if err := node.Decode(&value); err != nil {
			return nil, err
		}
		text, err := json.Marshal(value)
		if err != nil {
			return nil, fmt.Errorf("line %d: JSON has no %s", node.Line, node.Value)
		}
		return ParseJSON(text)
	default:
		return node.Value, nil
	}
}

func objectFromYAML(node *yaml.Node) (Object, error) {
	object, inherited := Object{}, []any{}
	for pair := range slices.Chunk(node.Content, 2) {
		value, err := fromYAML(pair[1])
		if err != nil {
			return nil, err
		}
		if pair[0].ShortTag() != "!!merge" {
			object = append(object, Member{pair[0].Value, value})
		} else if several, ok := value.([]any); ok {
			inherited = append(inherited, several...)
		} else {
			inherited = append(inherited, value)
		}
	}
	for _, source := range inherited {
		members, _ := source.(Object)
		for _, m := range members {
			if object.Get(m.Key) == nil {
				object = object.With(m.Key, m.Value)
			}
		}
	}
	return object, nil
}
