package diff

import (
	"cmp"
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/protodiff/protodiff/internal/schema"
)

// mayHaveMarkers spares most files the search for each declaration's comment.
func (m *matching) mayHaveMarkers(file fileDesc) bool {
	marked, known := m.marked[file]
	if !known {
		locations := file.SourceLocations()
		for i := 0; i < locations.Len() && !marked; i++ {
			comment := locations.Get(i).LeadingComments
			marked = strings.Contains(comment, "+") && schema.ParseMarkers(comment) != nil
		}
		m.marked[file] = marked
	}
	return marked
}

func (m *matching) leadingComment(d descriptor) string {
	if !m.mayHaveMarkers(d.ParentFile()) {
		return ""
	}
	return d.ParentFile().SourceLocations().ByDescriptor(d).LeadingComments
}

func (m *matching) markers(d descriptor) schema.Markers {
	return schema.ParseMarkers(m.leadingComment(d))
}

func (m *matching) markerDifferences(p anyPair) (differences []difference) {
	if _, isFile := p.old.(fileDesc); isFile || !schema.HasComments(p.old.ParentFile()) || !schema.HasComments(p.new.ParentFile()) {
		return nil
	}
	oldComment, newComment := m.leadingComment(p.old), m.leadingComment(p.new)
	if oldComment == newComment {
		return nil
	}
	olds, news := schema.ParseMarkers(oldComment), schema.ParseMarkers(newComment)
	differences = []difference{presenceDifference(p, olds, news)}
	from, to := markerValues(olds), markerValues(news)
	names := slices.Concat(slices.Collect(maps.Keys(from)), slices.Collect(maps.Keys(to)))
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		if slices.Equal(from[name].values, to[name].values) {
			continue
		}
		d := difference{from: from[name].text, to: to[name].text}
		if merging, ok := effectiveMerging[name]; ok {
			d.level = levelIf(merging(olds.Merging()) != merging(news.Merging()), Breaking)
		} else {
			d.level = markerLevel(name, from[name].values, to[name].values)
		}
		if from[name].values == nil {
			d.level = min(d.level, Risky)
		}
		if field, ok := p.old.(fieldDesc); ok && name == "default" && d.level > Safe {
			d.level = defaultLevel(field, p.new.(fieldDesc), d)
		}
		differences = append(differences, d)
	}
	return differences
}

func presenceDifference(p anyPair, olds, news schema.Markers) difference {
	wasRequired, wasMarked := olds.Required()
	required, marked := news.Required()
	d := difference{
		from: choose(wasMarked, choose(wasRequired, "+required", "+optional"), ""),
		to:   choose(marked, choose(required, "+required", "+optional"), ""),
	}
	if old, ok := p.old.(fieldDesc); ok && d.from != d.to && !schema.KubernetesRequired(old) {
		// Without a marker, a Go tag that the schema does not show decides.
		d.level = levelIf(required || !marked, choose(wasMarked && marked, Breaking, Risky))
	}
	return d
}

// markerSetting is all that a comment says under one marker name.
type markerSetting struct {
	values []string // sorted
	text   string
}

// markerValues groups markers by their meaning: +k8s:maxItems and +kubebuilder:validation:MaxItems are one.
func markerValues(markers schema.Markers) map[string]markerSetting {
	settings := map[string]markerSetting{}
	for _, marker := range markers {
		name := bareMarkerName(marker)
		if name == "optional" || name == "required" {
			continue
		}
		s := settings[name]
		if !slices.Contains(s.values, marker.Value) {
			s.values = append(s.values, marker.Value)
			slices.Sort(s.values)
			s.text = joinTexts(s.text, "+"+marker.Name+choose(marker.Value == "", "", "="+marker.Value))
		}
		settings[name] = s
	}
	return settings
}

// effectiveMerging gives the value of each marker on merging, with what its absence stands for.
var effectiveMerging = map[string]func(schema.Merging) string{
	"patchstrategy": func(m schema.Merging) string { return sortedList(cmp.Or(m.PatchStrategy, "replace"), ",") },
	"patchmergekey": func(m schema.Merging) string { return m.PatchMergeKey },
	"maptype":       func(m schema.Merging) string { return cmp.Or(m.MapType, "granular") },
	"structtype":    func(m schema.Merging) string { return cmp.Or(m.MapType, "granular") },
	"listtype": func(m schema.Merging) string {
		return cmp.Or(m.ListType, choose(strings.Contains(m.PatchStrategy, "merge"), choose(m.PatchMergeKey == "", "set", "map"), "atomic"))
	},
	"listmapkey": func(m schema.Merging) string {
		return cmp.Or(sortedList(strings.Join(m.ListMapKeys, ","), ","), m.PatchMergeKey)
	},
}

func sortedList(text, separator string) string {
	items := strings.Split(text, separator)
	slices.Sort(items)
	return strings.Join(items, separator)
}

// restrictingMarkers refuse some values, in ways that are not compared.
var restrictingMarkers = []string{
	"format", "pattern", "immutable", "update", "unique", "uniqueitems", "xvalidation", "forbidden", "multipleof",
	"exclusiveminimum", "exclusivemaximum", "enum", "required", "neq", "unionmember", "zerooroneofmember",
}

func markerLevel(name string, from, to []string) Level {
	switch {
	case name == "default":
		return Breaking
	case name == "nullable":
		return levelIf(to == nil, Breaking)
	case len(missingFrom(from, to)) == 0:
		return Safe
	case name == "enum" && from != nil:
		return levelIf(len(missingFrom(strings.Split(to[0], ";"), strings.Split(from[0], ";"))) > 0, Breaking)
	case strings.HasPrefix(name, "max") || strings.HasPrefix(name, "min"):
		oldLimit, oldErr := strconv.ParseFloat(strings.Join(from, ""), 64)
		limit, err := strconv.ParseFloat(strings.Join(to, ""), 64)
		if oldErr != nil || err != nil {
			return Risky
		}
		return levelIf(limit != oldLimit && limit < oldLimit == strings.HasPrefix(name, "max"), Breaking)
	default:
		return levelIf(slices.ContainsFunc(missingFrom(from, to), func(value string) bool { return restricts(name, value) }), Risky)
	}
}

// restricts looks through markers that apply another, as in +k8s:eachVal=+k8s:maxLength=63.
func restricts(name, value string) bool {
	if inner := schema.ParseMarkers(value); inner != nil {
		return restricts(bareMarkerName(inner[0]), inner[0].Value)
	}
	family := name[:strings.IndexAny(name+":", ":(")]
	return slices.Contains(restrictingMarkers, family) || strings.HasPrefix(name, "max") || strings.HasPrefix(name, "min")
}

func bareMarkerName(marker schema.Marker) string {
	name := marker.Name
	for _, prefix := range []string{"k8s:", "kubebuilder:", "validation:"} {
		name = strings.TrimPrefix(name, prefix)
	}
	return strings.ToLower(name)
}

// defaultLevel compares defaults as JSON. One that names an unknown Go constant may or may not be the same.
func defaultLevel(old, field fieldDesc, d difference) Level {
	var from, to any
	oldJSON, newJSON := schema.KubernetesDefault(old), schema.KubernetesDefault(field)
	if json.Unmarshal(oldJSON, &from) == nil && json.Unmarshal(newJSON, &to) == nil && reflect.DeepEqual(from, to) {
		return Safe
	}
	if d.to != "" && strings.Contains(d.from+d.to, "=ref(") {
		return Risky
	}
	return d.level
}
