package site

import (
	"encoding/base64"
	"encoding/json"
	"iter"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// scalar tries candidates, the most telling first, until one passes the schema.
func (e *examples) scalar(s *schema, at slot) json.RawMessage {
	var passed []string
	for candidate := range e.candidates(s, at.name) {
		if slices.Contains(passed, string(candidate)) || !e.accepts(s, candidate) {
			continue
		}
		if len(passed) == at.skip {
			return candidate
		}
		passed = append(passed, string(candidate))
	}
	return nil
}

func (e *examples) candidates(s *schema, name string) iter.Seq[json.RawMessage] {
	return func(yield func(json.RawMessage) bool) {
		listed := e.given(s)
		if hint, ok := e.hints[s]; ok {
			listed = append(listed, quote(hint))
		}
		for _, part := range e.parts(s) {
			listed = append(listed, listedIn(part)...)
		}
		for _, candidate := range listed {
			if !yield(candidate) {
				return
			}
		}
		shape := e.shape(s)
		for _, choice := range append(shape.alternatives(), s) {
			for _, candidate := range e.madeUp(choice, name) {
				if !yield(candidate) {
					return
				}
			}
		}
		// These cost the most, and are seldom needed.
		for text := range textsMatching(e.parts(s)) {
			if !yield(quote(text)) {
				return
			}
		}
	}
}

var suggestion = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("(?i)(?:such as|e\\.g\\.|for example)[,:]?\\s+[`\"]([^`\"\\s{}<>*=]+)[`\"]")
})

// listedIn returns the values that a schema names itself, if only in its comment.
func listedIn(s *schema) []json.RawMessage {
	var listed, lastResort []json.RawMessage
	for _, value := range []json.RawMessage{s.Const, s.Default} {
		if value != nil {
			listed = append(listed, value)
		}
	}
	for _, value := range s.Enum {
		name := unquote(value)
		deprecated := slices.ContainsFunc(s.EnumValues, func(v enumValue) bool { return v.Deprecated && v.Name == name })
		if deprecated || strings.HasSuffix(name, "UNSPECIFIED") || strings.HasSuffix(name, "UNKNOWN") {
			lastResort = append(lastResort, value)
		} else {
			listed = append(listed, value)
		}
	}
	if s.Format == "" && strings.ContainsAny(s.Description, "`\"") {
		if match := suggestion().FindStringSubmatch(s.Description); match != nil {
			listed = append(listed, quote(match[1]))
		}
	}
	return append(listed, lastResort...)
}

func (e *examples) madeUp(s *schema, name string) []json.RawMessage {
	var made []json.RawMessage
	switch shape := e.shape(s); {
	case shape.is("boolean"):
		return []json.RawMessage{[]byte("true"), []byte("false")}
	case shape.is("integer"), shape.is("number"):
		return numbersFor(shape)
	case shape.is("string"):
		for _, text := range textsFor(shape, name) {
			made = append(made, quote(text))
		}
	case shape.is("null"):
		return []json.RawMessage{[]byte("null")}
	case shape.is("array"):
		return []json.RawMessage{[]byte("[]")}
	default:
		return []json.RawMessage{[]byte("{}")}
	}
	return made
}

// variety is how many different values are offered for a list whose items must differ.
const variety = 12

func numbersFor(s *schema) []json.RawMessage {
	var bounds []*big.Rat
	for bounded := s; bounded != nil; bounded = bounded.Not {
		for _, text := range []json.Number{bounded.Minimum, bounded.ExclusiveMinimum, bounded.Maximum, bounded.ExclusiveMaximum, bounded.MultipleOf} {
			if bound, ok := rational(text); ok {
				bounds = append(bounds, bound)
			}
		}
	}
	var made []json.RawMessage
	add := func(n *big.Rat) {
		places, _ := n.FloatPrec()
		made = append(made, json.RawMessage(n.FloatString(places)))
	}
	if s.is("number") {
		add(big.NewRat(3, 2))
		if len(bounds) > 1 {
			middle := new(big.Rat).Add(bounds[0], bounds[1])
			add(middle.Quo(middle, big.NewRat(2, 1)))
		}
	}
	for _, start := range append([]*big.Rat{big.NewRat(1, 1)}, bounds...) {
		for step := range int64(variety) {
			add(new(big.Rat).Add(start, big.NewRat(step, 1)))
		}
		add(new(big.Rat).Sub(start, big.NewRat(1, 1)))
	}
	return made
}

// formatSamples have a # where a digit makes them differ.
var formatSamples = map[string]string{
	"date-time": "2025-01-0#T10:00:00Z", "date": "2025-01-0#", "time": "10:00:0#Z",
	"int64": "#", "uint64": "#", "field-mask": "name",
	"email": "user#@example.com", "hostname": "host#.example.com", "ipv4": "192.0.2.#", "ipv6": "2001:db8::#",
	"uri": "https://example.com/#", "uri-reference": "/items/#", "uuid": "0b9f3c52-7d1e-4a68-9c35-2f6e8d4a1b0#",
}

// nameFormats guess a format from the end of a name.
var nameFormats = [][2]string{{"email", "email"}, {"url", "uri"}, {"uri", "uri"}, {"uuid", "uuid"}, {"hostname", "hostname"}}

func textsFor(s *schema, name string) []string {
	var texts []string
	vary := func(sample string) {
		for digit := 1; digit <= 9; digit++ {
			texts = append(texts, strings.Replace(sample, "#", strconv.Itoa(digit), 1))
		}
	}
	if sample, ok := formatSamples[s.Format]; ok {
		vary(sample)
		return texts
	}
	if s.Format == "byte" {
		for _, text := range []string{"example", "sample", "data"} {
			texts = append(texts, base64.StdEncoding.EncodeToString([]byte(text)))
		}
		return texts
	}
	if strings.HasSuffix(s.Pattern, "s$") {
		vary("#.5s") // a Duration
	}
	for _, guess := range nameFormats {
		if strings.HasSuffix(strings.ToLower(name), guess[0]) {
			vary(formatSamples[guess[1]])
		}
	}
	word := kebab(name)
	texts = append(texts, resized(word, s))
	for digit := 2; digit <= variety; digit++ {
		texts = append(texts, resized(word+"-"+strconv.Itoa(digit), s), resized(strconv.Itoa(digit), s))
	}
	return texts
}

// resized pads or cuts ASCII text to a length that the schema allows.
func resized(text string, s *schema) string {
	if s.MaxLength != nil && uint64(len(text)) > *s.MaxLength {
		return text[:*s.MaxLength]
	}
	return text + strings.Repeat("x", max(0, int(min(s.MinLength, maxExampleBytes))-len(text)))
}

// kebab writes pageToken and page_token as page-token.
func kebab(name string) string {
	var b strings.Builder
	inWord := false
	for _, r := range name {
		upper := r >= 'A' && r <= 'Z'
		lower := r >= 'a' && r <= 'z' || r >= '0' && r <= '9'
		if inWord && !lower {
			b.WriteByte('-')
		}
		if upper || lower {
			b.WriteString(strings.ToLower(string(r)))
		}
		inWord = lower
	}
	if text := strings.Trim(b.String(), "-"); text != "" {
		return text
	}
	return "text"
}
