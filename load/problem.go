package load

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/protodiff/protodiff/internal/text"
)

// A problem is one reason why an input cannot be loaded.
type problem struct {
	path string
	// revision is set where path alone would point at the work tree.
	revision     string
	line, column int
	message      string
	// excerpt is the source line with a caret under it.
	excerpt string
	// hint is printed once, after all the problems that share it.
	hint string
}

const (
	maxProblemsShown = 50
	tabWidth         = 8
)

func (s *source) problem(message string) problem {
	return problem{path: s.shown, revision: s.tree.label(), message: message}
}

// problemAt places a problem at a byte offset. If the text is gone, the problem goes without a place.
func (s *source) problemAt(offset int, message string) problem {
	data, err := s.tree.read(s.target, maxSourceBytes, nil)
	if err == nil {
		data, err = text.Decode(data)
	}
	if err != nil || offset > len(data) {
		return s.problem(message)
	}
	lineStart := bytes.LastIndexByte(data[:offset], '\n') + 1
	column := 1
	for _, r := range string(data[lineStart:offset]) {
		column += widthAt(column, r)
	}
	return s.problemIn(data, 1+bytes.Count(data[:lineStart], []byte("\n")), column, message)
}

// widthAt counts columns as Protobuf compilers do: in characters, with a tab reaching the next stop.
func widthAt(column int, r rune) int {
	if r == '\t' {
		return tabWidth - (column-1)%tabWidth
	}
	return 1
}

func (s *source) problemIn(text []byte, line, column int, message string) problem {
	p := s.problem(message)
	p.line, p.column = line, column
	number := 0
	for content := range bytes.Lines(text) {
		if number++; number == line {
			p.excerpt = excerpt(bytes.TrimSuffix(content, []byte("\n")), line, column)
			break
		}
	}
	return p
}

// excerpt shows the part of a line around a column.
func excerpt(content []byte, line, column int) string {
	const reach = 100
	var shown strings.Builder
	first, at := max(1, column-reach), 1
	for len(content) > 0 && at <= column+reach {
		r, size := utf8.DecodeRune(content)
		width := widthAt(at, r)
		if r == '\t' {
			r = ' '
		}
		for range width {
			if at++; at > first {
				shown.WriteRune(r)
			}
		}
		content = content[size:]
	}
	return fmt.Sprintf("%6d | %s\n%6s | %*s\n", line, printable(shown.String()), "", column-first+1, "^")
}

// printable keeps a file's bytes from acting on a terminal.
func printable(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			return unicode.ReplacementChar
		}
		return r
	}, s)
}

func describeProblems(problems []problem) string {
	slices.SortFunc(problems, func(a, b problem) int {
		return cmp.Or(strings.Compare(a.path, b.path), cmp.Compare(a.line, b.line), cmp.Compare(a.column, b.column),
			strings.Compare(a.message, b.message), strings.Compare(a.revision, b.revision))
	})
	// A fault that both revisions have is told once, for the work tree if it is there.
	problems = slices.CompactFunc(problems, func(a, b problem) bool {
		a.revision = b.revision
		return a == b
	})
	var out strings.Builder
	var hints []string
	for i, p := range problems {
		if p.hint != "" && !slices.Contains(hints, p.hint) {
			hints = append(hints, p.hint)
		}
		if i < maxProblemsShown || p.hint != "" {
			out.WriteString(p.heading() + "\n")
		}
		if i < maxProblemsShown {
			out.WriteString(p.excerpt)
		}
	}
	if len(problems) > maxProblemsShown {
		fmt.Fprintf(&out, "%d problems in all.\n", len(problems))
	}
	for _, hint := range hints {
		out.WriteString(hint + "\n")
	}
	return out.String()
}

func (p problem) heading() string {
	heading := p.path
	if p.line > 0 {
		heading += fmt.Sprintf(":%d:%d", p.line, p.column)
	}
	heading += ": " + p.message
	if p.revision != "" {
		heading += " (in " + p.revision + ")"
	}
	return printable(heading)
}
