// Package apifiles is the second stage of loading. It decides which files of a listing are the
// API, which gets compared and converted, and records a reason for each file that is not.
// No other package makes that decision. A file outside the API can still be imported.
//
// [Choose] applies these rules, in order:
//
//  1. An old revision gets back the files that were moved into the new one's API (moves.go).
//  2. The revision's own Selection leaves files out (selection.go).
//  3. Vendored files and copies of the built-in libraries are left out, unless the other
//     revision has them in its API (vendored.go).
//  4. A file that only the new Selection leaves out is left out of both revisions (narrowed.go).
//
// A descriptor set or server that is compared with source files takes its API from those sources.
// That needs their import paths, so package resolve calls [Align] once it has them.
package apifiles

import (
	"context"
	"slices"

	"google.golang.org/protobuf/types/descriptorpb"

	"github.com/protodiff/protodiff/internal/parallel"
	"github.com/protodiff/protodiff/load/internal/descset"
	"github.com/protodiff/protodiff/load/internal/diag"
	"github.com/protodiff/protodiff/load/internal/listing"
	"github.com/protodiff/protodiff/load/internal/source"
	"github.com/protodiff/protodiff/load/internal/vfs"
)

// An API is the decision on the files of one revision. It is not modified once returned.
type API struct {
	// Listing is the one given to Choose, unless the input was moved or a server gave more files.
	Listing *listing.Listing
	// Files holds the files of the API.
	Files []File
	// Omitted holds every other file of the listing, and each file or folder that the listing skipped.
	Omitted []File
	// Report includes that of the listing.
	Report diag.Report

	selector selector
}

// Roots returns the import roots of the revision's Selection.
func (api *API) Roots() []string { return api.selector.roots }

// ImportPaths returns the import paths of the revision's Selection.
func (api *API) ImportPaths() []string { return api.selector.importPaths }

// A File is a listed file and the decision on it.
type File struct {
	// Path is relative to the input's folder. For a descriptor, it is the import path.
	Path string
	// Key is the same for the two revisions of a source file, even if the input was moved.
	Key string
	// Reason is empty for a file of the API.
	Reason Reason
	// Entry is set for a source file.
	Entry vfs.Entry
	// Source is set for a source file that the selection includes.
	Source *source.File
	// Proto is set for a descriptor.
	Proto *descriptorpb.FileDescriptorProto
}

// A Reason says why a file is not part of the API. It is one of these constants, or a [vfs.SkipReason].
type Reason string

// The reasons for leaving a file out.
const (
	Excluded     Reason = "excluded"      // it is under Selection.Exclude
	OutsidePaths Reason = "outside-paths" // it is not under Selection.Paths
	Vendored     Reason = "vendored"      // it is in a folder such as vendor or third_party
	LibraryCopy  Reason = "library-copy"  // it is a copy of a built-in file, such as google/api/http.proto
	ImportOnly   Reason = "import-only"   // buf marked it as an import, or the sources only import it
	NotServed    Reason = "not-served"    // the server that it is compared with does not know it
	Broken       Reason = "broken"        // it does not compile in the old revision
)

// UnpairedCopy is the reason for a [Skip] of a file that is in the API, but whose original is compared with another copy.
const UnpairedCopy Reason = "unpaired-copy"

func (f File) inAPI() bool { return f.Reason == "" }

func (f File) pkg() string {
	if f.Source != nil {
		return f.Source.Outline().Package
	}
	return f.Proto.GetPackage()
}

// Choose returns the API of each listing, under the selection with the same index.
// There is one listing, or there are two in the order before, after.
func Choose(ctx context.Context, scanner *source.Scanner, listings []*listing.Listing, selections []Selection) ([]*API, error) {
	isPair := len(listings) == 2
	if isPair {
		before, err := followMovedInput(ctx, scanner, listings[0], listings[1])
		if err != nil {
			return nil, err
		}
		listings = []*listing.Listing{before, listings[1]}
	}
	selectors, err := newSelectors(listings, selections)
	if err != nil {
		return nil, err
	}
	if isPair {
		if selectors[0].moved, err = followMovedPaths(ctx, scanner, listings, selectors); err != nil {
			return nil, err
		}
	}
	files, err := selectSources(ctx, scanner, listings, selectors)
	if err != nil {
		return nil, err
	}
	parallel.Times(len(listings), func(i int) {
		l := listings[i]
		switch other := listing.Other(listings, l); {
		case !l.HasDescriptors():
			files[i] = omitLibraryCopies(omitVendored(files[i], selectors[i]), selectors[i].paths)
		case other == nil || other.HasDescriptors():
			files[i] = omitLibraryCopies(selectDescriptors(l.Descriptors, selectors[i]), selectors[i].paths)
		default:
			// Align applies the selection later.
			files[i] = selectDescriptors(l.Descriptors, selector{})
		}
	})
	if isPair {
		files[0], files[1] = restoreShared(files[0], files[1]), restoreShared(files[1], files[0])
		if !listings[1].HasDescriptors() {
			reconcile(scanner, files[0], files[1], listings[1], selectors[1])
		}
	}
	apis := make([]*API, len(listings))
	for i, l := range listings {
		apis[i] = newAPI(l, selectors[i], files[i])
	}
	return apis, checkNotEmpty(apis)
}

