package diff

import (
	"fmt"
	"slices"
	"strings"
)

// A replacement is a message or enum whose place another one took.
type replacement struct {
	old, new descriptor
	// wire and json say on which encodings the members of the two types meet.
	wire, json bool
	// direct says that they are the types of the field's values, so that a witness can enter them.
	direct bool
	// zeroUnsent says that the field has no presence, so that it never carries an enum's zero.
	zeroUnsent bool
}

// A visit is a replacement met inside another.
type visit struct {
	replacement
	// outer is the visit whose field led here, or nil for the outermost.
	outer *visit
	field fieldPair
}

// trail returns the fields that lead from the outermost replacement to this one.
func (v *visit) trail() (fields []fieldPair) {
	for ; v.outer != nil; v = v.outer {
		fields = append(fields, v.field)
	}
	slices.Reverse(fields)
	return fields
}

// An innerFinding is a difference between replaced types, with the part of its impact that shows outside.
type innerFinding struct {
	*finding
	harm Impact
	in   *visit
}

// maxDifferencesNamed keeps a message short.
const maxDifferencesNamed = 3

// lookInside compares replaced types by the same rules as two revisions of one type, nearest
// differences first, and adds the harm to the finding. Each pair of types is entered once, which
// ends recursion.
func (c *comparison) lookInside(f *finding) {
	var queue []*visit
	for _, r := range f.replaced {
		queue = append(queue, &visit{replacement: r})
	}
	seen := map[replacement]bool{}
	for ; len(queue) > 0; queue = queue[1:] {
		v := queue[0]
		if seen[v.replacement] {
			continue
		}
		seen[v.replacement] = true
		findings := c.differences(anyPair{old: v.old, new: v.new})
		for i := range findings {
			inner := &findings[i]
			for _, r := range inner.replaced {
				r.wire, r.json, r.direct = r.wire && v.wire, r.json && v.json, r.direct && v.direct
				field, _ := fieldsOf(inner.at)
				queue = append(queue, &visit{r, v, field})
			}
			// Another type has another past, so it need not reserve what this one did.
			if inner.rule == reservationRemoved || v.zeroUnsent && keepsZero(inner.at) {
				continue
			}
			harm := Impact{Wire: levelIf(v.wire, inner.impact.Wire), JSON: levelIf(v.json, inner.impact.JSON), Behavior: inner.impact.Behavior}
			if harm.Worst() > Safe {
				f.impact = f.impact.Max(harm)
				f.inside = append(f.inside, innerFinding{inner, harm, v})
			}
		}
	}
	slices.SortStableFunc(f.inside, func(a, b innerFinding) int { return b.harm.weight() - a.harm.weight() })
	f.what += describeInside(f)
}

// differences judges two types once, however many fields lead to them.
func (c *comparison) differences(types anyPair) []finding {
	findings, known := c.judged[types]
	if !known {
		findings = c.judgeContents(nil, types, c.followImports)
		c.judged[types] = findings
	}
	return findings
}

func keepsZero(p anyPair) bool {
	old, _ := p.old.(valueDesc)
	value, _ := p.new.(valueDesc)
	return old != nil && value != nil && old.Number() == 0 && value.Number() == 0
}

// weight puts harm to data before harm to behavior.
func (i Impact) weight() int { return 2*int(max(i.Wire, i.JSON)) + int(i.Behavior) }

func describeInside(f *finding) string {
	if len(f.inside) == 0 {
		if len(f.replaced) > 0 && max(f.impact.Wire, f.impact.JSON) == Safe {
			return ", which is compatible in both encodings"
		}
		return ""
	}
	var parts []string
	for _, inner := range f.inside[:min(len(f.inside), maxDifferencesNamed)] {
		// Nothing was removed from the old type: the new one is another.
		isLost := inner.at.fate() == removed && noun(inner.at.old) != "oneof"
		parts = append(parts, inner.place()+" "+choose(isLost, "is lost", inner.what))
	}
	if more := len(f.inside) - len(parts); more > 0 {
		parts = append(parts, fmt.Sprintf("and %d more", more))
	}
	return "; inside, " + strings.Join(parts, "; ")
}

// place is the dotted path from the replaced type to the finding.
func (f innerFinding) place() string {
	var names []string
	for _, step := range f.in.trail() {
		names = append(names, string(step.old.Name()))
	}
	if f.at.oldIn != nil {
		names = append(names, string(f.at.subject().Name()))
	}
	if names == nil {
		return "the " + noun(f.at.old)
	}
	return strings.Join(names, ".")
}

// fieldsOf returns a pair as a pair of fields, if it is one.
func fieldsOf(p anyPair) (fields fieldPair, ok bool) {
	_, ok = p.subject().(fieldDesc)
	fields.old, _ = p.old.(fieldDesc)
	fields.new, _ = p.new.(fieldDesc)
	fields.oldIn, _ = p.oldIn.(messageDesc)
	fields.newIn, _ = p.newIn.(messageDesc)
	return fields, ok
}
