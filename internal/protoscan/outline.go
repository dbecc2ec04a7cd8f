// Package protoscan reads from a .proto file what must be known before compiling it, a hundred
// times faster than a parser: its package, its imports, a digest of its meaning, and the faults
// that the parser would explain badly or not survive.
package protoscan

import (
	"hash/maphash"
	"sync"
)

// Limits keep the parser, which cannot be interrupted, within linear time and bounded memory.
const (
	MaxDepth      = 100
	MaxLineBytes  = 100_000
	MaxLineTokens = 5_000
)

// An Outline is what a scan learns. It holds no reference to the text.
type Outline struct {
	Package string
	Imports []Import
	// NamedTypes are the types that long-running options name in strings, without importing them.
	NamedTypes []string
	HasService bool
	// ExtendsMessages tells that the file extends something other than descriptor options.
	ExtendsMessages bool
	Extensions      []Extension
	// Digest is the same for texts that differ only in prose and in the amount of white space.
	// It is comparable only within one process.
	Digest uint64
	// Fault is the first thing found that no compiler would accept. The scan stops there.
	Fault *Fault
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

// An Extension claims a number in a message.
type Extension struct {
	// Extendee is the message's name without its scope.
	Extendee string
	Number   int64
}

// A Fault is a problem at a byte offset.
type Fault struct {
	Offset  int
	Message string
}

var (
	digestSeed = maphash.MakeSeed()
	scanners   = sync.Pool{New: func() any { return new(scanner) }}
)

// Scan outlines UTF-8 text with LF line ends.
func Scan(text []byte) *Outline {
	s := scanners.Get().(*scanner)
	*s = scanner{lexer: lexer{text: text, code: s.code[:0]}, open: s.open[:0], statement: s.statement[:0], outline: new(Outline)}
	s.run()
	outline := s.outline
	outline.Fault = s.fault
	if s.hasMarker {
		// Markers are comments with a meaning, and even a blank line can detach one.
		outline.Digest = maphash.Bytes(digestSeed, text[s.headerEnd:])
	} else {
		outline.Digest = maphash.Bytes(digestSeed, s.code)
	}
	s.text = nil
	scanners.Put(s)
	return outline
}
