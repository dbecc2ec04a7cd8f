package gate

// This file runs a team's own rules, from the settings and from the caller, and reads its marks of unstable elements.

import (
	"errors"
	"slices"

	"github.com/protodiff/protodiff/diff"
	"github.com/protodiff/protodiff/gate/internal/celrule"
	"github.com/protodiff/protodiff/gate/internal/modules"
	"github.com/protodiff/protodiff/gate/internal/unstable"
)

// compileRules sets p.rules from p.config. It must be called whenever a project gets other settings.
func (p *project) compileRules() (err error) {
	p.rules, err = celrule.Compile(p.config)
	return err
}

// uncountedRules returns a warning for each rule in the settings whose surface those settings count nowhere.
func (p *project) uncountedRules() []string {
	surfaces := p.config.Surfaces
	if len(surfaces) == 0 || len(p.opts.Surfaces) > 0 {
		return nil
	}
	for _, override := range p.config.Overrides {
		surfaces = slices.Concat(surfaces, override.Surfaces)
	}
	return p.rules.Uncounted(surfaces)
}

// checks returns the caller's checks, and those of a run of the rules in the settings.
func (p *project) checks(run *celrule.Run) diff.Checks {
	return slices.Concat(p.opts.Checks, run.Checks())
}

// withoutChecks returns the project with only the built-in rules.
func (p *project) withoutChecks() *project {
	plain := *p
	plain.rules, plain.opts.Checks = celrule.Set{}, nil
	return &plain
}

// checksSeeComments reports whether an edit to a comment alone can give a check something to find.
func (p *project) checksSeeComments() bool {
	return slices.ContainsFunc(p.checks(p.rules.NewRun()), func(check *diff.Check) bool { return check.When == diff.Changed })
}

// readsComments reports whether anything but the built-in rules may look at a comment.
func (p *project) readsComments() bool {
	return len(p.config.Unstable.Comments) > 0 || len(p.checks(p.rules.NewRun())) > 0
}

// ownRules describes the checks.
func (p *project) ownRules() (rules []diff.Rule) {
	for _, check := range p.checks(p.rules.NewRun()) {
		rules = append(rules, check.Rule)
	}
	return rules
}

// marksIn returns the marks by which the old revision of a comparison lets elements break.
func (p *project) marksIn(c *comparison) *unstable.Marks {
	var bases []diff.Revision
	for _, m := range c.modules {
		bases = append(bases, modules.Revision(m.Before))
	}
	return unstable.In(bases, p.config.Unstable)
}

// locateRuleError adds the line in the settings to the error of a rule that failed. It returns other errors as they are.
func (p *project) locateRuleError(err error) error {
	if failure, ok := errors.AsType[*diff.CheckError](err); ok {
		return p.rules.Locate(failure)
	}
	return err
}

func isRuleError(err error) bool {
	_, ok := errors.AsType[*diff.CheckError](err)
	return ok
}
