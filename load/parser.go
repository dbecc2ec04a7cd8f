//nolint:staticcheck // protoparse is marked deprecated, but it is as fast as its successor and reads edition 2024.
package load

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"slices"

	"github.com/jhump/protoreflect/desc"
	"github.com/jhump/protoreflect/desc/protoparse"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/descriptorpb"

	"github.com/protodiff/protodiff/internal/protoscan"
)

// A parserJob is one call of the parser.
type parserJob struct {
	texts map[string][]byte
	// located is set if the texts have lost their comments, and their locations are known already.
	located map[string]*descriptorpb.SourceCodeInfo
	// unlinked holds files that are parsed already.
	unlinked map[string]*descriptorpb.FileDescriptorProto
	// imports are built by protodesc. The parser rewrites its own results when they are imported, which would race.
	imports map[string]protoreflect.FileDescriptor
}

// quickened takes the search for locations and comments off the parser, which spends up to half its
// time on it, if the scanner can do that for every file. Errors then have no true place.
func (j parserJob) quickened() parserJob {
	quick := parserJob{imports: j.imports, texts: map[string][]byte{}, located: map[string]*descriptorpb.SourceCodeInfo{}}
	for name, text := range j.texts {
		var ok bool
		if quick.texts[name], quick.located[name], ok = protoscan.Locate(text); !ok {
			return j
		}
	}
	return quick
}

// A syntaxError is a complaint of the parser. Its line is 0 if it has no place.
type syntaxError struct {
	line, column int
	message      string
}

func (j parserJob) parser(errs *[]syntaxError) protoparse.Parser {
	return protoparse.Parser{
		IncludeSourceCodeInfo: j.located == nil, AllowExperimentalEditions: true, ValidateUnlinkedFiles: true,
		Accessor: func(name string) (io.ReadCloser, error) {
			if text, ok := j.texts[name]; ok {
				return io.NopCloser(bytes.NewReader(text)), nil
			}
			return nil, fs.ErrNotExist
		},
		LookupImportProto: func(name string) (*descriptorpb.FileDescriptorProto, error) {
			if file := j.unlinked[name]; file != nil {
				return file, nil
			}
			return nil, fs.ErrNotExist
		},
		ErrorReporter: func(err protoparse.ErrorWithPos) error {
			if *errs = append(*errs, syntaxErrorOf(err)); len(*errs) >= maxProblemsShown {
				return err
			}
			return nil
		},
	}
}

func syntaxErrorOf(err error) syntaxError {
	if placed, ok := errors.AsType[protoparse.ErrorWithPos](err); ok && placed.Unwrap() != nil {
		return syntaxError{placed.GetPosition().Line, placed.GetPosition().Col, placed.Unwrap().Error()}
	}
	return syntaxError{message: err.Error()}
}

// guarded runs a step of the parser, which has been seen to panic on odd input.
func guarded(errs *[]syntaxError, step func() error) {
	defer func() {
		if cause := recover(); cause != nil {
			*errs = append(*errs, syntaxError{message: fmt.Sprintf("the parser failed on this file: %v", cause)})
		}
	}()
	if err := step(); err != nil && len(*errs) == 0 {
		*errs = append(*errs, syntaxErrorOf(err))
	}
}

// link parses and links the named files, and returns them and all that they import, by name.
func (j parserJob) link(names ...string) (files map[string]*descriptorpb.FileDescriptorProto, errs []syntaxError) {
	files = map[string]*descriptorpb.FileDescriptorProto{}
	guarded(&errs, func() error {
		wrapped, err := desc.WrapFiles(slices.Collect(maps.Values(j.imports)))
		if err != nil {
			return err
		}
		byName := make(map[string]*desc.FileDescriptor, len(wrapped))
		for _, file := range wrapped {
			byName[file.GetName()] = file
		}
		parser := j.parser(&errs)
		parser.LookupImport = func(name string) (*desc.FileDescriptor, error) {
			if file := byName[name]; file != nil {
				return file, nil
			}
			return nil, fs.ErrNotExist
		}
		linked, err := parser.ParseFiles(names...)
		for ; len(linked) > 0; linked = linked[1:] {
			if file := linked[0]; files[file.GetName()] == nil {
				files[file.GetName()], linked = file.AsFileDescriptorProto(), append(linked, file.GetDependencies()...)
			}
		}
		for name, info := range j.located {
			if file := files[name]; file != nil {
				file.SourceCodeInfo = info
			}
		}
		return err
	})
	return files, errs
}

// parse returns a file with its type names and options as they were written.
func (j parserJob) parse(name string) (file *descriptorpb.FileDescriptorProto, errs []syntaxError) {
	guarded(&errs, func() error {
		files, err := j.parser(&errs).ParseFilesButDoNotLink(name)
		if err == nil {
			file = files[0]
		}
		return err
	})
	return file, errs
}

// parserBuiltin returns one of the google/protobuf files that only the parser carries, or nil.
func parserBuiltin(name string) protoreflect.FileDescriptor {
	noFiles := protoparse.FileContentsFromMap(nil)
	files, err := protoparse.Parser{Accessor: noFiles}.ParseFiles(name)
	if err != nil {
		return nil
	}
	file := files[0].UnwrapFile()
	if wrapper, ok := file.(interface {
		Unwrap() protoreflect.FileDescriptor
	}); ok {
		return wrapper.Unwrap()
	}
	return file
}
