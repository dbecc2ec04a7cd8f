package gate

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/protodiff/protodiff/diff"
	"github.com/protodiff/protodiff/gate/internal/modules"
	"github.com/protodiff/protodiff/internal/config"
	"github.com/protodiff/protodiff/internal/dirs"
	"github.com/protodiff/protodiff/internal/git"
	"github.com/protodiff/protodiff/internal/input"
	"github.com/protodiff/protodiff/internal/paths"
	"github.com/protodiff/protodiff/internal/sets"
	"github.com/protodiff/protodiff/load"
)

// Compare compares two inputs as they are, and applies the settings of the second to the changes.
// The settings of each folder or commit say which of its files are the API.
func Compare(ctx context.Context, oldInput, newInput string, opts Options) (*Result, error) {
	ctx, cancel := withCaches(ctx)
	defer cancel()
	p, err := open(ctx, newInput, opts)
	if err != nil {
		return nil, err
	}
	before := input.Parse(oldInput)
	loadOpts, err := p.loadOptionsAgainst(ctx, before)
	if err != nil {
		return nil, err
	}
	c, err := p.compare(ctx, before, p.input, loadOpts)
	if err != nil {
		return nil, err
	}
	p.logLoading(c)
	result, err := p.resultOf(c)
	if err != nil {
		return nil, err
	}
	// Accepted breaks describe changes since the base of Check, so most would look unused here.
	result.Unused = nil
	return result, nil
}

// withCaches returns a context in which the steps of one call share what they read from git and from directories.
// Canceling it stops any git process that is still running in the background.
func withCaches(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithCancel(dirs.WithCache(git.WithCache(ctx)))
}

// A comparison holds the changes between two revisions, before any policy is applied.
type comparison struct {
	oldInput, newInput input.Input
	modules            modules.List
	before, after      *modules.Schemas
	changes            []diff.Change
	warnings           []string
	skipped            []Skipped
	// hasTwoLayouts reports whether the settings of the old revision chose its API differently.
	hasTwoLayouts bool
}

// loadOptions returns the options for loading revisions that have the given layout.
func (p *project) loadOptions(layout config.Layout) load.Options {
	opts := load.Options{
		Roots: layout.Roots, Paths: layout.Paths, Exclude: layout.Exclude,
		ImportPaths:          slices.Concat(p.opts.ImportPaths, p.config.ImportPaths),
		AllowMissingImports:  *cmp.Or(p.opts.AllowMissingImports, &p.config.AllowMissingImports),
		AllowExternalImports: !*cmp.Or(p.opts.StrictImports, &p.config.StrictImports),
		Full:                 p.opts.Full, Comments: p.opts.Comments || p.checksSeeComments(),
		CompactLocations: !p.readsComments(),
		ServiceConfigs:   p.serviceConfigs(),
		Stdin:            p.opts.Stdin, Header: p.opts.Header, TLS: p.opts.TLS,
	}
	if p.opts.Progress != nil {
		opts.Progress = func(done, total int) { p.opts.Progress(fmt.Sprintf("Compiling: %d of %d files", done, total)) }
	}
	return opts
}

// compare loads and compares two revisions. Every comparison in this package goes through it.
func (p *project) compare(ctx context.Context, oldInput, newInput input.Input, opts load.Options) (*comparison, error) {
	ctx, cancel := input.WithServerTimeout(ctx, p.opts.ServerTimeout, oldInput, newInput)
	defer cancel()
	loaded, err := load.Compare(ctx, oldInput.String(), newInput.String(), opts)
	if err != nil {
		return nil, err
	}
	var skipped []Skipped
	for _, s := range loaded.Skipped {
		skipped = append(skipped, Skipped{File: s.Path, Reason: s.Reason})
	}
	// Loading without progress, as for one step of a history, also compares without it.
	if opts.Progress != nil {
		notify(p.opts.Progress, "Comparing")
	}
	run := p.rules.NewRun()
	list, err := modules.Compare(ctx, loaded.Modules, diff.Options{
		Comments:     p.opts.Comments,
		Dialect:      p.dialect(),
		JSONReaders:  p.jsonReaders(),
		Checks:       new(p.checks(run)),
		AllHTTPRules: p.servesAllHTTPRules(),
	})
	if err != nil {
		return nil, p.locateRuleError(err)
	}
	before, after := list.Before(), list.After()
	return &comparison{
		oldInput: oldInput, newInput: newInput, modules: list, before: before, after: after, changes: list.Changes(), skipped: skipped,
		hasTwoLayouts: opts.Before != nil,
		warnings:      sets.Append(nil, slices.Concat(before.Warnings, after.Warnings, run.Warnings(before.Files, after.Files))...),
	}, nil
}

// logLoading passes the import roots and the warnings of a comparison to the caller's callbacks.
func (p *project) logLoading(c *comparison) {
	for _, root := range c.before.Roots {
		notify(p.opts.Log, c.oldInput.String()+": "+root)
	}
	for _, root := range c.after.Roots {
		notify(p.opts.Log, c.newInput.String()+": "+root)
	}
	notify(p.opts.Warn, c.warnings...)
}

// resultOf applies the project's policy to a comparison.
func (p *project) resultOf(c *comparison) (*Result, error) {
	root, workDir, err := p.dirs()
	if err != nil {
		return nil, err
	}
	policy := p.policy(time.Now())
	policy.workTreePath, policy.marks = c.workTreePath, p.marksIn(c)
	result := policy.apply(c.changes)
	result.Rules = p.ownRules()
	result.Warnings, result.Skipped = c.warnings, c.skipped
	result.Old, result.OldSource = c.oldInput.String(), c.before.Source
	result.New, result.NewSource = c.newInput.String(), c.after.Source
	result.Root, result.WorkDir, result.SettingsFile = root, workDir, p.config.File
	return result, nil
}

// workTreePath returns the path that a file of the old revision would have in the new one.
func (c *comparison) workTreePath(oldFile string) string {
	newDir := c.newInput.LocalPath()
	hasSource := c.before.HasSource(oldFile)
	if relative, ok := paths.Within(cmp.Or(c.oldInput.LocalPath(), "."), oldFile); ok && hasSource {
		return filepath.Join(newDir, relative)
	}
	// Descriptor sets and servers know a file only by its import path.
	if path := c.after.Path(oldFile); path != oldFile || hasSource {
		return path
	}
	return filepath.Join(newDir, oldFile)
}
