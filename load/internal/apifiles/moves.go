package apifiles

// If files are moved into the API, they all look new, and a break made during the move would pass.
// So the old revision's API also gets the files that disappeared from the folder of origin.

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/protodiff/protodiff/internal/parallel"
	"github.com/protodiff/protodiff/internal/paths"
	"github.com/protodiff/protodiff/load/internal/diag"
	"github.com/protodiff/protodiff/load/internal/listing"
	"github.com/protodiff/protodiff/load/internal/protoscan"
	"github.com/protodiff/protodiff/load/internal/source"
	"github.com/protodiff/protodiff/load/internal/vfs"
)

// followMovedInput returns the listing to use for the old revision, if that is a commit. If the commit has nothing at the
// input's path, it is a listing of the folder from which the input was moved. Otherwise it also has the files
// that were moved into the input from elsewhere in the repository.
func followMovedInput(ctx context.Context, scanner *source.Scanner, before, after *listing.Listing) (*listing.Listing, error) {
	commit, ok := before.FS.(*vfs.Commit)
	if !ok || !before.MayBeEmpty || before.HasDescriptors() || before.Dir == commit.WorkTree.Root {
		return before, nil
	}
	isNew := len(before.Protos) == 0
	if !isNew && (before.Dir != after.Dir || before.IsSingleFile) {
		return before, nil
	}
	added := onlyIn(after, before)
	if len(added) == 0 {
		return before, nil
	}
	top := commit.WorkTree.Root
	removed := removedElsewhere(scanner, commit, before, after, added)
	isVendored := func(entry vfs.Entry) bool { return vendorFolder(paths.Rel(top, entry.Path)) != "" }
	// A vendor folder is the origin only if no other is, since it may hold a copy of the input.
	own := slices.DeleteFunc(slices.Clone(removed), isVendored)
	moves := findMoves(scanner, before.FS, after.FS, own, added)
	if len(moves) > 0 {
		removed = own
	} else {
		moves = findMoves(scanner, before.FS, after.FS, removed, added)
	}
	if len(moves) == 0 || ctx.Err() != nil {
		return before, ctx.Err()
	}
	if !isNew {
		return withMovedFiles(before, after, top, moves), nil
	}
	// dir becomes the deepest folder that contains the origin of every move.
	dir := filepath.Dir(moves[0].from.Path)
	for _, m := range moves {
		for origin := m.origin(after.Rel(m.to.Path)); !paths.Contains(dir, origin); {
			dir = filepath.Dir(dir)
		}
	}
	protos := slices.DeleteFunc(removed, func(entry vfs.Entry) bool { return !paths.Contains(dir, entry.Path) })
	isSingleFile := after.IsSingleFile && len(moves) == 1
	if isSingleFile {
		protos = []vfs.Entry{moves[0].from}
	}
	moved := before.MovedTo(commit, dir, protos, isSingleFile)
	var note diag.Report
	note.Notef("the input was moved here from %s", moved.DisplayDir)
	moved.Report = diag.Join(before.Report, note)
	return moved, nil
}

// removedElsewhere returns the files that a commit has outside the input, and that are gone from the new revision.
// A file also counts as gone if a link into the input, or a file that declares nothing, has taken its place.
func removedElsewhere(scanner *source.Scanner, commit *vfs.Commit, before, after *listing.Listing, added []vfs.Entry) []vfs.Entry {
	addedNames := map[string]bool{}
	for _, entry := range added {
		addedNames[filepath.Base(entry.Path)] = true
	}
	return slices.DeleteFunc(vfs.Walk(commit, commit.WorkTree.Root, vfs.Filter{OtherInput: before.Dir}).Protos, func(entry vfs.Entry) bool {
		if paths.Contains(before.Dir, entry.Target) {
			return true
		}
		target, _, err := after.FS.Resolve(entry.Path)
		if err != nil || !addedNames[filepath.Base(entry.Path)] {
			return !errors.Is(err, fs.ErrNotExist)
		}
		isLink := target != entry.Path && paths.Contains(after.Dir, target)
		return !isLink && len(scanner.Scan(after.Locate(vfs.Entry{Path: entry.Path, Target: target})).Outline().Declares) > 0
	})
}

// withMovedFiles returns the old listing with the files that were moved into the input and kept their package.
// Each is listed under its new path or, if several became one file, under its path in the repository at top.
func withMovedFiles(before, after *listing.Listing, top string, moves []move) *listing.Listing {
	isTaken := map[string]bool{}
	for _, entry := range before.Protos {
		isTaken[before.Rel(entry.Path)] = true
	}
	moved := map[vfs.Entry]string{}
	for _, m := range moves {
		for _, path := range []string{after.Rel(m.to.Path), paths.Rel(top, m.from.Path)} {
			if m.keepsPackage && !isTaken[path] {
				moved[m.from], isTaken[path] = path, true
				break
			}
		}
	}
	return before.WithFiles(moved)
}

