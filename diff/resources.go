package diff

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"google.golang.org/genproto/googleapis/api/annotations"

	"github.com/protodiff/protodiff/internal/schema"
)

type resource = annotations.ResourceDescriptor

// resourcesOf returns the resource that a message is, or those that a file defines.
func resourcesOf(d descriptor) []*resource {
	switch d.(type) {
	case fileDesc:
		return schema.Option[[]*resource](d, annotations.E_ResourceDefinition)
	case messageDesc:
		if r := schema.Option[*resource](d, annotations.E_Resource); r != nil {
			return []*resource{r}
		}
	}
	return nil
}

func (m *matching) compareResources(old, d descriptor) (findings []finding) {
	olds, news := resourcesOf(old), resourcesOf(d)
	if len(olds)+len(news) == 0 {
		return nil
	}
	report := func(from, to *resource) {
		f := summarize(resourceDifferences(from, to, old, d), "the resource")
		if name := cmp.Or(from, to).GetType(); f.what != "" && from.GetType() == to.GetType() {
			f.what = choose(f.from == "", "gained "+f.to, choose(f.to == "", "lost "+f.from, "changed "+f.from+" to "+f.to)) + " in the resource " + name
			f.from, f.to = joinTexts(name, f.from), joinTexts(name, f.to)
		}
		f.advice = choose(to == nil, "Keep the resource.", "Keep the resource's type and its patterns in their order, and add new patterns at the end.")
		findings = append(findings, reported(f)...)
	}
	if _, isMessage := old.(messageDesc); isMessage && len(olds) == 1 && len(news) == 1 {
		report(olds[0], news[0])
		return findings
	}
	// A definition is known by its type, and may move about its package.
	for _, from := range olds {
		report(from, cmp.Or(resourceOfType(news, from.GetType()), m.new.resourceIn(packageOf(d), from.GetType()).resource))
	}
	for _, to := range news {
		if resourceOfType(olds, to.GetType()) == nil && m.old.resourceIn(packageOf(old), to.GetType()).resource == nil {
			report(nil, to)
		}
	}
	return findings
}

func resourceOfType(resources []*resource, name string) *resource {
	if i := slices.IndexFunc(resources, func(r *resource) bool { return r.GetType() == name }); i >= 0 {
		return resources[i]
	}
	return nil
}

// A definedResource is a resource with the message or file that defines it.
type definedResource struct {
	*resource
	holder descriptor
}

// resourceIn returns the resource of a type in a package, or zero.
func (r *revision) resourceIn(pkg fullName, name string) definedResource {
	if r.resources[pkg] == nil {
		index := map[string]definedResource{}
		visit := func(d descriptor) {
			for _, defined := range resourcesOf(d) {
				index[defined.GetType()] = cmp.Or(index[defined.GetType()], definedResource{defined, d})
			}
		}
		for _, file := range r.packages[pkg] {
			visit(file)
			walk(file, visit)
		}
		r.resources[pkg] = index
	}
	return r.resources[pkg][name]
}

var patternVariable = regexp.MustCompile(`\{[^}=]*(=\*)?\}`)

// patternShapes leaves out the names of variables, which resource names do not hold.
func patternShapes(r *resource) (shapes []string) {
	for _, pattern := range r.GetPattern() {
		shapes = append(shapes, patternVariable.ReplaceAllString(pattern, "*"))
	}
	return shapes
}

