// Package safetext keeps users' text from acting on a terminal or a CI runner.
package safetext

import (
	"fmt"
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

// Line makes text from a schema, a file name or a setting safe to show on one line of a terminal or a CI log.
func Line(text string) string { return plain(text, controls) }

// Lines is Line for text whose line breaks and tabs are meant.
func Lines(text string) string {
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

// JSON makes encoded JSON as harmless as Line makes text, and keeps its meaning.
func JSON(encoded string) string {
	var b strings.Builder
	b.Grow(len(encoded))
	for _, r := range encoded {
		if r > '~' && controls(r) {
			fmt.Fprintf(&b, `\u%04x`, r)
		} else {
			b.WriteRune(r)
		}
	}
	return logCommandsJSON.Replace(b.String())
}
