// Package safetext escapes users' text, so that terminals and CI runners do not interpret it.
package safetext

import (
	"bytes"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// isControl reports whether r moves the cursor, reorders text or is not allowed in XML.
func isControl(r rune) bool {
	if r >= ' ' && r <= '~' {
		return false
	}
	return unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) || r == '\u2028' || r == '\u2029' || r == '\ufffe' || r == '\uffff'
}

// CI runners execute the commands "##[" and "##vso[" at any position in a line of their log.
var (
	logCommands     = strings.NewReplacer("##[", `##\[`, "##vso[", `##vso\[`)
	logCommandsJSON = strings.NewReplacer("##[", `##\u005b`, "##vso[", `##vso\u005b`)
)

// Line returns text escaped for display on one line of a terminal or a CI log.
func Line(text string) string { return escape(text, isControl) }

// Lines is like [Line], but keeps newlines and tabs.
func Lines(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = escape(line, func(r rune) bool { return r != '\t' && isControl(r) })
	}
	return strings.Join(lines, "\n")
}

func escape(text string, needsEscape func(rune) bool) string {
	var b strings.Builder
	b.Grow(len(text))
	for _, r := range text {
		if needsEscape(r) {
			b.WriteString(strings.Trim(fmt.Sprintf("%+q", r), "'"))
		} else {
			b.WriteRune(r)
		}
	}
	text = logCommands.Replace(b.String())
	// GitHub Actions treats a line that starts with "::" as a command.
	if strings.HasPrefix(strings.TrimSpace(text), "::") {
		text = strings.Replace(text, "::", `:\:`, 1)
	}
	return text
}

// JSON returns encoded JSON with the characters that [Line] escapes written as \u sequences. The
// decoded value does not change.
func JSON(encoded string) string {
	var b strings.Builder
	b.Grow(len(encoded))
	for _, r := range encoded {
		if r > '~' && isControl(r) {
			fmt.Fprintf(&b, `\u%04x`, r)
		} else {
			b.WriteRune(r)
		}
	}
	return logCommandsJSON.Replace(b.String())
}

// Document returns an HTML or Markdown document with its control characters, apart from newlines and tabs,
// written as \u sequences. JSON within the document keeps its value. Carriage returns are removed.
func Document(document []byte) []byte {
	escaped := make([]byte, 0, len(document))
	for {
		i := bytes.IndexFunc(document, func(r rune) bool { return r != '\n' && r != '\t' && isControl(r) })
		if i < 0 {
			return append(escaped, document...)
		}
		r, size := utf8.DecodeRune(document[i:])
		if escaped = append(escaped, document[:i]...); r != '\r' {
			escaped = fmt.Appendf(escaped, `\u%04x`, r)
		}
		document = document[i+size:]
	}
}
