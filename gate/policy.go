package gate

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/protodiff/protodiff/diff"
	"github.com/protodiff/protodiff/gate/internal/bufcheck"
	"github.com/protodiff/protodiff/gate/internal/unstable"
	"github.com/protodiff/protodiff/internal/config"
)

// A policy decides which changes fail the gate. It is applied after the comparison and does no I/O.
type policy struct {
	config *config.Config
	// surfaces, compatibility and failOn come from the caller's options. If set, they take precedence over the settings.
	surfaces      []diff.Surface
	compatibility diff.Compatibility
	failOn        FailLevel
	// now is the time at which acceptances are checked for expiry. With the zero time, none has expired.
	now time.Time
	// workTreePath maps a file of the old revision to its path in the work tree, which is what
	// path patterns describe. It is nil if both revisions have the same layout.
	workTreePath func(oldFile string) string
	// marks finds the elements that the old revision marks as unstable. It may be nil.
	marks *unstable.Marks

	// bufRules caches the result of bufcheck.New, by its arguments.
	bufRules map[[2]string]bufcheck.Rules
}

// apply returns a result with one finding for each change, in the same order.
func (p *policy) apply(changes []diff.Change) *Result {
	accepted := indexAcceptances(p.config.Accepted)
	result := &Result{Passed: true, Findings: make([]Finding, 0, len(changes)), Bump: diff.NoBump, Surfaces: p.termsWith(nil).surfaces}
	for i := range changes {
		change := &changes[i]
		entries := accepted.match(change)
		// A change that affects several places gets the strictest of their findings,
		// so a waiver covers it only if every place has one.
		var strictest Finding
		for j, at := range p.placesOf(change) {
			t := p.termsAt(at)
			// The policy sees only the directions that count, but the result keeps the whole impact.
			counted := *change
			counted.Impact = change.ImpactFor(t.compatibility)
			finding := p.judge(&counted, at, t, entries)
			finding.Impact, finding.Compatibility = change.Impact, t.compatibility
			if j == 0 || strictness(&finding) > strictness(&strictest) {
				strictest = finding
			}
			result.Bump = maxBump(result.Bump, bumpFor(&finding, t.surfaces))
		}
		result.Findings = append(result.Findings, strictest)
		result.Passed = result.Passed && !strictest.Fails
	}
	result.Unused = accepted.unused()
	return result
}

// strictness orders the findings for one change by how much attention they need.
func strictness(f *Finding) int {
	switch {
	case f.Fails:
		return 4
	case f.Level == diff.Safe:
		return 0
	case f.Waiver == nil:
		return 3
	case f.Waiver.Kind == Ignored:
		return 1
	}
	return 2
}

// judge returns the finding for a change at one place. The entries are the acceptances that match the change.
func (p *policy) judge(change *diff.Change, at place, t terms, entries []config.Acceptance) Finding {
	buf := p.bufVerdict(change, t)
	finding := Finding{Change: *change, Level: max(change.Impact.Worst(t.surfaces...), buf.Level), Surfaces: t.surfaces, FailOn: t.failOn}
	if finding.Level == diff.Safe {
		return finding
	}
	acceptance := acceptanceOf(change, entries, t.surfaces, p.now)
	if valid := acceptance.valid; valid != nil {
		finding.Waiver = &Waiver{Kind: Accepted, Reason: valid.Reason, Expires: valid.Expires}
		return finding
	}
	if finding.Waiver = p.waiverFor(change, at, t, buf); finding.Waiver != nil {
		return finding
	}
	finding.Expired = acceptance.expired
	finding.addAdvice(acceptance.outgrown)
	finding.Fails = t.failOn == FailOnRisky || t.failOn != FailNever && finding.Level == diff.Breaking
	if !finding.Fails && t.failOn != FailNever && buf.ForbiddenBy != "" {
		finding.Fails = true
		finding.addAdvice("It fails because the settings use buf's rule " + buf.ForbiddenBy + ".")
	}
	return finding
}

