package tree

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// JSON writes a tree with two spaces of indentation and a final newline.
func JSON(value any) []byte { return append(appendJSON(nil, value, 0), '\n') }

func appendJSON(out []byte, value any, depth int) []byte {
	switch v := value.(type) {
	case Object:
		if len(v) == 0 {
			return append(out, "{}"...)
		}
		separator := byte('{')
		for _, m := range v {
			out = appendQuoted(newLine(append(out, separator), depth+1), m.Key)
			out = appendJSON(append(out, ": "...), m.Value, depth+1)
			separator = ','
		}
		return append(newLine(out, depth), '}')
	case []any:
		if len(v) == 0 {
			return append(out, "[]"...)
		}
		separator := byte('[')
		for _, item := range v {
			out = appendJSON(newLine(append(out, separator), depth+1), item, depth+1)
			separator = ','
		}
		return append(newLine(out, depth), ']')
	case string:
		return appendQuoted(out, v)
	case json.Number:
		return append(out, v...)
	case bool:
		return strconv.AppendBool(out, v)
	default:
		return append(out, "null"...)
	}
}

func newLine(out []byte, depth int) []byte {
	// Doubling keeps the copying small, where append would grow a large slice by a quarter.
	if cap(out)-len(out) < 1024 {
		out = slices.Grow(out, len(out)+1024)
	}
	out = append(out, '\n')
	const spaces = "                                "
	for width := 2 * depth; width > 0; width -= len(spaces) {
		out = append(out, spaces[:min(width, len(spaces))]...)
	}
	return out
}

// needsEscape is true of what JSON or YAML cannot hold as it is, or a terminal would act on.
func needsEscape(r rune) bool {
	return r < ' ' || r >= 0x7f && (r <= 0x9f || r == 0x2028 || r == 0x2029 || r == 0xfeff || r >= 0xfffd && r <= 0xffff)
}

func hasEscapes(text string, allowLineEnds bool) bool {
	for _, r := range text {
		if needsEscape(r) && (r != '\n' || !allowLineEnds) {
			return true
		}
	}
	return false
}

// appendQuoted writes a string that reads the same as JSON and as YAML.
func appendQuoted(out []byte, text string) []byte {
	out = append(out, '"')
	for _, r := range text {
		switch {
		case r == '"' || r == '\\':
			out = append(out, '\\', byte(r))
		case r == '\n':
			out = append(out, `\n`...)
		case r == '\t':
			out = append(out, `\t`...)
		case needsEscape(r):
			out = fmt.Appendf(out, `\u%04x`, r)
		default:
			out = utf8.AppendRune(out, r)
		}
	}
	return append(out, '"')
}

// YAML writes a tree in block style, so that YAML 1.1 and 1.2 read it alike.
func YAML(document Object) []byte {
	if len(document) == 0 {
		return []byte("{}\n")
	}
	return append(appendMembers(nil, document, 0), '\n')
}

// maxImplicitKey is below the 1024 characters that YAML allows a key without "?".
const maxImplicitKey = 1000

// appendMembers starts on the present line.
func appendMembers(out []byte, object Object, depth int) []byte {
	for i, m := range object {
		if i > 0 {
			out = newLine(out, depth)
		}
		start := len(out)
		if out = appendText(out, m.Key); len(out)-start > maxImplicitKey {
			out = newLine(slices.Insert(out, start, '?', ' '), depth)
		}
		out = append(out, ':')
		if isBlock(m.Value) {
			out = newLine(out, depth+1)
		} else {
			out = append(out, ' ')
		}
		out = appendYAML(out, m.Value, depth+1)
	}
	return out
}

func isBlock(value any) bool {
	object, _ := value.(Object)
	items, _ := value.([]any)
	return len(object)+len(items) > 0
}

func appendYAML(out []byte, value any, depth int) []byte {
	switch v := value.(type) {
	case Object:
		if len(v) > 0 {
			return appendMembers(out, v, depth)
		}
	case []any:
		for i, item := range v {
			if i > 0 {
				out = newLine(out, depth)
			}
			out = appendYAML(append(out, "- "...), item, depth+1)
		}
		if len(v) > 0 {
			return out
		}
	case string:
		if fitsLiteralBlock(v) {
			return appendLiteralBlock(out, v, depth)
		}
		return appendText(out, v)
	case json.Number:
		return append(out, yamlNumber(string(v))...)
	}
	return appendJSON(out, value, depth)
}

// yamlNumber gives an exponent the point and the sign without which YAML 1.1 sees a string.
func yamlNumber(number string) string {
	mantissa, exponent, ok := strings.Cut(strings.ToLower(number), "e")
	if !ok {
		return number
	}
	if !strings.Contains(mantissa, ".") {
		mantissa += ".0"
	}
	if exponent[0] != '-' && exponent[0] != '+' {
		exponent = "+" + exponent
	}
	return mantissa + "e" + exponent
}

func fitsLiteralBlock(text string) bool {
	return strings.Contains(text, "\n") && text[0] > ' ' && text[len(text)-1] > ' ' &&
		!hasEscapes(text, true)
}

func appendLiteralBlock(out []byte, text string, depth int) []byte {
	out = append(out, "|-"...)
	for line := range strings.SplitSeq(text, "\n") {
		if line == "" {
			out = append(out, '\n')
		} else {
			out = append(newLine(out, depth), line...)
		}
	}
	return out
}

func appendText(out []byte, text string) []byte {
	if isPlain(text) {
		return append(out, text...)
	}
	return appendQuoted(out, text)
}

var yamlKeywords = []string{"y", "n", "yes", "no", "on", "off", "true", "false", "null"}

func isPlain(text string) bool {
	if text == "" || len(text) <= len("false") && slices.Contains(yamlKeywords, strings.ToLower(text)) {
		return false
	}
	first, last := text[0], text[len(text)-1]
	if (first|0x20 < 'a' || first|0x20 > 'z') && first != '/' && first != '$' || last == ' ' || last == ':' {
		return false
	}
	for i, r := range text {
		if needsEscape(r) || r == ':' && text[i+1] == ' ' || r == '#' && text[i-1] == ' ' {
			return false
		}
	}
	return true
}
