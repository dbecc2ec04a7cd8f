package protoscan

import (
	"bytes"
	"strings"
	"unicode/utf8"
)

// gapComments are the comments between two tokens that belong to one of them.
type gapComments struct {
	// before is the offset of the second token, plus one so that the zero value matches no gap.
	before            int
	trailing, leading *string
}

// commentsInGap assigns the line comments between the last and the current token as protoc does.
// A comment on the last token's line is its trailing comment. So is a group of comments on the following
// lines, unless the group directly precedes the current token, in which case it is that token's leading comment.
func (l *locator) commentsInGap() gapComments {
	if l.gap.before == l.current.start+1 {
		return l.gap
	}
	l.gap = gapComments{before: l.current.start + 1}
	gap := l.text[l.last.end:l.current.start]
	if l.last.end == 0 {
		if end := bytes.LastIndex(gap, []byte("*/")); end >= 0 && isLicense(gap) {
			gap = gap[end+len("*/"):]
		}
	}
	if bytes.IndexByte(gap, '/') < 0 || l.onlyMarkers && bytes.IndexByte(gap, '+') < 0 {
		return l.gap
	}
	// The current group of comment lines is gap[start:end].
	start, end, mayTrail := 0, 0, l.last.end > 0
	for line := range bytes.Lines(gap) {
		isFirst := end == 0
		isComment := bytes.IndexByte(line, '/') >= 0
		switch end += len(line); {
		case isComment && isFirst && mayTrail:
			l.gap.trailing, start, mayTrail = commentText(line), end, false
		case isComment, line[len(line)-1] != '\n':
		default:
			if mayTrail && !isFirst {
				l.gap.trailing, mayTrail = commentText(gap[start:end]), false
			}
			start = end
		}
	}
	if mayTrail && (!l.more || l.isAt('}') || l.isAt(';')) {
		l.gap.trailing = commentText(gap[start:])
	} else {
		l.gap.leading = commentText(gap[start:])
	}
	return l.gap
}

// commentText returns the comment lines, joined and without their slashes. It returns nil if none is a comment.
func commentText(lines []byte) *string {
	if bytes.IndexByte(lines, '/') < 0 {
		return nil
	}
	var text strings.Builder
	text.Grow(len(lines))
	for line := range bytes.Lines(lines) {
		if slashes := bytes.IndexByte(line, '/'); slashes >= 0 {
			text.Write(line[min(slashes+len("//"), len(line)):])
		}
	}
	return new(text.String())
}

// isLicense reports whether a file's header starts with its only block comment, and a blank line follows that.
func isLicense(header []byte) bool {
	body, opens := bytes.CutPrefix(header, []byte("/*"))
	_, rest, _ := bytes.Cut(body, []byte("*/"))
	return opens && bytes.HasPrefix(rest, []byte("\n\n")) && !bytes.Contains(rest, []byte("/*")) && !bytes.Contains(rest, []byte("*/"))
}

// A cursor converts increasing offsets to lines and columns, counted from 0, with a tab stop every eight characters.
type cursor struct {
	offset       int
	line, column int32
}

func (c *cursor) moveTo(text []byte, offset int) (line, column int32) {
	passed := text[min(c.offset, offset):offset]
	if newline := bytes.LastIndexByte(passed, '\n'); newline >= 0 {
		c.line, c.column, passed = c.line+int32(bytes.Count(passed, []byte("\n"))), 0, passed[newline+1:]
	}
	for _, b := range passed {
		if b == '\t' {
			c.column += 8 - c.column%8
		} else if utf8.RuneStart(b) {
			c.column++
		}
	}
	c.offset = offset
	return c.line, c.column
}
