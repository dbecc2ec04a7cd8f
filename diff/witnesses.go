package diff

import (
	"cmp"
	"encoding/base64"
	"slices"

	"github.com/protodiff/protodiff/internal/schema"
	"github.com/protodiff/protodiff/internal/witness"
)

// A probe refines the search for a witness. With the zero probe, the search sets the field or
// sends the enum value that the finding is about.
type probe struct {
	// none says that no single message can show the harm.
	none bool
	// omit leaves the field unset.
	omit bool
	// field replaces the finding's own pair, and rival is set beside it.
	field, rival fieldPair
	// packed is an old message to send in an Any.
	packed messageDesc
}

// maxSearches bounds the work for one change on one surface.
const maxSearches = 4

func (c *comparison) witnesses(f *finding) (found []Witness) {
	for _, surface := range []Surface{Wire, JSON} {
		if f.impact.On(surface) == Safe || surface == JSON && c.dialect(f.at.subject()) == schema.Kubernetes {
			continue
		}
		for _, search := range c.searches(f, surface) {
			search.Old.Types, search.New.Types = c.old, c.new
			if w, ok := runSearch(search, surface); ok {
				found = append(found, w)
				break
			}
		}
	}
	return found
}

func runSearch(search witness.Search, surface Surface) (Witness, bool) {
	encoding, text := witness.Binary, base64.StdEncoding.EncodeToString
	if surface == JSON {
		encoding, text = witness.JSON, func(payload []byte) string { return string(payload) }
	}
	w, ok := search.Find(encoding)
	return Witness{
		Surface: surface, Writer: choose(w.OldWrites, "old", "new"), WriterType: string(w.Writer), ReaderType: string(w.Reader),
		Sent: w.Sent, Payload: text(w.Payload), Received: w.Received, Error: w.Refusal,
	}, ok
}

// searches returns the places where the harm may show, the likeliest first.
func (c *comparison) searches(f *finding, surface Surface) (searches []witness.Search) {
	var lead []fieldPair
	if field, ok := fieldsOf(f.at); ok {
		lead = []fieldPair{field}
	}
	for _, inner := range f.inside {
		if len(searches) < maxSearches && inner.in.direct && inner.harm.On(surface) == f.impact.On(surface) {
			searches = appendSearch(searches, inner.finding, slices.Concat(lead, inner.in.trail()))
		}
	}
	if enum, ok := carrierOf(f.at).(enumDesc); ok {
		value, _ := f.at.old.(valueDesc)
		for _, host := range c.hosts(enum, value != nil && isImplicitZero(value)) {
			searches = appendSearch(searches, f, []fieldPair{host})
		}
	}
	if _, ok := f.at.old.(rpcDesc); ok {
		for _, r := range f.replaced {
			searches = append(searches, witness.Search{Old: witness.Side{Message: r.old.(messageDesc)}, New: witness.Side{Message: r.new.(messageDesc)}})
		}
	}
	if old := f.probe.packed; old != nil {
		from, _ := c.old.find(anyName).(messageDesc)
		to, _ := c.new.find(anyName).(messageDesc)
		if from != nil && to != nil {
			searches = append(searches, witness.Search{
				Old: witness.Side{Message: from, Packed: old}, New: witness.Side{Message: to, Packed: c.successor(old).(messageDesc)},
			})
		}
	}
	return appendSearch(searches, f, nil)
}

// appendSearch adds the search for a finding that a trail of fields leads to.
func appendSearch(searches []witness.Search, f *finding, trail []fieldPair) []witness.Search {
	search := witness.Search{Omit: f.probe.omit}
	search.Old.Rival, search.New.Rival = f.probe.rival.old, f.probe.rival.new
	field, isField := fieldsOf(f.at)
	_, isValue := f.at.subject().(valueDesc)
	switch {
	case f.probe.none, f.at.fate() == added && !f.probe.omit && !isValue && f.probe.field.old == nil:
		return searches
	case f.probe.field.old != nil:
		trail = append(trail, f.probe.field)
	case isField:
		trail = append(trail, field)
	case isValue:
		search.Old.Value, _ = f.at.old.(valueDesc)
		search.New.Value, _ = f.at.new.(valueDesc)
		// Where one revision lacks the value, its number is what that side can send.
		search.Old.Value, search.New.Value = cmp.Or(search.Old.Value, search.New.Value), cmp.Or(search.New.Value, search.Old.Value)
	case noun(f.at.subject()) != "enum":
		return searches
	}
	if len(trail) == 0 || trail[0].oldIn == nil || trail[0].newIn == nil {
		return searches
	}
	search.Old.Message, search.New.Message = trail[0].oldIn, trail[0].newIn
	for _, step := range trail {
		search.Old.Path, search.New.Path = append(search.Old.Path, step.old), append(search.New.Path, step.new)
	}
	return append(searches, search)
}

// hosts returns fields that carry an enum unchanged in both revisions, those of its own package first.
// For the zero value, the fields that really send it come before those that leave it out.
func (c *comparison) hosts(enum enumDesc, forZero bool) (hosts []fieldPair) {
	fields := slices.Clone(c.uses().fields[enum.FullName()])
	isForeign := func(field fieldDesc) int { return choose(packageOf(field) != packageOf(enum), 1, 0) }
	isSilent := func(field fieldDesc) int { return choose(forZero && !field.HasPresence() && !isRepeated(field), 1, 0) }
	slices.SortFunc(fields, func(a, b fieldDesc) int {
		return cmp.Or(cmp.Compare(isSilent(a), isSilent(b)), cmp.Compare(isForeign(a), isForeign(b)), cmp.Compare(a.FullName(), b.FullName()))
	})
	for _, old := range fields {
		if len(hosts) == maxSearches {
			break
		}
		message, _ := c.successor(old.ContainingMessage()).(messageDesc)
		var field fieldDesc
		if old.IsExtension() {
			field, _ = c.successor(old).(fieldDesc)
		} else {
			field = fieldIn(message, old)
		}
		if field != nil && field.ContainingMessage() == message && field.Number() == old.Number() && field.JSONName() == old.JSONName() &&
			field.Cardinality() == old.Cardinality() && c.sameElement(old, field) {
			hosts = append(hosts, fieldPair{old, field, old.ContainingMessage(), message})
		}
	}
	return hosts
}
