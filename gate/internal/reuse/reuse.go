// Package reuse finds field and enum numbers that one release removed and a later release used again.
// No comparison of two consecutive releases can show that.
package reuse

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/protodiff/protodiff/diff"
	"github.com/protodiff/protodiff/internal/location"
)

// Rule describes the changes that a Tracker finds.
var Rule = diff.Rule{
	ID:      "dropped-number-reused",
	Summary: "A field or enum number that an earlier release removed is used again with a different meaning.",
	Reason: "Stored data and clients from before the removal still use the number, which is now read as the new field or value. " +
		"Between two consecutive releases it looks like a plain addition, so only 'history' and 'check --history' find it.",
}

// A Tracker records the numbers that a series of revisions removed. The zero value is ready to use.
type Tracker struct {
	removed map[slot][]removedMember
	// reused has at most one change for each module.
	reused map[slot][]diff.Change
}

// A slot is one number of a message or an enum.
type slot struct {
	owner  protoreflect.FullName
	number int32
}

// A removedMember records the name and type that a number had before a release removed it.
// It holds no descriptor, so that old revisions can be garbage collected.
type removedMember struct {
	name     protoreflect.Name
	typeName string
	// lastIn names the last release that had the member, and removedIn the first that did not.
	lastIn, removedIn string
	// file is where the member was declared.
	file string
}

func (m removedMember) String() string { return strings.TrimSpace(m.typeName + " " + string(m.name)) }

// A Step is the comparison of one revision with the next. The revisions need only hold the files that differ.
type Step struct {
	// From and To name the revisions for people.
	From, To      string
	Before, After diff.Revision
	Changes       []diff.Change
	// InOtherModule, if not nil, reports whether a file belongs to another module than the revisions do.
	InOtherModule func(file string) bool
}

// Record adds the next step, and returns the reuses that it introduced.
func (t *Tracker) Record(step Step) []diff.Change {
	if t.removed == nil {
		t.removed, t.reused = map[slot][]removedMember{}, map[slot][]diff.Change{}
	}
	defer t.setAside(step.InOtherModule)()
	renamed := renamesIn(step)
	t.removed, t.reused = moveOwners(t.removed, renamed), moveOwners(t.reused, renamed)
	before, after := indexOf(step.Before.Files, renamed), indexOf(step.After.Files, nil)

	for s, member := range before.members {
		if after.members[s] == nil {
			t.removed[s] = append(t.removed[s], removedMember{member.Name(), typeName(member), step.From, step.To, positionOf(member, step.Before).File})
			delete(t.reused, s)
		}
	}
	var found []diff.Change
	for s, member := range after.members {
		previous, conflict := lastConflict(t.removed[s], member)
		alreadyReused := len(t.reused[s]) > 0
		// Package diff already reports the use of a number that was reserved.
		isNew := before.members[s] == nil && !before.reserves(s)
		if !conflict {
			delete(t.reused, s)
		} else if isNew || alreadyReused {
			t.reused[s] = []diff.Change{newChange(s, previous, member, step.After)}
			if isNew {
				found = append(found, t.reused[s]...)
			}
		}
	}
	return sorted(found)
}

// Current returns the reuses that the last revision still has, whichever step introduced them.
func (t *Tracker) Current() []diff.Change {
	return sorted(slices.Concat(slices.Collect(maps.Values(t.reused))...))
}

// Merge returns changes with the reuses added. Each reuse replaces the safe addition that package diff reported for it.
func Merge(changes, reuses []diff.Change) []diff.Change {
	type member struct{ name, file string }
	reused := map[member]bool{}
	for i := range reuses {
		reused[member{reuses[i].Subject, reuses[i].New.File}] = true
	}
	kept := slices.DeleteFunc(slices.Clone(changes), func(change diff.Change) bool {
		return change.Kind == diff.Added && change.Impact.Worst() == diff.Safe && change.New != nil && reused[member{change.Subject, change.New.File}]
	})
	return append(kept, reuses...)
}

func sorted(changes []diff.Change) []diff.Change {
	slices.SortFunc(changes, func(a, b diff.Change) int {
		return cmp.Or(cmp.Compare(a.New.File, b.New.File), a.New.Line-b.New.Line, cmp.Compare(a.Subject, b.Subject))
	})
	return changes
}

// lastConflict returns the most recently removed member whose name or type differs from that of member.
func lastConflict(removed []removedMember, member protoreflect.Descriptor) (removedMember, bool) {
	for _, m := range slices.Backward(removed) {
		same := m.name == member.Name() && m.typeName == typeName(member)
		if value, ok := member.(protoreflect.EnumValueDescriptor); ok {
			alias := value.Parent().(protoreflect.EnumDescriptor).Values().ByName(m.name)
			same = alias != nil && alias.Number() == value.Number()
		}
		if !same {
			return m, true
		}
	}
	return removedMember{}, false
}

func newChange(s slot, previous removedMember, member protoreflect.Descriptor, revision diff.Revision) diff.Change {
	now := removedMember{name: member.Name(), typeName: typeName(member)}
	element, subject := diff.ElementField, string(member.FullName())
	switch d := member.(type) {
	case protoreflect.EnumValueDescriptor:
		element, subject = diff.ElementValue, string(s.owner.Append(d.Name()))
	case protoreflect.FieldDescriptor:
		if d.IsExtension() {
			element = diff.ElementExtension
		}
	}
	return diff.Change{
		Rule: Rule.ID, Kind: diff.Changed, Element: element, Subject: subject, NewName: subject,
		Package: string(member.ParentFile().Package()),
		From:    fmt.Sprintf("%s = %d", previous, s.number), To: fmt.Sprintf("%s = %d", now, s.number),
		Message: fmt.Sprintf("%s reuses number %d, which was %s in %s and was dropped in %s", subject, s.number, previous, previous.lastIn, previous.removedIn),
		Advice:  fmt.Sprintf("Give %s a number that was never used, and add `reserved %d;` to %s.", member.Name(), s.number, s.owner.Name()),
		Impact:  diff.Impact{Wire: diff.Breaking},
		// Reuse counts in both directions.
		Directions: &diff.Directions{Backward: diff.Encodings{Wire: diff.Breaking}, Forward: diff.Encodings{Wire: diff.Breaking}},
		Rollout:    diff.NoRollout,
		New:        positionOf(member, revision),
	}
}

func positionOf(member protoreflect.Descriptor, revision diff.Revision) *diff.Position {
	position := &diff.Position{File: member.ParentFile().Path()}
	if revision.Path != nil {
		position.File = revision.Path(position.File)
	}
	if at := location.Of(member); at.Path != nil {
		position.Line, position.Column = at.StartLine+1, at.StartColumn+1
		position.EndLine, position.EndColumn = at.EndLine+1, at.EndColumn+1
	}
	return position
}
