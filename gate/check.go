package gate

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"

	"github.com/protodiff/protodiff/diff"
	"github.com/protodiff/protodiff/gate/internal/base"
	"github.com/protodiff/protodiff/gate/internal/releases"
	"github.com/protodiff/protodiff/gate/internal/repo"
	"github.com/protodiff/protodiff/gate/internal/reuse"
	"github.com/protodiff/protodiff/internal/config"
	"github.com/protodiff/protodiff/internal/git"
)

// CheckOptions configure [Check]. The zero value follows the settings file.
type CheckOptions struct {
	Options

	// Against names the base. A git revision, such as "main", means its merge base with the input, but a tag means
	// the tagged commit, and "latest-release" the highest version tag. buf's ".git#branch=main" is understood.
	// Any other input, such as "git:main" or a directory, is compared as it is. The default is the base
	// in the settings, or else the one that the CI service names, or else the default branch.
	Against string
	// History, if not nil, says whether to read the earlier releases too, in order to find
	// field and enum numbers that one of them removed and that are now used again.
	History *bool
	// Staged reads the input and its settings from git's index, which holds what the next commit will contain.
	Staged bool
	// SettingsFrom says what happens to a break that the settings of the base fail and those of the input
	// let through. The default is SettingsFromBranch, unless the settings of either revision say otherwise.
	SettingsFrom SettingsSource
	// Getenv reads the environment variables through which a CI service
	// names the base. Nil means os.Getenv.
	Getenv func(name string) string
}

// ErrNoBase is wrapped by the error from [Check] or [Accept] when no base could be
// determined, and setting [CheckOptions.Against] would solve that.
var ErrNoBase = base.ErrNotFound

// Check compares an input, including its uncommitted files, with its base, and applies the settings to the changes.
func Check(ctx context.Context, input string, opts CheckOptions) (*Result, error) {
	ctx, cancel := withCaches(ctx)
	defer cancel()
	p, err := open(ctx, input, opts.Options)
	if err == nil && opts.Staged {
		p, err = p.inIndex(ctx)
	}
	if err != nil {
		return nil, err
	}
	return p.check(ctx, opts)
}

func (p *project) check(ctx context.Context, opts CheckOptions) (*Result, error) {
	if opts.Getenv == nil {
		opts.Getenv = os.Getenv
	}
	if err := checkIfSet("source of settings", opts.SettingsFrom, config.SettingsSources); err != nil {
		return nil, err
	}
	from, err := p.findBase(ctx, opts)
	if err != nil {
		return nil, err
	}
	old := p.oldSettingsOf(ctx, from.Input)
	c, err := p.changesSince(ctx, from, old, opts)
	if err != nil {
		return nil, err
	}
	c.warnings = append(c.warnings, from.Warnings...)
	p.logLoading(c)
	result, err := p.resultOf(c)
	if err != nil {
		return nil, err
	}
	result.Old, result.New = from.Name, p.input.String()
	if err := p.applyBaseSettings(ctx, from, old, c, opts, result); err != nil {
		return nil, err
	}
	if err := p.applyTargetSettings(ctx, from, old, opts, result); err != nil {
		return nil, err
	}
	// An acceptance is not unused if a check of the whole API, or of its history, might match it.
	result.Unused = slices.DeleteFunc(result.Unused, func(a Acceptance) bool { return a.Rule == reuse.Rule.ID && !p.checksHistory(opts) })
	if !p.coversWholeAPI() {
		result.Unused = nil
	}
	result.prunable, result.unverified = c.splitUnused(result.Unused)
	return result, nil
}

