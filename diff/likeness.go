package diff

import (
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/protodiff/protodiff/internal/schema"
)

const (
	// maxRivals keeps the search near-linear: a name that more declarations share is no evidence.
	maxRivals = 32
	// strongOverlap is what a rename takes when nothing but likeness speaks for it.
	strongOverlap = 0.75
	// maxLikenessDepth is how far likeness looks into the types of fields.
	maxLikenessDepth = 2
)

// An overlap counts the members of two declarations, and those that they share.
type overlap struct{ shared, old, new int }

// ofOld is the part of the old members that lives on.
func (o overlap) ofOld() float64 {
	if o.old == 0 {
		return 1
	}
	return float64(o.shared) / float64(o.old)
}

// ofBoth is Dice's coefficient.
func (o overlap) ofBoth() float64 {
	if o.old+o.new == 0 {
		return 1
	}
	return float64(2*o.shared) / float64(o.old+o.new)
}

// overlap compares two declarations of one nature by the names of their members. Given a depth,
// two fields whose types are both unpaired count only if those types are alike too.
func (r *renamer) overlap(old, d descriptor, depth int) overlap {
	oldNames, newNames := memberNames(old), memberNames(d)
	slices.Sort(newNames)
	o := overlap{old: len(oldNames), new: len(newNames)}
	for _, name := range oldNames {
		if _, found := slices.BinarySearch(newNames, name); found && (depth == 0 || r.membersAlike(old, d, protoreflect.Name(name), depth)) {
			o.shared++
		}
	}
	return o
}

func (r *renamer) membersAlike(old, d descriptor, name protoreflect.Name, depth int) bool {
	message, ok := old.(messageDesc)
	if !ok {
		return true
	}
	from, to := namedType(message.Fields().ByName(name)), namedType(d.(messageDesc).Fields().ByName(name))
	return !r.linkable(from, to) || from == old || r.overlap(from, to, depth-1).ofBoth() >= strongOverlap
}

// memberNames leaves off an enum's name where its values repeat it.
func memberNames(d descriptor) (names []string) {
	switch d := d.(type) {
	case messageDesc:
		for field := range schema.Each(d.Fields()) {
			names = append(names, string(field.Name()))
		}
	case serviceDesc:
		for rpc := range schema.Each(d.Methods()) {
			names = append(names, string(rpc.Name()))
		}
	case enumDesc:
		for value := range schema.Each(d.Values()) {
			bare := strings.ToLower(strings.ReplaceAll(string(value.Name()), "_", ""))
			names = append(names, strings.TrimPrefix(bare, strings.ToLower(string(d.Name()))))
		}
	}
	return names
}

func nameDistance(a, b fullName) int { return levenshtein.ComputeDistance(string(a), string(b)) }

// lookalikes proposes renames inside one package for declarations that no use can vouch for.
func (r *renamer) lookalikes(nature string) (candidates []candidate) {
	type member struct {
		pkg  fullName
		name string
	}
	olds := slices.DeleteFunc(r.unvouched(), func(old descriptor) bool { return noun(old) != nature })
	wanted := map[fullName]bool{}
	for _, old := range olds {
		wanted[r.packageSuccessor(packageOf(old))] = true
	}
	holders := map[member][]descriptor{}
	for _, d := range r.fresh {
		if wanted[packageOf(d)] && r.openNew[d.FullName()] && noun(d) == nature {
			for _, name := range memberNames(d) {
				key := member{packageOf(d), name}
				holders[key] = append(holders[key], d)
			}
		}
	}
	for _, old := range olds {
		seen := map[fullName]bool{}
		for _, name := range memberNames(old) {
			rivals := holders[member{r.packageSuccessor(packageOf(old)), name}]
			if len(rivals) > maxRivals {
				continue
			}
			for _, d := range rivals {
				if !seen[d.FullName()] {
					seen[d.FullName()] = true
					if score, ok := r.lookalike(old, d); ok {
						candidates = append(candidates, candidate{old, d, score})
					}
				}
			}
		}
	}
	return candidates
}

