package apifiles

import (
	"cmp"
	"slices"

	"github.com/protodiff/protodiff/internal/parallel"
	"github.com/protodiff/protodiff/load/internal/source"
)

// A Skip is a file that a comparison leaves out.
type Skip struct {
	// Display is the path for reports.
	Display string
	Reason  Reason
}

// A filePair is one file in two revisions. It is nil in a revision that does not have it.
type filePair struct{ before, after *File }

// reason returns why a pair is not compared, or "" if each revision that has the file has it in its API.
func (p filePair) reason() Reason {
	switch {
	case p.after != nil && !p.after.inAPI():
		return p.after.Reason
	case p.before != nil:
		return p.before.Reason
	}
	return ""
}

// Account returns the files that differ between two revisions and are not compared.
// It also returns the files that were left out as Broken, whether or not they differ.
//
// It is called with the APIs as they were compiled, and fails if a listed file is neither in them nor omitted
// for a reason. That would be a bug in one of the stages, which must not let a change pass unnoticed.
func Account(scanner *source.Scanner, before, after *API) ([]Skip, error) {
	if before.Listing.HasDescriptors() || after.Listing.HasDescriptors() {
		return nil, nil
	}
	if err := cmp.Or(parallel.Map([]*API{before, after}, (*API).checkComplete)...); err != nil || len(before.Omitted)+len(after.Omitted) == 0 {
		return nil, err
	}
	submodules, err := checkSubmodules(before, after)
	if err != nil {
		return nil, err
	}
	pairs := slices.DeleteFunc(pairFiles(before, after), func(p filePair) bool { return p.reason() == "" })
	skips := parallel.Map(pairs, func(p filePair) Skip {
		switch {
		case p.after == nil:
			return Skip{before.Listing.Display(p.before.Entry.Path), p.reason()}
		case p.before == nil, p.reason() == Broken,
			!scanner.SameText(before.Listing.Locate(p.before.Entry), after.Listing.Locate(p.after.Entry)):
			return Skip{after.Listing.Display(p.after.Entry.Path), p.reason()}
		}
		return Skip{}
	})
	skips = slices.DeleteFunc(skips, func(s Skip) bool { return s.Reason == "" })
	return slices.Concat(skips, submodules, changedNodeModules(scanner, before, after)), nil
}

// checkComplete returns an error unless each listed file is in the API, or is omitted for a reason, exactly once.
func (api *API) checkComplete() error {
	decisions := make(map[string]int, len(api.Listing.Protos))
	for _, f := range api.Files {
		if f.inAPI() {
			decisions[f.Entry.Path]++
		}
	}
	for _, f := range api.Omitted {
		if !f.inAPI() {
			decisions[f.Entry.Path]++
		}
	}
	for _, entry := range api.Listing.Protos {
		if decisions[entry.Path] != 1 {
			return api.Listing.Locate(entry).Problem("internal error: the file is neither compared nor listed as skipped")
		}
	}
	return nil
}

// pairFiles returns each listed source file with the same file in the other revision.
func pairFiles(before, after *API) []filePair {
	pairs := make([]filePair, 0, len(after.Files)+len(after.Omitted))
	index := make(map[string]int, cap(pairs))
	for f := range after.sourceFiles {
		index[f.Key], pairs = len(pairs), append(pairs, filePair{after: f})
	}
	for f := range before.sourceFiles {
		if i, ok := index[f.Key]; ok {
			pairs[i].before = f
		} else {
			pairs = append(pairs, filePair{before: f})
		}
	}
	return pairs
}

// sourceFiles yields the listed source files, whether they are in the API or not.
func (api *API) sourceFiles(yield func(*File) bool) {
	for _, files := range [][]File{api.Files, api.Omitted} {
		for i := range files {
			if files[i].Entry.Path != "" && !yield(&files[i]) {
				return
			}
		}
	}
}
