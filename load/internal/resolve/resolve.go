// Package resolve is the third stage of loading. It finds the file that each import refers to,
// gives every file its import path, and returns the files as a graph.
//
// Import roots need no configuration. finder.search, in search.go, lists the places in which an
// import is looked up, in order. resolver.resolveImport, in imports.go, picks one of the matches.
// The files that nothing imports get their import paths in naming.go. missing.go decides
// whether an import that was not found is an error.
package resolve

import (
	"github.com/protodiff/protodiff/internal/parallel"
	"github.com/protodiff/protodiff/load/internal/apifiles"
	"github.com/protodiff/protodiff/load/internal/diag"
	"github.com/protodiff/protodiff/load/internal/filegraph"
	"github.com/protodiff/protodiff/load/internal/listing"
	"github.com/protodiff/protodiff/load/internal/source"
)

// Options say where else to look for imports. load.Options documents the fields.
type Options struct {
	Roots, ImportPaths                        []string
	AllowMissingImports, AllowExternalImports bool
	// Surveys, if not empty, has a survey of each revision, which decides its imports.
	Surveys []*Survey
}

// A Result is one revision with its imports resolved.
type Result struct {
	// API is the one given to Graphs, unless apifiles.Align replaced it.
	API *apifiles.API
	// Graph can be compiled only if Report has no problems.
	Graph *filegraph.Graph
	// Roots describes each import root that was used.
	Roots []string
	// Missing holds the import paths that were not found, and that the options allow.
	Missing []string
	// Broken holds the files that Report has a problem with, apart from those that other roots or a smaller API may solve.
	Broken []*filegraph.File
	// Report includes that of API.
	Report diag.Report
}

// Graphs resolves the imports of one revision, or of two in the order before, after.
func Graphs(scanner *source.Scanner, apis []*apifiles.API, opts Options) ([]*Result, error) {
	resolvers, err := newResolvers(scanner, apis, opts)
	if err != nil {
		return nil, err
	}
	if len(apis) == 2 && apis[0].Listing.HasDescriptors() != apis[1].Listing.HasDescriptors() {
		if apis[0].Listing.HasDescriptors() {
			after, before, err := resolveMixed(resolvers[1], resolvers[0])
			return []*Result{before, after}, err
		}
		before, after, err := resolveMixed(resolvers[0], resolvers[1])
		return []*Result{before, after}, err
	}
	parallel.Each(resolvers, (*resolver).followImports)
	if opts.AllowExternalImports || opts.AllowMissingImports {
		if resolvers, err = withholdImports(resolvers); err != nil {
			return nil, err
		}
	}
	// The new revision goes first, so that the old one adopts its names.
	for i := len(resolvers) - 1; i >= 0; i-- {
		resolvers[i].nameUnimported(listing.Other(resolvers, resolvers[i]))
	}
	for _, r := range resolvers {
		r.reportMissing(listing.Other(resolvers, r))
		r.warnOfEmptyFiles(listing.Other(resolvers, r))
	}
	return parallel.Map(resolvers, (*resolver).result), nil
}

func newResolvers(scanner *source.Scanner, apis []*apifiles.API, opts Options) ([]*resolver, error) {
	return parallel.TryMap(apis, func(api *apifiles.API) (*resolver, error) {
		var other *listing.Listing
		if otherAPI := listing.Other(apis, api); otherAPI != nil {
			other = otherAPI.Listing
		}
		return newResolver(scanner, api, other, opts)
	})
}

// resolveMixed resolves source files that are compared with a descriptor set or server.
// The sources go first: they decide the descriptors' API, and supply the imports that those lack.
func resolveMixed(sources, descriptors *resolver) (sourcesResult, descriptorsResult *Result, err error) {
	sources.followImports()
	sources.nameUnimported(descriptors)
	sources.reportMissing(descriptors)
	sources.warnOfEmptyFiles(nil)
	sourcesResult = sources.result()

	api, aligned, err := apifiles.Align(descriptors.api, apifiles.Sources{
		API: sources.api, Graph: sourcesResult.Graph, Find: sources.finder.find, PossiblePaths: sources.possiblePaths(),
	})
	if err != nil {
		return nil, nil, err
	}
	sourcesResult.API, sourcesResult.Graph = aligned.API, aligned.Graph
	sourcesResult.Report = diag.Join(aligned.API.Report, sources.report)

	descriptors, err = newResolver(descriptors.finder.scanner, api, sources.api.Listing, descriptors.opts)
	if err != nil {
		return nil, nil, err
	}
	descriptors.fallback = aligned.Graph
	descriptors.followImports()
	descriptors.reportMissing(nil)
	return sourcesResult, descriptors.result(), nil
}
