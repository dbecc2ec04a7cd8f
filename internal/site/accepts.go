package site

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"math/big"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"time"
	"unicode/utf8"
)

// maxChecks bounds the work on one candidate, since a hand-written schema may be its own alternative.
const maxChecks = 2000

// accepts tells whether a candidate for an example passes a schema. In doubt it says no.
func (e *examples) accepts(s *schema, candidate json.RawMessage) bool {
	e.checksLeft = maxChecks
	return e.passes(s, decode(candidate)) && e.checksLeft > 0
}

func decode(text json.RawMessage) (value any) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	_ = decoder.Decode(&value) // The text is from the document or our own, so it is JSON.
	return value
}

func (e *examples) passes(s *schema, value any) bool {
	if e.checksLeft--; e.checksLeft <= 0 {
		return false
	}
	equal := func(listed json.RawMessage) bool { return reflect.DeepEqual(decode(listed), value) }
	for _, part := range e.parts(s) {
		matches := func(alternatives []*schema) (n int) {
			for _, alternative := range alternatives {
				if e.passes(alternative, value) {
					n++
				}
			}
			return n
		}
		switch {
		case part.Enum != nil && !slices.ContainsFunc(part.Enum, equal),
			part.Const != nil && !equal(part.Const),
			part.Not != nil && e.passes(part.Not, value),
			part.AnyOf != nil && matches(part.AnyOf) == 0,
			part.OneOf != nil && matches(part.OneOf) != 1,
			!e.passesAsItsType(part, value):
			return false
		}
	}
	return true
}

func (e *examples) passesAsItsType(s *schema, value any) bool {
	allows := func(name string) bool { return s.Type == nil || s.is(name) }
	switch value := value.(type) {
	case bool:
		return allows("boolean")
	case json.Number:
		n, ok := rational(value)
		return ok && (allows("number") || allows("integer") && n.IsInt() && fitsFormat(s.Format, n.RatString())) && withinBounds(s, n)
	case string:
		return allows("string") && within(utf8.RuneCountInString(value), s.MinLength, s.MaxLength) &&
			fitsFormat(s.Format, value) && (s.Pattern == "" || e.matches(s.Pattern, value))
	case []any:
		for i, item := range value {
			repeats := s.UniqueItems && slices.ContainsFunc(value[:i], func(other any) bool { return reflect.DeepEqual(item, other) })
			if repeats || !e.passes(s.Items, item) {
				return false
			}
		}
		return allows("array") && within(len(value), s.MinItems, s.MaxItems)
	case map[string]any:
		return allows("object") && within(len(value), s.MinProperties, s.MaxProperties) && e.passesAsObject(s, value)
	}
	return allows("null")
}

func (e *examples) passesAsObject(s *schema, object map[string]any) bool {
	for _, group := range s.Exclusive {
		set := slices.DeleteFunc(slices.Clone(group.Properties), func(key string) bool { return object[key] == nil })
		if len(set) > 1 || group.Required && len(set) == 0 {
			return false
		}
	}
	for key, value := range object {
		member, declared := s.Properties.get(key)
		switch {
		case !declared && s.Values == nil && s.ProtoName != "": // ProtoJSON refuses unknown keys.
			return false
		case !declared:
			member = s.Values
		}
		if !e.passes(s.Keys, key) || !e.passes(member, value) {
			return false
		}
	}
	return !slices.ContainsFunc(s.Required, func(key string) bool { return object[key] == nil })
}

func (e *examples) matches(pattern, text string) bool {
	compiled, known := e.patterns[pattern]
	if !known {
		compiled, _ = regexp.Compile(pattern) // Only a hand-written pattern can fail, and then nothing matches.
		e.patterns[pattern] = compiled
	}
	return compiled != nil && compiled.MatchString(text)
}

func within(size int, least uint64, most *uint64) bool {
	return uint64(size) >= least && (most == nil || uint64(size) <= *most)
}

func rational(n json.Number) (*big.Rat, bool) { return new(big.Rat).SetString(string(n)) }

func withinBounds(s *schema, n *big.Rat) bool {
	holds := func(bound json.Number, signs ...int) bool {
		limit, ok := rational(bound)
		return !ok || slices.Contains(signs, n.Cmp(limit))
	}
	if step, ok := rational(s.MultipleOf); ok && step.Sign() != 0 && !new(big.Rat).Quo(n, step).IsInt() {
		return false
	}
	return holds(s.Minimum, 0, 1) && holds(s.ExclusiveMinimum, 1) && holds(s.Maximum, -1, 0) && holds(s.ExclusiveMaximum, -1)
}

// fitsFormat checks the formats that a ProtoJSON parser enforces.
func fitsFormat(format, text string) bool {
	var err error
	switch format {
	case "int32":
		_, err = strconv.ParseInt(text, 10, 32)
	case "int64":
		_, err = strconv.ParseInt(text, 10, 64)
	case "uint64":
		_, err = strconv.ParseUint(text, 10, 64)
	case "byte":
		_, err = base64.StdEncoding.DecodeString(text)
	case "date-time":
		_, err = time.Parse(time.RFC3339Nano, text)
	}
	return err == nil
}