func resourceDifferences(from, to *resource, old, d descriptor) []difference {
	spell := func(name, value string) string { return choose(value == "", "", fmt.Sprintf("%s %q", name, value)) }
	differences := []difference{{spell("type", from.GetType()), spell("type", to.GetType()), levelIf(from != nil, Breaking)}}
	if from == nil || to == nil {
		return differences
	}

	oldShapes, newShapes := patternShapes(from), patternShapes(to)
	for i, pattern := range from.GetPattern() {
		if !slices.Contains(to.GetPattern(), pattern) {
			stillMatched := slices.Contains(newShapes, oldShapes[i]) || slices.Contains(newShapes, "*")
			differences = append(differences, difference{from: spell("pattern", pattern), level: choose(stillMatched, Risky, Breaking)})
		}
	}
	for _, pattern := range missingFrom(from.GetPattern(), to.GetPattern()) {
		differences = append(differences, difference{to: spell("pattern", pattern)})
	}
	if len(oldShapes) > 0 && slices.Index(to.GetPattern(), from.GetPattern()[0]) > 0 {
		differences = append(differences, difference{spell("first pattern", from.GetPattern()[0]), spell("first pattern", to.GetPattern()[0]), Risky})
	}

	oldField, newField := cmp.Or(from.GetNameField(), "name"), cmp.Or(to.GetNameField(), "name")
	if message, ok := d.(messageDesc); ok && !sameField(newField, message, oldField, old.(messageDesc)) {
		differences = append(differences, difference{spell("name_field", oldField), spell("name_field", newField), Breaking})
	}
	return append(differences,
		difference{from: spell("singular", from.GetSingular()), to: spell("singular", to.GetSingular())},
		difference{from: spell("history", resourceHistory(from)), to: spell("history", resourceHistory(to))},
		difference{from: spell("style", resourceStyle(from)), to: spell("style", resourceStyle(to))},
		difference{from: spell("plural", from.GetPlural()), to: spell("plural", to.GetPlural())},
	)
}

func resourceHistory(r *resource) string {
	return choose(r.GetHistory() == 0, "", r.GetHistory().String())
}
func resourceStyle(r *resource) string { return strings.Trim(fmt.Sprint(r.GetStyle()), "[]") }

func referenceOf(field fieldDesc) *annotations.ResourceReference {
	return schema.Option[*annotations.ResourceReference](field, annotations.E_ResourceReference)
}

func referenceText(field fieldDesc) string {
	switch reference := referenceOf(field); {
	case reference.GetType() != "":
		return fmt.Sprintf("type: %q", reference.GetType())
	case reference.GetChildType() != "":
		return fmt.Sprintf("child_type: %q", reference.GetChildType())
	default:
		return ""
	}
}

// followsResource reports whether a reference only keeps up with a message of its package that took another resource type.
func (m *matching) followsResource(old, field fieldDesc) bool {
	from, to := referenceOf(old), referenceOf(field)
	if (from.GetType() == "") != (to.GetType() == "") {
		return false
	}
	message, ok := m.old.resourceIn(packageOf(old), cmp.Or(from.GetType(), from.GetChildType())).holder.(messageDesc)
	return ok && resourceOfType(resourcesOf(m.successor(message)), cmp.Or(to.GetType(), to.GetChildType())) != nil
}

func (m *matching) referenceLevel(old, field fieldDesc) Level {
	from, to := referenceOf(old), referenceOf(field)
	switch {
	case referenceText(old) == "" || to.GetType() == "*":
		return Safe
	case referenceText(field) == "" || from.GetType() != "" && to.GetType() != "":
		return Breaking
	}
	// A type and a child type are often two ways to name the same parent.
	oldShapes, newShapes := m.old.referredShapes(old), m.new.referredShapes(field)
	if oldShapes == nil || newShapes == nil {
		return Risky
	}
	return levelIf(len(missingFrom(newShapes, oldShapes)) > 0, Breaking)
}

// commonResources are those that every Google API may refer to without defining them.
var commonResources = map[string]string{
	"cloudresourcemanager.googleapis.com/Project":      "projects/*",
	"cloudresourcemanager.googleapis.com/Folder":       "folders/*",
	"cloudresourcemanager.googleapis.com/Organization": "organizations/*",
	"cloudbilling.googleapis.com/BillingAccount":       "billingAccounts/*",
	"locations.googleapis.com/Location":                "projects/*/locations/*",
}

// referredShapes returns the names that a field's reference allows, or nil if its package does not tell.
func (r *revision) referredShapes(field fieldDesc) []string {
	reference := referenceOf(field)
	name := cmp.Or(reference.GetType(), reference.GetChildType())
	shapes := patternShapes(r.resourceIn(packageOf(field), name).resource)
	if common, ok := commonResources[name]; ok {
		shapes = []string{common}
	}
	if reference.GetType() == "" {
		for i, shape := range shapes {
			// A singleton has no ID after its collection.
			shapes[i] = path.Dir(strings.TrimSuffix(shape, "/*"))
		}
	}
	return shapes
}
