package protoscan

import (
	"slices"

	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/descriptorpb"
)

type location = descriptorpb.SourceCodeInfo_Location

// Located is the result of Locate.
type Located struct {
	// Code is the text without its comments, with one space or line break for each gap.
	Code []byte
	// Info has the source locations that the parser would give to each declaration, to the syntax
	// and package statements and to the standard file options.
	Info *descriptorpb.SourceCodeInfo
	// fields holds the fields of messages, in source order.
	fields []fieldCode
}

// A fieldCode is where a field is in Located.Code, without its semicolon.
type fieldCode struct {
	path       []int32
	start, end int
}

// Locate separates a text into its code and its source locations.
// It returns false for a file that it does not support: one with groups, with block comments other
// than a license header, or with anything else unexpected.
// If onlyMarkers is set, it omits the comments that cannot hold a Kubernetes marker.
func Locate(text []byte, onlyMarkers bool) (located Located, ok bool) {
	l := &locator{onlyMarkers: onlyMarkers, lexer: lexer{text: text, lacksCR: lacksCR(text), copies: true, keepsLines: true, code: make([]byte, 0, len(text)/2)}}
	l.advance()
	if !l.more {
		return Located{}, false
	}
	whole := l.begin()
	whole.LeadingComments = nil
	l.block(&scope{kind: inFile})
	l.finish(whole)
	located = Located{Code: l.code, Info: &descriptorpb.SourceCodeInfo{Location: l.locations}, fields: l.fields}
	return located, !l.unsupported && !l.more && l.err == nil
}

// A locator reads statements with one token of lookahead.
type locator struct {
	lexer
	last, current token
	// lastInCode and currentInCode are the offsets at which those tokens start in code.
	lastInCode, currentInCode int
	more                      bool
	cursor                    cursor
	gap                       gapComments
	locations                 []*location
	fields                    []fieldCode
	onlyMarkers, unsupported  bool
}

type scopeKind int

const (
	inFile scopeKind = iota
	inMessage
	inEnum
	inService
	inRPC
)

// A scope counts the declarations in a block. The numbers in paths are those of descriptor.proto's fields.
type scope struct {
	kind   scopeKind
	path   []int32
	counts [9]int32
}

// next returns the source path of the next element of a list in the scope.
func (s *scope) next(list int32) []int32 {
	s.counts[list]++
	return slices.Concat(s.path, []int32{list, s.counts[list] - 1})
}

const (
	filePackage, fileMessages, fileEnums, fileServices, fileExtensions, fileOptions, fileSyntax, fileEdition = 2, 4, 5, 6, 7, 8, 12, 14
	messageFields, messageMessages, messageEnums, messageExtensions, messageOneofs                           = 2, 3, 4, 6, 8
	enumValues, serviceMethods                                                                               = 2, 2
)

// listNumber returns the first number in a file, and the second in a message.
func (s *scope) listNumber(file, message int32) int32 {
	if s.kind == inFile {
		return file
	}
	return message
}

func (l *locator) advance() {
	l.last = l.current
	if l.current, l.more = l.next(); !l.more {
		l.current = token{len(l.text), len(l.text)}
	}
	l.lastInCode, l.currentInCode = l.currentInCode, len(l.code)-len(l.bytesOf(l.current))
	l.unsupported = l.unsupported || l.sawBlockComment && (l.last.end > 0 || !isLicense(l.text[:l.current.start]))
	l.sawBlockComment = false
}

func (l *locator) isAt(c byte) bool { return l.more && l.text[l.current.start] == c }

func (l *locator) block(s *scope) { l.members(s, messageFields) }

// members reads statements up to a closing brace. Fields go in the given list of the scope.
func (l *locator) members(s *scope, fields int32) {
	for l.more && !l.unsupported && !l.isAt('}') {
		if l.isAt(';') {
			l.advance()
		} else {
			l.statement(s, fields)
		}
	}
}

