package kubernetes

import (
	"slices"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"
)

// A Marker is an instruction in a comment, such as "+listType=map". Kubernetes uses markers for
// properties that Protobuf cannot express.
//
// Name and Value appear in the from and to keys of accepted breaks, so both stay as they were written.
type Marker struct {
	Name  string // with any arguments, as in "k8s:ifEnabled(Feature)"
	Value string // "" if there is none
}

// String returns the marker as it is written, without the plus.
func (m Marker) String() string {
	if m.Value == "" {
		return m.Name
	}
	return m.Name + "=" + m.Value
}

// key returns the name without the colon of kubebuilder's ":=", as in "+kubebuilder:default:=1".
func (m Marker) key() string { return strings.TrimSuffix(m.Name, ":") }

// Markers are the markers of one declaration, in source order.
type Markers []Marker

// MarkersOf returns the markers in the leading comment of a declaration, in any package.
func MarkersOf(d protoreflect.Descriptor) Markers { return ParseMarkers(leadingComment(d)) }

func leadingComment(d protoreflect.Descriptor) string {
	if !hasComments(d) {
		return ""
	}
	return d.ParentFile().SourceLocations().ByDescriptor(d).LeadingComments
}

// hasComments reports whether the file of d was compiled with its comments.
func hasComments(d protoreflect.Descriptor) bool {
	file := d.ParentFile()
	return file != nil && file.SourceLocations().Len() > 0
}

// MayHaveMarker is a quick test that is true for every comment with a marker, and false for most others.
func MayHaveMarker(comment string) bool { return strings.Contains(comment, "+") }

// ParseMarkers returns the markers in a comment, unknown ones too. A line that starts with a marker may
// hold more of them. A marker inside a stability wrapper, as in `+k8s:alpha(since: "1.36")=+k8s:optional`,
// is unwrapped.
func ParseMarkers(comment string) Markers {
	if !MayHaveMarker(comment) {
		return nil
	}
	var markers Markers
	for line := range strings.Lines(comment) {
		markers = appendLine(markers, line)
	}
	return markers
}

// WrappedMarkersOf is like [MarkersOf], but a marker with an unclosed quote continues on the
// following lines. Istio writes the descriptions of its printer columns in that way.
func WrappedMarkersOf(d protoreflect.Descriptor) Markers {
	var markers Markers
	var pending strings.Builder
	isOpen := false
	for line := range strings.Lines(leadingComment(d)) {
		line = strings.TrimSpace(line)
		if startsMarker(line) || !isOpen {
			markers = appendLine(markers, pending.String())
			pending.Reset()
			isOpen = false
		}
		pending.WriteString(line + " ")
		if (strings.Count(line, `"`)-strings.Count(line, `\"`))%2 == 1 {
			isOpen = !isOpen
		}
	}
	return appendLine(markers, pending.String())
}

// IsMarkerLine reports whether a line holds a marker of a known family. Others, such as "+Inf", may be
// ordinary text.
func IsMarkerLine(line string) bool {
	return slices.ContainsFunc(appendLine(nil, line), func(m Marker) bool { return isKnown(m.Name) })
}

var knownFamilies = []string{
	"optional", "required", "default", "nullable", "enum", "featureGate", "listType", "listMapKey", "mapType",
	"structType", "patchMergeKey", "patchStrategy", "union", "unionDiscriminator", "unionMember", "oneOf",
	"zeroOrOneOf", "k8s", "kubebuilder", "genclient", "protobuf", "cue-gen", "kubetype-gen", "protoc-gen-crd",
	"groupName",
}

// isKnown reports whether text starts with the name of a known family of markers.
func isKnown(text string) bool {
	if end := strings.IndexAny(text, ":.= \t"); end >= 0 {
		text = text[:end]
	}
	return slices.Contains(knownFamilies, text)
}

func startsMarker(text string) bool {
	return len(text) >= 2 && text[0] == '+' && 'a' <= text[1]|0x20 && text[1]|0x20 <= 'z'
}

func startsComment(text string) bool {
	return strings.HasPrefix(text, "#") || strings.HasPrefix(text, "//")
}

// appendLine appends the markers of one line, up to the first text that is not a marker.
func appendLine(markers Markers, line string) Markers {
	for line = strings.TrimSpace(line); startsMarker(line); {
		end := markerEnd(line)
		marker, ok := parseMarker(strings.TrimSpace(line[:end]))
		if !ok {
			break
		}
		markers, line = append(markers, marker), line[end:]
	}
	return markers
}

