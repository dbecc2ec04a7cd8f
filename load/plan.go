package load

import (
	"path"
	"slices"
)

const minShardBytes, maxShardBytes = 32 << 10, 1 << 20

// planUnits returns lists of units in the order of their imports: first the shared ones, then
// one list for each revision. The latter do not depend on each other.
func planUnits(revisions []*revision) [][]*unit {
	newest := revisions[len(revisions)-1]
	ordered := make([][]*file, len(revisions))
	for i, r := range slices.Backward(revisions) {
		ordered[i] = importsFirst(r.sortedFiles())
		for _, f := range ordered[i] {
			twin := newest.files[f.name]
			sameUnit := func(a, b *file) bool { return a.unit == b.unit }
			if r != newest && twin != nil && f.sameText(twin) && slices.EqualFunc(f.imports, twin.imports, sameUnit) {
				f.unit = twin.unit
			} else {
				f.unit = &unit{file: f, revision: r}
			}
		}
	}
	lists := make([][]*unit, 1+len(revisions))
	shared := map[*unit]bool{}
	for i, files := range ordered {
		for _, f := range files {
			switch {
			case f.unit.file != f:
				shared[f.unit], lists[0] = true, append(lists[0], f.unit)
			case !shared[f.unit]:
				lists[1+i] = append(lists[1+i], f.unit)
			}
		}
	}
	return lists
}

func importsFirst(files []*file) []*file {
	ordered := make([]*file, 0, len(files))
	seen := make(map[*file]bool, len(files))
	var visit func(f *file)
	visit = func(f *file) {
		if seen[f] {
			return
		}
		seen[f] = true
		for _, imported := range f.imports {
			visit(imported)
		}
		ordered = append(ordered, f)
	}
	for _, f := range files {
		visit(f)
	}
	return ordered
}

// planShards cuts between folders, since the files of one folder import each other most.
func planShards(lists [][]*unit, workers int) []*shard {
	total := 0
	for _, u := range slices.Concat(lists...) {
		total += u.file.size()
	}
	target := min(max(total/(8*workers), minShardBytes), maxShardBytes)
	var shards []*shard
	for _, units := range lists {
		var current *shard
		for i, u := range units {
			if current == nil || current.bytes >= 4*maxShardBytes ||
				current.bytes >= target && path.Dir(u.file.name) != path.Dir(units[i-1].file.name) {
				current = &shard{done: make(chan struct{})}
				shards = append(shards, current)
			}
			u.shard, current.units, current.bytes = current, append(current.units, u), current.bytes+u.file.size()
		}
	}
	return shards
}
