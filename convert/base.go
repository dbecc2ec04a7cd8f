package convert

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/protodiff/protodiff/convert/internal/tree"
)

// ErrBase is wrapped by each error that lies in [OpenAPIOptions.Base].
var ErrBase = errors.New("bad base document")

func parseBase(text []byte) (tree.Object, error) {
	value, err := tree.Parse(text)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrBase, err)
	}
	base, ok := value.(tree.Object)
	if !ok && value != nil {
		return nil, fmt.Errorf("%w: it must be an object, with keys such as info, servers and security", ErrBase)
	}
	return base, nil
}

// applyBase lays the base over the generated document, and the options over both.
func (a *api) applyBase(generated tree.Object) (tree.Object, error) {
	if len(a.base) == 0 {
		return generated, nil
	}
	info := tree.Object{}
	if a.opts.Title != "" {
		info = info.With("title", a.opts.Title)
	}
	// YAML reads "version: 1.0" as a number.
	version := objectAt(a.base, "info").Get("version")
	if a.opts.APIVersion != "" {
		version = a.opts.APIVersion
	}
	if version != nil {
		info = info.With("version", fmt.Sprint(version))
	}
	fixed := tree.Object{{Key: "openapi", Value: a.doc.OpenAPI}, {Key: "info", Value: info}}
	if len(a.opts.Servers) > 0 {
		fixed = fixed.With("servers", generated.Get("servers"))
	}
	merged := mergeObjects(mergeObjects(generated, a.base), fixed)
	keyOrder.Sort(merged)
	if err := a.validate(merged); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrBase, err)
	}
	return merged, nil
}

func objectAt(object tree.Object, keys ...string) tree.Object {
	for _, key := range keys {
		object, _ = object.Get(key).(tree.Object)
	}
	return object
}

// mergeObjects merges objects key by key, and tags and parameters by name. Elsewhere over wins.
func mergeObjects(under, over tree.Object) tree.Object {
	merged := slices.Clone(under)
	positions := make(map[string]int, len(under))
	for i, m := range under {
		positions[m.Key] = i
	}
	for _, m := range over {
		i, exists := positions[m.Key]
		if !exists {
			merged = append(merged, m)
			continue
		}
		switch value := m.Value.(type) {
		case tree.Object:
			below, _ := merged[i].Value.(tree.Object)
			m.Value = mergeObjects(below, value)
		case []any:
			if below, _ := merged[i].Value.([]any); len(value) > 0 && (m.Key == "tags" || m.Key == "parameters") {
				m.Value = mergeNamed(below, value)
			}
		}
		merged[i] = m
	}
	return merged
}

func mergeNamed(under, over []any) []any {
	merged := slices.Clone(under)
	identity := func(item any) string {
		object, _ := item.(tree.Object)
		return fmt.Sprintln(object.Get("name"), object.Get("in"), object.Get("$ref"))
	}
	for _, item := range over {
		object, ok := item.(tree.Object)
		if !ok {
			return over // an operation's tags, which are strings
		}
		if i := slices.IndexFunc(merged, func(other any) bool { return identity(other) == identity(item) }); i >= 0 {
			below, _ := merged[i].(tree.Object)
			merged[i] = mergeObjects(below, object)
		} else {
			merged = append(merged, item)
		}
	}
	return merged
}

// validate checks what the base added. The generated schemas and paths that it does not touch
// are left out, since kin-openapi takes quadratic time on schemas that reach each other.
func (a *api) validate(merged tree.Object) error {
	keys := func(object tree.Object) map[string]bool {
		set := map[string]bool{}
		for _, m := range object {
			set[m.Key] = true
		}
		return set
	}
	written := keys(objectAt(a.base, "components", "schemas"))
	schemas := mapSlice(objectAt(merged, "components", "schemas"), func(m tree.Member) tree.Member {
		if !written[m.Key] {
			m.Value = tree.Object{}
		}
		return m
	})
	written = keys(objectAt(a.base, "paths"))
	paths := slices.DeleteFunc(slices.Clone(objectAt(merged, "paths")), func(m tree.Member) bool { return !written[m.Key] })
	for _, key := range []string{"paths", "components"} {
		if _, ok := merged.Get(key).(tree.Object); !ok {
			return fmt.Errorf("%s must be an object", key)
		}
	}
	slim := merged.With("paths", paths).With("components", objectAt(merged, "components").With("schemas", tree.Object(schemas)))

	// The loader follows no reference to another file or to a URL.
	doc, err := openapi3.NewLoader().LoadFromData(tree.JSON(slim))
	if err != nil {
		return err
	}
	if err := doc.Validate(context.Background(), openapi3.DisableExamplesValidation(), openapi3.DisableSchemaPatternValidation()); err != nil {
		return err
	}
	// OpenAPI 3.1 allows an operation without responses, but here it means a mistyped path or method.
	for _, path := range paths {
		operations := doc.Paths.Value(path.Key)
		if operations == nil {
			continue
		}
		for _, method := range slices.Sorted(maps.Keys(operations.Operations())) {
			if operations.GetOperation(method).Responses.Len() == 0 {
				return fmt.Errorf("%s %s is not a generated operation, and has no responses of its own", method, path.Key)
			}
		}
	}
	return nil
}
