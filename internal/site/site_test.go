package site

import (
	"bytes"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/protodiff/protodiff/convert"
	"github.com/protodiff/protodiff/internal/prototest"
	"github.com/protodiff/protodiff/load"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func library(t testing.TB) *load.Schema {
	t.Helper()
	return prototest.Compile(t, string(must(os.ReadFile("testdata/library.txtar"))))
}

func apiOf(t testing.TB, schema *load.Schema, opts convert.OpenAPIOptions) *API {
	t.Helper()
	opts.Format = convert.JSON
	document, _, err := convert.OpenAPI(schema.Files, opts)
	if err != nil {
		t.Fatal(err)
	}
	return &API{OpenAPI: document}
}

func withBase() convert.OpenAPIOptions {
	return convert.OpenAPIOptions{Base: must(os.ReadFile("testdata/base.yaml"))}
}

func (b *builder) rpcs() map[string]*rpc {
	all := map[string]*rpc{}
	for _, p := range b.Packages {
		for _, s := range p.Services {
			for _, r := range s.RPCs {
				all[r.Name] = r
			}
		}
	}
	return all
}

// checkLinks fails on an anchor that is there twice, and on a link to one that is not there.
func checkLinks(t *testing.T, html []byte) {
	t.Helper()
	ids := map[string]bool{}
	for _, match := range regexp.MustCompile(`<[^<>]* id="([^"]*)"`).FindAllSubmatch(html, -1) {
		if ids[string(match[1])] {
			t.Errorf("two elements have the id %s", match[1])
		}
		ids[string(match[1])] = true
	}
	for _, match := range regexp.MustCompile(`<a [^<>]*href="#([^"]*)"`).FindAllSubmatch(html, -1) {
		if !ids[string(match[1])] {
			t.Errorf("#%s leads nowhere", match[1])
		}
	}
}

func TestPage(t *testing.T) {
	api := apiOf(t, library(t), withBase())
	html := must(api.Page())
	checkLinks(t, html)
	if !bytes.Equal(html, must(api.Page())) {
		t.Error("the same document gave two different pages")
	}
	for _, want := range []string{
		`<title>&lt;b&gt;Library&lt;/b&gt; reference</title>`,
		`Each is a <a href="#library.v1.Book">Book</a> in shelves/*/books/*.`,
		`id="library.v1.Genre.FICTION"`, `server streaming`, `API key in the header X-Key`, `id="schema-Health"`,
	} {
		if !bytes.Contains(html, []byte(want)) {
			t.Errorf("the page lacks %s", want)
		}
	}
	if got := bytes.Count(html, []byte("<script")); got != 2 || bytes.Contains(html, []byte("<img")) || bytes.Contains(html, []byte(".Body")) {
		t.Errorf("the page has %d scripts, an image, or a request body among its types", got)
	}
}

func TestEmptySchema(t *testing.T) {
	html := must(apiOf(t, prototest.Compile(t, "-- a.proto --\nsyntax = \"proto3\";"), convert.OpenAPIOptions{}).Page())
	if !bytes.Contains(html, []byte("The input declares nothing.")) {
		t.Errorf("got %s", html)
	}
}

func (f *field) String() string {
	text := f.Name + " "
	for _, l := range f.Type {
		if text += l.Text; l.ID != "" {
			text += "(#" + l.ID + ")"
		}
	}
	parts := append([]string{text, f.Form}, f.Traits...)
	if f.Required {
		parts = append(parts, "required")
	}
	if f.Deprecated {
		parts = append(parts, "deprecated")
	}
	for _, c := range f.Constraints {
		parts = append(parts, strings.Join(append([]string{c.Words}, c.Values...), " "))
	}
	return strings.TrimSuffix(strings.ReplaceAll(strings.Join(parts, "; "), "; ; ", "; "), "; ")
}

func TestFields(t *testing.T) {
	b := must(build(apiOf(t, library(t), convert.OpenAPIOptions{})))
	for id, want := range map[string]string{
		"Book.title":       "title string; required; at most 80 characters",
		"Book.page_count":  "pages uint32",
		"Book.create_time": "createTime Timestamp; string, RFC 3339; output only",
		"Book.isbn10":      "isbn10 string; deprecated",
		"Book.paper":       "paper string; oneof medium",
		"Kinds.a_sint64":   "aSint64 sint64; string",
		"Kinds.by_number":  "byNumber map<uint32, Book(#library.v1.Book)>",
		"Kinds.duration":   "duration Duration; string",
		"Kinds.list":       "list ListValue; array",
		"Kinds.times":      "times repeated Timestamp; string, RFC 3339",
		"Rules.genre":      "genre Genre(#library.v1.Genre); required; one of PULP",
		"Rules.outside":    "outside int32; required; not from -5 to 500",
		"Rules.word":       "word string; required; at least 1 character; none of word",
		"Rules.share":      "share double; required; more than 0; less than 0.001",
		"Rules.tags":       "tags repeated string; required; at least 3 items; no duplicates",
	} {
		got := "no such field"
		for _, f := range b.byName["library.v1."+parentName(id)].Fields {
			if f.ID == "library.v1."+id {
				got = f.String()
			}
		}
		if got != want {
			t.Errorf("%s is %q, want %q", id, got, want)
		}
	}
	want := []link{{"Book.genre", "library.v1.Book.genre"}, {"Kinds.byName", "library.v1.Kinds.by_name"}, {"Rules.genre", "library.v1.Rules.genre"}}
	if d := cmp.Diff(want, b.byName["library.v1.Genre"].UsedBy); d != "" {
		t.Errorf("the users of Genre (-want +got):\n%s", d)
	}
}

func TestOperations(t *testing.T) {
	rpcs := must(build(apiOf(t, library(t), convert.OpenAPIOptions{}))).rpcs()
	if got := rpcs["GetBook"].Bindings; len(got) != 2 || got[0].Path != "/v1/shelves/{shelf}/books/{book}" {
		t.Errorf("GetBook has %d bindings, the first at %s", len(got), got[0].Path)
	}
	update := rpcs["UpdateBook"].Bindings[0]
	if got, want := fmt.Sprint(update.Parameters[0].Fields), "[shelf, book string; required]"; got != want {
		t.Errorf("the path parameters are %s, want %s", got, want)
	}
	sent, received := fmt.Sprint(update.Body.Fields), fmt.Sprint(update.Responses[0].Fields)
	if strings.Contains(sent, "createTime") || !strings.Contains(sent, "passphrase") ||
		strings.Contains(received, "passphrase") || !strings.Contains(received, "createTime") {
		t.Errorf("each side must list only the fields that travel its way:\n%s\n%s", sent, received)
	}
}
