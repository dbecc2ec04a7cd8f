package site

import (
	"bytes"
	"cmp"
	"encoding/json"
	"net/url"
	"slices"
	"strings"
)

// fallbackServer stands in where the document names none.
const fallbackServer = "http://localhost:8080"

// A call is a curl command in the making.
type call struct {
	path string
	// query is escaped, and options are quoted for a shell.
	query, options []string
	// secretQuery is the escaped name of a query parameter that carries a key.
	secretQuery string
}

// curl returns a command for a POSIX shell that calls the operation with what it requires.
func (e *examples) curl(op *operation) string {
	c := &call{path: op.path}
	for _, p := range op.Parameters {
		if p.Required {
			c.set(p, e.argument(op, p))
		}
	}
	if len(op.Security) > 0 {
		for _, required := range op.Security[0] {
			scheme, _ := e.Components.SecuritySchemes.get(required.key)
			c.authorize(scheme)
		}
	}
	if op.RequestBody != nil {
		c.options = append(c.options, e.bodyOptions(op.RequestBody)...)
	}

	address := baseURL(op.Servers) + c.path
	if c.secretQuery != "" {
		c.query = append(c.query, c.secretQuery+"=")
	}
	if c.query != nil {
		address += "?" + strings.Join(c.query, "&")
	}
	command := "curl "
	if strings.ContainsAny(address, "[]{}") {
		command += "--globoff "
	}
	switch op.method {
	case "HEAD":
		command += "--head "
	case "GET":
		if op.RequestBody == nil {
			break
		}
		fallthrough
	default:
		command += "-X " + shellWord(op.method) + " "
	}
	command += shellQuote(address)
	if c.secretQuery != "" {
		command += `"$API_KEY"`
	}
	return strings.Join(append([]string{command}, c.options...), " \\\n  ")
}

// baseURL always has a scheme, so that curl cannot take it for an option.
func baseURL(servers []server) string {
	if len(servers) == 0 {
		return fallbackServer
	}
	base := strings.TrimSuffix(servers[0].URL, "/")
	var defaults []string
	for name, variable := range servers[0].Variables {
		defaults = append(defaults, "{"+name+"}", variable.Default)
	}
	switch base = strings.NewReplacer(defaults...).Replace(base); {
	case strings.HasPrefix(base, "https://"), strings.HasPrefix(base, "http://"):
		return base
	case strings.HasPrefix(base, "//"):
		return "https:" + base
	case base == "", base[0] == '/':
		return fallbackServer + base
	}
	return "https://" + base
}

// argument returns a parameter's values as text.
func (e *examples) argument(op *operation, p *parameter) []string {
	if p.Pattern != "" {
		return []string{segmentFor(p.Name)}
	}
	if e.shape(p.Schema).Format == "field-mask" && op.RequestBody != nil {
		_, body := op.RequestBody.media()
		var sent ordered[json.RawMessage]
		if json.Unmarshal(e.of(body, "", inRequest), &sent) == nil && len(sent) > 0 {
			if i := slices.IndexFunc(sent, func(field entry[json.RawMessage]) bool { return field.key != "name" }); i >= 0 {
				return []string{sent[i].key}
			}
		}
	}
	value := e.of(p.Schema, p.Name, inRequest)
	values := []json.RawMessage{value}
	if bytes.HasPrefix(value, []byte("[")) {
		values = nil
		_ = json.Unmarshal(value, &values) // It is a list that we made.
	}
	var texts []string
	for _, v := range values {
		texts = append(texts, cmp.Or(unquote(v), strings.ToUpper(kebab(p.Name))))
	}
	return texts
}

// segmentFor is the example of one part of a resource's name.
func segmentFor(variable string) string { return kebab(variable) + "-1" }

func (c *call) set(p *parameter, values []string) {
	switch joined := strings.Join(values, ","); p.In {
	case "path":
		c.path = strings.ReplaceAll(c.path, "{"+p.Name+"}", url.PathEscape(joined))
	case "query":
		for _, value := range values {
			c.query = append(c.query, url.QueryEscape(p.Name)+"="+url.QueryEscape(value))
		}
	case "header":
		c.options = append(c.options, "-H "+shellQuote(headerName(p.Name)+": "+joined))
	case "cookie":
		c.options = append(c.options, "-b "+shellQuote(url.QueryEscape(p.Name)+"="+url.QueryEscape(joined)))
	}
}

func (c *call) authorize(scheme securityScheme) {
	switch {
	case scheme.Type == "apiKey" && scheme.In == "query":
		c.secretQuery = url.QueryEscape(scheme.Name)
	case scheme.Type == "apiKey" && scheme.In == "cookie":
		c.options = append(c.options, "-b "+shellQuote(url.QueryEscape(scheme.Name)+"=")+`"$API_KEY"`)
	case scheme.Type == "apiKey":
		c.options = append(c.options, "-H "+shellQuote(headerName(scheme.Name)+": ")+`"$API_KEY"`)
	case strings.EqualFold(scheme.Scheme, "basic"):
		c.options = append(c.options, `-u "$API_USER:$API_PASSWORD"`)
	case scheme.Type != "mutualTLS":
		c.options = append(c.options, `-H "Authorization: Bearer $TOKEN"`)
	}
}

// headerName drops the @ with which curl would read headers from a file.
func headerName(name string) string { return strings.TrimLeft(name, "@") }

func (e *examples) bodyOptions(body *payload) []string {
	mediaType, s := body.media()
	data := "--data-binary @body"
	var indented bytes.Buffer
	if mediaType == jsonMediaType && json.Indent(&indented, e.of(s, "", inRequest), "  ", "  ") == nil {
		data = "-d " + shellQuote(indented.String())
	}
	if mediaType == "" || strings.Contains(mediaType, "*") {
		mediaType = "application/octet-stream"
	}
	return []string{"-H " + shellQuote("Content-Type: "+mediaType), data}
}

// shellQuote makes one word of any text. It drops the control characters, which could act on the
// terminal that the command is pasted into; no URL, header or JSON needs them.
func shellQuote(text string) string {
	text = strings.Map(func(r rune) rune {
		if r < ' ' && r != '\n' || r == 0x7f {
			return -1
		}
		return r
	}, text)
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

// shellWord quotes only what needs it.
func shellWord(text string) string {
	if text != "" && strings.Trim(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") == "" {
		return text
	}
	return shellQuote(text)
}

// learnResourceNames lets the routes that get a resource by name say what that name looks like.
func (e *examples) learnResourceNames(operations []*operation) {
	for _, op := range slices.SortedStableFunc(slices.Values(operations), mainBindingFirst) {
		response, ok := op.Responses.get("200")
		i := slices.IndexFunc(op.Parameters, func(p *parameter) bool { return p.Field == "name" && p.Pattern != "" })
		if !ok || i < 0 || op.method != "GET" {
			continue
		}
		_, resource := response.media()
		name, ok := e.shape(resource).Properties.get("name")
		if _, known := e.hints[name]; !ok || known {
			continue
		}
		e.hints[name] = op.Parameters[i].Pattern
		for _, p := range op.Parameters {
			e.hints[name] = strings.ReplaceAll(e.hints[name], "{"+p.Name+"}", segmentFor(p.Name))
		}
	}
}
