// Package protoscan reads .proto text without parsing it, about a hundred times faster than the parser.
//
// [Scan] finds a file's package and imports, and the syntax errors that the parser would explain badly
// or crash on. [Digest] tells whether two texts mean the same. [Split] finds the names that each top-level
// declaration mentions. [Locate] finds source locations and comments, and [Located.Simplify] makes the rest
// cheaper to parse.
package protoscan

import (
	"hash/maphash"
	"slices"
	"sync"
)

// These limits keep the parser, which cannot be interrupted, within linear time and bounded memory.
const (
	MaxDepth      = 100
	MaxLineBytes  = 100_000
	MaxLineTokens = 5_000
)

// An Outline is the result of Scan. It holds no reference to the text.
type Outline struct {
	Package string
	Imports []Import
	// Edition2026 is where the value of the edition statement is. It is nil for any other edition.
	Edition2026 *Span
	// Declares holds the names that the file adds to its package, including the values of its top-level enums.
	Declares []Name
	// NamedTypes are the types that long-running options name in strings, without importing them.
	NamedTypes []string
	// Services holds the names of the services, without the package.
	Services []string
	// ExtendsMessages reports that the file extends something other than descriptor options.
	ExtendsMessages bool
	Extensions      []Extension
	// Err is the first error in the text, or nil. The scan stops there.
	Err *SyntaxError
}

// SharesNameWith reports whether two files declare the same name in the same package.
func (o *Outline) SharesNameWith(other *Outline) bool {
	if o.Package != other.Package {
		return false
	}
	declared := make(map[Name]bool, len(o.Declares))
	for _, name := range o.Declares {
		declared[name] = true
	}
	return slices.ContainsFunc(other.Declares, func(name Name) bool { return declared[name] })
}

// An Import is one import statement.
type Import struct {
	Path   string
	Public bool
	// OptionsOnly is set for "import option".
	OptionsOnly bool
	// Offset is where the path starts, in bytes.
	Offset int
}

// An Extension is the number that an extension field takes in the message it extends.
type Extension struct {
	// Extendee is the message's name without its scope.
	Extendee string
	Number   int64
}

// A SyntaxError is an error at a byte offset.
type SyntaxError struct {
	Offset  int
	Message string
}

var (
	digestSeed = maphash.MakeSeed()
	scanners   = sync.Pool{New: func() any { return &scanner{paths: map[string]string{}} }}
)

// Scan returns the outline of a text in which CRLF has been replaced with LF.
func Scan(text []byte) *Outline {
	outline := scan(text, !hasLongLine(text))
	if outline.Err != nil {
		// The indentation inside the skipped blocks shows which one lacks its brace.
		return scan(text, false)
	}
	return outline
}

// scan is Scan. Apart from the wording and place of an error, the result does not depend on skipsBlocks,
// unless a line has too many tokens.
func scan(text []byte, skipsBlocks bool) *Outline {
	s := scanners.Get().(*scanner)
	outline := new(Outline)
	*s = scanner{
		lexer: lexer{text: text, lacksCR: lacksCR(text)}, outline: outline,
		open: s.open[:0], statement: s.statement[:0], imports: s.imports[:0], declares: s.declares[:0], paths: s.paths,
	}
	s.skipsBlocks = skipsBlocks && s.lacksCR
	s.checkNoNUL()
	s.run()
	outline.Imports, outline.Declares = append(outline.Imports, s.imports...), append(outline.Declares, s.declares...)
	outline.Err = s.err
	s.text = nil
	scanners.Put(s)
	return outline
}

// Digest returns a number that is the same for texts that differ only in comments and in the amount of white space.
// It is comparable only within one process.
func Digest(text []byte) uint64 {
	// Code is at most about half of a typical file.
	l := lexer{text: text, lacksCR: lacksCR(text), copies: true, code: make([]byte, 0, len(text)/2)}
	for more := true; more; {
		_, more = l.next()
	}
	if l.hasMarker {
		// Kubernetes markers are comments with a meaning, and even a blank line can detach one from its declaration.
		return maphash.Bytes(digestSeed, text[l.headerEnd:])
	}
	return maphash.Bytes(digestSeed, l.code)
}
