package diff

import (
	"maps"
	"slices"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
	"google.golang.org/protobuf/types/dynamicpb"

	"github.com/protodiff/protodiff/internal/schema"
)

// A revision indexes a Revision. Everything is found by name, because a loader may hand over
// several copies of an imported file.
type revision struct {
	own  []fileDesc // sorted by path
	path func(string) string
	// files holds the imported files too, and top their top-level declarations.
	files    map[string]fileDesc
	top      map[fullName]descriptor
	isOwn    map[string]bool
	packages map[fullName][]fileDesc // own files only

	extensions map[extensionKey]fieldDesc              // built on first use
	resources  map[fullName]map[string]definedResource // by package and type, each package on first use
}

type extensionKey struct {
	extendee fullName
	number   protoreflect.FieldNumber
}

func newRevision(r Revision) *revision {
	index := &revision{
		own:       slices.SortedStableFunc(slices.Values(r.Files), func(a, b fileDesc) int { return strings.Compare(a.Path(), b.Path()) }),
		path:      r.Path,
		files:     make(map[string]fileDesc, len(r.Files)),
		top:       map[fullName]descriptor{},
		isOwn:     make(map[string]bool, len(r.Files)),
		packages:  map[fullName][]fileDesc{},
		resources: map[fullName]map[string]definedResource{},
	}
	for _, file := range index.own {
		index.isOwn[file.Path()] = true
		index.packages[file.Package()] = append(index.packages[file.Package()], file)
		index.add(file)
	}
	for _, file := range index.own {
		index.addImports(file)
	}
	return index
}

func (r *revision) add(file fileDesc) {
	r.files[file.Path()] = file
	for _, d := range declarations(file) {
		if r.top[d.FullName()] == nil {
			r.top[d.FullName()] = d
		}
	}
}

func (r *revision) addImports(file fileDesc) {
	for imported := range schema.Each(file.Imports()) {
		if r.files[imported.Path()] == nil && !imported.IsPlaceholder() {
			r.add(imported.FileDescriptor)
			r.addImports(imported.FileDescriptor)
		}
	}
}

func (r *revision) owns(d descriptor) bool {
	return d.ParentFile() != nil && r.isOwn[d.ParentFile().Path()]
}

// find returns the message, enum, extension or service of a name, or nil.
func (r *revision) find(name fullName) descriptor {
	if d := r.top[name]; d != nil || name.Parent() == "" {
		return d
	}
	return declared(r.find(name.Parent()), name.Name())
}

// namesake returns what has the name and the nature of d, a declaration of the other revision.
// It looks in d's file first, since separate modules of one input may declare the same name.
func (r *revision) namesake(d descriptor) descriptor {
	var found descriptor
	if !isTopLevel(d) {
		found = declared(r.namesake(d.Parent()), d.Name())
	} else if file := r.files[d.ParentFile().Path()]; file != nil && file.Package() == packageOf(d) {
		found = declared(file, d.Name())
	}
	if found == nil {
		found = r.find(d.FullName())
	}
	if found == nil || noun(found) != noun(d) {
		return nil
	}
	return found
}

// The methods below make a revision the type resolver of its witnesses.

func (r *revision) FindMessageByName(name fullName) (protoreflect.MessageType, error) {
	if message, ok := r.find(name).(messageDesc); ok {
		return dynamicpb.NewMessageType(message), nil
	}
	return nil, protoregistry.NotFound
}

func (r *revision) FindMessageByURL(url string) (protoreflect.MessageType, error) {
	return r.FindMessageByName(fullName(url[strings.LastIndexByte(url, '/')+1:]))
}

func (r *revision) FindExtensionByName(name fullName) (protoreflect.ExtensionType, error) {
	if extension, ok := r.find(name).(fieldDesc); ok {
		return dynamicpb.NewExtensionType(extension), nil
	}
	return nil, protoregistry.NotFound
}

func (r *revision) FindExtensionByNumber(extendee fullName, number protoreflect.FieldNumber) (protoreflect.ExtensionType, error) {
	if r.extensions == nil {
		r.extensions = map[extensionKey]fieldDesc{}
		for _, path := range slices.Sorted(maps.Keys(r.files)) {
			walk(r.files[path], func(d descriptor) {
				if extension, ok := d.(fieldDesc); ok {
					r.extensions[keyOf(extension)] = extension
				}
			})
		}
	}
	if extension := r.extensions[extensionKey{extendee, number}]; extension != nil {
		return dynamicpb.NewExtensionType(extension), nil
	}
	return nil, protoregistry.NotFound
}

func keyOf(extension fieldDesc) extensionKey {
	return extensionKey{extension.ContainingMessage().FullName(), extension.Number()}
}
