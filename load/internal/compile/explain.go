package compile

import (
	"regexp"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/descriptorpb"

	"github.com/protodiff/protodiff/load/internal/diag"
)

// plainWords replaces the names of grammar symbols in the parser's messages.
var plainWords = strings.NewReplacer(
	"$end", "end of file",
	"$unk", "character",
	"syntax error: unexpected", "unexpected",
	"syntax error: expecting", "expected",
	", expecting", "; expected",
	"string literal", "string",
	"int literal", "whole number",
	"float literal", "number",
	"identifier", "name",
)

var unknownName = regexp.MustCompile(`unknown (type|extension|request type|response type|extendee type) `)

var earlierDefinition = regexp.MustCompile(`(already defined(?: as a package)? at (.+?)):\d+:\d+`)

// explain returns an error from the parser as a problem of the unit's source file.
func (u *unit) explain(err parserError) diag.Problem {
	message := err.message
	if strings.HasPrefix(message, "syntax error") {
		message = plainWords.Replace(message)
	}
	if found := earlierDefinition.FindStringSubmatch(message); found != nil && found[2] != u.file.Name {
		// In a file that is already compiled, the parser counts lines and columns from 0.
		message = strings.Replace(message, found[0], found[1], 1)
	}
	p := u.file.Source.Problem(message)
	if err.line > 0 {
		p = p.At(u.text, err.line, err.column)
	}
	if unknownName.MatchString(message) {
		p.Kind = diag.UnknownName
	}
	return p
}

var namedElement = regexp.MustCompile(`^[a-z ]+ ([\w.]+):`)

// withPositions moves each error to the declaration that it names. The parser gives no positions
// when it links a file that is already parsed.
func withPositions(errs []parserError, file *descriptorpb.FileDescriptorProto) []parserError {
	spans := map[protoreflect.FullName][]int32{}
	for _, location := range file.GetSourceCodeInfo().GetLocation() {
		if name, ok := declaredAt(file, location.GetPath()); ok {
			spans[name] = location.GetSpan()
		}
	}
	for i, err := range errs {
		if named := namedElement.FindStringSubmatch(err.message); named != nil {
			if span := spans[protoreflect.FullName(named[1])]; span != nil {
				errs[i].line, errs[i].column = int(span[0])+1, int(span[1])+1
			}
		}
	}
	return errs
}
