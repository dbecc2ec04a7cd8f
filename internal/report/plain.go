package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"unicode"
)

// controls tells whether a character moves the cursor, reorders text or is barred from XML.
func controls(r rune) bool {
	return unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) || r == '\u2028' || r == '\u2029' || r == '\ufffe' || r == '\uffff'
}

// CI runners obey these anywhere in a line of their log.
var (
	logCommands     = strings.NewReplacer("##[", `##\[`, "##vso[", `##vso\[`)
	logCommandsJSON = strings.NewReplacer("##[", `##\u005b`, "##vso[", `##vso\u005b`)
)

// Plain makes text from a schema, a file name or a setting safe to show on one line of a terminal or a CI log.
func Plain(text string) string { return plain(text, controls) }

// PlainLines is Plain for text whose line breaks and tabs are meant.
func PlainLines(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = plain(line, func(r rune) bool { return r != '\t' && controls(r) })
	}
	return strings.Join(lines, "\n")
}

func plain(text string, unsafe func(rune) bool) string {
	var b strings.Builder
	for _, r := range text {
		if unsafe(r) {
			b.WriteString(strings.Trim(fmt.Sprintf("%+q", r), "'"))
		} else {
			b.WriteRune(r)
		}
	}
	text = logCommands.Replace(b.String())
	// GitHub takes a line that starts with two colons for a command.
	if strings.HasPrefix(strings.TrimSpace(text), "::") {
		text = strings.Replace(text, "::", `:\:`, 1)
	}
	return text
}

// shorten cuts text to at most limit characters.
func shorten(text string, limit int) string {
	count := 0
	for i := range text {
		if count++; count == limit && len([]rune(text[i:min(len(text), i+8)])) > 1 {
			return text[:i] + "…"
		}
	}
	return text
}

// encodeJSON writes indented JSON that is as harmless in a log as Plain text is, and means the same.
func encodeJSON(w io.Writer, value any) error {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(value); err != nil {
		return err
	}
	var b strings.Builder
	b.Grow(encoded.Len())
	for _, r := range encoded.String() {
		if r > '~' && controls(r) {
			fmt.Fprintf(&b, `\u%04x`, r)
		} else {
			b.WriteRune(r)
		}
	}
	_, err := logCommandsJSON.WriteString(w, b.String())
	return err
}
