package gate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/protodiff/protodiff/diff"
	"github.com/protodiff/protodiff/gate/internal/base"
	"github.com/protodiff/protodiff/gate/internal/modules"
	"github.com/protodiff/protodiff/internal/config"
	"github.com/protodiff/protodiff/internal/input"
	"github.com/protodiff/protodiff/internal/sets"
)

// A SettingsSource says which revision's settings apply to a break that fails under the settings
// of the base and passes under those of the branch, as when the branch ignores one more package.
type SettingsSource string

// The sources of settings.
const (
	// SettingsFromBranch lets such a break pass, with a waiver that has Loosened set.
	SettingsFromBranch SettingsSource = "branch"
	// SettingsFromBase fails such a break, unless the branch accepts it.
	SettingsFromBase SettingsSource = "base"
)

// applyBaseSettings judges the changes again with the settings of the base,
// and records in result the breaks that only the settings of the branch let through.
func (p *project) applyBaseSettings(ctx context.Context, from base.Base, old oldSettings, c *comparison, opts CheckOptions, result *Result) error {
	if from.Input.Kind != input.Git {
		if opts.SettingsFrom == SettingsFromBase && !from.Empty {
			return fmt.Errorf("cannot take the settings from %s, which is not a git revision", from.Name)
		}
		return nil
	}
	settings, err := old.config, old.err
	enforce := p.enforces(settings, opts)
	var underBase *Result
	if err == nil {
		underBase, err = p.withBasePolicy(settings).judgeAgain(ctx, p, from, old, c, opts)
	}
	if err != nil && !enforce && settings != nil && !p.withBasePolicy(settings).findsImportsLike(p) {
		// The branch may need its ways of finding imports. The rest of the base's settings can still be applied.
		if err := p.handleBaseError(err, from, enforce, result); err != nil {
			return err
		}
		rest := *settings
		rest.ImportPaths, rest.AllowMissingImports, rest.StrictImports = p.config.ImportPaths, p.config.AllowMissingImports, p.config.StrictImports
		underBase, err = p.withBasePolicy(&rest).judgeAgain(ctx, p, from, old, c, opts)
	}
	if err != nil {
		return p.handleBaseError(err, from, enforce, result)
	}
	p.judgeAtNewPlaces(c, result, underBase)
	markLoosened(result, underBase, enforce, "they leave it out of the comparison")
	return nil
}

// applyTargetSettings is like applyBaseSettings for the settings that say which two revisions are compared.
// A branch that sets "against: HEAD" is its own base, so these are read from the branch that it will be merged into.
func (p *project) applyTargetSettings(ctx context.Context, from base.Base, old oldSettings, opts CheckOptions, result *Result) error {
	baseIsFromBranch := opts.Against == "" && opts.SettingsFrom != SettingsFromBase
	replacesWorkTree := p.given == "" && p.input.Kind != input.Disk
	target, workTree := from, p.input
	if replacesWorkTree {
		workTree = input.Parse(".")
	}
	if replacesWorkTree || baseIsFromBranch && p.config.Against != "" {
		var err error
		if target, err = base.Find(ctx, workTree, base.Request{Against: opts.Against, Getenv: opts.Getenv}); err != nil {
			// The settings may name a base because there is no default one.
			return ctx.Err()
		}
		old = p.oldSettingsOf(ctx, target.Input)
	}
	if !old.choosesAPI {
		return nil
	}
	changesBase := baseIsFromBranch && old.config.Against != p.config.Against
	changesInput := replacesWorkTree && old.config.Input != p.config.Input
	if !changesBase && !changesInput {
		return nil
	}
	other, enforce := p.withBasePolicy(old.config), p.enforces(old.config, opts)
	if changesInput {
		other.input = input.Parse(cmp.Or(old.config.Input, "."))
	}
	otherBase, err := base.Find(ctx, other.input, base.Request{
		Against: cmp.Or(opts.Against, old.config.Against), ReleaseTags: old.config.History.Tags, Getenv: opts.Getenv,
	})
	if err == nil && !changesInput && otherBase.Input == from.Input {
		return nil
	}
	var underBase *Result
	if err == nil {
		underBase, err = other.compareAndJudge(ctx, otherBase, other.oldSettingsOf(ctx, otherBase.Input), opts)
	}
	if err != nil {
		return p.handleBaseError(err, target, enforce, result)
	}
	if len(result.Findings) == 0 {
		// Every excerpt is then from the other pair of revisions.
		result.OldSource, result.NewSource = underBase.OldSource, underBase.NewSource
	}
	markLoosened(result, underBase, enforce, "they change which revisions are compared")
	return nil
}

