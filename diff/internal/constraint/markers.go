package constraint

import (
	"cmp"
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/protodiff/protodiff/diff/internal/lists"
	"github.com/protodiff/protodiff/internal/kubernetes"
	"github.com/protodiff/protodiff/internal/schema"
)

// A MarkerReader reads and compares the Kubernetes markers in comments. The zero value is ready to use.
type MarkerReader struct {
	// hasMarkers caches which files have any marker, so that most comments are never looked up.
	hasMarkers map[protoreflect.FileDescriptor]bool
}

// comment returns the leading comment of d, or "" if its file has no markers.
func (r *MarkerReader) comment(d protoreflect.Descriptor) string {
	file := d.ParentFile()
	locations := file.SourceLocations()
	found, cached := r.hasMarkers[file]
	if !cached {
		for i := 0; i < locations.Len() && !found; i++ {
			comment := locations.Get(i).LeadingComments
			found = kubernetes.ParseMarkers(comment) != nil
		}
		if r.hasMarkers == nil {
			r.hasMarkers = map[protoreflect.FileDescriptor]bool{}
		}
		r.hasMarkers[file] = found
	}
	if !found {
		return ""
	}
	return locations.ByDescriptor(d).LeadingComments
}

// Markers returns the markers of d.
func (r *MarkerReader) Markers(d protoreflect.Descriptor) kubernetes.Markers {
	return kubernetes.ParseMarkers(r.comment(d))
}

// Compare compares the markers of two elements, and reports whether they changed.
// Nothing is compared if either revision was loaded without comments.
func (r *MarkerReader) Compare(before, after protoreflect.Descriptor) (Difference, bool) {
	if _, isFile := before.(protoreflect.FileDescriptor); isFile || !schema.HasComments(before.ParentFile()) || !schema.HasComments(after.ParentFile()) {
		return Difference{}, false
	}
	oldComment, newComment := r.comment(before), r.comment(after)
	if oldComment == newComment {
		return Difference{}, false
	}
	oldMarkers, newMarkers := kubernetes.ParseMarkers(oldComment), kubernetes.ParseMarkers(newComment)
	differences := []Difference{compareRequiredMarkers(before, oldMarkers, newMarkers)}
	oldGroups, newGroups := groupMarkers(oldMarkers), groupMarkers(newMarkers)
	names := slices.AppendSeq(slices.Collect(maps.Keys(oldGroups)), maps.Keys(newGroups))
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		from, to := oldGroups[name], newGroups[name]
		if slices.Equal(from.values, to.values) {
			continue
		}
		effect := markerEffect(name, from.values, to.values)
		if effective, ok := effectiveMerging[name]; ok {
			effect = Tighter.If(effective(oldMarkers.Merging()) != effective(newMarkers.Merging()))
		}
		if from.values == nil {
			effect = min(effect, Unknown) // A new marker usually documents what the server already did.
		}
		if field, ok := before.(protoreflect.FieldDescriptor); ok && name == "default" {
			effect = min(effect, defaultEffect(field, after.(protoreflect.FieldDescriptor), from.values, to.values))
		}
		differences = append(differences, Difference{from.text, to.text, effect})
	}
	return Combine(differences)
}

// compareRequiredMarkers compares +required and +optional.
func compareRequiredMarkers(before protoreflect.Descriptor, oldMarkers, newMarkers kubernetes.Markers) Difference {
	wasRequired, wasMarked := oldMarkers.Required()
	isRequired, isMarked := newMarkers.Required()
	d := Difference{From: formatRequiredMarker(wasRequired, wasMarked), To: formatRequiredMarker(isRequired, isMarked)}
	if field, ok := before.(protoreflect.FieldDescriptor); !ok || kubernetes.IsRequired(field) || isMarked && !isRequired {
		return d
	}
	// Without a marker, a Go struct tag decides, and the schema does not show it.
	d.Effect = Unknown
	if wasMarked && isMarked {
		d.Effect = Tighter
	}
	return d
}

func formatRequiredMarker(required, marked bool) string {
	if required {
		return flag("+required", marked)
	}
	return flag("+optional", marked)
}

// A markerGroup is all the markers of a comment that have one canonical name.
type markerGroup struct {
	values []string // sorted
	text   string   // the markers as written
}

// groupMarkers groups markers other than +required and +optional by canonical name.
func groupMarkers(markers kubernetes.Markers) map[string]markerGroup {
	groups := map[string]markerGroup{}
	for _, marker := range markers {
		name := canonicalName(marker)
		group := groups[name]
		if name == "optional" || name == "required" || slices.Contains(group.values, marker.Value) {
			continue
		}
		text := "+" + marker.Name
		if marker.Value != "" {
			text += "=" + marker.Value
		}
		group.values, group.text = append(group.values, marker.Value), lists.Join(group.text, text)
		slices.Sort(group.values)
		groups[name] = group
	}
	return groups
}