func (l *locator) statement(s *scope, fields int32) {
	count, start := len(l.locations), l.currentInCode
	at := l.begin()
	h := l.heading()
	at.TrailingComments = l.commentsInGap().trailing
	switch {
	case h.opensBlock:
		at.Path = l.declaration(s, h)
		l.unsupported = l.unsupported || !l.isAt('}')
		l.advance()
	case h.first == "option" && s.kind == inFile:
		if option := standardFileOptions.ByName(protoreflect.Name(l.bytesOf(h.second))); option != nil && h.equalsAt == 2 {
			at.Path = []int32{fileOptions, int32(option.Number())}
		}
	case h.first == "option" || h.first == "reserved" || h.first == "extensions":
		// These words can also start a field or an enum value.
		l.unsupported = l.unsupported || h.equalsAt == 1 || h.first != "option" && h.equalsAt > 0
	case s.kind == inFile && fields != fileExtensions:
		at.Path = map[string][]int32{"package": {filePackage}, "syntax": {fileSyntax}, "edition": {fileEdition}}[h.first]
	default:
		// This is a field, an enum value or an rpc.
		at.Path = s.next(fields)
		if h.first == "map" && l.text[h.second.start] == '<' {
			s.next(messageMessages)
		}
		if s.kind == inMessage && fields == messageFields {
			l.fields = append(l.fields, fieldCode{at.Path, start, l.lastInCode})
		}
	}
	if l.finish(at); at.Path == nil {
		l.locations = slices.Delete(l.locations, count, count+1)
	}
}

var standardFileOptions = (*descriptorpb.FileOptions)(nil).ProtoReflect().Descriptor().Fields()

// declaration reads the inside of a block, and returns its path.
func (l *locator) declaration(s *scope, h heading) (path []int32) {
	keyword := h.first
	if h.length == 3 && (keyword == "export" || keyword == "local") {
		keyword = string(l.bytesOf(h.second))
	}
	switch {
	case h.equalsAt > 0:
		l.unsupported = true
	case keyword == "message":
		path = s.next(s.listNumber(fileMessages, messageMessages))
		l.block(&scope{kind: inMessage, path: path})
	case keyword == "enum":
		path = s.next(s.listNumber(fileEnums, messageEnums))
		l.members(&scope{kind: inEnum, path: path}, enumValues)
	case keyword == "service":
		path = s.next(fileServices)
		l.members(&scope{kind: inService, path: path}, serviceMethods)
	case keyword == "rpc":
		path = s.next(serviceMethods)
		l.block(&scope{kind: inRPC})
	case keyword == "oneof":
		path = s.next(messageOneofs)
		l.block(s)
	case keyword == "extend":
		l.members(s, s.listNumber(fileExtensions, messageExtensions))
	default:
		l.unsupported = true
	}
	return path
}

// A heading is a statement up to its semicolon, or up to the brace that opens its block.
type heading struct {
	first  string
	second token
	// length counts the tokens before the end, and equalsAt those before the first "=" outside brackets.
	length, equalsAt int
	opensBlock       bool
}

func (l *locator) heading() (h heading) {
	h.first = string(l.bytesOf(l.current))
	for depth := 0; l.more; h.length++ {
		if h.length == 1 {
			h.second = l.current
		}
		c := l.text[l.current.start]
		l.advance()
		switch {
		case depth == 0 && (c == ';' || c == '{' && h.first != "option"):
			h.opensBlock = c == '{'
			return h
		case c == '{' || c == '[':
			depth++
		case c == '}' || c == ']':
			depth--
		case c == '=' && depth == 0 && h.equalsAt == 0:
			h.equalsAt = h.length
		}
		if depth < 0 {
			break
		}
	}
	l.unsupported = true
	return h
}

// begin starts a location at the current token.
func (l *locator) begin() *location {
	line, column := l.cursor.moveTo(l.text, l.current.start)
	at := &location{Span: append(make([]int32, 0, 4), line, column), LeadingComments: l.commentsInGap().leading}
	l.locations = append(l.locations, at)
	return at
}

// finish ends a location after the last token.
func (l *locator) finish(at *location) {
	line, column := l.cursor.moveTo(l.text, l.last.end)
	if line != at.Span[0] {
		at.Span = append(at.Span, line)
	}
	at.Span = append(at.Span, column)
}
