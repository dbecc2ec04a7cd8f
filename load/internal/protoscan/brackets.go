package protoscan

import (
	"bytes"
	"fmt"
)

// A bracket is an opening bracket that has not been closed yet.
type bracket struct {
	token
	lineStart int
	// keyword and name are the words before a block, as in "message Order {". They are empty for other brackets.
	keyword, name token
	extendee      string
}

func closerOf(opener byte) byte {
	switch opener {
	case '{':
		return '}'
	case '[':
		return ']'
	case '(':
		return ')'
	}
	return '>'
}

func (s *scanner) openBracket(t token) {
	if len(s.open) == MaxDepth {
		s.failf(t.start, "brackets nest more than %d deep, which is the limit", MaxDepth)
		return
	}
	b := bracket{token: t, lineStart: s.lineStart, extendee: s.extendee}
	if heading := s.statement; s.text[t.start] == '{' && len(heading) >= 2 {
		if first := string(s.bytesOf(heading[0])); len(heading) == 3 && (first == "export" || first == "local") {
			heading = heading[1:]
		}
		b.keyword, b.name = heading[0], heading[1]
	}
	s.open = append(s.open, b)
}

func (s *scanner) closeBracket(t token) {
	closer := s.text[t.start]
	innermost := len(s.open) - 1
	switch {
	case innermost < 0, closer != '}' && s.text[s.open[innermost].start] == '{':
		s.failf(t.start, "this %c closes nothing", closer)
	case closer != closerOf(s.text[s.open[innermost].start]):
		s.failUnclosed(s.open[innermost])
	default:
		b := s.open[innermost]
		if closer == '}' && s.misclosed == nil && s.lineTokens == 1 && t.start-s.lineStart < s.indentOf(b) {
			s.misclosed = new(b)
		}
		s.open = s.open[:innermost]
	}
}

func (s *scanner) indentOf(b bracket) int {
	end := b.lineStart
	for s.text[end] == ' ' || s.text[end] == '\t' {
		end++
	}
	return end - b.lineStart
}

// checkAllClosed reports a bracket that is still open at the end of the text. If the indentation
// shows that an inner block was closed by its parent's brace, it reports the inner block.
func (s *scanner) checkAllClosed() {
	if len(s.open) == 0 {
		return
	}
	unclosed := s.open[len(s.open)-1]
	if s.misclosed != nil && s.misclosed.start > unclosed.start {
		unclosed = *s.misclosed
	}
	s.failUnclosed(unclosed)
}

func (s *scanner) failUnclosed(b bracket) {
	what := fmt.Sprintf("this %c", s.text[b.start])
	switch keyword := string(s.bytesOf(b.keyword)); keyword {
	case "message", "enum", "service", "oneof", "extend", "rpc":
		what = keyword + " " + string(s.bytesOf(b.name))
	}
	line := 1 + bytes.Count(s.text[:b.start], []byte("\n"))
	s.failf(b.start, "%s, opened at line %d, is never closed; add the missing %c", what, line, closerOf(s.text[b.start]))
}
