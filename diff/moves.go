package diff

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
)

var versionSegment = regexp.MustCompile(`(^|\.)v\d[a-z0-9_]*`)

// family is a package's name without its version.
func family(name fullName) string { return versionSegment.ReplaceAllString(string(name), "") }

func areVersions(a, b fullName) bool { return a != b && family(a) == family(b) }

func (m *matching) packageSuccessor(name fullName) fullName {
	if successor, moved := m.movedPackages[name]; moved {
		return successor
	}
	return name
}

// maxPackagesTried keeps the search near-linear.
const maxPackagesTried = 4

// A packageMove is a possible rename of a package, with the number of declarations that speak for it.
type packageMove struct {
	from, to fullName
	votes    int
}

// findRenamedPackages pairs the declarations of files and whole packages that took another package name.
func (r *renamer) findRenamedPackages() {
	for _, old := range r.old.own {
		if file := r.new.files[old.Path()]; file != nil && file.Package() != old.Package() {
			for _, d := range declarations(old) {
				r.link(d, declared(file, d.Name()))
			}
		}
	}
	vanished, born := map[fullName]bool{}, map[fullName]bool{}
	versionsGone, versionsBorn := map[string]int{}, map[string]int{}
	for name := range r.old.packages {
		if vanished[name] = packageVanished(name, r.old, r.new); vanished[name] {
			versionsGone[family(name)]++
		}
	}
	for name := range r.new.packages {
		if born[name] = packageVanished(name, r.new, r.old); born[name] {
			versionsBorn[family(name)]++
		}
	}
	taken, tries := map[fullName]bool{}, map[fullName]int{}
	for _, move := range r.packageMoves(vanished) {
		if _, done := r.movedPackages[move.from]; done || taken[move.to] || tries[move.from] == maxPackagesTried {
			continue
		}
		tries[move.from]++
		// Dropping one version and publishing another is the daily life of an API. It is a
		// rename only if one replaces the other name for name.
		lone := born[move.to] && versionsGone[family(move.from)] == 1 && versionsBorn[family(move.to)] == 1
		var plausible bool
		switch {
		case r.movedInPlace(move.from, move.to):
			plausible = true
		case areVersions(move.from, move.to):
			plausible = lone && r.packageOverlap(move.from, move.to).ofBoth() == 1 && r.sameMemberNames(move.from, move.to)
		default:
			o := r.packageOverlap(move.from, move.to)
			plausible = o.ofOld() >= 0.5 && (o.ofBoth() >= 0.5 || !born[move.to])
		}
		if plausible {
			r.movedPackages[move.from], taken[move.to] = move.to, born[move.to]
			for _, old := range topLevel(r.old.packages[move.from]) {
				r.link(old, r.new.top[move.to.Append(old.Name())])
			}
		}
	}
}

// packageMoves returns the packages to which vanished ones may have gone, the likeliest first.
func (r *renamer) packageMoves(vanished map[fullName]bool) []packageMove {
	votes := map[packageMove]int{}
	fresh := r.freshByName()
	for _, old := range r.gone {
		if !isTopLevel(old) || !vanished[packageOf(old)] {
			continue
		}
		rivals := fresh[old.Name()]
		if d := r.renamed[old.FullName()]; d != nil {
			rivals = []descriptor{d}
		}
		for _, d := range rivals {
			if isTopLevel(d) && noun(d) == noun(old) {
				votes[packageMove{from: packageOf(old), to: packageOf(d)}]++
			}
		}
	}
	var moves []packageMove
	for move, count := range votes {
		moves = append(moves, packageMove{move.from, move.to, count})
	}
	slices.SortFunc(moves, func(a, b packageMove) int {
		if a.votes != b.votes {
			return cmp.Compare(b.votes, a.votes)
		}
		return cmp.Or(cmp.Compare(nameDistance(a.from, a.to), nameDistance(b.from, b.to)), cmp.Compare(a.from, b.from), cmp.Compare(a.to, b.to))
	})
	return moves
}

func (r *renamer) packageOverlap(from, to fullName) overlap {
	olds := topLevel(r.old.packages[from])
	o := overlap{old: len(olds), new: len(topLevel(r.new.packages[to]))}
	for _, old := range olds {
		d := r.new.top[to.Append(old.Name())]
		if d != nil && (r.renamed[old.FullName()] == d || r.linkable(old, d) && r.overlap(old, d, 0).ofOld() >= 0.5) {
			o.shared++
		}
	}
	return o
}

// movedInPlace reports whether every file of a package stayed at its path under another.
func (r *renamer) movedInPlace(from, to fullName) bool {
	return !slices.ContainsFunc(r.old.packages[from], func(old fileDesc) bool {
		file := r.new.files[old.Path()]
		return file == nil || file.Package() != to
	})
}

func (r *renamer) sameMemberNames(from, to fullName) bool {
	return !slices.ContainsFunc(topLevel(r.old.packages[from]), func(old descriptor) bool {
		return r.overlap(old, r.new.top[to.Append(old.Name())], 0).ofBoth() < 1
	})
}

func topLevel(files []fileDesc) (all []descriptor) {
	for _, file := range files {
		all = append(all, declarations(file)...)
	}
	return all
}

// findMovedFiles pairs a file whose path is gone with the file that took most of its declarations.
func (m *matching) findMovedFiles() {
	for _, old := range m.old.own {
		if m.new.files[old.Path()] != nil {
			continue
		}
		if file := m.heirOf(old); file != nil {
			m.movedFiles[old.Path()], m.fileOrigins[file.Path()] = file, true
		}
	}
}

func (m *matching) heirOf(old fileDesc) fileDesc {
	all := declarations(old)
	if len(all) == 0 {
		heir, _ := only(m.new.packages[m.packageSuccessor(old.Package())], func(file fileDesc) bool {
			return m.old.files[file.Path()] == nil && path.Base(file.Path()) == path.Base(old.Path())
		})
		return heir
	}
	shares := map[string]int{}
	for _, d := range all {
		if successor := m.successor(d); successor != nil {
			shares[successor.ParentFile().Path()]++
		}
	}
	for _, heir := range slices.Sorted(maps.Keys(shares)) {
		if 2*shares[heir] > len(all) || 2*shares[heir] == len(all) && len(shares) == 1 {
			return m.new.files[heir]
		}
	}
	return nil
}
