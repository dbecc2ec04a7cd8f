package convert

import (
	"encoding/base64"
	"fmt"
	"math"
	"reflect"
	"slices"
	"unicode/utf8"

	"github.com/protodiff/protodiff/convert/internal/pattern"
	"github.com/protodiff/protodiff/internal/schema"
)

func isAnyString(n *node) bool { return reflect.DeepEqual(n, typed(typeString)) }

func (w *walker) text(rules schema.Rules) described {
	n := typed(typeString)
	var notes []string
	if rules.Bytes != (schema.Size{}) {
		notes = append(notes, sizeNote(rules.Bytes, "bytes of UTF-8"))
		rules.Length.Min = max(rules.Length.Min, (rules.Bytes.Min+utf8.UTFMax-1)/utf8.UTFMax)
		if rules.Bytes.Limit() < rules.Length.Limit() {
			rules.Length.Max, rules.Length.HasMax = rules.Bytes.Max, true
		}
	}
	if rules.Bytes.Min > rules.Length.Min && !w.plain() {
		// In ASCII, which most such values are, bytes can be counted exactly.
		n.refuse(&node{Type: n.Type, MaxLength: new(rules.Bytes.Min - 1), Pattern: `^[\x00-\x7f]*$`})
	}
	n.MinLength, n.MaxLength = limits(rules.Length)
	constrainToLists(n, rules, func(v schema.Value) []string { return []string{v.Text} })

	if rules.Pattern != "" {
		if portable, ok := pattern.Portable(rules.Pattern); ok {
			n.match(portable)
		} else {
			notes = append(notes, patternNote(rules.Pattern))
		}
	}
	if rules.Prefix != "" {
		n.match("^" + pattern.Literal(rules.Prefix))
	}
	if rules.Suffix != "" {
		n.match(pattern.Literal(rules.Suffix) + "$")
	}
	if rules.Contains != "" {
		n.match(pattern.Literal(rules.Contains))
	}
	if rules.NotContains != "" {
		n.refuse(matching(pattern.Literal(rules.NotContains)))
	}
	if rules.Format != "" {
		notes = append(notes, w.applyFormat(n, rules.Format)...)
	}
	return n.noted(notes)
}

func constrainToLists(n *node, rules schema.Rules, spellings func(schema.Value) []string) {
	enum := func(values []schema.Value) (texts []any) {
		seen := map[string]bool{}
		for _, text := range slices.Concat(mapSlice(values, spellings)...) {
			if !seen[text] {
				seen[text] = true
				texts = append(texts, text)
			}
		}
		return texts
	}
	if n.Enum = enum(rules.In); rules.In != nil && n.Enum == nil {
		n.refuse(&node{})
	}
	if rules.NotIn != nil {
		n.refuse(&node{Enum: enum(rules.NotIn)})
	}
}

// byteFormats gives the sizes of the well-known rules on bytes, which are raw addresses and UUIDs.
var byteFormats = map[string][]uint64{"ip": {4, 16}, "ipv4": {4}, "ipv6": {16}, "uuid": {16}}

func (w *walker) bytes(s slot) described {
	n, rules := formatted("byte"), s.rules
	encodings := []*base64.Encoding{base64.StdEncoding}
	switch {
	case w.plain():
	case s.dialect == schema.Kubernetes:
		n.Pattern = standardBase64
	case w.style == parserInput:
		n = w.share("protojson-bytes", anyBase64)
		encodings = append(encodings, base64.RawStdEncoding, base64.URLEncoding, base64.RawURLEncoding)
	default:
		n = w.share("protojson-bytes", func() *node {
			return &node{Description: "Bytes in base64.", Type: types{typeString}, Pattern: standardBase64}
		})
	}
	constrainToLists(n, rules, func(v schema.Value) []string {
		return mapSlice(encodings, func(e *base64.Encoding) string { return e.EncodeToString([]byte(v.Text)) })
	})

	var notes []string
	if rules.Bytes != (schema.Size{}) {
		if notes = append(notes, sizeNote(rules.Bytes, "bytes")); !w.plain() {
			n.and(base64Of(rules.Bytes))
		}
	}
	if sizes := byteFormats[rules.Format]; sizes != nil {
		if notes = append(notes, "Must be the raw bytes of "+textFormats[rules.Format].what+"."); !w.plain() {
			n.and(either(mapSlice(sizes, func(size uint64) *node { return base64Of(schema.Size{Min: size, Max: size, HasMax: true}) })...))
		}
	}
	if rules.Pattern != "" {
		notes = append(notes, patternNote(rules.Pattern))
	}
	holds := func(verb, part string, encoded func(string) string) {
		if part == "" {
			return
		}
		if notes = append(notes, fmt.Sprintf("Must %s the bytes %s.", verb, code(fmt.Sprintf("% x", part)))); !w.plain() {
			n.and(matching(encoded(part)))
		}
	}
	holds("start with", rules.Prefix, pattern.Base64Prefix)
	holds("end with", rules.Suffix, pattern.Base64Suffix)
	holds("contain", rules.Contains, pattern.Base64Containing)
	return n.noted(notes)
}

const standardBase64 = `^(?:[A-Za-z0-9+/]{4})*(?:[A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?$`

func anyBase64() *node {
	in := func(alphabet string) string {
		return fmt.Sprintf(`(?:%[1]s{4})*(?:%[1]s{2}(?:==)?|%[1]s{3}=?)?`, alphabet)
	}
	n := matching(pattern.Whole(pattern.Either(in(`[A-Za-z0-9+/]`), in(`[A-Za-z0-9_-]`))))
	n.Description = "Bytes in standard or URL-safe base64, with or without padding."
	return n
}

// base64Of limits the size of the decoded bytes, for each amount of padding.
func base64Of(size schema.Size) *node {
	var paddings []*node
	for padding, ending := range []string{`(?:^|[^=])$`, `[^=]=$`, `==$`} {
		length := func(bytes uint64) uint64 { return (4*min(bytes, math.MaxUint32)+2)/3 + uint64(padding) }
		n := matching(ending)
		n.MinLength, n.MaxLength = limits(schema.Size{Min: length(size.Min), Max: length(size.Max), HasMax: size.HasMax})
		paddings = append(paddings, n)
	}
	return either(paddings...)
}
