package protoscan

import (
	"slices"
	"strconv"
	"strings"

	"github.com/protodiff/protodiff/internal/literal"
)

// A scanner follows brackets and statements, and fills an outline.
type scanner struct {
	lexer
	outline *Outline
	open    []bracket
	// misclosed is the first block whose closing brace is indented less than its opening line.
	misclosed *bracket
	// statement holds the tokens since the last semicolon or brace.
	statement []token
	// extendee is the message that the latest extend block names.
	extendee string
	// skipsBlocks allows skipBlock.
	skipsBlocks bool
	// imports and declares are reused for each text, so that the outline gets slices of the right size.
	imports  []Import
	declares []Name
	// paths holds the import paths of earlier texts, by their literals. A tree repeats a few paths
	// thousands of times, and later stages look them up much faster if they share their bytes.
	paths map[string]string
}

func (s *scanner) run() {
	for {
		t, ok := s.next()
		if !ok {
			break
		}
		switch c := s.text[t.start]; c {
		case ';':
			if len(s.open) == 0 {
				s.readFileStatement()
			}
			s.readExtension()
			s.readPackageMember()
			s.statement = s.statement[:0]
		case '{':
			s.readExtension()
			s.readBlockHeading()
			s.openBracket(t)
			s.readDeclaration()
			s.statement = s.statement[:0]
			if s.skipsBlocks && s.err == nil {
				s.skipBlock()
			}
		case '}':
			s.closeBracket(t)
			s.statement = s.statement[:0]
		case '[', '(', '<':
			s.openBracket(t)
			s.statement = append(s.statement, t)
		case ']', ')', '>':
			s.closeBracket(t)
			s.statement = append(s.statement, t)
		case '"', '\'':
			s.readNamedType(t)
			s.statement = append(s.statement, t)
		default:
			s.statement = append(s.statement, t)
		}
	}
	s.checkAllClosed()
}

func (s *scanner) isString(t token) bool { return s.text[t.start] == '"' || s.text[t.start] == '\'' }

// isInMessage reports whether the scanner is inside a top-level message, at any depth.
func (s *scanner) isInMessage() bool {
	return len(s.open) > 0 && string(s.bytesOf(s.open[0].keyword)) == "message"
}

func (s *scanner) readFileStatement() {
	if len(s.statement) < 2 {
		return
	}
	rest := s.statement[1:]
	switch string(s.bytesOf(s.statement[0])) {
	case "package":
		s.outline.Package = s.join(rest)
	case "import":
		modifier := string(s.bytesOf(rest[0]))
		if !s.isString(rest[0]) {
			rest = rest[1:]
		}
		if len(rest) > 0 && s.isString(rest[0]) {
			s.imports = append(s.imports, Import{
				Path: s.importPath(rest), Public: modifier == "public", OptionsOnly: modifier == "option", Offset: rest[0].start,
			})
		}
	case "edition":
		if len(rest) >= 2 && s.isString(rest[1]) {
			s.readEdition(rest[1:])
		}
	}
}

func (s *scanner) importPath(tokens []token) string {
	written := s.text[tokens[0].start:tokens[len(tokens)-1].end]
	path, ok := s.paths[string(written)]
	if !ok {
		path = s.join(tokens)
		s.paths[string(written)] = path
	}
	return path
}

func (s *scanner) readBlockHeading() {
	if len(s.statement) < 2 {
		return
	}
	switch string(s.bytesOf(s.statement[0])) {
	case "service":
		if len(s.open) == 0 {
			s.outline.Services = append(s.outline.Services, s.join(s.statement[1:]))
		}
	case "extend":
		extendee := strings.TrimPrefix(s.join(s.statement[1:]), ".")
		if !strings.HasPrefix(extendee, "google.protobuf.") {
			s.outline.ExtendsMessages = true
		}
		s.extendee = extendee[strings.LastIndexByte(extendee, '.')+1:]
	}
}

// readDeclaration records the name of the top-level block that was just opened.
func (s *scanner) readDeclaration() {
	if len(s.open) != 1 {
		return
	}
	switch block := s.open[0]; string(s.bytesOf(block.keyword)) {
	case "message", "enum", "service":
		s.declares = append(s.declares, NameOf(s.bytesOf(block.name)))
	}
}

// readPackageMember records the name of a value of a top-level enum, or of a top-level extension.
func (s *scanner) readPackageMember() {
	if len(s.open) != 1 {
		return
	}
	if keyword := s.bytesOf(s.open[0].keyword); string(keyword) != "enum" && string(keyword) != "extend" {
		return
	}
	equals := slices.IndexFunc(s.statement, func(t token) bool { return s.text[t.start] == '=' })
	if equals > 0 && string(s.bytesOf(s.statement[0])) != "option" {
		s.declares = append(s.declares, NameOf(s.bytesOf(s.statement[equals-1])))
	}
}

// readExtension records the number of a field that is directly inside an extend block.
func (s *scanner) readExtension() {
	if s.extendee == "" || len(s.open) == 0 || string(s.bytesOf(s.open[len(s.open)-1].keyword)) != "extend" {
		return
	}
	equals := slices.IndexFunc(s.statement, func(t token) bool { return s.text[t.start] == '=' })
	if equals < 0 || equals+1 == len(s.statement) {
		return
	}
	if number, err := strconv.ParseInt(string(s.bytesOf(s.statement[equals+1])), 0, 64); err == nil {
		s.outline.Extensions = append(s.outline.Extensions, Extension{s.open[len(s.open)-1].extendee, number})
	}
}

// readNamedType records a string that is, or continues, the value of response_type or metadata_type.
func (s *scanner) readNamedType(value token) {
	if s.isInMessage() {
		// Only an rpc has these options.
		return
	}
	n := len(s.statement)
	// A type's name is never split into more pieces than this, and the bound keeps the scan linear.
	const maxPieces = 16
	first := n
	for first > 0 && n-first < maxPieces && s.isString(s.statement[first-1]) {
		first--
	}
	if first < 2 {
		return
	}
	key := s.bytesOf(s.statement[first-2])
	if key[0] == '.' {
		key = key[1:]
	}
	if string(key) == "response_type" || string(key) == "metadata_type" {
		s.outline.NamedTypes = append(s.outline.NamedTypes, s.join(s.statement[first:])+literal.Unquote(s.bytesOf(value)))
	}
}

// join reads a dotted name or a run of strings, either of which may be split over several tokens.
func (s *scanner) join(tokens []token) string {
	if len(tokens) == 1 && s.isString(tokens[0]) {
		return literal.Unquote(s.bytesOf(tokens[0]))
	}
	var joined strings.Builder
	for _, t := range tokens {
		if s.isString(t) {
			joined.WriteString(literal.Unquote(s.bytesOf(t)))
		} else {
			joined.Write(s.bytesOf(t))
		}
	}
	return joined.String()
}
