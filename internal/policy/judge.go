package policy

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/protodiff/protodiff/diff"
)

// A Verdict is a set of changes as a policy sees them.
type Verdict struct {
	Findings []Finding
	Passed   bool
	// Bump is the version bump that the changes imply on the surfaces that count.
	Bump diff.Bump
	// Surfaces are those that count where no override applies.
	Surfaces []diff.Surface
	// Unused are the accepted breaks that match no change.
	Unused []Acceptance
}

// A Finding is a change with what the policy makes of it.
type Finding struct {
	diff.Change
	// Level is the worst level on the surfaces that count.
	Level diff.Level `json:"level"`
	// Fails tells that this change fails the gate.
	Fails bool `json:"fails"`
	// Waiver says why a change that is not safe is let through.
	Waiver *Waiver `json:"waiver,omitempty"`
	// Expired is the acceptance that would cover the change, had it not run out.
	Expired *Acceptance `json:"expired,omitempty"`
}

// A Waiver is the reason for letting a change through.
type Waiver struct {
	Kind    WaiverKind `json:"kind"`
	Reason  string     `json:"reason"`
	Expires string     `json:"expires,omitempty"`
}

// A WaiverKind tells which sort of setting let a change through.
type WaiverKind string

// The kinds of waiver.
const (
	// Accepted is a break recorded with its reason.
	Accepted WaiverKind = "accepted"
	// Allowed is a break in an unstable package, or the removal of something deprecated.
	Allowed WaiverKind = "allowed"
	// Ignored is a break under an ignored path, package or rule.
	Ignored WaiverKind = "ignored"
)

// Waived tells whether the finding has a waiver of that kind.
func (f *Finding) Waived(kind WaiverKind) bool { return f.Waiver != nil && f.Waiver.Kind == kind }

// Judge applies the policy to changes, and keeps their order.
func (c *Config) Judge(changes []diff.Change, now time.Time) Verdict {
	accepted := map[acceptKey][]*Acceptance{}
	for i := range c.Accepted {
		a := &c.Accepted[i]
		accepted[a.key()] = append(accepted[a.key()], a)
	}
	verdict := Verdict{Findings: []Finding{}, Passed: true, Bump: diff.NoBump, Surfaces: defaultGate().with(c.Gate).with(c.forced).Surfaces}
	seen := map[acceptKey]bool{}
	for i := range changes {
		change := &changes[i]
		seen[keyOf(change)] = true
		finding, bump := c.judge(change, accepted[keyOf(change)], now)
		verdict.Findings = append(verdict.Findings, finding)
		verdict.Passed = verdict.Passed && !finding.Fails
		verdict.Bump = MaxBump(verdict.Bump, bump)
	}
	for _, a := range c.Accepted {
		if !seen[a.key()] {
			verdict.Unused = append(verdict.Unused, a)
		}
	}
	return verdict
}

func (c *Config) judge(change *diff.Change, entries []*Acceptance, now time.Time) (Finding, diff.Bump) {
	gate, ignoredRules := c.gateFor(change)
	finding := Finding{Change: *change, Level: change.Impact.Worst(gate.Surfaces...)}
	bump := diff.BumpFor([]diff.Change{*change}, gate.Surfaces...)
	if finding.Level == diff.Safe {
		return finding, bump
	}
	var covering, expired, outgrown *Acceptance
	for _, a := range entries {
		switch {
		case a.ExpiredAt(now):
			expired = a
		case a.isOutgrownBy(change, gate.Surfaces):
			outgrown = a
		default:
			covering = a
		}
	}
	switch {
	case covering != nil:
		finding.Waiver = &Waiver{Accepted, covering.Reason, covering.Expires}
	case matchesRule(ignoredRules, change):
		finding.Waiver = &Waiver{Kind: Ignored, Reason: "the rule is ignored"}
	case c.matchesPath(c.Ignore.Paths, change):
		finding.Waiver = &Waiver{Kind: Ignored, Reason: "the path is ignored"}
	case matchesPackage(c.Ignore.Packages, change.Package):
		finding.Waiver = &Waiver{Kind: Ignored, Reason: "the package is ignored"}
	case *gate.AllowUnstable && unstablePackage.MatchString(change.Package):
		finding.Waiver = &Waiver{Kind: Allowed, Reason: change.Package + " is not stable yet"}
	case *gate.AllowDeprecatedRemoval && change.Kind == diff.Removed && change.WasDeprecated:
		finding.Waiver = &Waiver{Kind: Allowed, Reason: "it was deprecated before it was removed"}
	default:
		finding.Expired = expired
		if outgrown != nil {
			finding.Advice += " It was accepted when it broke " + outgrown.Breaks + ", and now breaks more."
		}
		finding.Fails = gate.FailOn == OnRisky || gate.FailOn != Never && finding.Level == diff.Breaking
	}
	// An accepted break still needs a major version; what was never promised does not.
	if bump == diff.Major && finding.Waiver != nil && finding.Waiver.Kind != Accepted && !change.WasDeprecated {
		bump = diff.Minor
	}
	return finding, bump
}

