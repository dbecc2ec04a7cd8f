package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/protodiff/protodiff/diff"
	"github.com/protodiff/protodiff/internal/policy"
	"github.com/protodiff/protodiff/internal/safetext"
)

// A Changelog is the changes from release to release, newest first.
type Changelog struct {
	Releases []Release
	// Warnings say what was skipped or not checked.
	Warnings []string
	Color    bool
}

// A Release is one revision, with what changed since the one before.
type Release struct {
	Name    string `json:"name"`
	Commit  string `json:"commit,omitempty"`
	Date    string `json:"date,omitempty"`
	Subject string `json:"subject,omitempty"`
	// Previous is empty for the first revision.
	Previous string    `json:"previous,omitempty"`
	Bump     diff.Bump `json:"bump"`
	// TooSmall tells that the release's version rose less than Bump asks.
	TooSmall bool             `json:"bumpTooSmall,omitempty"`
	Changes  []policy.Finding `json:"changes"`
}

// ChangelogFormats names the formats that a changelog has.
var ChangelogFormats = []string{"text", "markdown", "json"}

// Write writes the changelog in one of ChangelogFormats.
func (c *Changelog) Write(w io.Writer, format string) error {
	var text string
	switch format {
	case "json":
		return encodeJSON(w, struct {
			Version  int       `json:"version"`
			Releases []Release `json:"releases"`
			Warnings []string  `json:"warnings,omitempty"`
		}{jsonVersion, c.Releases, c.Warnings})
	case "markdown":
		text = c.markdown()
	default:
		text = c.text()
	}
	_, err := io.WriteString(w, strings.TrimSuffix(text, "\n"))
	return err
}

func (r *Release) title() string {
	title := strings.TrimSpace(r.Name + " " + r.Subject)
	if r.Date != "" {
		return fmt.Sprintf("%s (%s)", title, r.Date)
	}
	return title
}

func (r *Release) verdict() string {
	switch {
	case r.Previous == "":
		return "The history starts here."
	case len(r.Changes) == 0:
		return fmt.Sprintf("No changes since %s.", r.Previous)
	case r.TooSmall:
		return fmt.Sprintf("Since %s: %s. Bump needed: %s, which is more than it got.", r.Previous, counts(r.Changes), r.Bump)
	}
	return fmt.Sprintf("Since %s: %s. Bump needed: %s.", r.Previous, counts(r.Changes), r.Bump)
}

// A section is the changes under one heading of a release.
type section struct {
	heading  string
	style    style
	findings []*policy.Finding
}

// sections puts what hurts first, and the rest under the usual headings of a changelog.
func (r *Release) sections() []section {
	all := []section{
		{heading: "Breaking", style: red}, {heading: "Risky", style: yellow},
		{heading: "Added", style: green}, {heading: "Changed", style: green},
		{heading: "Deprecated", style: green}, {heading: "Removed", style: green},
	}
	for i := range r.Changes {
		f := &r.Changes[i]
		heading := string(f.Kind)
		if f.Level > diff.Safe {
			heading = f.Level.String()
		}
		at := slices.IndexFunc(all, func(s section) bool { return strings.EqualFold(s.heading, heading) })
		all[at].findings = append(all[at].findings, f)
	}
	return slices.DeleteFunc(all, func(s section) bool { return len(s.findings) == 0 })
}

func entryText(f *policy.Finding) string {
	switch {
	case f.Waiver != nil:
		return fmt.Sprintf("%s (%s; %s: %s)", f.Message, surfacesAt(f.Impact, f.Level), f.Waiver.Kind, waiverText(f.Waiver))
	case f.Level > diff.Safe:
		return fmt.Sprintf("%s (%s)", f.Message, surfacesAt(f.Impact, f.Level))
	}
	return f.Message
}

func (c *Changelog) text() string {
	t := &terminal{color: c.Color}
	for _, r := range c.Releases {
		t.linef("%s\n  %s", t.paint(bold, r.title()), safetext.Line(r.verdict()))
		for _, s := range r.sections() {
			t.linef("  %s", t.paint(s.style, s.heading))
			for _, f := range s.findings {
				t.linef("    %s", safetext.Line(entryText(f)))
			}
		}
		t.linef("")
	}
	return t.String()
}

func (c *Changelog) markdown() string {
	var b strings.Builder
	b.WriteString("# API changes\n\n")
	for _, r := range c.Releases {
		fmt.Fprintf(&b, "## %s\n\n%s\n\n", prose(r.title()), prose(r.verdict()))
		for _, s := range r.sections() {
			fmt.Fprintf(&b, "### %s\n\n", s.heading)
			for _, f := range s.findings {
				fmt.Fprintf(&b, "- %s\n", prose(entryText(f)))
			}
			b.WriteString("\n")
		}
	}
	b.WriteString(markdownNotes("Not checked", c.Warnings))
	return b.String()
}
