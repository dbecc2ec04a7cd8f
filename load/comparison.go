package load

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/protodiff/protodiff/internal/parallel"
	"github.com/protodiff/protodiff/load/internal/apifiles"
	"github.com/protodiff/protodiff/load/internal/listing"
	"github.com/protodiff/protodiff/load/internal/partition"
	"github.com/protodiff/protodiff/load/internal/resolve"
	"github.com/protodiff/protodiff/load/internal/source"
	"github.com/protodiff/protodiff/load/internal/vfs"
)

// A Comparison is two revisions of an input, ready to be compared.
type Comparison struct {
	// Modules has at least one element.
	Modules []Module
	// Skipped lists the files that differ between the revisions and that no module compares, sorted by path.
	Skipped []Skipped
}

// A Module is a part of an input with its own space of import paths and symbols, in two revisions.
// A file is in the API of only one module, but others may import it.
type Module struct {
	Before, After *Schema
}

// Has reports whether the API of either revision has a source file, even if the file was not compiled.
// The path has the form of the result of [Schema.Path].
func (m Module) Has(path string) bool { return m.Before.apiPaths()[path] || m.After.apiPaths()[path] }

// Skipped names a file that is not compared, or a submodule that cannot be read.
type Skipped struct {
	// Path has the same form as the result of [Schema.Path].
	Path string
	// Reason is a short keyword, such as "vendored" or "excluded". docs/inputs.md lists them all.
	Reason string
}

// Compare is like [Pair] for an input that may hold several modules, such as services that each have a
// common.proto, or a client's and a server's copy of one schema. It also accounts for every file that differs
// between two revisions of sources: the file is in the API of a module, or it is listed in Skipped.
//
// Unless opts.Full is set, a file that did not compile in the old revision is left out and listed too, with
// the files that imported it. Each of those files must be unchanged or deleted.
func Compare(ctx context.Context, oldInput, newInput string, opts Options) (*Comparison, error) {
	c, err := compare(ctx, oldInput, newInput, opts)
	if failure, ok := errors.AsType[*Error](err); ok && failure.BeforeOnly && opts.RevisionImportPaths[0] != nil {
		// The old revision does not load with its own import paths, so the new ones may be a repair.
		opts.RevisionImportPaths[0] = nil
		c, err = compare(ctx, oldInput, newInput, opts)
	}
	if err != nil {
		return nil, publicError(ctx, err)
	}
	return c, nil
}

func compare(ctx context.Context, oldInput, newInput string, opts Options) (*Comparison, error) {
	env, err := vfs.NewEnv(ctx)
	if err != nil {
		return nil, err
	}
	defer env.Close()
	scanner, apis, err := choose(ctx, env, []string{oldInput, newInput}, opts)
	if err != nil {
		return nil, err
	}
	routes, err := readServiceConfigs(ctx, scanner, apis, opts)
	if err != nil {
		return nil, err
	}
	modules, unpaired, err := divide(scanner, apis, &opts)
	if err != nil {
		return nil, err
	}
	narrowAbove := smallInputBytes
	if len(modules) > 1 && max(apis[0].Size(), apis[1].Size()) > smallInputBytes {
		narrowAbove = 0
	}
	c := &Comparison{}
	var failures, tolerated []*Error
	var all []*Schema
	var decided [2][]*apifiles.API
	for _, module := range modules {
		schemas, leftOut, err := buildWithoutBroken(ctx, scanner, module, routes, opts, narrowAbove)
		if failure, ok := errors.AsType[*Error](err); ok {
			failures = append(failures, failure)
			continue
		} else if err != nil {
			return nil, err
		}
		if leftOut != nil {
			tolerated = append(tolerated, leftOut)
		}
		all = append(all, schemas...)
		c.Modules = append(c.Modules, Module{Before: schemas[0], After: schemas[1]})
		for i, schema := range schemas {
			decided[i] = append(decided[i], schema.api)
		}
	}
	if len(failures) > 0 {
		return nil, joinErrors(failures)
	}
	before, after := apifiles.Join(decided[0]), apifiles.Join(decided[1])
	if len(tolerated) > 0 && apifiles.AreAllBroken(before, after) {
		// A comparison of nothing must not pass.
		return nil, joinErrors(tolerated)
	}
	warnOfMissingImports(all)
	skips, err := apifiles.Account(scanner, before, after)
	skips = append(skips, unpaired...)
	slices.SortFunc(skips, func(a, b apifiles.Skip) int {
		return cmp.Or(cmp.Compare(a.Display, b.Display), cmp.Compare(a.Reason, b.Reason))
	})
	c.Skipped = each(skips, func(s apifiles.Skip) Skipped { return Skipped{Path: s.Display, Reason: string(s.Reason)} })
	return c, err
}

// divide returns the results of [partition.Modules]. It records in opts which file each import refers to.
func divide(scanner *source.Scanner, apis []*apifiles.API, opts *Options) ([][]*apifiles.API, []apifiles.Skip, error) {
	if slices.ContainsFunc(apis, func(api *apifiles.API) bool { return api.Listing.HasDescriptors() || api.Listing.IsSingleFile }) {
		return [][]*apifiles.API{apis}, nil, nil
	}
	surveys, err := parallel.TryMap(apis, func(api *apifiles.API) (*resolve.Survey, error) {
		return resolve.NewSurvey(scanner, api, listing.Other(apis, api).Listing, opts.resolveOptions())
	})
	if err != nil {
		return nil, nil, err
	}
	opts.surveys = surveys
	modules, unpaired := partition.Modules(apis, surveys)
	return modules, unpaired, nil
}
