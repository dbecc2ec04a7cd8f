package report

import (
	"bytes"
	"strings"

	"github.com/protodiff/protodiff/diff"
	"github.com/protodiff/protodiff/gate"
	"github.com/protodiff/protodiff/internal/safetext"
)

// A quotedLine is one line of source. Its mark is '-' if only the old revision has it, '+' if only the new.
type quotedLine struct {
	mark   byte
	number int
	text   string
}

// A quoter finds the source lines of findings, and splits each file only once.
type quoter struct {
	before, after sourceLines
}

func newQuoter(r *document) *quoter {
	return &quoter{sourceLines{r.OldSource, map[string]indexedText{}}, sourceLines{r.NewSource, map[string]indexedText{}}}
}

func (q *quoter) quote(f *gate.Finding) []quotedLine {
	before, after := q.before.at(f.Old), q.after.at(f.New)
	if f.Kind == diff.Removed {
		after = "" // The new position is only that of the nearest remaining element.
	}
	if before == after && after != "" {
		return []quotedLine{{' ', f.New.Line, after}}
	}
	var lines []quotedLine
	if before != "" {
		lines = append(lines, quotedLine{'-', f.Old.Line, before})
	}
	if after != "" {
		lines = append(lines, quotedLine{'+', f.New.Line, after})
	}
	return lines
}

type sourceLines struct {
	read  func(file string) []byte
	files map[string]indexedText
}

// An indexedText has the offset at which each line starts, and then the length of the text.
// A slice for each line would take more memory than the text itself.
type indexedText struct {
	text   []byte
	starts []int
}

// line returns a line of a file, counted from 1, or false if it is not available.
func (s sourceLines) line(file string, number int) ([]byte, bool) {
	t, ok := s.files[file]
	if !ok && s.read != nil {
		t.text = s.read(file)
		t.starts = make([]int, 1, bytes.Count(t.text, []byte("\n"))+2)
		for line := range bytes.Lines(t.text) {
			t.starts = append(t.starts, t.starts[len(t.starts)-1]+len(line))
		}
		s.files[file] = t
	}
	if number < 1 || number >= len(t.starts) {
		return nil, false
	}
	return t.text[t.starts[number-1]:t.starts[number]], true
}

func (s sourceLines) at(p *diff.Position) string {
	const width = 160
	if p == nil || p.Line < 1 {
		return ""
	}
	line, _ := s.line(p.File, p.Line)
	return shorten(strings.ReplaceAll(string(bytes.TrimSpace(line)), "\t", " "), width)
}

// displayLine is an [excerpt.Source]. It keeps the indentation, and shortens and escapes the text.
func (s sourceLines) displayLine(file string, number int) (string, bool) {
	const width = 240
	line, ok := s.line(file, number)
	return safetext.Lines(shorten(string(bytes.TrimRight(line, " \t\r\n")), width)), ok
}