// findBase returns the base of a check. If the caller asks for the settings of the base,
// the key "against" is read from them too, since the branch could otherwise name itself.
func (p *project) findBase(ctx context.Context, opts CheckOptions) (base.Base, error) {
	find := func(against, releaseTags string) (base.Base, error) {
		return base.Find(ctx, p.input, base.Request{Against: against, ReleaseTags: releaseTags, Getenv: opts.Getenv})
	}
	if opts.Against != "" || opts.SettingsFrom != SettingsFromBase {
		return find(cmp.Or(opts.Against, p.config.Against), p.config.History.Tags)
	}
	from, err := find("", "")
	if err != nil || from.Empty {
		return from, err
	}
	settings, _, err := p.settingsAt(ctx, from.Input.Ref)
	if err != nil {
		return from, fmt.Errorf("cannot read the settings of %s: %w", from.Name, err)
	}
	if settings.Against == "" {
		return from, nil
	}
	return find(settings.Against, settings.History.Tags)
}

func (p *project) checksHistory(opts CheckOptions) bool {
	return *cmp.Or(opts.History, &p.config.History.Check)
}

// changesSince compares the input with its base, and adds the reused numbers if the history is checked.
func (p *project) changesSince(ctx context.Context, from base.Base, old oldSettings, opts CheckOptions) (*comparison, error) {
	c, err := p.compareWithBase(ctx, from, old)
	if err != nil || from.Empty || !p.checksHistory(opts) {
		return c, err
	}
	reuses, warnings, err := p.findReuses(ctx, from.Commit)
	c.changes, c.warnings = reuse.Merge(c.changes, reuses), append(c.warnings, warnings...)
	return c, err
}

func (p *project) compareWithBase(ctx context.Context, from base.Base, old oldSettings) (*comparison, error) {
	oldInput, newInput, opts := from.Input, p.current(), p.loadOptions(p.layout())
	switch {
	case from.Empty:
		var err error
		if oldInput.Path, err = os.MkdirTemp("", "protodiff-empty-"); err != nil {
			return nil, err
		}
		defer os.Remove(oldInput.Path)
	case from.SamePath:
		oldInput, newInput, opts = p.loadingPlan(oldInput, old)
	}
	if old.config != nil && len(old.config.Unstable.Comments) > 0 {
		// The changes are judged again under the settings of the base, which read comments.
		opts.CompactLocations = false
	}
	// An earlier revision of the input may predate the API. Any other base with no .proto files is likely a mistake.
	opts.AllowEmpty = from.Empty || from.SamePath
	return p.compare(ctx, oldInput, newInput, opts)
}

// findReuses reads the releases of every branch and then the base commit, or HEAD if that is empty.
// It returns a change for each removed number that the input uses again, and warnings about what it could not read.
func (p *project) findReuses(ctx context.Context, baseCommit string) (reuses []diff.Change, warnings []string, err error) {
	selection := releases.Selection{Tags: p.config.History.Tags, Since: p.config.History.Since}
	repository, err := p.openHistory(ctx, &selection)
	if err != nil {
		return nil, nil, err
	}
	if selection.Until, err = repo.CommitIn(ctx, repository, p.input, cmp.Or(baseCommit, "HEAD")); err != nil || selection.Until == "" {
		return nil, nil, err
	}
	// Data that a release wrote exists whether or not its branch was merged.
	if selection.Extra, err = releases.OnOtherBranches(ctx, repository, selection); err != nil {
		return nil, nil, err
	}
	revisions, err := releases.List(ctx, repository, selection)
	if err != nil {
		return nil, nil, err
	}
	if len(revisions) == 0 {
		notify(p.opts.Warn, "the history has no earlier release with .proto files in "+p.input.String())
		return nil, nil, nil
	}
	if revisions[len(revisions)-1].Commit != selection.Until {
		revisions = append(revisions, git.Revision{Name: git.Abbreviate(selection.Until), Commit: selection.Until})
	}
	var tracker reuse.Tracker
	err = p.withoutChecks().walk(ctx, append(revisions, unreleased), func(from, to git.Revision, c *comparison) {
		c.record(&tracker, from, to)
	}, func(revision git.Revision, err error) error {
		if slices.Contains(selection.Extra, revision) {
			warnings = append(warnings, skippedWarning(revision, err))
			return nil
		}
		return fmt.Errorf("the history check cannot read %s; to start after it, set history.since in %s\n%w", revision.Name, config.FileName, err)
	})
	return tracker.Current(), warnings, err
}
