package load

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protodesc"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/descriptorpb"

	"github.com/protodiff/protodiff/internal/protoscan"
	"github.com/protodiff/protodiff/internal/schema"
)

// unchecked holds what a file uses without anyone having declared it.
type unchecked struct{ types, options nameSet }

func (u *unchecked) describe(path string) []string {
	var warnings []string
	if names := u.types.order; len(names) > 0 {
		warnings = append(warnings, fmt.Sprintf("%s: these types are unknown, so only their names are checked: %s", path, strings.Join(names, ", ")))
	}
	if names := u.options.order; len(names) > 0 {
		warnings = append(warnings, fmt.Sprintf("%s: these options are unknown, so they are not checked: %s", path, strings.Join(names, ", ")))
	}
	for i := range warnings {
		warnings[i] = printable(warnings[i])
	}
	return warnings
}

// compileWithGaps compiles a file that uses unknown types or options. The parser has no tolerant
// mode, so it links a copy with those options removed and an empty stand-in for each such type.
func (u *unit) compileWithGaps(job parserJob) []syntaxError {
	name := u.file.name
	file, errs := job.parse(name)
	if len(errs) > 0 {
		return errs
	}
	u.dropMissingImports(file)
	known := symbolsOf(file, u.visibleDescriptors())
	u.dropUnknownOptions(file, known)

	standIns := newStandIns(name)
	eachTypeReference(file, func(ref typeReference) {
		if !known.hasType(ref.scope, *ref.name) {
			opaque := opaqueName(file.GetPackage(), *ref.name)
			u.unchecked.types.add(opaque)
			ref.makeOpaque(standIns.nameFor(opaque))
		}
	})
	standInFile, err := protodesc.NewFile(standIns.file, nil)
	if err != nil {
		return []syntaxError{{message: err.Error()}}
	}
	file.Dependency = append(file.Dependency, standInFile.Path())
	job = parserJob{unlinked: map[string]*descriptorpb.FileDescriptorProto{name: file}, imports: maps.Clone(job.imports)}
	job.imports[standInFile.Path()] = standInFile
	linked, errs := job.link(name)
	if len(errs) > 0 {
		return withPlaces(errs, file)
	}

	public := proto.CloneOf(linked[name])
	public.Dependency = public.Dependency[:len(public.Dependency)-1]
	eachTypeReference(public, func(ref typeReference) {
		if opaque, ok := standIns.opaque[*ref.name]; ok {
			*ref.name = "." + opaque
		}
	})
	u.buildBoth(public, linked[name], standInFile)
	return nil
}

func (u *unit) dropMissingImports(described *descriptorpb.FileDescriptorProto) {
	isMissing := func(name string) bool {
		return !slices.ContainsFunc(u.file.imports, func(f *file) bool { return f.name == name })
	}
	described.Dependency = slices.DeleteFunc(described.Dependency, isMissing)
	described.OptionDependency = slices.DeleteFunc(described.OptionDependency, isMissing)
	described.PublicDependency, described.WeakDependency = nil, nil
	for i, name := range described.GetDependency() {
		if slices.ContainsFunc(u.file.outline.Imports, func(imp protoscan.Import) bool { return imp.Public && imp.Path == name }) {
			described.PublicDependency = append(described.PublicDependency, int32(i))
		}
	}
}

// opaqueName guesses a type's full name: a lower-case start is a package, and all else is the file's own.
func opaqueName(pkg, written string) string {
	if full, ok := strings.CutPrefix(written, "."); ok {
		return full
	}
	head, _, isDotted := strings.Cut(written, ".")
	if pkg == "" || isDotted && unicode.IsLower(rune(head[0])) {
		return written
	}
	return pkg + "." + written
}

// standIns is a file of empty messages, in a package of its own for each file that needs some.
type standIns struct {
	file *descriptorpb.FileDescriptorProto
	// opaque gives the unknown type that each stands for, and byOpaque the reverse.
	opaque, byOpaque map[string]string
}

func newStandIns(user string) *standIns {
	pkg := fmt.Sprintf("protodiff_stand_in_%x", sha256.Sum256([]byte(user)))
	return &standIns{
		file:   &descriptorpb.FileDescriptorProto{Name: new(pkg + ".proto"), Package: &pkg},
		opaque: map[string]string{}, byOpaque: map[string]string{},
	}
}

func (s *standIns) nameFor(opaque string) string {
	if s.byOpaque[opaque] == "" {
		name := fmt.Sprintf("T%d", len(s.opaque))
		s.file.MessageType = append(s.file.MessageType, &descriptorpb.DescriptorProto{
			Name:           &name,
			ExtensionRange: []*descriptorpb.DescriptorProto_ExtensionRange{{Start: proto.Int32(1), End: proto.Int32(1 << 29)}},
		})
		full := "." + s.file.GetPackage() + "." + name
		s.byOpaque[opaque], s.opaque[full] = full, opaque
	}
	return s.byOpaque[opaque]
}

// uninterpreted is any of the options messages.
type uninterpreted interface {
	proto.Message
	GetUninterpretedOption() []*descriptorpb.UninterpretedOption
}

func (u *unit) dropUnknownOptions(file *descriptorpb.FileDescriptorProto, known symbols) {
	eachOptions(protoreflect.FullName(file.GetPackage()), file.ProtoReflect(), func(scope protoreflect.FullName, options uninterpreted) {
		kept := slices.DeleteFunc(slices.Clone(options.GetUninterpretedOption()), func(option *descriptorpb.UninterpretedOption) bool {
			for _, part := range option.GetName() {
				if part.GetIsExtension() && !known.hasExtension(scope, part.GetNamePart()) {
					u.unchecked.options.add(part.GetNamePart())
					return true
				}
			}
			return false
		})
		m := options.ProtoReflect()
		list := m.Mutable(m.Descriptor().Fields().ByName("uninterpreted_option")).List()
		list.Truncate(0)
		for _, option := range kept {
			list.Append(protoreflect.ValueOfMessage(option.ProtoReflect()))
		}
	})
}

// eachOptions visits the options of every element under a descriptor proto.
func eachOptions(scope protoreflect.FullName, element protoreflect.Message, visit func(protoreflect.FullName, uninterpreted)) {
	switch element := element.Interface().(type) {
	case uninterpreted:
		visit(scope, element)
		return
	case *descriptorpb.SourceCodeInfo:
		return
	case *descriptorpb.DescriptorProto:
		scope = scope.Append(protoreflect.Name(element.GetName()))
	}
	for field := range schema.Each(element.Descriptor().Fields()) {
		switch {
		case field.Message() == nil || !element.Has(field):
		case field.IsList():
			for item := range schema.Each(element.Get(field).List()) {
				eachOptions(scope, item.Message(), visit)
			}
		default:
			eachOptions(scope, element.Get(field).Message(), visit)
		}
	}
}
