package load

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/protodiff/protodiff/internal/protoscan"
)

// Files that were moved into the API would all look new, and whatever broke on the way would
// pass. So the old revision also gets the files that are gone from where they came from.

// followMovedInput points a commit that has nothing at the input's place to where the input then was.
func (l *loader) followMovedInput(older, newer *revision) error {
	old, current := older.finder, newer.finder
	commit, ok := old.tree.(*commitTree)
	if !ok || !old.mayBeEmpty || older.isDescriptors || len(old.listing.protos) > 0 {
		return nil
	}
	gone := slices.DeleteFunc(list(commit, commit.workTree.root, filter{}).protos, func(entry listed) bool {
		inRepository, _ := below(commit.workTree.root, entry.path)
		_, _, err := current.tree.resolve(entry.path)
		return vendorFolderOf(inRepository) != "" || !errors.Is(err, fs.ErrNotExist)
	})
	moves, err := l.findMoves(old, current, gone, current.listing.protos)
	if len(moves) == 0 {
		return err
	}
	dir := filepath.Dir(moves[0].from.path)
	for _, m := range moves {
		for origin := m.origin(current.relative(m.to.path)); !contains(dir, origin); {
			dir = filepath.Dir(dir)
		}
	}
	if current.single != nil && len(moves) == 1 {
		old.single = &moves[0].from
	}
	old.workTree = commit.workTree
	old.dir, old.typedDir = dir, old.show(dir)
	if err := old.prepare(older); err != nil {
		return err
	}
	if old.single == nil {
		old.listing.protos = slices.DeleteFunc(gone, func(entry listed) bool { return !contains(dir, entry.path) })
	}
	older.notes = append(older.notes, "the input was moved here from "+old.typedDir)
	return nil
}

// followMovedPaths widens a selection by the old places of what was moved into it.
func (l *loader) followMovedPaths(older, newer *revision, s *selection) error {
	old, current := older.finder, newer.finder
	if len(s.paths) == 0 {
		return nil
	}
	gone := slices.DeleteFunc(old.lackedBy(current), func(entry listed) bool {
		relative := old.relative(entry.path)
		_, selected := s.holds(relative)
		return selected || s.excludes(relative) || vendorFolderOf(relative) != ""
	})
	arrived := slices.DeleteFunc(current.lackedBy(old), func(entry listed) bool {
		_, selected := s.holds(current.relative(entry.path))
		return !selected
	})
	moves, err := l.findMoves(old, current, gone, arrived)
	var origins []string
	for _, m := range moves {
		inside, _ := s.holds(current.relative(m.to.path))
		if inside == "" {
			origins = append(origins, m.from.path)
		} else {
			origins = append(origins, m.origin(inside))
		}
	}
	slices.Sort(origins)
	origins = slices.Compact(origins)
	for _, entry := range gone {
		if slices.ContainsFunc(origins, func(origin string) bool { return contains(origin, entry.path) }) {
			s.moved[old.relative(entry.path)] = true
		}
	}
	return err
}

// lackedBy returns the listed files that another input does not have at the same place.
func (f *finder) lackedBy(other *finder) []listed {
	has := make(map[string]bool, len(other.listing.protos))
	for _, entry := range other.listing.protos {
		has[other.relative(entry.path)] = true
	}
	return slices.DeleteFunc(slices.Clone(f.listing.protos), func(entry listed) bool { return has[f.relative(entry.path)] })
}

// A move is a file that is gone and one that has arrived, with a landmark in common.
type move struct{ from, to listed }

// origin returns the folder that the move started from: the old path less what it shares of the new one's tail.
func (m move) origin(tail string) string {
	dir := filepath.Dir(m.from.path)
	folders := strings.Split(tail, "/")
	for _, folder := range slices.Backward(folders[:len(folders)-1]) {
		if filepath.Base(dir) != folder {
			break
		}
		dir = filepath.Dir(dir)
	}
	return dir
}

func (l *loader) findMoves(old, current *finder, gone, arrived []listed) ([]move, error) {
	if len(gone) == 0 || len(arrived) == 0 {
		return nil, nil
	}
	arrivals := map[landmark]listed{}
	for i, names := range current.declaredIn(arrived) {
		for _, name := range names {
			arrivals[name] = arrived[i]
		}
	}
	var moves []move
	for i, names := range old.declaredIn(gone) {
		for _, name := range names {
			if to, ok := arrivals[name]; ok {
				moves = append(moves, move{gone[i], to})
				break
			}
		}
	}
	return moves, l.ctx.Err()
}

// A landmark is a top-level name with its package or, since that may be renamed too, with its file's name.
type landmark struct {
	pkg, file string
	name      protoscan.Name
}

// declaredIn returns the landmarks of each file. One that cannot be read has none.
func (f *finder) declaredIn(entries []listed) [][]landmark {
	declared := make([][]landmark, len(entries))
	eachOnAllCores(len(entries), func(i int) {
		s := &source{listed: entries[i], tree: f.tree}
		f.loader.contents.scan(s)
		text, err := f.loader.contents.textOf(s)
		if err != nil || s.content.outline.Fault != nil {
			return
		}
		for _, d := range protoscan.Declare(text).List {
			for _, name := range d.Declares {
				declared[i] = append(declared[i], landmark{pkg: s.content.outline.Package, name: name}, landmark{file: filepath.Base(s.path), name: name})
			}
		}
	})
	return declared
}
