package schema

import (
	"strings"
	"unicode/utf8"

	"google.golang.org/protobuf/reflect/protoreflect"
)

// HasComments reports whether a file came with source info. Without it, the absence of a comment
// or a marker says nothing.
func HasComments(file protoreflect.FileDescriptor) bool {
	return file != nil && file.SourceLocations().Len() > 0
}

// Comment returns the comments before and after a declaration, markers included, as valid UTF-8
// with LF line ends and without the indentation that all lines share.
func Comment(d protoreflect.Descriptor) string {
	location := locationOf(d)
	leading, trailing := Dedent(location.LeadingComments), Dedent(location.TrailingComments)
	if leading == "" || trailing == "" {
		return leading + trailing
	}
	return leading + "\n\n" + trailing
}

func locationOf(d protoreflect.Descriptor) protoreflect.SourceLocation {
	file := d.ParentFile()
	if !HasComments(file) {
		return protoreflect.SourceLocation{}
	}
	return file.SourceLocations().ByDescriptor(d)
}

// Dedent tidies the raw text of one comment, as described at [Comment].
func Dedent(raw string) string {
	if raw == "" {
		return ""
	}
	if !utf8.ValidString(raw) { // much the faster of the two
		raw = strings.ToValidUTF8(raw, "\uFFFD")
	}
	// The parser leaves the second star of "/**" and the third slash of "///".
	if rest, ok := strings.CutPrefix(raw, "*"); ok && !strings.HasPrefix(rest, "*") {
		raw = rest
	} else if raw[0] == '/' && strings.Count(strings.TrimSuffix(raw, "\n"), "\n") == strings.Count(raw, "\n/") {
		raw = strings.ReplaceAll(raw[1:], "\n/", "\n")
	}
	lines := strings.Split(raw, "\n")
	indent := len(raw)
	for i, line := range lines {
		lines[i] = strings.TrimRight(line, " \t\r")
		if lines[i] != "" {
			indent = min(indent, len(line)-len(strings.TrimLeft(line, " \t")))
		}
	}
	for i, line := range lines {
		lines[i] = line[min(indent, len(line)):]
	}
	return strings.Trim(strings.Join(lines, "\n"), "\n")
}

// Description returns the comment on d as its readers should see it: without Kubernetes markers
// of a known family, linter directives, and the internal notes "(-- ... --)" of Google's style.
func Description(d protoreflect.Descriptor) string {
	text := withoutInternalNotes(Comment(d))
	if !strings.Contains(text, "+") && !strings.Contains(text, "lint:") {
		return text
	}
	var kept strings.Builder
	for line := range strings.Lines(text) {
		trimmed := strings.TrimSpace(line)
		marker, isMarker := parseMarker(trimmed)
		if isMarker && marker.known() || strings.HasPrefix(trimmed, "buf:lint:") || strings.HasPrefix(trimmed, "protolint:") {
			continue
		}
		kept.WriteString(line)
	}
	return strings.TrimRight(strings.TrimLeft(kept.String(), "\n"), " \n")
}

func withoutInternalNotes(text string) string {
	if !strings.Contains(text, "(--") {
		return text
	}
	var kept strings.Builder
	for {
		before, rest, opened := strings.Cut(text, "(-- ")
		_, after, closed := strings.Cut(rest, "--)")
		if !opened || !closed {
			return strings.TrimSpace(kept.String() + text)
		}
		kept.WriteString(before)
		text = after
	}
}

// KubernetesDescription returns the comment on d as Kubernetes publishes it: cut at a line "---",
// without markers and TODO lines, and with the lines of a paragraph joined.
func KubernetesDescription(d protoreflect.Descriptor) string {
	var text strings.Builder
	gap := ""
	for line := range strings.SplitSeq(Comment(d), "\n") {
		if line == "---" {
			break
		}
		switch trimmed := strings.TrimLeft(line, " "); {
		case line == "":
			gap = "\n\n"
		case strings.HasPrefix(trimmed, "+"), strings.HasPrefix(trimmed, "TODO"):
		default:
			indented := line[0] == ' ' || line[0] == '\t'
			if indented && gap == " " {
				gap = "\n"
			}
			if text.Len() > 0 {
				text.WriteString(gap)
			}
			text.WriteString(line)
			if gap = " "; indented {
				gap = "\n"
			}
		}
	}
	return text.String()
}
