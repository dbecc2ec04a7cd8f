package load

import (
	"regexp"
	"strings"
)

// plainWords reword the parser's messages where those speak of its grammar.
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

func (u *unit) explain(err syntaxError) problem {
	message := err.message
	if strings.HasPrefix(message, "syntax error") {
		message = plainWords.Replace(message)
	}
	p := u.file.source.problem(message)
	if err.line > 0 {
		p = u.file.source.problemIn(u.text, err.line, err.column, message)
	}
	if unknownName.MatchString(message) {
		p.hint = "Check the spelling, import the file that declares it, or go on without it with --allow-missing-imports."
	}
	return p
}