// canonicalName returns "maxitems" for both +k8s:maxItems and +kubebuilder:validation:MaxItems.
func canonicalName(marker kubernetes.Marker) string {
	name := marker.Name
	for _, prefix := range []string{"k8s:", "kubebuilder:", "validation:"} {
		name = strings.TrimPrefix(name, prefix)
	}
	return strings.ToLower(name)
}

// effectiveMerging returns the value of each marker that controls merging, or its default if it is absent.
var effectiveMerging = map[string]func(kubernetes.Merging) string{
	"patchstrategy": func(m kubernetes.Merging) string { return sortCommaList(cmp.Or(m.PatchStrategy, "replace")) },
	"patchmergekey": func(m kubernetes.Merging) string { return m.PatchMergeKey },
	"maptype":       func(m kubernetes.Merging) string { return cmp.Or(m.MapType, "granular") },
	"structtype":    func(m kubernetes.Merging) string { return cmp.Or(m.MapType, "granular") },
	"listtype":      effectiveListType,
	"listmapkey": func(m kubernetes.Merging) string {
		return cmp.Or(sortCommaList(strings.Join(m.ListMapKeys, ",")), m.PatchMergeKey)
	},
}

func effectiveListType(m kubernetes.Merging) string {
	switch {
	case m.ListType != "":
		return m.ListType
	case !strings.Contains(m.PatchStrategy, "merge"):
		return "atomic"
	case m.PatchMergeKey == "":
		return "set"
	default:
		return "map"
	}
}

func sortCommaList(list string) string {
	return strings.Join(slices.Sorted(strings.SplitSeq(list, ",")), ",")
}

// markerEffect classifies a change in the values of the marker with a canonical name.
func markerEffect(name string, from, to []string) Effect {
	added := lists.Minus(to, from)
	switch {
	case name == "default":
		return Tighter
	case name == "nullable":
		return Tighter.If(to == nil)
	case len(added) == 0:
		return Looser
	case name == "enum" && from != nil:
		return Tighter.If(!lists.IsSubset(strings.Split(from[0], ";"), strings.Split(to[0], ";")))
	case isLimit(name):
		oldLimit, oldErr := strconv.ParseFloat(strings.Join(from, ""), 64)
		newLimit, newErr := strconv.ParseFloat(strings.Join(to, ""), 64)
		if oldErr != nil || newErr != nil {
			return Unknown
		}
		lowered, isMaximum := newLimit < oldLimit, strings.HasPrefix(name, "max")
		return Tighter.If(newLimit != oldLimit && lowered == isMaximum)
	default:
		return Unknown.If(slices.ContainsFunc(added, func(value string) bool { return restrictsValues(name, value) }))
	}
}

func isLimit(name string) bool {
	return strings.HasPrefix(name, "max") || strings.HasPrefix(name, "min")
}

// restrictingMarkers reject some values, in ways that markerEffect does not compare.
var restrictingMarkers = []string{
	"format", "pattern", "immutable", "update", "unique", "uniqueitems", "xvalidation", "forbidden", "multipleof",
	"exclusiveminimum", "exclusivemaximum", "enum", "required", "neq", "unionmember", "zerooroneofmember",
}

// restrictsValues reports whether a marker rejects some values. If the marker applies another one,
// as in +k8s:eachVal=+k8s:maxLength=63, the inner marker decides.
func restrictsValues(name, value string) bool {
	if inner := kubernetes.ParseMarkers(value); inner != nil {
		return restrictsValues(canonicalName(inner[0]), inner[0].Value)
	}
	withoutArguments := name[:strings.IndexAny(name+":", ":(")]
	return slices.Contains(restrictingMarkers, withoutArguments) || isLimit(name)
}

// defaultEffect compares the values of two +default markers as JSON. A value that refers to an
// unknown Go constant, as in +default=ref(Name), may or may not be the same.
func defaultEffect(before, after protoreflect.FieldDescriptor, from, to []string) Effect {
	var oldValue, newValue any
	if json.Unmarshal(kubernetes.Default(before), &oldValue) == nil && json.Unmarshal(kubernetes.Default(after), &newValue) == nil &&
		reflect.DeepEqual(oldValue, newValue) {
		return Looser
	}
	if to != nil && slices.ContainsFunc(slices.Concat(from, to), func(value string) bool { return strings.HasPrefix(value, "ref(") }) {
		return Unknown
	}
	return Tighter
}
