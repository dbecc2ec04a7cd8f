package report

import (
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/protodiff/protodiff/diff"
	"github.com/protodiff/protodiff/internal/policy"
	"github.com/protodiff/protodiff/internal/safetext"
)

// commentLimit is the most characters that GitHub takes in a comment. Counting bytes stays below it.
const commentLimit = 65536

// commentMarker lets a workflow find its earlier comment and update it.
const commentMarker = "<!-- protodiff -->\n"

// A comment is Markdown that takes no more once it is full.
type comment struct {
	strings.Builder
	limit int
	// left counts the findings that did not fit.
	left int
}

// add appends a finding's text, unless that or a worse finding did not fit.
func (c *comment) add(text func() string) {
	if c.left == 0 {
		if t := text(); c.Len()+len(t) <= c.limit {
			c.WriteString(t)
			return
		}
	}
	c.left++
}

func writeMarkdown(w io.Writer, r *Result) error {
	const roomForClosingLines = 500
	var unused []string
	for i := range r.Unused {
		unused = append(unused, unusedText(&r.Unused[i]))
	}
	notes := markdownNotes("Not checked", r.Warnings) + markdownNotes("Unused in protodiff.yaml", unused)
	if !r.Passed && r.Hint != "" {
		notes += prose(r.Hint) + "\n"
	}
	c := &comment{limit: commentLimit - len(notes) - roomForClosingLines}
	verdict := "failed"
	if r.Passed {
		verdict = "passed"
	}
	fmt.Fprintf(c, "%s## API check %s\n\n%s\n\n%s\n\n", commentMarker, verdict, r.Summary(), prose(r.comparedText()))

	notable, rest := split(r.Findings)
	if len(r.Findings) > largeReport {
		c.overview(worstFirst(r.Findings))
	}
	quoter := newQuoter(r)
	for i, f := range notable {
		c.add(func() string {
			// Past the worst few, a line each lets many more fit.
			if i >= 2*largeReport {
				return markdownLine(r, f)
			}
			return markdownFinding(r, f, quoter.quote(f))
		})
	}
	if len(rest) > 0 && c.left == 0 {
		fmt.Fprintf(c, "\n<details><summary>%s</summary>\n\n", foldedTitle(rest))
		for _, f := range rest {
			c.add(func() string { return markdownLine(r, f) })
		}
		c.WriteString("\n</details>\n")
	} else {
		c.left += len(rest)
	}
	if c.left > 0 {
		fmt.Fprintf(c, "\n**This report was cut to fit a comment: %s not shown.** The text and JSON reports have all.\n", plural(c.left, "more change"))
	}
	_, err := io.WriteString(w, strings.TrimRight(c.String()+"\n"+notes, "\n")+"\n")
	return err
}

func foldedTitle(rest []*policy.Finding) string {
	if rest[0].Level > diff.Safe {
		return plural(len(rest), "safe or ignored change")
	}
	return plural(len(rest), "safe change")
}

func (c *comment) overview(findings []*policy.Finding) {
	for _, g := range groupings(findings) {
		fmt.Fprintf(c, "| %s | Breaking | Risky | Other |\n|---|--:|--:|--:|\n", g.heading)
		for _, row := range g.tallies {
			fmt.Fprintf(c, "| %s | %d | %d | %d |\n", prose(shorten(row.name, 100)), row.breaking, row.risky, row.other)
		}
		c.WriteString("\n")
	}
}

func markdownFinding(r *Result, f *policy.Finding, source []quotedLine) string {
	var b strings.Builder
	fmt.Fprintf(&b, "### %s: %s\n\n%s\n\n", capitalized(status(f)), code(f.Subject), prose(f.Message))
	if len(source) > 0 {
		var lines strings.Builder
		for _, line := range source {
			fmt.Fprintf(&lines, "%c %s\n", line.mark, safetext.Line(line.text))
		}
		fence := fenceFor(lines.String(), 3)
		fmt.Fprintf(&b, "%sdiff\n%s%s\n\n", fence, lines.String(), fence)
	}
	fmt.Fprintf(&b, "- **Rule:** %s%s\n", code(f.Rule), markdownPlace(r, f))
	for _, d := range details(f) {
		text := prose(d.text)
		if d.label == "proof" {
			text = code(d.text)
		}
		fmt.Fprintf(&b, "- **%s:** %s\n", capitalized(d.label), text)
	}
	return b.String() + "\n"
}

func markdownLine(r *Result, f *policy.Finding) string {
	label := ""
	if f.Level > diff.Safe {
		label = "**" + capitalized(status(f)) + ":** "
	}
	return fmt.Sprintf("- %s%s%s\n", label, prose(entryText(f)), markdownPlace(r, f))
}

func markdownPlace(r *Result, f *policy.Finding) string {
	if where := placeText(r.placeFromRoot(f)); where != "" {
		return " at " + code(where)
	}
	return ""
}

func markdownNotes(heading string, notes []string) string {
	const shown = 10
	if len(notes) == 0 {
		return ""
	}
	var b strings.Builder
	fmt.Fprintf(&b, "### %s\n\n", heading)
	for _, note := range notes[:min(shown, len(notes))] {
		fmt.Fprintf(&b, "- %s\n", code(shorten(strings.Join(strings.Fields(note), " "), 300)))
	}
	if len(notes) > shown {
		fmt.Fprintf(&b, "- and %d more\n", len(notes)-shown)
	}
	return b.String() + "\n"
}

func capitalized(word string) string { return strings.ToUpper(word[:1]) + word[1:] }

// longestText bounds one name or sentence, so that it cannot fill a comment alone.
const longestText = 1000

var (
	// A word may sit between quotes or brackets, and before punctuation.
	markdownWord = regexp.MustCompile("`[^`]+`|\\S+")
	wordParts    = regexp.MustCompile(`^([("']*)(.*?)([)"'.,;:?]*)$`)
	harmlessWord = regexp.MustCompile(`^(\pL[\pL\pN']*(-\pL+)*|v?\d+([.-]\d+)*(-[a-z]+(\.?\d+)?)?|=|)$`)
	listMarker   = regexp.MustCompile(`^(\d+)([.)])( |$)`)
)

// prose writes a sentence as Markdown. Plain words stay as they are, and all others become code:
// only there does a service leave alone what looks like a mention, an issue, an address or an emoji.
func prose(text string) string {
	text = markdownWord.ReplaceAllStringFunc(strings.TrimSpace(safetext.Line(shorten(text, longestText))), func(word string) string {
		if len(word) > 2 && strings.Count(word, "`") == 2 && word[0] == '`' && word[len(word)-1] == '`' {
			return code(word[1:len(word)-1]) + "\x00"
		}
		parts := wordParts.FindStringSubmatch(word)
		if harmlessWord.MatchString(parts[2]) {
			return word
		}
		return parts[1] + code(parts[2]) + parts[3]
	})
	// Two spans that touch would merge their backticks.
	text = strings.NewReplacer("\x00`", " `", "\x00", "").Replace(text)
	return listMarker.ReplaceAllString(text, `$1\$2$3`)
}

// code writes text as a code span that nothing in it can end.
func code(text string) string {
	text = safetext.Line(shorten(text, longestText))
	fence := fenceFor(text, 1)
	if len(fence) > 1 {
		text = " " + text + " "
	}
	return fence + text + fence
}

func fenceFor(text string, least int) string {
	fence := strings.Repeat("`", least)
	for strings.Contains(text, fence) {
		fence += "`"
	}
	return fence
}
