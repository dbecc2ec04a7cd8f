package diff

import (
	"slices"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/protodiff/protodiff/internal/location"
)

// The source paths of statements in a FileDescriptorProto.
var (
	packageStatement = protoreflect.SourcePath{2}
	syntaxStatement  = protoreflect.SourcePath{12}
	editionStatement = protoreflect.SourcePath{14}
)

// positionOf returns the position of d, or nil if d is nil. For a file, statement selects the
// position in it, and may be nil. displayPath is [Revision.Path].
func positionOf(d descriptor, statement protoreflect.SourcePath, displayPath func(string) string) *Position {
	if d == nil || d.ParentFile() == nil {
		return nil
	}
	position := &Position{File: d.ParentFile().Path()}
	if displayPath != nil {
		position.File = displayPath(position.File)
	}
	if d.ParentFile().SourceLocations().Len() == 0 {
		return position
	}
	var at protoreflect.SourceLocation
	if file, isFile := d.(fileDesc); isFile {
		at = statementLocation(file, statement)
	}
	for ; at.Path == nil && d.Parent() != nil; d = d.Parent() {
		at = location.Of(d)
	}
	position.Line, position.Column = at.StartLine+1, at.StartColumn+1
	position.EndLine, position.EndColumn = at.EndLine+1, at.EndColumn+1
	return position
}

// statementLocation returns the location of a statement, or if the file lacks it, of the package
// or syntax statement.
func statementLocation(file fileDesc, statement protoreflect.SourcePath) protoreflect.SourceLocation {
	candidates := []protoreflect.SourcePath{statement, packageStatement, syntaxStatement, editionStatement}
	if slices.Equal(statement, syntaxStatement) {
		candidates = []protoreflect.SourcePath{syntaxStatement, editionStatement}
	}
	for _, candidate := range candidates {
		if at := location.At(file, candidate); candidate != nil && at.Path != nil {
			return at
		}
	}
	return protoreflect.SourceLocation{}
}
