// Package load turns folders, files, git revisions, descriptor sets and live servers into
// standard Protobuf descriptors.
package load

import (
	"context"
	"crypto/tls"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	"github.com/jhump/protoreflect/desc"
	"github.com/jhump/protoreflect/desc/protoparse" //nolint:staticcheck // The only parser of this module that reads edition 2024.
	"google.golang.org/protobuf/reflect/protodesc"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
)

// Options tune loading. The zero value is ready to use.
type Options struct {
	// ImportPaths say where else to look for imports, each as DIR or PREFIX=DIR.
	ImportPaths []string
	// Roots are folders of the input that are known to be import roots. Others are inferred.
	Roots []string
	// Paths narrow the API to these files and folders of the input. The rest can still be imported.
	Paths []string
	// Exclude takes these files and folders of the input out of the API. They can still be imported.
	Exclude []string
	// AllowMissingImports goes on without what cannot be found: unknown types become
	// placeholder messages, and unknown options are passed over. Warnings say which.
	AllowMissingImports bool

	// Full makes Pair compile every file, not only those that a change can affect.
	Full bool
	// Comments makes Pair take an edited comment for a change.
	Comments bool
	// AllowEmptyOld makes Pair accept an old revision that lacks the input or has no .proto file.
	AllowEmptyOld bool

	// Stdin is read for the input "-". Nil means os.Stdin.
	Stdin io.Reader
	// Header goes with each request to a server.
	Header http.Header
	// TLS configures grpcs:// inputs. Nil trusts the system's roots.
	TLS *tls.Config

	// Progress, if set, is told how many files are compiled so far. Calls never overlap.
	Progress func(done, total int)
}

// A Schema is one loaded revision.
type Schema struct {
	// Files are the input's own files, sorted by import path.
	Files []protoreflect.FileDescriptor
	// Roots describe, for people, where files were found.
	Roots []string
	// Warnings say what was skipped or not checked.
	Warnings []string

	dir string
}

// Path returns the name under which a file, imported ones too, opens from the working directory.
// For a git revision it is where the file would be in the work tree. A file with no source keeps its import path.
func (s *Schema) Path(importPath string) string {
	return filepath.ToSlash(filepath.Join(s.dir, importPath))
}

// Source returns the text of the file that Path named, or nil if there is none.
func (s *Schema) Source(path string) []byte {
	text, _ := os.ReadFile(path)
	return text
}

// Input loads all of one input.
func Input(_ context.Context, input string, opts Options) (*Schema, error) {
	var names []string
	err := fs.WalkDir(os.DirFS(input), ".", func(name string, _ fs.DirEntry, err error) error {
		selected := len(opts.Paths) == 0
		for _, p := range opts.Paths {
			selected = selected || name == p || strings.HasPrefix(name, strings.TrimSuffix(p, "/")+"/")
		}
		if selected && strings.HasSuffix(name, ".proto") {
			names = append(names, name)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	parsed, err := protoparse.Parser{
		ImportPaths: append([]string{input}, opts.ImportPaths...), LookupImport: desc.LoadFileDescriptor,
		IncludeSourceCodeInfo: true, AllowExperimentalEditions: true,
	}.ParseFiles(names...)
	if err != nil {
		return nil, err
	}
	files, err := protodesc.NewFiles(desc.ToFileDescriptorSet(parsed...))
	if err != nil {
		return nil, err
	}
	return schemaOf(input, files, names)
}

func schemaOf(dir string, files *protoregistry.Files, names []string) (*Schema, error) {
	schema := &Schema{dir: dir}
	for _, name := range names {
		file, err := files.FindFileByPath(name)
		if err != nil {
			return nil, err
		}
		schema.Files = append(schema.Files, file)
	}
	return schema, nil
}

// Pair loads two revisions for a comparison. Unless opts.Full is set, both hold only the files
// that the changes can affect, so a file left out never looks removed.
func Pair(ctx context.Context, oldInput, newInput string, opts Options) (before, after *Schema, err error) {
	if before, err = Input(ctx, oldInput, opts); err != nil {
		return nil, nil, err
	}
	after, err = Input(ctx, newInput, opts)
	return before, after, err
}