// followMovedPaths returns the old revision's files that are outside its selected paths,
// but that disappeared from a folder whose files were moved into the new revision's selection.
func followMovedPaths(ctx context.Context, scanner *source.Scanner, listings []*listing.Listing, selectors []selector) (map[string]bool, error) {
	before, after := listings[0], listings[1]
	if len(selectors[0].paths) == 0 {
		return nil, nil
	}
	removed := slices.DeleteFunc(onlyIn(before, after), func(entry vfs.Entry) bool {
		path := before.Rel(entry.Path)
		return selectors[0].reason(path) != OutsidePaths || vendorFolder(path) != ""
	})
	added := slices.DeleteFunc(onlyIn(after, before), func(entry vfs.Entry) bool { return !selectors[1].selects(after.Rel(entry.Path)) })
	var origins []string
	for _, m := range findMoves(scanner, before.FS, after.FS, removed, added) {
		if rest := selectors[1].belowPaths(after.Rel(m.to.Path)); rest == "" {
			// The selection names this one file, not a folder.
			origins = append(origins, m.from.Path)
		} else {
			origins = append(origins, m.origin(rest))
		}
	}
	slices.Sort(origins)
	origins = slices.Compact(origins)
	moved := map[string]bool{}
	for _, entry := range removed {
		if slices.ContainsFunc(origins, func(origin string) bool { return paths.Contains(origin, entry.Path) }) {
			moved[before.Rel(entry.Path)] = true
		}
	}
	return moved, ctx.Err()
}

// onlyIn returns the files of l that other does not have at the same relative path.
func onlyIn(l, other *listing.Listing) []vfs.Entry {
	has := make(map[string]bool, len(other.Protos))
	for _, entry := range other.Protos {
		has[other.Rel(entry.Path)] = true
	}
	return slices.DeleteFunc(slices.Clone(l.Protos), func(entry vfs.Entry) bool { return has[l.Rel(entry.Path)] })
}

// A move is a removed file and an added file that have a declarationKey in common.
type move struct {
	from, to     vfs.Entry
	keepsPackage bool
}

// origin returns the folder that was moved: the old file's folder, without the trailing folders that
// it shares with newPath. If old/shop/v1/a.proto became shop/v1/a.proto, the origin is old.
func (m move) origin(newPath string) string {
	dir := filepath.Dir(m.from.Path)
	elements := strings.Split(newPath, "/")
	for _, folder := range slices.Backward(elements[:len(elements)-1]) {
		if filepath.Base(dir) != folder {
			break
		}
		dir = filepath.Dir(dir)
	}
	return dir
}

// findMoves pairs each removed file with an added file that declares one of the same names, if there is one.
func findMoves(scanner *source.Scanner, beforeFS, afterFS vfs.FS, removed, added []vfs.Entry) []move {
	if len(removed) == 0 || len(added) == 0 {
		return nil
	}
	addedByKey := map[declarationKey]vfs.Entry{}
	for i, keys := range scanKeys(scanner, afterFS, added) {
		for _, key := range keys {
			addedByKey[key] = added[i]
		}
	}
	var moves []move
	for i, keys := range scanKeys(scanner, beforeFS, removed) {
		for _, key := range keys {
			if to, ok := addedByKey[key]; ok {
				moves = append(moves, move{removed[i], to, key.baseName == ""})
				break
			}
		}
	}
	return moves
}

// A declarationKey is a top-level name together with either its package or its file's base name.
// Each declaration has both keys, so that it is recognized when one of the two changes.
type declarationKey struct {
	name          protoscan.Name
	pkg, baseName string
}

// declarationKeys returns the keys of a file, first those with its package.
func declarationKeys(file *source.File) (keys []declarationKey) {
	outline := file.Outline()
	for _, key := range []declarationKey{{pkg: outline.Package}, {baseName: filepath.Base(file.Path)}} {
		for _, key.name = range outline.Declares {
			keys = append(keys, key)
		}
	}
	return keys
}

// scanKeys returns the keys of each file.
func scanKeys(scanner *source.Scanner, fsys vfs.FS, entries []vfs.Entry) [][]declarationKey {
	return parallel.Map(entries, func(entry vfs.Entry) []declarationKey {
		return declarationKeys(scanner.Scan(source.Location{FS: fsys, Entry: entry}))
	})
}
