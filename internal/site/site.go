// Package site turns an OpenAPI document made by convert into a reference of one HTML page,
// and serves it beside Swagger UI.
package site

import (
	"bytes"
	"cmp"
	_ "embed"
	"fmt"
	"html/template"
	"slices"
	"strings"
	"unicode"

	"github.com/protodiff/protodiff/internal/page"
)

var (
	//go:embed reference.html
	referenceBody string
	//go:embed reference.css
	referenceStyle string
	//go:embed navigation.js
	navigationScript string
	//go:embed search.js
	searchScript string
)

// An API is what a reference is made from.
type API struct {
	// OpenAPI is a document of version 3.1, in JSON.
	OpenAPI []byte
	// Since is nil unless the page should mark changes.
	Since *Since
}

// Page returns the reference as one self-contained HTML document.
func (api *API) Page() ([]byte, error) { return api.page(false) }

func (api *API) page(served bool) ([]byte, error) {
	b, err := build(api)
	if err != nil {
		return nil, err
	}
	b.Served = served
	comments := newMarkdown()
	for id := range b.elements {
		comments.allowLinksTo(id)
	}
	funcs := template.FuncMap{"markdown": comments.render, "summary": comments.summary, "route": routeParts, "breakable": breakable}
	var out bytes.Buffer
	err = page.NewLayout(referenceBody, referenceStyle, navigationScript+searchScript, funcs).Write(&out, b.Title+" reference", b.reference)
	return out.Bytes(), err
}

// A builder arranges a document as the page shows it.
type builder struct {
	*reference
	doc      *document
	examples *examples
	elements map[string]*element // by ID
	packages map[string]*protoPackage
	types    map[*schema]*namedType
	byName   map[string]*namedType // by full Protobuf name
}

func build(api *API) (*builder, error) {
	doc, err := parseDocument(api.OpenAPI)
	if err != nil {
		return nil, fmt.Errorf("cannot make a reference of the OpenAPI document: %w", err)
	}
	b := &builder{
		reference: &reference{Title: doc.Info.Title, Description: doc.Info.Description, Servers: doc.Servers},
		doc:       doc, examples: newExamples(doc),
		elements: map[string]*element{}, packages: map[string]*protoPackage{},
		types: map[*schema]*namedType{}, byName: map[string]*namedType{},
	}
	if doc.Info.Version != "unversioned" && doc.Info.Version != lastName(b.Title) {
		b.Version = doc.Info.Version
	}
	for _, scheme := range doc.Components.SecuritySchemes {
		b.Schemes = append(b.Schemes, namedScheme{scheme.key, scheme.value.how(), scheme.value.Description})
	}
	operations := doc.operations()
	b.examples.learnResourceNames(operations)
	b.addTypes()
	b.addServices(operations)
	slices.SortFunc(b.Packages, func(p, q *protoPackage) int {
		return cmp.Or(min(len(q.Services), 1)-min(len(p.Services), 1), strings.Compare(p.Name, q.Name))
	})
	if api.Since != nil {
		b.addHistory(api.Since)
	}
	return b, nil
}

func (s securityScheme) how() string {
	switch s.Type {
	case "apiKey":
		return fmt.Sprintf("API key in the %s %s", s.In, s.Name)
	case "http":
		return "HTTP " + s.Scheme
	case "oauth2":
		return "OAuth 2.0"
	case "openIdConnect":
		return "OpenID Connect"
	}
	return s.Type
}

// place gives an element its parent and an anchor: id, unless that is taken.
func (b *builder) place(e *element, id string, parent *element) {
	id = strings.Map(func(r rune) rune {
		if r == '.' || r == '_' || r < unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r)) {
			return r
		}
		return '-'
	}, id)
	e.ID, e.parent = id, parent
	for n := 2; b.elements[e.ID] != nil; n++ {
		e.ID = fmt.Sprintf("%s-%d", id, n)
	}
	b.elements[e.ID] = e
}

func (b *builder) packageNamed(name string) *protoPackage {
	p := b.packages[name]
	if p == nil {
		p = &protoPackage{element: element{Name: cmp.Or(name, "(no package)")}}
		b.place(&p.element, cmp.Or(name, "no-package"), nil)
		b.packages[name] = p
		b.Packages = append(b.Packages, p)
	}
	return p
}

// breakable lets a name that is too long for the menu wrap between its words.
func breakable(name string) template.HTML {
	const alwaysFits = 22
	var b strings.Builder
	previous := ' '
	for _, r := range name {
		if len(name) > alwaysFits && (previous == '.' || unicode.IsLower(previous) && unicode.IsUpper(r)) {
			b.WriteString("<wbr>")
		}
		b.WriteString(template.HTMLEscapeString(string(r)))
		previous = r
	}
	return template.HTML(b.String())
}

// A routePart is a variable of a path, or the text between two.
type routePart struct {
	Text     string
	Variable bool
}

func routeParts(path string) []routePart {
	var parts []routePart
	for {
		before, rest, _ := strings.Cut(path, "{")
		name, after, closed := strings.Cut(rest, "}")
		if !closed {
			return append(parts, routePart{Text: path})
		}
		parts, path = append(parts, routePart{Text: before}, routePart{"{" + name + "}", true}), after
	}
}
