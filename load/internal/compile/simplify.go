package compile

import (
	"slices"
	"strings"
	"unicode"

	"google.golang.org/protobuf/types/descriptorpb"

	"github.com/protodiff/protodiff/load/internal/filegraph"
	"github.com/protodiff/protodiff/load/internal/protoscan"
)

// simplified returns a job for the same units in which the scanner has taken over what it can: source locations,
// comments and repeated options. That saves more than half of the parser's time. It returns j if the scanner cannot
// do that for every file. Error positions in the new job are wrong, so the caller parses again on failure.
func (j parserJob) simplified(units []*unit) parserJob {
	simple := parserJob{imports: j.imports, texts: map[string][]byte{}, removed: map[string]removedParts{}}
	for _, u := range units {
		name := u.file.Name
		located, ok := protoscan.Locate(j.texts[name], u.isCompact)
		if !ok {
			return j
		}
		code, repeats := located.Simplify(packageRoots(u.file))
		simple.texts[name], simple.removed[name] = code, removedParts{located.Info, repeats}
	}
	return simple
}

// removedParts are what the parser is not given of a file.
type removedParts struct {
	locations *descriptorpb.SourceCodeInfo
	repeats   []protoscan.Repeat
}

// restore puts the parts into the linked file. Fields with the same options then share one message.
func (r removedParts) restore(file *descriptorpb.FileDescriptorProto) {
	file.SourceCodeInfo = r.locations
	for _, repeat := range r.repeats {
		fieldAt(file, repeat.Field).Options = fieldAt(file, repeat.First).GetOptions()
	}
}

// fieldAt returns the field of a message that a source path leads to.
func fieldAt(file *descriptorpb.FileDescriptorProto, path []int32) *descriptorpb.FieldDescriptorProto {
	message := file.GetMessageType()[path[1]]
	for path = path[2:]; len(path) > 2; path = path[2:] {
		message = message.GetNestedType()[path[1]]
	}
	return message.GetField()[path[1]]
}

// packageRoots returns the first parts of the names of the packages that f can see, such as "google".
// It leaves out a name that may mean something else in f's scopes, as "google" does in the package acme.google.
func packageRoots(f *filegraph.File) []string {
	if f.GoTypes != nil {
		// Each field gets its Go tag as an option, so fields must not share their options.
		return nil
	}
	visible := append([]*filegraph.File{f}, f.VisibleImports()...)
	var roots []string
	for _, v := range visible {
		root, _, _ := strings.Cut(v.Outline.Package, ".")
		// The names that the compiler makes up, for map entries and oneofs, never start with a lowercase letter.
		if root != "" && unicode.IsLower(rune(root[0])) && !slices.Contains(roots, root) {
			roots = append(roots, root)
		}
	}
	return slices.DeleteFunc(roots, func(root string) bool {
		name, inPackage := protoscan.NameOf([]byte(root)), "."+root+"."
		return slices.ContainsFunc(visible, func(v *filegraph.File) bool {
			isUnscanned := v.Source == nil && v.Builtin == nil
			return isUnscanned || strings.Contains(v.Outline.Package+".", inPackage) || slices.Contains(v.Outline.Declares, name)
		})
	})
}
