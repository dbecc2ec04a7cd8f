package diff

import (
	"cmp"
	"embed"
	"slices"
	"strings"
	"sync"

	"golang.org/x/tools/txtar"

	"github.com/protodiff/protodiff/diff/internal/element"
	"github.com/protodiff/protodiff/diff/internal/match"
)

// A Rule describes one kind of change.
type Rule struct {
	// ID is permanent.
	ID string
	// Summary says in one sentence what the rule finds.
	Summary string
	// Reason says who is affected, and when.
	Reason string
	// Example is an edit that the rule finds. Its lines start with "-", "+" or a space,
	// and the last is a comment with the verdict.
	Example string
}

// examples holds one fixture for each rule. The tests run them.
//
//go:embed examples/*.txtar
var examples embed.FS

// Rules returns every rule, sorted by ID.
func Rules() []Rule { return slices.Clone(allRules()) }

var allRules = sync.OnceValue(func() []Rule {
	rules := slices.Concat(
		packageRules.describe(), fileRules.describe(), declarationRules.describe(), reservationRules.describe(),
		fieldRules.describe(), fieldTypeRules.describe(), oneofRules.describe(), enumRules.describe(), valueRules.describe(),
		rpcRules.describe(), routeRules.describe(), constraintRules.describe(), optionRules.describe(),
		goStructRules.describe(), javaRules.describe(), paginationRules.describe(),
	)
	slices.SortFunc(rules, func(a, b Rule) int { return strings.Compare(a.ID, b.ID) })
	return rules
})

var verdictPunctuation = strings.NewReplacer("=", " ", " ", ", ")

// exampleOf returns the .proto files of a rule's fixture, followed by the verdict that the fixture expects.
func exampleOf(id string) string {
	fixture, _ := examples.ReadFile("examples/" + id + ".txtar") // A test checks that it exists.
	files := txtar.Parse(fixture).Files
	var example strings.Builder
	for _, file := range files {
		if file.Name == "want" {
			_, verdict, _ := strings.Cut("\n"+string(file.Data), "\n"+id+" ")
			verdict, _, _ = strings.Cut(verdict, "\n")
			example.WriteString(" // Verdict: " + verdictPunctuation.Replace(verdict) + "\n")
			continue
		}
		if len(files) > 2 {
			example.WriteString(" // " + file.Name + "\n")
		}
		example.Write(file.Data)
	}
	return example.String()
}

// A rule finds one kind of change in pairs of elements of type D.
type rule[D, Parent descriptor] struct {
	id, summary, reason string
	// on is the status of the pairs that check receives. The default is match.Kept.
	on match.Status
	// kind is the kind of the rule's changes. The default follows from on.
	kind Kind
	// supersedes lists the rules whose findings are dropped for a pair in which this rule finds something.
	supersedes []string
	// check returns nil if there is nothing to report.
	check func(*comparison, match.Pair[D, Parent]) []finding
}

// A ruleTable holds the rules for one kind of pair.
type ruleTable[D, Parent descriptor] []rule[D, Parent]

// anyRules is a table of rules that apply to more than one kind of element.
type anyRules = ruleTable[descriptor, descriptor]

func (t ruleTable[D, Parent]) describe() []Rule {
	rules := make([]Rule, len(t))
	for i, r := range t {
		rules[i] = Rule{ID: r.id, Summary: r.summary, Reason: r.reason, Example: exampleOf(r.id)}
	}
	return rules
}

var defaultKinds = [...]Kind{match.Kept: Changed, match.Added: Added, match.Removed: Removed}

// apply appends what the table's rules find in a pair, except the findings of superseded rules.
func (t ruleTable[D, Parent]) apply(findings []finding, c *comparison, p match.Pair[D, Parent]) []finding {
	status, start := p.Status(), len(findings)
	var superseded []string
	for i := range t {
		r := &t[i]
		if r.on != status {
			continue
		}
		for _, f := range r.check(c, p) {
			f.rule, f.kind, f.pair = r.id, cmp.Or(r.kind, defaultKinds[status]), p.Any()
			f.mergeDirections()
			findings, superseded = append(findings, f), append(superseded, r.supersedes...)
		}
	}
	if superseded == nil {
		return findings
	}
	kept := slices.DeleteFunc(findings[start:], func(f finding) bool { return slices.Contains(superseded, f.rule) })
	return findings[:start+len(kept)]
}

// An anyCheck is the check function of a rule in an anyRules table.
type anyCheck = func(*comparison, match.AnyPair) []finding

// forKind restricts a check to one kind of declaration. A field that became an extension counts as an extension.
func forKind(kind element.Kind, check anyCheck) anyCheck {
	return func(c *comparison, p match.AnyPair) []finding {
		if actual := element.KindOf(p.Subject()); actual == kind || actual == element.Field && kind == element.Extension {
			return check(c, p)
		}
		return nil
	}
}

// ifOptionsDiffer restricts a check to elements of type D whose options differ.
func ifOptionsDiffer[D descriptor](check func(c *comparison, before, after D) []finding) anyCheck {
	return func(c *comparison, p match.AnyPair) []finding {
		if before, ok := p.Old.(D); ok && c.optionsDiffer(p.Old, p.New) {
			return check(c, before, p.New.(D))
		}
		return nil
	}
}
