package main

import (
	"cmp"
	"context"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/protodiff/protodiff/internal/git"
	"github.com/protodiff/protodiff/internal/policy"
)

// between returns the source as it is to be read for two revisions, whose folders may not be
// those that the settings describe. An empty newRef is the work tree.
func (s *source) between(ctx context.Context, oldRef, newRef string) (*source, error) {
	if s.config.File == "" || folderOf(s.input) != s.input {
		return s, nil
	}
	repository, err := repositoryOf(ctx, s.input)
	if err != nil {
		return nil, err
	}
	oldCommit, err := repository.Commit(ctx, oldRef)
	if err != nil {
		return nil, err
	}
	past := &pastLayout{repository: repository, place: s.input}
	earlier := past.read(ctx, s.config, oldCommit)
	adjusted := *s
	// Otherwise a module that is deleted with its entry would not be missed, and an excluded folder would be.
	withDeleted := func(now, then []string) []string {
		return slices.Concat(now, slices.DeleteFunc(then, func(path string) bool {
			return slices.Contains(now, path) || hasProtos(filepath.Join(s.input, path)) || !past.has(ctx, oldCommit, path)
		}))
	}
	options := &adjusted.options
	options.Roots, options.Exclude = withDeleted(options.Roots, earlier.Roots), withDeleted(options.Exclude, earlier.Exclude)
	if len(options.Paths) == 0 || s.flags.flags.Changed("path") {
		return &adjusted, past.err
	}
	options.Paths = withDeleted(options.Paths, earlier.Paths)
	if newRef != "" {
		// A module that is younger than both revisions is no mistake.
		existing := slices.DeleteFunc(slices.Clone(options.Paths), func(path string) bool {
			return !past.has(ctx, newRef, path) && !past.has(ctx, oldCommit, path)
		})
		if len(existing) > 0 {
			options.Paths = existing
		}
	}
	return &adjusted, past.err
}

// A pastLayout asks commits about an input's place, and keeps git's first failure.
type pastLayout struct {
	repository *git.Repository
	place      string
	err        error
}

func (p *pastLayout) read(ctx context.Context, config *policy.Config, commit string) policy.Layout {
	return config.Earlier(func(path string) ([]byte, error) {
		data, err := p.repository.File(ctx, commit, pathInRepository(p.repository, path))
		if err != nil {
			return nil, fs.ErrNotExist
		}
		return data, nil
	}).LayoutOf(p.place)
}

func (p *pastLayout) has(ctx context.Context, commit, path string) bool {
	found, err := p.repository.HasProtos(ctx, commit, pathInRepository(p.repository, filepath.Join(p.place, path)))
	p.err = cmp.Or(p.err, err)
	return found
}

func hasProtos(path string) (found bool) {
	// What cannot be read has none here, and loading reports it.
	_ = filepath.WalkDir(path, func(path string, entry fs.DirEntry, err error) error {
		if found = err == nil && (filepath.Ext(path) == ".proto" || entry.Type()&fs.ModeSymlink != 0); found {
			return fs.SkipAll
		}
		return nil
	})
	return found
}
