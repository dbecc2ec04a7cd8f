package apifiles

// A listing skips some folders as a whole. This file finds out whether their .proto files changed.

import (
	"slices"

	"github.com/protodiff/protodiff/internal/paths"
	"github.com/protodiff/protodiff/load/internal/source"
	"github.com/protodiff/protodiff/load/internal/vfs"
)

// checkSubmodules returns the submodules that are not checked out, and whose commit differs between two revisions.
// It fails if both revisions have such a submodule and it may hold a part of the API, or if one
// revision has files of the API in its place, since anything could have changed there.
func checkSubmodules(before, after *API) ([]Skip, error) {
	var skips []Skip
	seen := map[string]bool{}
	for _, api := range []*API{after, before} {
		for _, skip := range api.Listing.Skipped {
			if skip.Reason != vfs.NotCheckedOut || seen[skip.Path] {
				continue
			}
			seen[skip.Path] = true
			oldCommit, err := before.Listing.Env.PinnedCommit(before.Listing.FS, skip.Path)
			if err != nil {
				return nil, err
			}
			newCommit, err := after.Listing.Env.PinnedCommit(after.Listing.FS, skip.Path)
			if err != nil {
				return nil, err
			}
			if oldCommit == newCommit {
				continue
			}
			at := api.Listing.Locate(vfs.Entry{Path: skip.Path})
			if oldCommit != "" && newCommit != "" && after.selector.mayHoldAPI(api.Listing.Rel(skip.Path)) {
				return nil, at.Problem("the commit of this submodule changed, but it is not checked out; " +
					"run git submodule update --init, or exclude it if it has no part of the API")
			}
			isInside := func(f File) bool { return paths.Contains(skip.Path, f.Entry.Path) }
			if slices.ContainsFunc(before.Files, isInside) {
				return nil, at.Problem("this folder of the API became a submodule, which is not checked out; run git submodule update --init")
			}
			if slices.ContainsFunc(after.Files, isInside) {
				return nil, at.Problem("this folder of the API was a submodule, and git has no clone of it; " +
					"run git submodule update --init in the old revision first, or exclude the folder")
			}
			skips = append(skips, Skip{at.Display, Reason(skip.Reason)})
		}
	}
	return skips, nil
}

// changedNodeModules returns the files that a commit has under node_modules, and that differ in the new revision.
func changedNodeModules(scanner *source.Scanner, before, after *API) (skips []Skip) {
	l := before.Listing
	for _, skip := range l.Skipped {
		if skip.Reason != vfs.NodeModules || vfs.IsDisk(l.FS) || l.Dir != after.Listing.Dir || !paths.Contains(l.Dir, skip.Path) {
			continue
		}
		for _, entry := range vfs.Walk(l.FS, skip.Path, vfs.Filter{}).Protos {
			// The blob ID belongs to the old revision, and would make the two files look equal.
			samePath := vfs.Entry{Path: entry.Path, Target: entry.Target}
			if !scanner.SameText(l.Locate(entry), after.Listing.Locate(samePath)) {
				skips = append(skips, Skip{l.Display(entry.Path), Reason(skip.Reason)})
			}
		}
	}
	return skips
}