// MaxBump returns the greater of two bumps.
func MaxBump(a, b diff.Bump) diff.Bump {
	order := []diff.Bump{diff.NoBump, diff.Patch, diff.Minor, diff.Major}
	return order[max(0, slices.Index(order, a), slices.Index(order, b))]
}

// unstablePackage matches shop.v1alpha, shop.v1beta2, shop.v1p1beta1 and shop.v1test.
var unstablePackage = regexp.MustCompile(`(^|\.)v\d+((p\d+)?(alpha|beta)\d*|test\w*)(\.|$)`)

func defaultGate() Gate {
	return Gate{Surfaces: diff.Surfaces(), FailOn: OnBreaking, AllowUnstable: new(false), AllowDeprecatedRemoval: new(false)}
}

// with returns the gate with what other sets.
func (g Gate) with(other Gate) Gate {
	if len(other.Surfaces) > 0 {
		g.Surfaces = other.Surfaces
	}
	g.FailOn = cmp.Or(other.FailOn, g.FailOn)
	g.AllowUnstable = cmp.Or(other.AllowUnstable, g.AllowUnstable)
	g.AllowDeprecatedRemoval = cmp.Or(other.AllowDeprecatedRemoval, g.AllowDeprecatedRemoval)
	return g
}

// gateFor applies the overrides that match, later ones over earlier ones.
func (c *Config) gateFor(change *diff.Change) (gate Gate, ignoredRules []string) {
	gate, ignoredRules = defaultGate().with(c.Gate), c.Ignore.Rules
	for _, o := range c.Overrides {
		if (len(o.Packages) == 0 || matchesPackage(o.Packages, change.Package)) && (len(o.Paths) == 0 || c.matchesPath(o.Paths, change)) {
			gate, ignoredRules = gate.with(o.Gate), slices.Concat(ignoredRules, o.IgnoreRules)
		}
	}
	return gate.with(c.forced), ignoredRules
}

// matchesRule tells whether the change breaks one of the rules. RULE:OPTION narrows a rule to the changes of one option.
func matchesRule(rules []string, change *diff.Change) bool {
	option, _, _ := strings.Cut(cmp.Or(change.From, change.To), " = ")
	return slices.Contains(rules, change.Rule) || slices.Contains(rules, change.Rule+":"+option)
}

// matchesPackage tells whether a pattern matches the package or one above it. A * stays within one part of the name.
func matchesPackage(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		return matches(strings.ReplaceAll(pattern, ".", "/"), strings.ReplaceAll(name, ".", "/"))
	})
}

// WithOldLayout returns the policy for an old revision that lies elsewhere than the new one.
// inWorkTree tells where one of its files would be, which is what path patterns describe.
func (c *Config) WithOldLayout(inWorkTree func(oldFile string) string) *Config {
	moved := *c
	moved.inWorkTree = inWorkTree
	return &moved
}

// matchesPath tells whether the change lies under one of the patterns. The old place decides,
// so that moving something to an ignored folder does not excuse breaking it.
func (c *Config) matchesPath(patterns []string, change *diff.Change) bool {
	position := cmp.Or(change.Old, change.New)
	if len(patterns) == 0 || position == nil {
		return false
	}
	file := position.File
	if change.Old != nil && c.inWorkTree != nil {
		file = c.inWorkTree(file)
	}
	file, _ = Within(c.dir, file)
	return slices.ContainsFunc(patterns, func(pattern string) bool { return matches(pattern, file) })
}

// matches tells whether a glob matches name or a folder above it.
func matches(pattern, name string) bool {
	pattern = path.Clean(pattern)
	return pattern == "." || doublestar.MatchUnvalidated(pattern, name) || doublestar.MatchUnvalidated(pattern+"/**", name)
}
