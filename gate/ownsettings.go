package gate

import (
	"context"
	"fmt"

	"github.com/protodiff/protodiff/gate/internal/layout"
	"github.com/protodiff/protodiff/gate/internal/repo"
	"github.com/protodiff/protodiff/internal/config"
	"github.com/protodiff/protodiff/internal/input"
	"github.com/protodiff/protodiff/internal/paths"
	"github.com/protodiff/protodiff/load"
)

// loadOptionsAgainst returns the options for comparing the input with any other, each with its own settings for what the API is.
func (p *project) loadOptionsAgainst(ctx context.Context, old input.Input) (load.Options, error) {
	if old.Kind == input.Git && p.input.Kind == input.Disk && p.given != "" && old == repo.InputAt(p.input, old.Ref) {
		_, _, opts := p.loadingPlan(old, p.oldSettingsOf(ctx, old))
		return opts, nil
	}
	shared := p.loadOptions(p.layout())
	if p.opts.ConfigFile != "" || p.opts.NoConfig || !hasSources(old) || !hasSources(p.input) {
		return shared, nil
	}
	before, after := p.withOwnSettings(ctx, old), p
	if p.input.Kind == input.Git {
		after = p.withOwnSettings(ctx, p.input)
	}
	if before == nil || after == nil {
		return shared, ctx.Err()
	}
	switch newFile := after.config.File; {
	case old.Kind == input.Git:
		if before.config.File == "" && newFile == "" && p.config.File != "" {
			// Neither commit has settings, so those of the work tree serve both.
			return shared, nil
		}
	case newFile == "" || before.config.File != "" && before.config.File != newFile:
	case paths.Contains(p.input.LocalPath(), newFile) && !paths.Contains(after.config.Dir(), old.Path):
		// The file belongs to the new revision, even if the search from the working directory found it for the old one.
		before.config = &config.Config{}
	case before.config.File == "" || p.input.Kind == input.Disk:
		// The old folder is a copy of the new one, without the settings that are above it.
		return p.loadOptions(after.layout()), nil
	}
	opts := p.loadOptionsForPair(before.layout(), after.layout())
	p.useImportPaths(&opts, before.config, after.config)
	return opts, nil
}

// hasSources reports whether an input is a folder or a .proto file, on disk or in a commit.
func hasSources(in input.Input) bool {
	return (in.Kind == input.Disk || in.Kind == input.Git) && layout.IsSourceInput(in.LocalPath())
}

// withOwnSettings returns the project for another input, with that input's settings. If they are invalid, it warns and returns nil.
func (p *project) withOwnSettings(ctx context.Context, in input.Input) *project {
	other := *p
	other.input, other.given = in, in.String()
	var err error
	if in.Kind == input.Disk {
		// An old revision may name a rule that this release does not know.
		other.config, err = readConfig(config.DiskIn(ctx), other.given, p.opts, nil)
	} else if _, _, err = repo.FindCommit(ctx, in, in.Ref); err != nil {
		return nil // Loading the input reports that.
	} else {
		other.config, _, err = other.settingsAt(ctx, in.Ref)
	}
	if err != nil {
		notify(p.opts.Warn, fmt.Sprintf("the settings of %s cannot be read, so the current ones choose the files of both revisions: %s", in, firstLine(err)))
		return nil
	}
	return &other
}