func (r *renamer) lookalike(old, d descriptor) (score float64, ok bool) {
	o := r.overlap(old, d, maxLikenessDepth)
	if _, isService := old.(serviceDesc); isService {
		return o.ofBoth(), o.ofOld() >= 0.5 && o.ofBoth() >= 0.5
	}
	// One shared name could be chance, unless it is all there is and the place is the same.
	samePlace := old.ParentFile().Path() == d.ParentFile().Path() && old.FullName().Parent() == d.FullName().Parent()
	return o.ofBoth(), o.ofBoth() >= strongOverlap && (o.shared > 1 || samePlace && o.ofBoth() == 1)
}

// insideOpen reports whether the message around a declaration is gone too, and so far for good.
func (r *renamer) insideOpen(old descriptor) bool {
	return !isTopLevel(old) && r.openOld[old.Parent().FullName()]
}

// markUsed notes that an old type, if unpaired, is used by something that leads to it, and so are those that it uses.
func (r *renamer) markUsed(d descriptor) {
	if d == nil || !r.openOld[d.FullName()] || r.used[d.FullName()] {
		return
	}
	r.used[d.FullName()] = true
	if message, ok := d.(messageDesc); ok {
		for field := range schema.Each(message.Fields()) {
			r.markUsed(namedType(field))
		}
	}
}

func (r *renamer) markCarried(service serviceDesc) {
	for rpc := range schema.Each(service.Methods()) {
		for _, carried := range r.old.carriedBy(rpc) {
			r.markUsed(carried.message)
		}
	}
}

// unvouched returns the unpaired old declarations for which likeness is the only evidence to be
// had. A type that is used is not among them: had it been renamed, that use would have shown it.
func (r *renamer) unvouched() (all []descriptor) {
	for _, old := range r.gone {
		if r.openOld[old.FullName()] && !r.used[old.FullName()] && !r.insideOpen(old) && r.packageLivesOn(old) {
			all = append(all, old)
		}
	}
	return all
}

func (r *renamer) packageLivesOn(old descriptor) bool {
	return len(r.new.packages[r.packageSuccessor(packageOf(old))]) > 0
}

// emptiedScopes proposes the messages whose nested declarations went to one new message.
func (r *renamer) emptiedScopes() (candidates []candidate) {
	for _, old := range r.gone {
		d := r.renamed[old.FullName()]
		if d == nil || isTopLevel(old) || isTopLevel(d) || !r.linkable(old.Parent(), d.Parent()) {
			continue
		}
		if o := r.overlap(old.Parent(), d.Parent(), 0); o.ofBoth() >= strongOverlap {
			candidates = append(candidates, candidate{old.Parent(), d.Parent(), o.ofBoth()})
		}
	}
	return candidates
}

// movedNamesakes proposes the declarations that keep their short name and members in another scope.
func (r *renamer) movedNamesakes() (candidates []candidate) {
	fresh := r.freshByName()
	for _, old := range r.unvouched() {
		for _, d := range fresh[old.Name()] {
			if !r.linkable(old, d) {
				continue
			}
			o, from, to := r.overlap(old, d, maxLikenessDepth), packageOf(old), packageOf(d)
			// Versions of an API are copies of each other, and so are many helpers of unrelated APIs.
			near := r.packageSuccessor(from) == to ||
				o.shared > 0 && !areVersions(from, to) && (o.ofBoth() == 1 || o.shared > 2)
			if near && o.ofBoth() >= strongOverlap && (o.shared > 0 || isTopLevel(old) != isTopLevel(d)) && !r.insideFresh(d) {
				candidates = append(candidates, candidate{old, d, o.ofBoth()})
			}
		}
	}
	return candidates
}

func (r *renamer) insideFresh(d descriptor) bool {
	return !isTopLevel(d) && r.openNew[d.Parent().FullName()]
}

// freshByName leaves out the names that are too common to be evidence.
func (r *renamer) freshByName() map[protoreflect.Name][]descriptor {
	fresh := map[protoreflect.Name][]descriptor{}
	for _, d := range r.fresh {
		if r.openNew[d.FullName()] {
			fresh[d.Name()] = append(fresh[d.Name()], d)
		}
	}
	for name, rivals := range fresh {
		if len(rivals) > maxRivals {
			delete(fresh, name)
		}
	}
	return fresh
}
