package site

import (
	"slices"
	"strings"

	"github.com/protodiff/protodiff/diff"
)

// Since is how an API came from an earlier revision.
type Since struct {
	// Name is that revision, for people.
	Name    string
	Changes []diff.Change
	// Narrowed tells that the document is only a part of the API. The page then keeps quiet about the rest.
	Narrowed bool
}

type history struct {
	Since  string
	Count  int
	Groups []changeGroup
}

type changeGroup struct {
	Kind    diff.Kind
	Changes []*change
}

// A change is a sentence about a subject.
type change struct {
	Kind diff.Kind
	// Subject has an ID if the page shows it, or what held it.
	Subject  link
	Sentence string
	// Breaks lists the surfaces on which the change is breaking.
	Breaks string
	// Inner is the subject's own name, where the change stands on what holds or held the subject.
	Inner string

	isOfWhole bool
}

func (b *builder) addHistory(since *Since) {
	successors := newSuccessors(since.Changes)
	byKind := map[diff.Kind][]*change{}
	for i := range since.Changes {
		c := &since.Changes[i]
		target, exact := b.locate(c, successors)
		if since.Narrowed && (target == nil || !exact && (target.parent == nil || c.Kind != diff.Removed)) {
			continue
		}
		told := tell(c)
		if target != nil {
			told.Subject.ID = target.ID
			target.record(told, exact)
		}
		byKind[c.Kind] = append(byKind[c.Kind], told)
	}
	b.History = &history{Since: since.Name}
	for _, kind := range []diff.Kind{diff.Removed, diff.Changed, diff.Deprecated, diff.Added} {
		if changes := byKind[kind]; changes != nil {
			b.History.Groups = append(b.History.Groups, changeGroup{kind, changes})
			b.History.Count += len(changes)
		}
	}
	// Of a new package or service, the comparison lists nothing that it holds.
	for _, p := range b.Packages {
		for _, t := range p.Types {
			t.inheritNovelty(b.elements[parentName(t.ID)])
		}
		for _, s := range p.Services {
			s.inheritNovelty(&p.element)
			for _, r := range s.RPCs {
				r.inheritNovelty(&s.element)
			}
		}
	}
}

func (e *element) inheritNovelty(from *element) {
	if from != nil && from.Mark == diff.Added && e.Mark == "" {
		e.Mark = diff.Added
	}
}

func tell(c *diff.Change) *change {
	told := &change{Kind: c.Kind, Subject: link{Text: c.Subject}, Sentence: strings.TrimPrefix(c.Message, c.Subject), isOfWhole: isWhole(c)}
	if !strings.HasPrefix(c.Message, c.Subject) {
		told.Sentence = ": " + c.Message
	}
	var broken []string
	for _, surface := range diff.Surfaces() {
		if c.Impact.On(surface) == diff.Breaking {
			broken = append(broken, string(surface))
		}
	}
	told.Breaks = strings.Join(broken, ", ")
	return told
}

// record notes a change to the element itself if exact, and else to something in it that the page does not show.
func (e *element) record(c *change, exact bool) {
	mark := diff.Changed
	if !exact {
		c.Inner = strings.TrimPrefix(c.Subject.Text, e.ID+".")
	} else if c.Kind != diff.Removed && (c.Kind != diff.Added || c.isOfWhole) {
		mark = c.Kind
	}
	if mark == diff.Changed { // The other marks say it all.
		e.Changes = append(e.Changes, c)
	}
	if e.Mark == "" || e.Mark == diff.Changed {
		e.Mark = mark
	}
	for holder := e.parent; holder != nil; holder = holder.parent {
		if holder.Mark == "" {
			holder.Mark = diff.Changed
		}
	}
}

// locate finds a change's subject on the page, or else the nearest thing around it.
func (b *builder) locate(c *diff.Change, s *successors) (target *element, exact bool) {
	name := c.Subject
	if c.Old != nil {
		name = s.of(name)
	}
	if strings.HasSuffix(c.Subject, ".proto") && b.elements[parentName(name)] == nil {
		return b.elements[s.of(c.Package)], false
	}
	// A file that left its package took its declarations along.
	for _, moved := range s.packages[c.Package] {
		if there := moved + strings.TrimPrefix(name, c.Package); b.elements[name] == nil && b.elements[there] != nil {
			name = there
		}
	}
	// After a removal, something else may have the name.
	exact = c.Kind != diff.Removed || !isWhole(c)
	if !exact {
		name = parentName(name)
	}
	for ; name != "" && b.elements[name] == nil; name = parentName(name) {
		exact = false
	}
	return b.elements[name], exact
}

// The nouns with which the rules about whole elements start.
var (
	declarationNouns = []string{"package", "message", "enum", "service", "extension"}
	memberNouns      = []string{"field", "enum-value", "rpc", "oneof"}
)

// isWhole tells whether a change adds or removes its subject, rather than a route or an option of it.
func isWhole(c *diff.Change) bool {
	noun := strings.TrimSuffix(c.Rule, "-"+string(c.Kind))
	return c.Old == nil || slices.Contains(declarationNouns, noun) || slices.Contains(memberNouns, noun)
}

// successors lead from the old names, which changes use, to the new ones.
type successors struct {
	fullNames, ownNames map[string]string
	packages            map[string][]string
}

func newSuccessors(changes []diff.Change) *successors {
	s := &successors{map[string]string{}, map[string]string{}, map[string][]string{}}
	for i := range changes {
		switch c, noun := &changes[i], strings.TrimSuffix(changes[i].Rule, "-renamed"); {
		case slices.Contains(declarationNouns, noun):
			s.fullNames[c.Subject] = c.To
		case slices.Contains(memberNouns, noun):
			s.ownNames[c.Subject] = c.To
		case c.Rule == "file-package-changed":
			s.packages[c.From] = append(s.packages[c.From], c.To)
		}
	}
	return s
}

func (s *successors) of(name string) string {
	if renamed, ok := s.fullNames[name]; ok {
		return renamed
	}
	if !strings.Contains(name, ".") {
		return name
	}
	own, ok := s.ownNames[name]
	if !ok {
		own = lastName(name)
	}
	return s.of(parentName(name)) + "." + own
}
