package site

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// typeFormats say no more than a field's type does.
var typeFormats = []string{"", "int32", "int64", "uint64", "float", "double", "byte", "date-time", "field-mask", "int-or-string"}

// constraintsOf puts into words what a schema demands beyond its type. What it refers to is left to that type's own entry.
func constraintsOf(s *schema, protoType string) []constraint {
	var all []constraint
	add := func(words string, values ...string) {
		if words != "" && !slices.Contains(values, "") {
			all = append(all, constraint{words, values})
		}
	}
	nested := func(prefix string, inner *schema) {
		if inner == nil {
			return
		}
		for _, c := range constraintsOf(inner, protoType) {
			add(prefix+c.Words, c.Values...)
		}
		if prefix != "" && inner.Description != "" {
			add(prefix + strings.ReplaceAll(inner.Description, "`", ""))
		}
	}

	add(sizeWords(s.MinLength, s.MaxLength, "character", "characters"))
	add(sizeWords(s.MinItems, s.MaxItems, "item", "items"))
	add(sizeWords(s.MinProperties, s.MaxProperties, "entry", "entries"))
	if s.UniqueItems {
		add("no duplicates")
	}
	// OpenAPI has no unsigned format, so bounds stand in for it.
	unsigned := s.Format == "int64" && s.is("integer") && strings.Contains(protoType, "32")
	if !unsigned || s.Minimum != "0" {
		add("at least", string(s.Minimum))
	}
	add("more than", string(s.ExclusiveMinimum))
	if !unsigned || string(s.Maximum) != strconv.FormatUint(math.MaxUint32, 10) {
		add("at most", string(s.Maximum))
	}
	add("less than", string(s.ExclusiveMaximum))
	add("a multiple of", string(s.MultipleOf))
	if !slices.Contains(typeFormats, s.Format) {
		add("format", s.Format)
	}
	// The pattern of a number in a string is hard to read, and the description says the same.
	if !strings.HasSuffix(s.Format, "int64") && !strings.Contains(protoType, "google.protobuf.Duration") {
		add("matches", s.Pattern)
	}
	if s.Enum != nil {
		add("one of", texts(s.Enum)...)
	}
	add("always", string(s.Const))
	add("default", string(s.Default))
	if s.ListMapKeys != nil {
		add("keyed by", s.ListMapKeys...)
	}
	add("patches merge by", s.MergeKey)
	for _, part := range s.AllOf {
		nested("", part)
	}
	all = append(all, refusals(s.Not)...)
	nested("each: ", s.Items)
	nested("keys: ", s.Keys)
	nested("values: ", s.Values)
	return all
}

// refusals words the schema under a "not".
func refusals(s *schema) []constraint {
	switch {
	case s == nil:
		return nil
	case s.Enum != nil:
		return []constraint{{"none of", texts(s.Enum)}}
	case s.Pattern != "":
		return []constraint{{"does not match", []string{s.Pattern}}}
	case s.Minimum+s.ExclusiveMinimum != "" && s.Maximum+s.ExclusiveMaximum != "":
		words := "not from %s to %s"
		if s.Minimum == "" || s.Maximum == "" {
			words = "not between %s and %s"
		}
		return []constraint{{Words: fmt.Sprintf(words, cmp.Or(s.Minimum, s.ExclusiveMinimum), cmp.Or(s.Maximum, s.ExclusiveMaximum))}}
	}
	return nil
}

func texts(values []json.RawMessage) []string {
	var all []string
	for _, value := range values {
		if text := unquote(value); text != "" {
			all = append(all, text)
		} else {
			all = append(all, string(value))
		}
	}
	return all
}

func sizeWords(least uint64, most *uint64, one, many string) string {
	count := func(n uint64) string {
		if n == 1 {
			return "1 " + one
		}
		return fmt.Sprintf("%d %s", n, many)
	}
	switch {
	case most == nil && least == 0:
		return ""
	case most == nil:
		return "at least " + count(least)
	case least == *most:
		return "exactly " + count(least)
	case least == 0:
		return "at most " + count(*most)
	}
	return fmt.Sprintf("%d to %s", least, count(*most))
}
