package protoscan

import (
	"bytes"
	"fmt"
	"unicode/utf8"
)

// A token is a word (a name or number, dots included), a quoted string or one punctuation character.
type token struct{ start, end int }

// A lexer splits text into tokens. The white space and comments between two tokens are a gap.
type lexer struct {
	text []byte
	at   int
	// lacksCR, if set, promises that text has no carriage return, which saves searching each comment for one.
	lacksCR bool
	// copies makes the lexer copy the tokens to code, with one space for each gap, and look for Kubernetes markers.
	copies bool
	code   []byte
	// headerEnd is the offset of the first token, or 0 if a comment before it has a Kubernetes marker.
	headerEnd  int
	lineStart  int
	lineTokens int
	// keepsLines makes a gap that has a line break become a line break in code.
	keepsLines      bool
	sawBlockComment bool
	hasMarker       bool
	err             *SyntaxError
}

const wordBytes = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_."

var isWordByte = byteSet(wordBytes)

func byteSet(members string) (set [256]bool) {
	for _, c := range []byte(members) {
		set[c] = true
	}
	return set
}

func (l *lexer) failf(offset int, format string, args ...any) {
	if l.err == nil {
		l.err = &SyntaxError{Offset: offset, Message: fmt.Sprintf(format, args...)}
	}
}

func (l *lexer) bytesOf(t token) []byte { return l.text[t.start:t.end] }

// next returns the next token, or false at the end of the text and after an error.
func (l *lexer) next() (token, bool) {
	gapStart := l.at
	l.skipGap()
	if l.at == len(l.text) {
		l.endLine(l.at)
		return token{}, false
	}
	start, c := l.at, l.text[l.at]
	switch {
	case isWordByte[c]:
		text, end := l.text, start+1
		for end < len(text) && isWordByte[text[end]] {
			end++
		}
		l.at = end
	case c == '"' || c == '\'':
		l.skipString(c)
	case c >= utf8.RuneSelf || c < ' ':
		l.failInvalidCharacter()
	case start == l.lineStart && isConflictMarker(l.text[start:]):
		l.failf(start, "a merge conflict marker was left here; resolve the conflict")
	default:
		l.at++
	}
	if l.lineTokens++; l.lineTokens > MaxLineTokens {
		l.failf(start, "this line holds more than %d tokens, which is the limit; break it up", MaxLineTokens)
	}
	t := token{start, l.at}
	if l.copies {
		l.copyToken(t, start > gapStart)
	}
	return t, l.err == nil
}

func (l *lexer) copyToken(t token, followsGap bool) {
	switch {
	case len(l.code) == 0:
		l.headerEnd = t.start
		if l.hasMarker {
			l.headerEnd = 0
		}
	case l.keepsLines && l.lineTokens == 1:
		l.code = append(l.code, '\n')
	case followsGap:
		l.code = append(l.code, ' ')
	}
	if t.end == t.start+1 {
		l.code = append(l.code, l.text[t.start])
	} else {
		l.code = append(l.code, l.bytesOf(t)...)
	}
}

func (l *lexer) skipGap() {
	text, at := l.text, l.at
	for at < len(text) {
		switch c := text[at]; {
		case c == ' ':
			at++
		case c > '/':
			l.at = at
			return
		case c == '\n':
			l.endLine(at)
			at++
		case c == '\t' || c == '\v' || c == '\f' || c == '\r':
			at++
		default:
			if l.at = at; c != '/' || !l.skipComment() {
				return
			}
			at = l.at
		}
	}
	l.at = at
}

func (l *lexer) endLine(newline int) {
	if newline-l.lineStart > MaxLineBytes {
		l.failLongLine()
	}
	l.lineStart, l.lineTokens = newline+1, 0
}

func (l *lexer) failLongLine() {
	l.failf(l.lineStart, "this line is longer than %d bytes, which is the limit; break it up", MaxLineBytes)
}

func (l *lexer) skipComment() bool {
	rest := l.text[l.at:]
	switch {
	case len(rest) < 2:
		return false
	case rest[1] == '/':
		end := bytes.IndexByte(rest, '\n')
		if end < 0 {
			end = len(rest)
		}
		if !l.lacksCR {
			l.checkLoneCR(rest[:end], l.at)
		}
		if l.copies {
			l.noteMarker(rest[2:end])
		}
		l.at += end
	case rest[1] == '*':
		body, _, closed := bytes.Cut(rest[2:], []byte("*/"))
		if !closed {
			l.failf(l.at, "this comment is never closed; add */")
			l.at = len(l.text)
			return false
		}
		l.at, l.sawBlockComment = l.at+len("/*"), true
		for line := range bytes.Lines(body) {
			l.noteMarker(line)
			if l.at += len(line); line[len(line)-1] == '\n' {
				l.endLine(l.at - 1)
			}
		}
		l.at += len("*/")
	default:
		return false
	}
	return true
}

// noteMarker sets hasMarker if a comment line starts with a plus sign, as in "// +optional".
func (l *lexer) noteMarker(comment []byte) {
	for _, c := range comment {
		if c > ' ' && c != '/' && c != '*' && c < utf8.RuneSelf {
			l.hasMarker = l.hasMarker || c == '+'
			return
		}
	}
}

// plainStringLength returns the length of the string literal that text starts with.
// It returns false if the literal has an escape or is not closed.
func plainStringLength(text []byte) (length int, ok bool) {
	value, _, closed := bytes.Cut(text[1:], text[:1])
	return len(value) + 2, closed && bytes.IndexByte(value, '\n') < 0 && bytes.IndexByte(value, '\\') < 0
}

func (l *lexer) skipString(quote byte) {
	if length, ok := plainStringLength(l.text[l.at:]); ok {
		l.at += length
		return
	}
	for i := l.at + 1; i < len(l.text) && l.text[i] != '\n'; i++ {
		switch l.text[i] {
		case quote:
			l.at = i + 1
			return
		case '\\':
			if i+1 < len(l.text) && l.text[i+1] != '\n' {
				i++
			}
		}
	}
	l.failf(l.at, "this string is never closed; add %c before the end of the line", quote)
}

func (l *lexer) failInvalidCharacter() {
	r, size := utf8.DecodeRune(l.text[l.at:])
	if r == utf8.RuneError && size == 1 {
		l.failf(l.at, "the byte %#x is not valid UTF-8; save the file as UTF-8", l.text[l.at])
		return
	}
	switch r {
	case '\u00a0', '\u202f':
		l.failf(l.at, "a no-break space (%U) is outside a comment or string; use a plain space", r)
	case '“', '”', '‘', '’':
		l.failf(l.at, "%c is a typographic quote; use a straight one", r)
	default:
		l.failf(l.at, "the character %q (%U) is allowed only in a comment or string", r, r)
	}
}

func isConflictMarker(line []byte) bool {
	return bytes.HasPrefix(line, []byte("<<<<<<<")) || bytes.HasPrefix(line, []byte("=======")) ||
		bytes.HasPrefix(line, []byte("|||||||")) || bytes.HasPrefix(line, []byte(">>>>>>> "))
}
