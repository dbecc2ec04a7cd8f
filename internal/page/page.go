// Package page holds what the HTML reference and the HTML report share: one self-contained
// document, the base styles and script, and a policy under which nothing else can load or run.
package page

import (
	"bytes"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html"
	"html/template"
	"io"
	"strings"
	"sync"
)

var (
	//go:embed base.css
	baseStyle string
	//go:embed base.js
	baseScript string
	//go:embed parts.html
	parts string
)

// icon keeps a browser from asking the server for one.
const icon = `data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 16 16'%3E` +
	`%3Crect width='16' height='16' rx='4' fill='%232456d6'/%3E%3Cpath d='M8 3v6M5 6h6M5 12h6' stroke='white' stroke-width='1.5'/%3E%3C/svg%3E`

// A Layout is one kind of page.
type Layout struct {
	style, script string
	body          func() *template.Template
}

// NewLayout takes the template of a body, and the style and script that follow the base ones.
// The template is parsed on first use, so that other commands do not pay for it.
func NewLayout(body, style, script string, funcs template.FuncMap) *Layout {
	return &Layout{style: style, script: script, body: sync.OnceValue(func() *template.Template {
		shared := template.New("body").Funcs(template.FuncMap{"json": highlightJSON}).Funcs(funcs)
		return template.Must(shared.Parse(withoutIndentation(parts + body)))
	})}
}

// Write writes a whole document, with data as the template's dot.
func (l *Layout) Write(w io.Writer, title string, data any) error {
	style, script := withLF(baseStyle+l.style), withLF(baseScript+l.script)
	var b bytes.Buffer
	fmt.Fprintf(&b, `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src '%s'; script-src '%s'; img-src data:; base-uri 'none'; form-action 'none'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="no-referrer">
<meta name="generator" content="protodiff">
<title>%s</title>
<link rel="icon" href="%s">
<style>%s</style>
<script>%s</script>
</head>
<body>
`, digest(style), digest(script), html.EscapeString(title), icon, style, script)
	if err := l.body().Execute(&b, data); err != nil {
		return err
	}
	b.WriteString("</body>\n</html>\n")
	_, err := b.WriteTo(w)
	return err
}

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "sha256-" + base64.StdEncoding.EncodeToString(sum[:])
}

// withLF undoes a checkout with CRLF, as a browser does before it checks a digest.
func withLF(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }

// withoutIndentation drops what only helps to read a template: indentation, and the break after
// a line that holds nothing but an action. A page repeats them many thousand times.
func withoutIndentation(text string) string {
	var b strings.Builder
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		b.WriteString(line)
		if line != "" && (!strings.HasPrefix(line, "{{") || !strings.HasSuffix(line, "}}")) {
			b.WriteByte('\n')
		}
	}
	return b.String()
}
