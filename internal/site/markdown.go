package site

import (
	"bytes"
	"html/template"
	"slices"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
	"google.golang.org/protobuf/reflect/protoreflect"
)

// A markdown renders comments. Whatever one holds, the result runs no script and loads nothing.
type markdown struct {
	engine goldmark.Markdown
	// anchors maps the label of a reference, as in [Book][shop.v1.Book], to its place on the page.
	anchors  map[string]string
	rendered map[string]template.HTML
}

func newMarkdown() *markdown {
	// Without the parsers for HTML, it is text like any other.
	blocks := slices.DeleteFunc(parser.DefaultBlockParsers(), func(p util.PrioritizedValue) bool { return p.Value == parser.NewHTMLBlockParser() })
	inlines := slices.DeleteFunc(parser.DefaultInlineParsers(), func(p util.PrioritizedValue) bool { return p.Value == parser.NewRawHTMLParser() })
	return &markdown{
		engine: goldmark.New(
			goldmark.WithParser(parser.NewParser(
				parser.WithBlockParsers(blocks...),
				parser.WithInlineParsers(append(inlines, util.Prioritized(wildcardParser{}, 0))...),
				parser.WithParagraphTransformers(parser.DefaultParagraphTransformers()...),
				parser.WithASTTransformers(util.Prioritized(tamer{}, 0)),
			)),
			// The page's policy forbids style attributes.
			goldmark.WithExtensions(extension.Linkify, extension.NewTable(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute))),
		),
		anchors: map[string]string{}, rendered: map[string]template.HTML{},
	}
}

// allowLinksTo lets comments refer to a full name.
func (m *markdown) allowLinksTo(id string) {
	if strings.Contains(id, ".") {
		m.anchors[util.ToLinkReference([]byte(id))] = id
	}
}

func (m *markdown) render(comment string) (template.HTML, error) {
	if html, ok := m.rendered[comment]; ok || comment == "" {
		return html, nil
	}
	var b bytes.Buffer
	if err := m.engine.Convert([]byte(comment), &b, parser.WithContext(references{parser.NewContext(), m.anchors})); err != nil {
		return "", err
	}
	m.rendered[comment] = template.HTML(bytes.TrimSpace(b.Bytes()))
	return m.rendered[comment], nil
}

// summary renders a comment's first sentence.
func (m *markdown) summary(comment string) (template.HTML, error) {
	first, _, _ := strings.Cut(comment, "\n\n")
	first = strings.Join(strings.Fields(first), " ")
	for i := 0; i+2 < len(first); i++ {
		if first[i:i+2] == ". " && first[i+2] >= 'A' && first[i+2] <= 'Z' && strings.Count(first[:i], "`")%2 == 0 {
			return m.render(first[:i+1])
		}
	}
	return m.render(first)
}

// references adds the page's anchors to the link references that a comment defines.
type references struct {
	parser.Context
	anchors map[string]string
}

func (r references) Reference(label string) (parser.Reference, bool) {
	if defined, ok := r.Context.Reference(label); ok {
		return defined, true
	}
	if id, ok := r.anchors[label]; ok {
		return parser.NewReference([]byte(label), []byte("#"+id), nil), true
	}
	// A link without a destination leaves only its text, which reads better than the brackets.
	return parser.NewReference([]byte(label), nil, nil), strings.Count(label, ".") > 1 && protoreflect.FullName(label).IsValid()
}

// A wildcardParser keeps the stars of shelves/*/books/* from being taken for emphasis.
type wildcardParser struct{}

func (wildcardParser) Trigger() []byte { return []byte{'*'} }

func (wildcardParser) Parse(_ ast.Node, block text.Reader, _ parser.Context) ast.Node {
	line, segment := block.PeekLine()
	stars := len(line) - len(bytes.TrimLeft(line, "*"))
	if block.PrecendingCharacter() != '/' {
		return nil
	}
	block.Advance(stars)
	return ast.NewTextSegment(segment.WithStop(segment.Start + stars))
}

// A tamer makes links of images, text of the links that are not plainly to the web, and minor
// headings of all headings.
type tamer struct{}

func (tamer) Transform(root *ast.Document, reader text.Reader, _ parser.Context) {
	var nodes []ast.Node
	_ = ast.Walk(root, func(n ast.Node, entering bool) (ast.WalkStatus, error) { // The walker never fails.
		if !entering {
			nodes = append(nodes, n)
		}
		return ast.WalkContinue, nil
	})
	for _, n := range nodes {
		switch n := n.(type) {
		case *ast.Heading:
			n.Level = 4
		case *ast.Image:
			relink(n, n.Destination)
		case *ast.Link:
			relink(n, n.Destination)
		case *ast.AutoLink:
			if n.AutoLinkType == ast.AutoLinkURL && !isWebLink(n.URL(reader.Source())) {
				n.Parent().ReplaceChild(n.Parent(), n, literal("<"+string(n.Label(reader.Source()))+">"))
			}
		}
	}
}

// relink puts a node's children into a plain link, or if the destination will not do, before it as text.
func relink(n ast.Node, destination []byte) {
	parent := n.Parent()
	if isWebLink(destination) {
		link := ast.NewLink()
		link.Destination = destination
		for n.HasChildren() {
			link.AppendChild(link, n.FirstChild())
		}
		parent.ReplaceChild(parent, n, link)
		return
	}
	for n.HasChildren() {
		parent.InsertBefore(parent, n, n.FirstChild())
	}
	if len(destination) > 0 {
		parent.InsertBefore(parent, n, literal(" ("+string(destination)+")"))
	}
	parent.RemoveChild(parent, n)
}

func literal(content string) ast.Node {
	s := ast.NewString([]byte(content))
	s.SetRaw(true) // Raw text is escaped for HTML, but its entities are not resolved.
	return s
}

func isWebLink(destination []byte) bool {
	return slices.ContainsFunc([]string{"https://", "http://", "mailto:", "#"}, func(prefix string) bool {
		return bytes.HasPrefix(bytes.ToLower(destination), []byte(prefix))
	})
}
