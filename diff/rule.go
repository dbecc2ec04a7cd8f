package diff

import (
	"embed"
	"slices"
	"strings"

	"golang.org/x/tools/txtar"
	"google.golang.org/protobuf/reflect/protoreflect"
)

// A Rule describes one kind of change.
type Rule struct {
	// ID is permanent.
	ID string
	// Summary says in one sentence what the rule finds.
	Summary string
	// Reason says who suffers, and when.
	Reason string
	// Example is an edit that the rule finds. Its lines start with "-", "+" or a space,
	// and the last is a comment with the verdict.
	Example string
}

// examples holds each rule's fixture, which the tests run.
//
//go:embed examples/*.txtar
var examples embed.FS

// Rules returns every rule, sorted by ID.
func Rules() []Rule {
	rules := slices.Concat(
		packageRules.list(), fileRules.list(), declarationRules.list(), numberingRules.list(), oneofRules.list(),
		fieldRules.list(), fieldLifeRules.list(), enumRules.list(), valueRules.list(), rpcRules.list(), routeRules.list(),
		behaviorRules.list(), annotationRules.list(),
	)
	slices.SortFunc(rules, func(a, b Rule) int { return strings.Compare(a.ID, b.ID) })
	for i := range rules {
		rules[i].Example = exampleOf(rules[i].ID)
	}
	return rules
}

func exampleOf(id string) string {
	fixture, _ := examples.ReadFile("examples/" + id + ".txtar")
	files := txtar.Parse(fixture).Files
	var example strings.Builder
	for _, file := range files {
		if file.Name == "want" {
			_, verdict, _ := strings.Cut("\n"+string(file.Data), "\n"+id+" ")
			verdict, _, _ = strings.Cut(verdict, "\n")
			example.WriteString(" // Verdict: " + strings.NewReplacer("=", " ", " ", ", ").Replace(verdict) + "\n")
			continue
		}
		if len(files) > 2 {
			example.WriteString(" // " + file.Name + "\n")
		}
		example.Write(file.Data)
	}
	return example.String()
}

// A rule judges pairs of one sort.
type rule[D, In descriptor] struct {
	id, summary, reason string
	// on is the fate of the pairs that check receives.
	on fate
	// kind is the heading of the changes, if the fate does not tell.
	kind Kind
	// check returns nil if there is nothing to report.
	check func(*matching, pair[D, In]) []finding
}

type table[D, In descriptor] []rule[D, In]

func (t table[D, In]) list() []Rule {
	rules := make([]Rule, len(t))
	for i, r := range t {
		rules[i] = Rule{ID: r.id, Summary: r.summary, Reason: r.reason}
	}
	return rules
}

// judge appends what the table's rules find in a pair.
func (t table[D, In]) judge(findings []finding, m *matching, p pair[D, In]) []finding {
	fate := p.fate()
	for i := range t {
		r := &t[i]
		if r.on != fate {
			continue
		}
		for _, f := range r.check(m, p) {
			f.rule, f.at = r.id, p.plain()
			if f.kind = r.kind; f.kind == "" {
				f.kind = [...]Kind{kept: Changed, added: Added, removed: Removed}[fate]
			}
			findings = append(findings, f)
		}
	}
	return findings
}

// A finding is a rule's verdict on a pair, on its way to becoming a Change.
type finding struct {
	from, to string
	// what completes a sentence that starts with the subject.
	what   string
	advice string
	impact Impact

	// subject replaces the name of the element, and statement its position, by one inside its file.
	subject   string
	statement protoreflect.SourcePath
	// inherited marks the effect of an edit at the top of the file, which is reported once.
	inherited bool
	// replaced lists types that took each other's place. What differs inside adds to the impact.
	replaced []replacement
	// keyOnly says that the field's key or its existence changed, not how its value is written.
	keyOnly bool
	// inURL replaces the json level for a field that travels in a URL.
	inURL *Level
	// probe tells the search for a witness what the pair does not.
	probe probe

	rule string
	kind Kind
	at   anyPair
	// inside holds the harmful findings in the replaced types.
	inside []innerFinding
}

// sourceBreak is the impact of what only generated code notices.
var sourceBreak = Impact{Source: Breaking}

func levelIf(condition bool, level Level) Level {
	if condition {
		return level
	}
	return Safe
}

func choose[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}

// changed words the step from one value to another, either of which may be empty.
func changed(name, from, to string) string {
	switch {
	case from == "":
		return "gained " + name + " " + to
	case to == "":
		return "lost " + name + " " + from
	default:
		return "changed " + name + " from " + from + " to " + to
	}
}

// missingFrom returns the items that others lacks.
func missingFrom[T comparable](others, items []T) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return slices.Contains(others, item) })
}
