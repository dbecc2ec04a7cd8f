package protoscan

import (
	"bytes"
	"hash/maphash"
	"slices"
)

// Declarations split a file finely enough to tell which of its importers an edit can concern.
// Names are kept as hashes of their undotted parts: a rare false match only costs time.
type Declarations struct {
	// Frame is a digest of what can alter any declaration, or clash with another file's
	// unseen: syntax, package, imports other than plain ones, file-wide features and extensions.
	Frame uint64
	List  []Declaration
}

// A Name is the hash of an identifier.
type Name uint64

// A Declaration is one top-level block or statement.
type Declaration struct {
	// Declares holds the names by which other files can refer to it, or to what is inside it.
	Declares []Name
	Mentions []Name
	Digest   uint64
}

// NameOf hashes an identifier.
func NameOf(word []byte) Name { return Name(maphash.Bytes(digestSeed, word)) }

// Declare splits text in which Scan found no fault.
func Declare(text []byte) Declarations {
	l := lexer{text: text}
	var all Declarations
	var frame maphash.Hash
	frame.SetSeed(digestSeed)
	for {
		start := len(l.code)
		d, isFrame, ok := l.declaration()
		if !ok {
			break
		}
		code := bytes.TrimSpace(l.code[start:])
		if d.Digest = maphash.Bytes(digestSeed, code); isFrame {
			frame.Write(code)
		}
		all.List = append(all.List, d)
	}
	if l.hasMarker {
		// Which declaration a marker belongs to is for the parser to say.
		frame.Write(text[l.headerEnd:])
	}
	all.Frame = frame.Sum64()
	return all
}

// declaration reads up to the semicolon or brace that ends a top-level statement or block.
func (l *lexer) declaration() (d Declaration, isFrame, ok bool) {
	var keyword string
	var previous []byte
	for depth := 0; ; {
		t, more := l.next()
		if !more {
			return d, isFrame, keyword != ""
		}
		word := l.bytesOf(t)
		if keyword == "" && string(word) != "export" && string(word) != "local" {
			keyword = string(word)
			isFrame = slices.Contains([]string{"syntax", "edition", "package"}, keyword)
		}
		isFrame = isFrame || keyword == "import" && string(previous) == keyword && isWordByte[word[0]]
		switch c := word[0]; {
		case isWordByte[c]:
			for part := range bytes.SplitSeq(word, []byte(".")) {
				d.Mentions = append(d.Mentions, NameOf(part))
				isFrame = isFrame || string(part) == "extend" || keyword == "option" && string(part) == "features"
			}
			if keyword == "extend" && string(previous) == "group" {
				d.Declares = append(d.Declares, NameOf(bytes.ToLower(word)))
			}
		case c == '{' && depth == 0 && keyword != "option" && keyword != "extend", c == '=' && depth == 1 && keyword == "extend":
			d.Declares = append(d.Declares, NameOf(previous))
		}
		switch word[0] {
		case '{', '[':
			depth++
		case '}', ']':
			depth--
		}
		if depth <= 0 && (word[0] == ';' || word[0] == '}' && keyword != "option") {
			return d, isFrame, true
		}
		previous = word
	}
}
