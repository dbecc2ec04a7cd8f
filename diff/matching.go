package diff

import (
	"slices"

	"github.com/protodiff/protodiff/internal/schema"
)

// A pair is one element in both revisions, with what holds it there. An addition has no old
// element, and a removal no new one.
type pair[D, In descriptor] struct {
	old, new     D
	oldIn, newIn In
}

type (
	anyPair   = pair[descriptor, descriptor]
	filePair  = pair[fileDesc, descriptor]
	enumPair  = pair[enumDesc, descriptor]
	fieldPair = pair[fieldDesc, messageDesc]
	oneofPair = pair[oneofDesc, messageDesc]
	valuePair = pair[valueDesc, enumDesc]
	rpcPair   = pair[rpcDesc, serviceDesc]
)

func (p pair[D, In]) plain() anyPair { return anyPair{p.old, p.new, p.oldIn, p.newIn} }

func (p pair[D, In]) fate() fate {
	switch {
	case descriptor(p.old) == nil:
		return added
	case descriptor(p.new) == nil:
		return removed
	default:
		return kept
	}
}

// subject is the old element, or for an addition the new one.
func (p pair[D, In]) subject() D {
	if p.fate() == added {
		return p.new
	}
	return p.old
}

// A fate says which revisions have an element.
type fate int

const (
	kept fate = iota
	added
	removed
)

// A matching knows which element of the new revision each old one became. No decision looks
// beyond the packages that changed and the files that use them, so that comparing a part of a
// tree gives the same answers as comparing all of it.
type matching struct {
	old, new *revision
	options  Options

	// renamed and origins hold the declarations and rpcs whose full name changed, by their old
	// and by their new name.
	renamed, origins map[fullName]descriptor
	// movedPackages maps the old name of a renamed package to the new.
	movedPackages map[fullName]fullName
	// movedFiles maps the path of a file that is gone to the file that took its place, and fileOrigins the reverse.
	movedFiles  map[string]fileDesc
	fileOrigins map[string]bool

	dialects    map[fileDesc]schema.Dialect
	marked      map[fileDesc]bool
	routes      map[rpcDesc][]schema.Route
	usage       *usage // built on first use
	lastOptions optionsMemo
}

func match(before, after Revision, options Options) *matching {
	m := &matching{
		old: newRevision(before), new: newRevision(after), options: options,
		renamed: map[fullName]descriptor{}, origins: map[fullName]descriptor{},
		movedPackages: map[fullName]fullName{}, movedFiles: map[string]fileDesc{}, fileOrigins: map[string]bool{},
		dialects: map[fileDesc]schema.Dialect{}, marked: map[fileDesc]bool{}, routes: map[rpcDesc][]schema.Route{},
	}
	m.findRenames()
	m.findMovedFiles()
	return m
}

// shared reports whether both revisions hold the very same file, and so the same imports.
func (m *matching) shared(file fileDesc) bool {
	return m.old.files[file.Path()] == m.new.files[file.Path()]
}

// successor returns what an old declaration became, or nil.
func (m *matching) successor(old descriptor) descriptor {
	if d := m.renamed[old.FullName()]; d != nil || old.IsPlaceholder() {
		return d
	}
	return m.new.namesake(old)
}

// predecessor returns what a new declaration was, or nil.
func (m *matching) predecessor(d descriptor) descriptor {
	if old := m.origins[d.FullName()]; old != nil || d.IsPlaceholder() {
		return old
	}
	if old := m.old.namesake(d); old != nil && m.renamed[old.FullName()] == nil {
		return old
	}
	return nil
}

// fileSuccessor returns what an old file became, or nil.
func (m *matching) fileSuccessor(old fileDesc) fileDesc {
	if file := m.new.files[old.Path()]; file != nil {
		return file
	}
	return m.movedFiles[old.Path()]
}

// sameType reports whether two messages or enums are one type, be it renamed. Differences inside
// such a type are reported where it is declared, not where it is used.
func (m *matching) sameType(old, d descriptor) bool {
	if old.IsPlaceholder() || d.IsPlaceholder() {
		return nameOf(old) == nameOf(d)
	}
	if successor := m.renamed[old.FullName()]; successor != nil {
		return successor.FullName() == d.FullName()
	}
	return old.FullName() == d.FullName() && noun(old) == noun(d)
}

// sameElement reports whether two fields hold values of one type, whatever their cardinality.
func (m *matching) sameElement(old, field fieldDesc) bool {
	if old.IsMap() != field.IsMap() || old.IsMap() && old.MapKey().Kind() != field.MapKey().Kind() {
		return false
	}
	if from, to := namedType(old), namedType(field); from != nil && to != nil {
		return m.sameType(from, to)
	}
	return schema.Element(old).Kind() == schema.Element(field).Kind()
}

// packageVanished reports whether nothing is left under a package's name.
func packageVanished(name fullName, from, to *revision) bool {
	return len(to.packages[name]) == 0 && !slices.ContainsFunc(from.packages[name], func(file fileDesc) bool {
		if other := to.files[file.Path()]; other != nil && other.Package() == name {
			return true
		}
		return slices.ContainsFunc(declarations(file), func(d descriptor) bool { return to.namesake(d) != nil })
	})
}

// dialect returns the JSON by which a declaration is judged.
func (m *matching) dialect(d descriptor) schema.Dialect {
	switch m.options.Dialect {
	case DialectProtoJSON:
		return schema.ProtoJSON
	case DialectKubernetes:
		return schema.Kubernetes
	}
	file := d.ParentFile()
	dialect, known := m.dialects[file]
	if !known {
		dialect = schema.DialectOf(file)
		m.dialects[file] = dialect
	}
	return dialect
}
