// Package convert describes Protobuf schemas as OpenAPI 3 and as JSON Schema 2020-12.
//
// It does no I/O, and the same descriptors and options always give the same bytes.
package convert

import (
	"fmt"
	"slices"
	"strings"
)

// A Dialect says which JSON the schemas describe.
type Dialect string

// The dialects. The zero value means DialectAuto.
const (
	// DialectAuto picks Kubernetes for packages under k8s.io and for files that use their types.
	DialectAuto Dialect = "auto"
	// DialectProtoJSON is the JSON mapping of the Protobuf runtimes.
	DialectProtoJSON Dialect = "protojson"
	// DialectKubernetes is the JSON of the Kubernetes API.
	DialectKubernetes Dialect = "kubernetes"
)

func (d Dialect) validate() error {
	return checkChoice("dialect", d, DialectAuto, DialectProtoJSON, DialectKubernetes)
}

// checkChoice also passes the empty string, which stands for the default.
func checkChoice[T ~string](what string, value T, choices ...T) error {
	if value == "" || slices.Contains(choices, value) {
		return nil
	}
	names := mapSlice(choices, func(choice T) string { return string(choice) })
	return fmt.Errorf("unknown %s %q; use %s", what, value, joinWords(names, "or"))
}

// joinWords writes "a, b or c".
func joinWords(words []string, conjunction string) string {
	if len(words) < 2 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:len(words)-1], ", ") + " " + conjunction + " " + words[len(words)-1]
}

func paragraphs(texts ...string) string {
	return strings.Join(slices.DeleteFunc(texts, func(text string) bool { return text == "" }), "\n\n")
}

// code marks text as code in Markdown, whatever it holds.
func code(text string) string {
	fence := "`"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	if text = strings.ReplaceAll(text, "\n", " "); len(fence) > 1 {
		text = " " + text + " "
	}
	return fence + text + fence
}

func mapSlice[From, To any](items []From, convert func(From) To) []To {
	if items == nil {
		return nil
	}
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}