// selectSources returns the source files of each listing, with the selection applied.
// It scans the selected files of all listings together, which spares reading most git blobs.
func selectSources(ctx context.Context, scanner *source.Scanner, listings []*listing.Listing, selectors []selector) ([][]File, error) {
	files := make([][]File, len(listings))
	selected := make([][]*source.File, len(listings))
	parallel.Times(len(listings), func(i int) {
		l := listings[i]
		files[i], selected[i] = make([]File, len(l.Protos)), make([]*source.File, 0, len(l.Protos))
		for j, entry := range l.Protos {
			path := l.Rel(entry.Path)
			f := File{Path: path, Key: path, Entry: entry, Reason: selectors[i].reason(path)}
			if f.inAPI() {
				f.Source = &source.File{Location: l.Locate(entry)}
				selected[i] = append(selected[i], f.Source)
			}
			files[i][j] = f
		}
	})
	return files, scanner.ScanAll(ctx, slices.Concat(selected...))
}

// selectDescriptors returns the files of a set, with the selection applied to their import paths.
func selectDescriptors(descriptors []descset.File, s selector) []File {
	files := make([]File, len(descriptors))
	for i, d := range descriptors {
		files[i] = File{Path: d.Proto.GetName(), Proto: d.Proto, Reason: ImportOnly}
		if !d.IsImport {
			files[i].Reason = s.reason(files[i].Path)
		}
	}
	return files
}

// newAPI divides the decided files into those of the API and the rest, and reports what users should know of them.
func newAPI(l *listing.Listing, s selector, files []File) *API {
	api := &API{Listing: l, selector: s, Files: files}
	for _, f := range files {
		if !f.inAPI() {
			api.Omitted = append(api.Omitted, f)
		}
	}
	if len(api.Omitted) > 0 {
		api.Files = slices.DeleteFunc(slices.Clone(files), func(f File) bool { return !f.inAPI() })
	}
	var report diag.Report
	var submodules []string
	for _, skip := range l.Skipped {
		path := l.Rel(skip.Path)
		api.Omitted = append(api.Omitted, File{Path: path, Reason: Reason(skip.Reason)})
		at := l.Locate(vfs.Entry{Path: skip.Path})
		switch {
		case skip.Reason == vfs.Unreadable && s.mayHoldAPI(path):
			report.Add(at.ReadProblem(skip.Err))
		case skip.Reason == vfs.Unreadable:
			report.Warnf("%v", at.ReadProblem(skip.Err))
		case skip.Reason == vfs.NotCheckedOut:
			submodules = append(submodules, at.Display)
		case skip.Err != nil:
			report.Warnf("%s was skipped: %v", at.Display, skip.Err)
		}
	}
	if len(submodules) > 0 {
		report.Warnf("submodules that are not checked out were skipped: %s; run git submodule update --init", diag.ShortList(submodules))
	}
	if commit, ok := l.FS.(*vfs.Commit); ok {
		isOutside := func(f File) bool { return f.Source != nil && f.Entry.BlobID == "" && !commit.Has(f.Source.Target) }
		if i := slices.IndexFunc(api.Files, isOutside); i >= 0 {
			report.Warnf("a link leads out of git, so changes are not seen in files such as %s", api.Files[i].Source.Display)
		}
	}
	if vendored := countFunc(api.Omitted, isVendoredSource); vendored > 0 {
		report.Notef("vendored, so only imported: %d of %d files", vendored, vendored+len(api.Files))
	}
	api.Report = diag.Join(l.Report, report)
	return api
}

func countFunc(files []File, match func(File) bool) (count int) {
	for _, f := range files {
		if match(f) {
			count++
		}
	}
	return count
}

// checkNotEmpty returns an error for a revision with no API. One of two revisions may have nothing
// under Selection.Paths, as when a folder is new. If the old revision may be empty, either one may be.
func checkNotEmpty(apis []*API) error {
	// A revision with problems counts as having files, so that those problems are reported instead.
	hasAPI := func(api *API) bool { return len(api.Files) > 0 || len(api.Report.Problems) > 0 }
	eitherHasAPI := slices.ContainsFunc(apis, hasAPI)
	for _, api := range slices.Backward(apis) {
		l := api.Listing
		hasFiles := l.HasDescriptors() || len(l.Protos) > 0
		switch {
		case hasAPI(api):
		case eitherHasAPI && apis[0].Listing.MayBeEmpty:
		case eitherHasAPI && hasFiles && len(api.selector.paths) > 0:
		case hasFiles:
			return diag.Problem{Kind: diag.NothingSelected, Path: l.Name, Message: "every .proto file is vendored or left out"}
		case slices.ContainsFunc(l.Skipped, func(skip vfs.Skip) bool { return skip.Reason == vfs.NotCheckedOut }):
			return diag.Problem{Path: l.Name, Message: "there is no .proto file here, and a submodule is not checked out; run git submodule update --init"}
		default:
			return diag.Problem{Path: l.Name, Message: "there is no .proto file here"}
		}
	}
	return nil
}
