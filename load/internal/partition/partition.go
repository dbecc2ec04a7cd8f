// Package partition divides two revisions of an input into modules: sets of files that can be compiled together.
//
// Most inputs are one module. Files clash if they, or files that they import, declare the same name,
// use one import path for different files, or use different import paths for one file (claims.go).
// A file is in the same module in both revisions, and so is a file to which its declarations moved (moves.go).
// Beyond that, each folder stays together as far as it can, and joins the folder above it unless the two clash.
package partition

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/protodiff/protodiff/internal/parallel"
	"github.com/protodiff/protodiff/load/internal/apifiles"
	"github.com/protodiff/protodiff/load/internal/filegraph"
	"github.com/protodiff/protodiff/load/internal/resolve"
)

// The indexes of the two revisions.
const before, after = 0, 1

// A unit is one file of the API in both revisions.
type unit struct {
	key string
	// files is nil for a revision whose API does not have the file, and indexes locates it in API.Files.
	files   [2]*filegraph.File
	indexes [2]int
	group   *group
}

// A group is a set of units that do not clash.
type group struct {
	// key places the group in the tree of folders.
	key    string
	units  []*unit
	claims map[subject]answer
}

// merge moves the units of other into g, unless the groups clash. It reports whether it did.
func (g *group) merge(other *group) bool {
	small, large := g.claims, other.claims
	if len(small) > len(large) {
		small, large = large, small
	}
	for subject, answer := range small {
		if existing, ok := large[subject]; ok && existing != answer {
			return false
		}
	}
	maps.Copy(large, small)
	for _, u := range other.units {
		u.group = g
	}
	g.claims, g.units, other.units = large, append(g.units, other.units...), nil
	return true
}

// Modules returns the APIs of each module, in the order before, after. The surveys are those of apis.
// If no files clash, the only module is apis itself. Modules also returns the copies that no module compares with their original.
func Modules(apis []*apifiles.API, surveys []*resolve.Survey) (modules [][]*apifiles.API, unpaired []apifiles.Skip) {
	revisions := parallel.Map([]int{before, after}, func(i int) *revision { return newRevision(i, apis[i], surveys[i]) })
	if !revisions[before].hasClash() && !revisions[after].hasClash() {
		return [][]*apifiles.API{apis}, nil
	}
	units := unitsOf(apis, surveys)
	revisions[after].dropIntroducedDuplicates(revisions[before], units)
	for _, r := range revisions {
		r.assignClaims()
	}
	for _, u := range units {
		u.group = &group{key: u.key, units: []*unit{u}, claims: map[subject]answer{}}
		for i, f := range u.files {
			if f != nil {
				revisions[i].addClaims(u.group.claims, f)
			}
		}
	}
	joinMoves(units)

	var groups []*group
	for _, u := range units {
		if u.group.units[0] == u {
			groups = append(groups, u.group)
		}
	}
	for i, g := range groupFolder(groups, 0) {
		modules = append(modules, []*apifiles.API{
			apis[before].Part(g.indexes(before), i == 0), apis[after].Part(g.indexes(after), i == 0),
		})
	}
	return modules, unpairedCopies(units)
}

// unitsOf pairs the files of two revisions, and returns the pairs sorted by key.
func unitsOf(apis []*apifiles.API, surveys []*resolve.Survey) []*unit {
	byKey := map[string]*unit{}
	for i, api := range apis {
		for j, f := range api.Files {
			if byKey[f.Key] == nil {
				byKey[f.Key] = &unit{key: f.Key}
			}
			byKey[f.Key].files[i], byKey[f.Key].indexes[i] = surveys[i].Files[j], j
		}
	}
	return slices.SortedFunc(maps.Values(byKey), func(a, b *unit) int { return cmp.Compare(a.key, b.key) })
}

// groupFolder merges the groups of one folder, which are sorted by key. The folder's path is the first offset
// bytes of each key. The first group of the result is the one that may join the folder above.
func groupFolder(groups []*group, offset int) []*group {
	var files, subfolders, separate []*group
	for len(groups) > 0 {
		g := groups[0]
		slash := strings.IndexByte(g.key[offset:], '/')
		if slash < 0 {
			// Variants of a schema in one folder each collect the files that fit them.
			if !slices.ContainsFunc(files, func(variant *group) bool { return variant.merge(g) }) {
				files = append(files, g)
			}
			groups = groups[1:]
			continue
		}
		prefix, end := g.key[:offset+slash+1], 1
		for end < len(groups) && strings.HasPrefix(groups[end].key, prefix) {
			end++
		}
		inner := groupFolder(groups[:end], len(prefix))
		subfolders, separate, groups = append(subfolders, inner[0]), append(separate, inner[1:]...), groups[end:]
	}
	merged := files
	for _, g := range subfolders {
		if len(merged) == 0 || !merged[0].merge(g) {
			merged = append(merged, g)
		}
	}
	return append(merged, separate...)
}

// indexes returns the sorted positions of the group's files in the API of one revision.
func (g *group) indexes(revision int) []int {
	var indexes []int
	for _, u := range g.units {
		if u.files[revision] != nil {
			indexes = append(indexes, u.indexes[revision])
		}
	}
	slices.Sort(indexes)
	return indexes
}
