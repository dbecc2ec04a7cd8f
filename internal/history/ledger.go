package history

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/protodiff/protodiff/diff"
)

// ReuseRule is the ID of the one rule that needs more than two revisions.
const ReuseRule = "dropped-number-reused"

// Rules returns the rules that only a series of revisions can break.
func Rules() []diff.Rule {
	return []diff.Rule{{
		ID:      ReuseRule,
		Summary: "A field or enum number that an earlier release dropped is used again, with another meaning.",
		Reason: "Stored data and clients from before the removal still carry the number, and are now read as the new field or value. " +
			"Between any two neighbouring releases it looks like a plain addition, so only 'history' and 'check --history' find it.",
	}}
}

// A Ledger remembers the numbers that a series of revisions dropped. The zero value is ready to use.
type Ledger struct {
	dropped map[slot][]tenant
	reused  map[slot]diff.Change
}

// A slot is one number of a message or an enum.
type slot struct {
	owner  protoreflect.FullName
	number int32
}

// A tenant is what a slot meant until a release dropped it. It holds no descriptor, so revisions can be freed.
type tenant struct {
	name               protoreflect.Name
	typeName           string
	lastIn, droppedFor string
}

func (t tenant) String() string { return strings.TrimSpace(t.typeName + " " + string(t.name)) }

// A Step leads from one revision to the next. Both need only hold the files that differ.
type Step struct {
	// From and To name the revisions for people.
	From, To      string
	Before, After diff.Revision
	Changes       []diff.Change
}

// Record takes the next step, and returns the reuses that it brought.
func (l *Ledger) Record(step Step) []diff.Change {
	if l.dropped == nil {
		l.dropped, l.reused = map[slot][]tenant{}, map[slot]diff.Change{}
	}
	renamed := renamesIn(step.Changes)
	l.dropped, l.reused = moveOwners(l.dropped, renamed), moveOwners(l.reused, renamed)
	before, after := indexOf(step.Before.Files, renamed), indexOf(step.After.Files, nil)

	for s, member := range before.members {
		if after.members[s] == nil {
			l.dropped[s] = append(l.dropped[s], tenant{member.Name(), typeName(member), step.From, step.To})
			delete(l.reused, s)
		}
	}
	var found []diff.Change
	for s, member := range after.members {
		previous, conflict := conflictOf(l.dropped[s], member)
		_, standing := l.reused[s]
		// Taking a reserved number is something that two revisions show.
		fresh := before.members[s] == nil && !before.reserves(s)
		if !conflict {
			delete(l.reused, s)
		} else if fresh || standing {
			l.reused[s] = reuse(s, previous, member, step.After)
			if fresh {
				found = append(found, l.reused[s])
			}
		}
	}
	return sorted(found)
}

// Standing returns the reuses that the last revision still has, whichever step brought them.
func (l *Ledger) Standing() []diff.Change { return sorted(slices.Collect(maps.Values(l.reused))) }

func sorted(changes []diff.Change) []diff.Change {
	slices.SortFunc(changes, func(a, b diff.Change) int {
		return cmp.Or(cmp.Compare(a.New.File, b.New.File), a.New.Line-b.New.Line, cmp.Compare(a.Subject, b.Subject))
	})
	return changes
}

// conflictOf returns the latest tenant that meant something else than member does.
func conflictOf(tenants []tenant, member protoreflect.Descriptor) (tenant, bool) {
	for _, t := range slices.Backward(tenants) {
		same := t.name == member.Name() && t.typeName == typeName(member)
		if value, ok := member.(protoreflect.EnumValueDescriptor); ok {
			alias := value.Parent().(protoreflect.EnumDescriptor).Values().ByName(t.name)
			same = alias != nil && alias.Number() == value.Number()
		}
		if !same {
			return t, true
		}
	}
	return tenant{}, false
}

func reuse(s slot, previous tenant, member protoreflect.Descriptor, revision diff.Revision) diff.Change {
	now := tenant{name: member.Name(), typeName: typeName(member)}
	subject := string(member.FullName())
	if _, ok := member.(protoreflect.EnumValueDescriptor); ok {
		subject = string(s.owner.Append(member.Name()))
	}
	return diff.Change{
		Rule: ReuseRule, Kind: diff.Changed, Subject: subject, Package: string(member.ParentFile().Package()),
		From: fmt.Sprintf("%s = %d", previous, s.number), To: fmt.Sprintf("%s = %d", now, s.number),
		Message: fmt.Sprintf("%s reuses number %d, which was %s in %s and was dropped in %s", subject, s.number, previous, previous.lastIn, previous.droppedFor),
		Advice:  fmt.Sprintf("Give %s a number that was never used, and add `reserved %d;` to %s.", member.Name(), s.number, s.owner.Name()),
		Impact:  diff.Impact{Wire: diff.Breaking},
		New:     positionOf(member, revision),
	}
}

func positionOf(member protoreflect.Descriptor, revision diff.Revision) *diff.Position {
	position := &diff.Position{File: member.ParentFile().Path()}
	if revision.Path != nil {
		position.File = revision.Path(position.File)
	}
	if at := member.ParentFile().SourceLocations().ByDescriptor(member); at.Path != nil {
		position.Line, position.Column = at.StartLine+1, at.StartColumn+1
		position.EndLine, position.EndColumn = at.EndLine+1, at.EndColumn+1
	}
	return position
}