// enforces reports whether a break that fails under the settings of the base, which may be nil, fails the check.
func (p *project) enforces(baseSettings *config.Config, opts CheckOptions) bool {
	if opts.SettingsFrom != "" {
		return opts.SettingsFrom == SettingsFromBase
	}
	// Either revision can ask for it, so that a branch cannot turn it off.
	return p.config.SettingsFrom == string(SettingsFromBase) || baseSettings != nil && baseSettings.SettingsFrom == string(SettingsFromBase)
}

// handleBaseError returns the error of a check under the settings of the base if those are enforced.
// Otherwise it adds a warning to result, since the branch may be repairing them.
func (p *project) handleBaseError(err error, from base.Base, enforce bool, result *Result) error {
	if enforce || errors.Is(err, context.Canceled) {
		return fmt.Errorf("cannot check with the settings of %s: %w", from.Name, err)
	}
	warning := "cannot tell whether this branch loosens the settings, because the check fails with those of the base: " + firstLine(err)
	if !slices.Contains(result.Warnings, warning) {
		result.Warnings = append(slices.Clip(result.Warnings), warning)
		notify(p.opts.Warn, warning)
	}
	return nil
}

// withBasePolicy returns the project under the policy of its base, with all files that either revision has in its API.
// It keeps the branch's acceptances. The branch's import paths serve only for imports that those of the base do not find.
func (p *project) withBasePolicy(baseSettings *config.Config) *project {
	branch, settings, other := p.config, *baseSettings, *p
	other.config, other.keepsOldAPI = &settings, true
	settings.Roots, settings.Paths, settings.Exclude = branch.Roots, branch.Paths, branch.Exclude
	settings.Accepted = branch.Accepted
	// With the files of both, a service configuration that was renamed does not look removed.
	settings.ServiceConfigs = slices.Concat(baseSettings.ServiceConfigs, branch.ServiceConfigs)
	settings.ImportPaths, other.keepsOldImportPaths = branch.ImportPaths, !slices.Equal(baseSettings.ImportPaths, branch.ImportPaths)
	settings.AllowMissingImports = baseSettings.AllowMissingImports && branch.AllowMissingImports
	settings.StrictImports = baseSettings.StrictImports || branch.StrictImports
	return &other
}

// findsImportsLike reports whether p, a result of withBasePolicy, treats imports as the branch does.
func (p *project) findsImportsLike(branch *project) bool {
	return !p.keepsOldImportPaths &&
		p.config.AllowMissingImports == branch.config.AllowMissingImports && p.config.StrictImports == branch.config.StrictImports
}

// judgeAgain applies the policy of p to c, the comparison that branch made.
// It compares the revisions again if the settings of p could find other changes.
func (p *project) judgeAgain(ctx context.Context, branch *project, from base.Base, old oldSettings, c *comparison, opts CheckOptions) (*Result, error) {
	// If the branch leaves out no file that changed, it does not matter which files it leaves out.
	sameFiles := len(c.skipped) == 0 || !c.hasTwoLayouts
	sameHistory := !p.checksHistory(opts) || branch.checksHistory(opts) && p.config.History == branch.config.History
	sameJSON := p.dialect() == branch.dialect() && p.jsonReaders() == branch.jsonReaders()
	sameRoutes := sets.Equal(p.serviceConfigs(), branch.serviceConfigs()) && p.servesAllHTTPRules() == branch.servesAllHTTPRules()
	if sameFiles && sameHistory && sameJSON && sameRoutes && p.findsImportsLike(branch) && config.SameRules(p.config.Rules, branch.config.Rules) {
		return p.resultOf(c)
	}
	return p.compareAndJudge(ctx, from, old, opts)
}

// compareAndJudge makes a comparison with the rules of p, and applies the policy of p to it.
func (p *project) compareAndJudge(ctx context.Context, from base.Base, old oldSettings, opts CheckOptions) (*Result, error) {
	if err := p.compileRules(); err != nil {
		return nil, err
	}
	c, err := p.changesSince(ctx, from, old, opts)
	if err != nil {
		return nil, err
	}
	return p.resultOf(c)
}