// markerEnd returns the offset of the second marker in a line, or the line's length. A marker starts
// with a plus after a space, outside quotes, brackets and any comment at the end of the line.
func markerEnd(line string) int {
	// In a pattern without quotes, such as "Pattern=^a +b$", a space and a plus are part of the value.
	name, _, _ := strings.Cut(line, "=")
	isPattern := strings.HasSuffix(strings.TrimSuffix(name, ":"), ":Pattern")
	depth, quote := 0, byte(0)
	for i := 1; i < len(line); i++ {
		switch c := line[i]; {
		case c == '\\' && quote != '`':
			i++
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case c == '"' || c == '`':
			quote = c
		case c == '(' || c == '[' || c == '{':
			depth++
		case c == ')' || c == ']' || c == '}':
			depth--
		case depth > 0 || line[i-1] != ' ' && line[i-1] != '\t':
		case startsComment(line[i:]):
			return len(line)
		case startsMarker(line[i:]) && line[i-2] != '=' && (!isPattern || isKnown(line[i+1:])):
			return i
		}
	}
	return len(line)
}

// parseMarker parses the text of one marker, which starts with a plus.
func parseMarker(text string) (Marker, bool) {
	for {
		marker, ok := splitMarker(text[1:])
		name, _, _ := strings.Cut(marker.Name, "(")
		if name != "k8s:alpha" && name != "k8s:beta" || !startsMarker(marker.Value) {
			return marker, ok
		}
		text = marker.Value
	}
}

// splitMarker splits text at the first "=" outside brackets. It reports false if the name is
// followed by more words, as in "+Inf is allowed", unless they are a "#" or "//" comment.
func splitMarker(text string) (Marker, bool) {
	depth := 0
	for i, c := range text {
		switch {
		case c == '(' || c == '[':
			depth++
		case c == ')' || c == ']':
			depth--
		case depth > 0:
		case c == '=':
			return Marker{Name: text[:i], Value: strings.TrimSpace(text[i+1:])}, true
		case c == ' ' || c == '\t':
			return Marker{Name: text[:i]}, startsComment(strings.TrimSpace(text[i:]))
		}
	}
	return Marker{Name: text}, true
}

// Values returns the values of all markers of one name.
func (ms Markers) Values(name string) []string {
	var values []string
	for _, m := range ms {
		if m.key() == name {
			values = append(values, m.Value)
		}
	}
	return values
}

// First returns the value of the first of the names that is present.
func (ms Markers) First(names ...string) (value string, ok bool) {
	for _, name := range names {
		if values := ms.Values(name); values != nil {
			return values[0], true
		}
	}
	return "", false
}

// Has reports whether one of the names is present, and not set to false.
func (ms Markers) Has(names ...string) bool {
	value, ok := ms.First(names...)
	return ok && value != "false"
}

// After returns the rest of each marker that starts with a name. For the name "kubebuilder:resource",
// the rest of "+kubebuilder:resource:scope=Cluster" is "scope=Cluster".
func (ms Markers) After(name string) []string {
	var rests []string
	for _, m := range ms {
		if rest, ok := m.after(name); ok {
			rests = append(rests, rest)
		}
	}
	return rests
}

func (m Marker) after(name string) (rest string, ok bool) {
	rest, ok = strings.CutPrefix(m.String(), name)
	if !ok || rest != "" && rest[0] != ':' && rest[0] != '=' {
		return "", false
	}
	return strings.TrimPrefix(strings.TrimPrefix(rest, ":"), "="), true
}

// Required reports whether the markers make a field required. It reads +required and +optional or, if
// both are absent, their k8s: and kubebuilder: forms. If none is present, marked is false.
func (ms Markers) Required() (required, marked bool) {
	for _, pair := range [][2]string{
		{"optional", "required"},
		{"k8s:optional", "k8s:required"},
		{"kubebuilder:validation:Optional", "kubebuilder:validation:Required"},
	} {
		if _, marked = ms.First(pair[:]...); marked {
			_, optional := ms.First(pair[0])
			return !optional, true
		}
	}
	return false, false
}

// Merging describes how strategic merge patches and server-side apply merge a value. A zero field
// means that the marker is absent.
type Merging struct {
	PatchMergeKey string
	PatchStrategy string // verbatim, such as "merge,retainKeys"
	ListType      string
	ListMapKeys   []string
	MapType       string // from +mapType or +structType
}

// Merging returns the values of the markers that become x-kubernetes-* keys.
func (ms Markers) Merging() Merging {
	var m Merging
	m.PatchMergeKey, _ = ms.First("patchMergeKey")
	m.PatchStrategy, _ = ms.First("patchStrategy")
	m.ListType, _ = ms.First("listType", "k8s:listType")
	m.MapType, _ = ms.First("mapType", "structType")
	if m.ListMapKeys = ms.Values("listMapKey"); m.ListMapKeys == nil && m.ListType == "map" {
		m.ListMapKeys = ms.Values("k8s:listMapKey")
	}
	return m
}