// bufVerdict judges a change by the rules of buf in the terms. Surfaces from the caller's options limit those rules too.
func (p *policy) bufVerdict(change *diff.Change, t terms) bufcheck.Verdict {
	key := [2]string{strings.Join(t.buf.Use, " "), strings.Join(t.buf.Except, " ")}
	rules, ok := p.bufRules[key]
	if !ok {
		if p.bufRules == nil {
			p.bufRules = map[[2]string]bufcheck.Rules{}
		}
		rules = bufcheck.New(t.buf.Use, t.buf.Except)
		p.bufRules[key] = rules
	}
	return rules.Judge(change, func(surface diff.Surface) diff.Level {
		if len(p.surfaces) > 0 && !slices.Contains(p.surfaces, surface) {
			return diff.Safe
		}
		return change.Impact.On(surface)
	})
}

// waiverFor returns the first setting, other than an acceptance, that waives a change at one place, or nil.
func (p *policy) waiverFor(change *diff.Change, at place, t terms, buf bufcheck.Verdict) *Waiver {
	switch {
	case config.NamesRule(t.ignoredRules, change.Rule, cmp.Or(change.From, change.To)):
		return &Waiver{Kind: Ignored, Reason: "the rule is ignored"}
	case buf.TurnedOff != "":
		return &Waiver{Kind: Ignored, Reason: "buf's rule " + buf.TurnedOff + " is not in use"}
	case at.inPaths(p.config.Ignore.Paths):
		return &Waiver{Kind: Ignored, Reason: "the path is ignored"}
	case at.inPackages(p.config.Ignore.Packages):
		return &Waiver{Kind: Ignored, Reason: "the package is ignored"}
	case t.allowUnstable && unstablePackage.MatchString(at.pkg), t.buf.IgnoreUnstablePackages && bufcheck.IsUnstable(at.pkg):
		return &Waiver{Kind: Allowed, Reason: at.pkg + " is not stable yet"}
	case t.allowDeprecatedRemoval && change.Kind == diff.Removed && change.WasDeprecated && !freesNumber(change, t):
		return &Waiver{Kind: Allowed, Reason: "it was deprecated before it was removed"}
	}
	if reason := p.marks.Reason(change); reason != "" {
		return &Waiver{Kind: Allowed, Reason: reason}
	}
	return nil
}

// unstablePackage matches shop.v1alpha, shop.v1beta2, shop.v1p1beta1, shop.v1test, shop.v1development and shop.v1experimental.
var unstablePackage = regexp.MustCompile(`(^|\.)v\d+((p\d+)?(alpha|beta|development|experimental)\d*|test\w*)(\.|$)`)

// freesNumber reports whether removing a field or an enum value breaks the wire, as it does if its number is not reserved.
// Deprecation warns the authors of code, but does nothing for stored data.
func freesNumber(removal *diff.Change, t terms) bool {
	isMember := removal.Element == diff.ElementField || removal.Element == diff.ElementValue
	return isMember && removal.Impact.Wire == diff.Breaking && slices.Contains(t.surfaces, diff.Wire)
}

// bumpFor returns the version bump that a finding needs. An accepted break, or the removal of a
// deprecated element, still needs a major version. A break in an ignored or unstable part does not.
func bumpFor(f *Finding, surfaces []diff.Surface) diff.Bump {
	bump := diff.BumpFor([]diff.Change{f.counted()}, surfaces...)
	if bump == diff.Major && f.Waiver != nil && f.Waiver.Kind != Accepted && !f.WasDeprecated {
		return diff.Minor
	}
	return bump
}

func maxBump(a, b diff.Bump) diff.Bump {
	order := []diff.Bump{diff.NoBump, diff.Patch, diff.Minor, diff.Major}
	return order[max(0, slices.Index(order, a), slices.Index(order, b))]
}
