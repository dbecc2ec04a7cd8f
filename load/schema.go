package load

import (
	"bytes"
	"slices"
	"sync"
	"unicode/utf8"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/protodiff/protodiff/load/internal/apifiles"
	"github.com/protodiff/protodiff/load/internal/compile"
	"github.com/protodiff/protodiff/load/internal/resolve"
)

// A Schema is one loaded revision.
type Schema struct {
	// Files are the files of the API, sorted by import path. They have source locations, with leading and
	// trailing comments, for declarations and for the syntax, the package and the standard file options.
	// [Options.CompactLocations] changes that.
	Files []protoreflect.FileDescriptor
	// Roots describe, for people, where files were found.
	Roots []string
	// Warnings say what was skipped or not checked.
	Warnings []string
	// Partial reports that Files holds only part of the input: Pair left out files that the changes
	// cannot affect. Unless Options.Comments was set, those include files in which only comments changed.
	// It is also set for source files that were left out because a server does not know them.
	Partial bool

	// api is the final decision on the files, after all stages.
	api *apifiles.API
	// apiPaths returns the paths of the source files in api.
	apiPaths func() map[string]bool
	// missing holds the imports that were not found.
	missing []string
	paths   map[string]string
	sources map[string]func() []byte
}

// Path returns the path from the working directory to the file with an import path, which may be an imported file.
// For a git revision, it is where the file would be in the working tree. For a file with no source, it is importPath.
func (s *Schema) Path(importPath string) string {
	if path, ok := s.paths[importPath]; ok {
		return path
	}
	return importPath
}

// HasSource reports whether a path is that of a source file that Path named. Unlike Source, it reads nothing.
func (s *Schema) HasSource(path string) bool { return s.sources[path] != nil }

// Source returns the text of a file that Path named, as UTF-8 with LF line endings. Invalid bytes are replaced
// with U+FFFD. It returns nil if there is no source or the file has changed. The caller must not modify the text.
func (s *Schema) Source(path string) []byte {
	getText := s.sources[path]
	if getText == nil {
		return nil
	}
	text := getText()
	if !utf8.Valid(text) {
		return bytes.ToValidUTF8(text, []byte("\ufffd"))
	}
	return text
}

func newSchema(resolved *resolve.Result, compiled *compile.Result, partial bool) *Schema {
	s := &Schema{
		Roots:    slices.Concat(resolved.Roots, resolved.Report.Notes, compiled.Report.Notes),
		Warnings: slices.Concat(resolved.Report.Warnings, compiled.Report.Warnings),
		Partial:  partial,
		api:      resolved.API, missing: resolved.Missing,
		paths: map[string]string{}, sources: map[string]func() []byte{},
	}
	s.apiPaths = sync.OnceValue(func() map[string]bool {
		found := map[string]bool{}
		for _, f := range s.api.Files {
			if f.Source != nil {
				found[f.Source.Display] = true
			}
		}
		return found
	})
	for _, f := range compiled.Files {
		if f.InAPI {
			s.Files = append(s.Files, f.Descriptor)
		}
		if f.Source != nil {
			s.paths[f.Name], s.sources[f.Source.Display] = f.Source.Display, f.Text
		}
	}
	return s
}

// warnOfMissingImports gives each schema the same warning about all imports that any of them lacks,
// so that a report has it only once.
func warnOfMissingImports(schemas []*Schema) {
	warnings := resolve.MissingWarnings(slices.Concat(each(schemas, func(s *Schema) []string { return s.missing })...))
	for _, s := range schemas {
		s.Warnings = append(s.Warnings, warnings...)
	}
}
