package protoscan

import (
	"bytes"
	"math/bits"
)

// skipBlock passes over the inside of the block that was just opened, if the outline needs nothing from it.
// Top-level messages and the bodies of rpcs are most of a file, and every file of a tree is scanned.
func (s *scanner) skipBlock() {
	opens := func(depth int, keyword string) bool { return string(s.bytesOf(s.open[depth].keyword)) == keyword }
	isMessage := len(s.open) == 1 && opens(0, "message")
	isRPC := len(s.open) == 2 && opens(0, "service") && opens(1, "rpc")
	if !isMessage && !isRPC {
		return
	}
	length, ok := plainBlockLength(s.text[s.at:], MaxDepth-len(s.open))
	// readNamedType looks for response_type and metadata_type.
	if ok && (isMessage || !bytes.Contains(s.text[s.at:s.at+length], []byte("_type"))) {
		s.at += length
		s.lineStart = s.at
	}
}

// isSpecial is 1 for each byte that plainBlockLength must examine, and 0 for the others.
var isSpecial = func() (table [256]uint8) {
	for c := range table {
		table[c] = 1
	}
	for _, c := range []byte(wordBytes + " \t\n;,:+-") {
		table[c] = 0
	}
	table['x'] = 1 // The rarest letter of "extend".
	return table
}()

// plainBlockLength returns the offset of the brace that closes a block, given the text after its opening brace.
// It returns false if the block has anything unusual, which includes every syntax error and the word "extend".
// The text must have no carriage return, and brackets may nest up to maxDepth.
func plainBlockLength(text []byte, maxDepth int) (length int, ok bool) {
	closers := make([]byte, 0, MaxDepth)
	for at := indexSpecial(text, 0); at < len(text)-1; at = indexSpecial(text, at+1) {
		switch c, rest := text[at], text[at+1:]; c {
		case '/':
			end := bytes.IndexByte(rest, '\n')
			if rest[0] != '/' || end < 0 {
				return 0, false
			}
			at += 1 + end
		case '=':
			if rest[0] == '=' {
				// This may be a conflict marker.
				return 0, false
			}
		case 'x':
			if bytes.HasPrefix(rest, []byte("tend")) {
				return 0, false
			}
		case '"', '\'':
			length, ok := plainStringLength(text[at:])
			if !ok {
				return 0, false
			}
			at += length - 1
		case '{', '[', '(', '<':
			if len(closers) == maxDepth || c == '<' && rest[0] == '<' {
				return 0, false
			}
			closers = append(closers, closerOf(c))
		case '}', ']', ')', '>':
			if len(closers) == 0 {
				return at, c == '}'
			}
			if c != closers[len(closers)-1] || c == '>' && rest[0] == '>' {
				return 0, false
			}
			closers = closers[:len(closers)-1]
		default:
			return 0, false
		}
	}
	return 0, false
}

// indexSpecial returns the offset of the first special byte in text[at:], or len(text) if there is none.
func indexSpecial(text []byte, at int) int {
	// One branch for eight bytes is mispredicted less often than one for each.
	for t := &isSpecial; at+8 <= len(text); at += 8 {
		b := text[at : at+8]
		if found := t[b[0]] | t[b[1]]<<1 | t[b[2]]<<2 | t[b[3]]<<3 | t[b[4]]<<4 | t[b[5]]<<5 | t[b[6]]<<6 | t[b[7]]<<7; found != 0 {
			return at + bits.TrailingZeros8(found)
		}
	}
	for at < len(text) && isSpecial[text[at]] == 0 {
		at++
	}
	return at
}

// hasLongLine reports whether a line is long enough to have too many tokens. All tokens must then be counted.
func hasLongLine(text []byte) bool {
	for len(text) > MaxLineTokens {
		newline := bytes.LastIndexByte(text[:MaxLineTokens], '\n')
		if newline < 0 {
			return true
		}
		text = text[newline+1:]
	}
	return false
}