// judgeAtNewPlaces judges again each change in a moved file that fails in result and not in underBase, now at the file's
// new path. An ignored folder that is moved together with its entry in the settings thereby stays ignored.
func (p *project) judgeAtNewPlaces(c *comparison, result, underBase *Result) {
	moves := c.modules.Moves()
	if result.Passed || len(moves) == 0 {
		return
	}
	passesUnderBase := map[modules.ChangeID]bool{}
	for i := range underBase.Findings {
		passesUnderBase[modules.IDOf(&underBase.Findings[i].Change)] = !underBase.Findings[i].Fails
	}
	policy := p.policy(time.Now())
	policy.workTreePath = func(oldFile string) string { return cmp.Or(moves[oldFile], c.workTreePath(oldFile)) }
	moved := policy.apply(c.changes)
	result.Passed, result.Bump = true, diff.NoBump
	for i := range result.Findings {
		f := &result.Findings[i]
		if f.Fails && passesUnderBase[modules.IDOf(&f.Change)] {
			*f = moved.Findings[i]
		}
		result.Passed, result.Bump = result.Passed && !f.Fails, maxBump(result.Bump, bumpFor(f, f.Surfaces))
	}
}

// markLoosened finds the changes that fail in underBase and not in result.
// It makes them fail in result if enforce is set, and otherwise gives them a waiver that says why they pass.
// whyAbsent is that reason for a change which result does not have at all.
func markLoosened(result, underBase *Result, enforce bool, whyAbsent string) {
	index := map[modules.ChangeID]int{}
	for i := range result.Findings {
		index[modules.IDOf(&result.Findings[i].Change)] = i
	}
	for i := range underBase.Findings {
		want := &underBase.Findings[i]
		at, compared := index[modules.IDOf(&want.Change)]
		if !want.Fails || compared && result.Findings[at].Fails {
			continue
		}
		if !compared {
			at, result.Findings = len(result.Findings), append(result.Findings, *want)
		}
		f := &result.Findings[at]
		switch {
		case enforce:
			*f = *want
			f.addAdvice("The settings of this branch would let it through, but those of the base apply.")
			result.Passed, result.Bump = false, maxBump(result.Bump, bumpFor(f, underBase.Surfaces))
		case !compared && slices.ContainsFunc(underBase.Rules, func(r diff.Rule) bool { return r.ID == f.Rule }):
			f.Fails, f.Waiver = false, loosenedWaiver(Allowed, "they remove or change the rule, or leave this element out")
		case !compared:
			f.Fails, f.Waiver = false, loosenedWaiver(Allowed, whyAbsent)
		case f.Waiver != nil:
			f.Waiver = loosenedWaiver(f.Waiver.Kind, f.Waiver.Reason)
		case f.Level < want.Level:
			f.Waiver = loosenedWaiver(Allowed, "what it breaks no longer counts")
		default:
			f.Waiver = loosenedWaiver(Allowed, "its level no longer fails")
		}
	}
	result.OldSource, result.NewSource = eitherSource(result.OldSource, underBase.OldSource), eitherSource(result.NewSource, underBase.NewSource)
	for _, rule := range underBase.Rules {
		if !slices.ContainsFunc(result.Rules, func(r diff.Rule) bool { return r.ID == rule.ID }) {
			result.Rules = append(result.Rules, rule)
		}
	}
	unusedUnderBase := map[Acceptance]bool{}
	for _, entry := range underBase.Unused {
		unusedUnderBase[entry] = true
	}
	result.Unused = slices.DeleteFunc(result.Unused, func(entry Acceptance) bool { return !unusedUnderBase[entry] })
}

func loosenedWaiver(kind WaiverKind, cause string) *Waiver {
	return &Waiver{Kind: kind, Loosened: true, Reason: "it fails under the settings of the base, and this branch loosens them: " + cause}
}

// eitherSource returns a function that reads a file from first, or else from second.
func eitherSource(first, second func(file string) []byte) func(file string) []byte {
	return func(file string) []byte {
		if text := first(file); text != nil {
			return text
		}
		return second(file)
	}
}
