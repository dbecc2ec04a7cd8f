// Package report writes the result of a comparison, with one function for each format.
package report

import (
	"cmp"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/protodiff/protodiff/diff"
	"github.com/protodiff/protodiff/internal/policy"
	"github.com/protodiff/protodiff/internal/suggest"
)

// A Format is one way to write a result.
type Format struct {
	Name  string
	Write func(w io.Writer, r *Result) error
	// Extension is the ending of a file name that asks for this format.
	Extension string
	// FromRoot tells that its paths start at Result.Root.
	FromRoot bool
}

var formats = []Format{
	{Name: "text", Write: writeText, Extension: ".txt"},
	{Name: "json", Write: writeJSON, Extension: ".json"},
	{Name: "markdown", Write: writeMarkdown, Extension: ".md", FromRoot: true},
	{Name: "html", Write: writeHTML, Extension: ".html"},
	{Name: "github", Write: writeGitHub, FromRoot: true},
	{Name: "gitlab", Write: writeGitLab, FromRoot: true},
	{Name: "sarif", Write: writeSARIF, Extension: ".sarif", FromRoot: true},
	{Name: "junit", Write: writeJUnit, Extension: ".xml", FromRoot: true},
}

// FormatNames returns the name of every format.
func FormatNames() []string {
	var names []string
	for _, format := range formats {
		names = append(names, format.Name)
	}
	return names
}

// FormatNamed returns the format of that name.
func FormatNamed(name string) (Format, error) {
	if i := slices.Index(FormatNames(), name); i >= 0 {
		return formats[i], nil
	}
	return Format{}, fmt.Errorf("unknown format %q; %s", name, suggest.Hint(name, FormatNames()))
}

// FormatFor returns the name of the format that a file's name asks for, or "text".
func FormatFor(path string) string {
	for _, format := range formats {
		if format.Extension != "" && strings.EqualFold(filepath.Ext(path), format.Extension) {
			return format.Name
		}
	}
	return "text"
}

// A Result is all that a report tells.
type Result struct {
	policy.Verdict
	// Old and New name the two revisions for people.
	Old, New string
	// OldSource and NewSource return the text of a position's file, or nil.
	OldSource, NewSource func(file string) []byte
	// Warnings say what was not checked.
	Warnings []string
	// ListAll makes the text list safe and ignored changes too.
	ListAll bool
	// Hint is what to do next if the gate failed.
	Hint string

	// Root is the top of the repository, or outside of one the same as WorkDir. Both are absolute.
	Root, WorkDir string
	ToolVersion   string
	Color         bool
}

// statuses are the words that head a finding, worst first.
var statuses = []string{"breaking", "risky", string(policy.Accepted), string(policy.Allowed), string(policy.Ignored), "safe"}

// status returns the kind of a finding's waiver, or else its level.
func status(f *policy.Finding) string {
	if f.Waiver != nil {
		return string(f.Waiver.Kind)
	}
	return f.Level.String()
}

// needsAttention tells whether a reviewer should see the finding.
func needsAttention(f *policy.Finding) bool {
	return f.Level > diff.Safe && !f.Waived(policy.Ignored)
}

// worstFirst returns the findings with those that fail first, and then by status.
func worstFirst(findings []policy.Finding) []*policy.Finding {
	sorted := make([]*policy.Finding, len(findings))
	for i := range findings {
		sorted[i] = &findings[i]
	}
	rank := func(f *policy.Finding) int {
		if f.Fails {
			return slices.Index(statuses, status(f)) - len(statuses)
		}
		return slices.Index(statuses, status(f))
	}
	slices.SortStableFunc(sorted, func(a, b *policy.Finding) int { return rank(a) - rank(b) })
	return sorted
}

// split returns the findings that need attention and the rest, each worst first.
func split(findings []policy.Finding) (notable, rest []*policy.Finding) {
	for _, f := range worstFirst(findings) {
		if needsAttention(f) {
			notable = append(notable, f)
		} else {
			rest = append(rest, f)
		}
	}
	return notable, rest
}

// Summary counts the findings and names the next version.
func (r *Result) Summary() string {
	if len(r.Findings) == 0 {
		return "No changes."
	}
	return fmt.Sprintf("%s. Next version: %s.", counts(r.Findings), r.Bump)
}

func (r *Result) comparedText() string {
	if r.New == "." {
		return fmt.Sprintf("Compared with %s.", r.Old)
	}
	return fmt.Sprintf("Compared %s with %s.", r.New, r.Old)
}

func counts(findings []policy.Finding) string {
	count := map[string]int{}
	for i := range findings {
		count[status(&findings[i])]++
	}
	parts := []string{fmt.Sprintf("%d breaking, %d risky, %d safe", count["breaking"], count["risky"], count["safe"])}
	for _, kind := range []policy.WaiverKind{policy.Accepted, policy.Allowed, policy.Ignored} {
		if n := count[string(kind)]; n > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", n, kind))
		}
	}
	return strings.Join(parts, ", ")
}

// largeReport is the number of findings above which a report opens with a summary.
const largeReport = 20

// A tally counts the findings of one package or rule.
type tally struct {
	name                   string
	breaking, risky, other int
}

// tallyBy groups findings, the worst group first.
func tallyBy(findings []*policy.Finding, nameOf func(*policy.Finding) string) []tally {
	var tallies []tally
	index := map[string]int{}
	for _, f := range findings {
		name := nameOf(f)
		if _, ok := index[name]; !ok {
			index[name] = len(tallies)
			tallies = append(tallies, tally{name: name})
		}
		switch t := &tallies[index[name]]; {
		case f.Waiver != nil || f.Level == diff.Safe:
			t.other++
		case f.Level == diff.Breaking:
			t.breaking++
		default:
			t.risky++
		}
	}
	slices.SortFunc(tallies, func(a, b tally) int {
		return cmp.Or(b.breaking-a.breaking, b.risky-a.risky, b.other-a.other, cmp.Compare(a.name, b.name))
	})
	return tallies
}

// A grouping is one table of a large report's summary.
type grouping struct {
	heading string
	tallies []tally
}

// groupings returns the summary by package and by rule. Past the worst few, groups share a row.
func groupings(findings []*policy.Finding) []grouping {
	const rows = 15
	all := []grouping{
		{"Package", tallyBy(findings, packageOf)},
		{"Rule", tallyBy(findings, func(f *policy.Finding) string { return f.Rule })},
	}
	for i, g := range all {
		if len(g.tallies) <= rows+1 {
			continue
		}
		rest := tally{name: fmt.Sprintf("%d more", len(g.tallies)-rows)}
		for _, t := range g.tallies[rows:] {
			rest.breaking, rest.risky, rest.other = rest.breaking+t.breaking, rest.risky+t.risky, rest.other+t.other
		}
		all[i].tallies = slices.Replace(g.tallies, rows, len(g.tallies), rest)
	}
	return all
}

func packageOf(f *policy.Finding) string { return cmp.Or(f.Package, "(no package)") }

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
