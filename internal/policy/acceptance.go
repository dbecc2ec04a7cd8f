package policy

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/protodiff/protodiff/diff"
)

// breaksNothing is the Breaks of a change that is only risky.
const breaksNothing = "nothing"

// Accept returns the entry that covers a change, as long as it gets no worse.
func Accept(c *diff.Change, reason, expires string) Acceptance {
	breaks := cmp.Or(strings.Join(brokenBy(c, diff.Surfaces()), ", "), breaksNothing)
	return Acceptance{Rule: c.Rule, Subject: c.Subject, From: c.From, To: c.To, Breaks: breaks, Reason: reason, Expires: expires}
}

func brokenBy(c *diff.Change, surfaces []diff.Surface) []string {
	var names []string
	for _, surface := range surfaces {
		if c.Impact.On(surface) == diff.Breaking {
			names = append(names, string(surface))
		}
	}
	return names
}

func splitBreaks(breaks string) []string {
	return strings.FieldsFunc(breaks, func(r rune) bool { return r == ',' || r == ' ' })
}

// isOutgrownBy tells whether the change now breaks one of the surfaces that it spared, as when a reservation is dropped.
func (a *Acceptance) isOutgrownBy(c *diff.Change, surfaces []diff.Surface) bool {
	accepted := splitBreaks(a.Breaks)
	return a.Breaks != "" && slices.ContainsFunc(brokenBy(c, surfaces), func(name string) bool { return !slices.Contains(accepted, name) })
}

// acceptKey is what identifies a change.
type acceptKey struct{ rule, subject, from, to string }

func (a *Acceptance) key() acceptKey { return acceptKey{a.Rule, a.Subject, a.From, a.To} }

func keyOf(c *diff.Change) acceptKey { return acceptKey{c.Rule, c.Subject, c.From, c.To} }

// ExpiredAt tells whether the acceptance has run out.
func (a *Acceptance) ExpiredAt(now time.Time) bool {
	return a.Expires != "" && a.Expires < now.UTC().Format(time.DateOnly)
}
