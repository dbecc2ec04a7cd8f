// Package modules compares each module of an input with its old revision, and merges the results.
package modules

import (
	"cmp"
	"context"
	"slices"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/protodiff/protodiff/diff"
	"github.com/protodiff/protodiff/load"
)

// A Module is the comparison of one module.
type Module struct {
	load.Module
	Changes []diff.Change
}

// A List holds the modules of one input.
type List []Module

// Compare compares the two revisions of each module.
func Compare(ctx context.Context, loaded []load.Module, opts diff.Options) (List, error) {
	list := make(List, len(loaded))
	for i, m := range loaded {
		changes, err := diff.CompareContext(ctx, Revision(m.Before), Revision(m.After), opts)
		if err != nil {
			return nil, err
		}
		list[i] = Module{m, changes}
	}
	return list, nil
}

// Revision returns a schema in the form that package diff takes.
func Revision(schema *load.Schema) diff.Revision {
	return diff.Revision{Files: schema.Files, Path: schema.Path}
}

// A ChangeID is equal for the changes that two comparisons find for the same edit.
type ChangeID struct{ rule, subject, from, to, file string }

// IDOf returns the ID of a change.
func IDOf(c *diff.Change) ChangeID {
	return ChangeID{c.Rule, c.Subject, c.From, c.To, cmp.Or(c.Old, c.New, &diff.Position{}).File}
}

// Changes returns the changes of all modules. A change in a file that several modules import is
// returned once, with the worst verdict that any of them gives it and with the rpcs of them all.
func (l List) Changes() []diff.Change {
	if len(l) == 1 {
		return l[0].Changes
	}
	type firstSeen struct{ module, index int }
	var merged []diff.Change
	seen := map[ChangeID]firstSeen{}
	for module, m := range l {
		for _, change := range m.Changes {
			id := IDOf(&change)
			if first, ok := seen[id]; ok && first.module != module {
				merged[first.index] = combine(merged[first.index], change)
				continue
			}
			seen[id], merged = firstSeen{module, len(merged)}, append(merged, change)
		}
	}
	file := func(c *diff.Change) string { return cmp.Or(c.New, c.Old, &diff.Position{}).File }
	slices.SortStableFunc(merged, func(a, b diff.Change) int { return cmp.Compare(file(&a), file(&b)) })
	return merged
}

// combine returns one change for the two that different modules found for the same edit.
func combine(a, b diff.Change) diff.Change {
	if b.Impact.Worst() > a.Impact.Worst() {
		a, b = b, a
	}
	a.Impact = a.Impact.Max(b.Impact)
	a.Reaches = slices.Concat(a.Reaches, b.Reaches)
	slices.SortFunc(a.Reaches, func(x, y diff.Reach) int { return cmp.Or(cmp.Compare(x.RPC, y.RPC), cmp.Compare(x.In, y.In)) })
	a.Reaches = slices.Compact(a.Reaches)
	return a
}

// Moves returns the new path of each compiled file that kept its import path and was moved, by its old path.
func (l List) Moves() map[string]string {
	moves := map[string]string{}
	for _, m := range l {
		inAfter := map[string]bool{}
		for _, file := range m.After.Files {
			inAfter[file.Path()] = true
		}
		for _, file := range m.Before.Files {
			if from, to := m.Before.Path(file.Path()), m.After.Path(file.Path()); inAfter[file.Path()] && from != to {
				moves[from] = to
			}
		}
	}
	return moves
}

// InOtherThan returns a function that reports whether a file is in the API of another module than
// the one at index i. It returns nil if there is no other.
func (l List) InOtherThan(i int) func(path string) bool {
	if len(l) == 1 {
		return nil
	}
	return func(path string) bool {
		return !l[i].Has(path) && slices.ContainsFunc(l, func(m Module) bool { return m.Has(path) })
	}
}

// Before returns the old revision of all modules.
func (l List) Before() *Schemas { return l.side(func(m Module) *load.Schema { return m.Before }) }

// After returns the new revision of all modules.
func (l List) After() *Schemas { return l.side(func(m Module) *load.Schema { return m.After }) }

func (l List) side(of func(Module) *load.Schema) *Schemas {
	s := &Schemas{owners: map[string]*load.Schema{}}
	for _, m := range l {
		schema := of(m)
		s.all, s.Files = append(s.all, schema), append(s.Files, schema.Files...)
		s.Roots, s.Warnings = append(s.Roots, schema.Roots...), append(s.Warnings, schema.Warnings...)
		for _, file := range schema.Files {
			s.owners[schema.Path(file.Path())] = schema
		}
	}
	return s
}

// Schemas is one revision of all modules. Its fields join those of each [load.Schema].
type Schemas struct {
	Files           []protoreflect.FileDescriptor
	Roots, Warnings []string

	all []*load.Schema
	// owners gives the module that has a file in its API.
	owners map[string]*load.Schema
}

// HasSource reports whether any module has a source file at a path.
func (s *Schemas) HasSource(path string) bool {
	if owner := s.owners[path]; owner != nil {
		return owner.HasSource(path)
	}
	return slices.ContainsFunc(s.all, func(schema *load.Schema) bool { return schema.HasSource(path) })
}

// Source returns the text of the file at a path, or nil.
func (s *Schemas) Source(path string) []byte {
	if owner := s.owners[path]; owner != nil {
		return owner.Source(path)
	}
	for _, schema := range s.all {
		if text := schema.Source(path); text != nil {
			return text
		}
	}
	return nil
}

// Path is like [load.Schema.Path] for the first module. It serves comparisons with
// a descriptor set or a server, which have only one.
func (s *Schemas) Path(importPath string) string { return s.all[0].Path(importPath) }
