// Package match decides which element of a new schema revision each old element became.
// It judges nothing: the rules in package diff read its [Result].
//
// Declarations (messages, enums, extensions and services) are paired by full name, and those left
// over by the evidence in renames.go. Members (fields, oneofs, enum values and rpcs) are paired
// within their parent, in members.go and values.go.
//
// No decision depends on anything outside the changed packages and the files that use them, so
// matching that part of a tree gives the same pairs as matching all of it.
package match

import (
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/protodiff/protodiff/diff/internal/element"
	"github.com/protodiff/protodiff/internal/parallel"
	"github.com/protodiff/protodiff/internal/schema"
)

// A Result is the correspondence between two revisions. It does not change after [Revisions]
// returns, so it is safe for concurrent use. Callers must not modify the slices that it returns.
type Result struct {
	Before, After *Revision

	// renamedTo maps the old full name of a renamed or moved declaration or rpc to its new
	// descriptor, and renamedFrom maps the new full name to the old descriptor.
	renamedTo, renamedFrom map[protoreflect.FullName]protoreflect.Descriptor
	// renamedPackages maps the old name of a renamed package to its new name.
	renamedPackages map[protoreflect.FullName]protoreflect.FullName
	// movedFiles maps the path of a removed file to the file that replaced it.
	movedFiles map[string]protoreflect.FileDescriptor

	packages []FilePair
	files    []File
}

// Revisions pairs the elements of two revisions, given the files of each API.
func Revisions(before, after []protoreflect.FileDescriptor) *Result {
	revisions := parallel.Map([][]protoreflect.FileDescriptor{before, after}, NewRevision)
	r := &Result{
		Before: revisions[0], After: revisions[1],
		renamedTo: map[protoreflect.FullName]protoreflect.Descriptor{}, renamedFrom: map[protoreflect.FullName]protoreflect.Descriptor{},
		renamedPackages: map[protoreflect.FullName]protoreflect.FullName{},
	}
	findRenames(r)
	r.movedFiles = findMovedFiles(r)
	r.packages, r.files = listPairs(r)
	return r
}

// NewOf returns what an old declaration became, or nil.
func (r *Result) NewOf(old protoreflect.Descriptor) protoreflect.Descriptor {
	if d := r.renamedTo[old.FullName()]; d != nil || old.IsPlaceholder() {
		return d
	}
	return r.After.findSameName(old)
}

// OldOf returns what a new declaration was, or nil.
func (r *Result) OldOf(d protoreflect.Descriptor) protoreflect.Descriptor {
	if old := r.renamedFrom[d.FullName()]; old != nil || d.IsPlaceholder() {
		return old
	}
	if old := r.Before.findSameName(d); old != nil && r.renamedTo[old.FullName()] == nil {
		return old
	}
	return nil
}

// NewName returns the new full name of an old declaration. It returns the name unchanged unless
// the declaration was renamed or moved.
func (r *Result) NewName(old protoreflect.FullName) protoreflect.FullName {
	if d := r.renamedTo[old]; d != nil {
		return d.FullName()
	}
	return old
}

// NewFile returns what an old file became, or nil.
func (r *Result) NewFile(old protoreflect.FileDescriptor) protoreflect.FileDescriptor {
	if file := r.After.File(old.Path()); file != nil {
		return file
	}
	return r.movedFiles[old.Path()]
}

// WasMerged reports whether an old file became part of a different file that already existed.
func (r *Result) WasMerged(p FilePair) bool {
	return p.Old.Path() != p.New.Path() && r.Before.File(p.New.Path()) != nil
}

// NewPackage returns the new name of an old package. It returns the name unchanged unless the
// package was renamed.
func (r *Result) NewPackage(old protoreflect.FullName) protoreflect.FullName {
	if name, renamed := r.renamedPackages[old]; renamed {
		return name
	}
	return old
}

// SameType reports whether an old and a new message or enum are the same type, possibly renamed.
// Differences inside such a type are reported where it is declared, not where it is used.
func (r *Result) SameType(before, after protoreflect.Descriptor) bool {
	if before.IsPlaceholder() || after.IsPlaceholder() {
		return element.Name(before) == element.Name(after)
	}
	return r.NewName(before.FullName()) == after.FullName() && element.KindOf(before) == element.KindOf(after)
}

// SameValueType reports whether two fields hold values of the same type. A singular field and a
// list can; a map can only with another map that has the same key type.
func (r *Result) SameValueType(before, after protoreflect.FieldDescriptor) bool {
	if before.IsMap() != after.IsMap() || before.IsMap() && before.MapKey().Kind() != after.MapKey().Kind() {
		return false
	}
	if from, to := schema.NamedType(before), schema.NamedType(after); from != nil && to != nil {
		return r.SameType(from, to)
	}
	return schema.Element(before).Kind() == schema.Element(after).Kind()
}

// isShared reports whether both revisions have the identical descriptor for a file, in which case
// neither the file nor its imports changed.
func (r *Result) isShared(file protoreflect.FileDescriptor) bool {
	return r.Before.File(file.Path()) == r.After.File(file.Path())
}
