package site

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/protodiff/protodiff/convert"
	"github.com/protodiff/protodiff/diff"
	"github.com/protodiff/protodiff/internal/prototest"
)

func apiSince(t *testing.T, before, after string, opts convert.OpenAPIOptions) *API {
	t.Helper()
	const head = "-- a.proto --\nsyntax = \"proto3\"; import \"google/api/annotations.proto\";\n"
	older, newer := prototest.Compile(t, head+before), prototest.Compile(t, head+after)
	api := apiOf(t, newer, opts)
	changes := diff.Compare(diff.Revision{Files: older.Files}, diff.Revision{Files: newer.Files}, diff.Options{})
	api.Since = &Since{Name: "v1", Changes: changes, Narrowed: opts.Services != nil}
	return api
}

func TestMarks(t *testing.T) {
	for name, c := range map[string]struct {
		before, after string
		// want is each mark, with what the element lists as gone or changed inside it.
		want map[string]string
	}{
		"nothing": {"package p; message M {}", "package p; message M {}", map[string]string{}},
		"fields and values": {
			"package p; message M { int32 a = 1; int32 b = 2; int32 gone = 3; int32 same = 4; } enum E { Z = 0; }",
			"package p; message M { int64 a = 1; int32 b = 2 [deprecated = true]; int32 same = 4; bool c = 5; } enum E { Z = 0; Y = 1; }",
			map[string]string{
				"p": "changed", "p.M": "changed gone", "p.M.a": "changed", "p.M.b": "deprecated", "p.M.c": "added",
				"p.E": "changed", "p.E.Y": "added",
			},
		},
		"renames are followed": {
			"package p; message Old { int32 a = 1; int32 b = 2; string c = 3; } message User { Old m = 1; }",
			"package p; message New { int64 a = 1; int32 d = 2; string c = 3; } message User { New m = 1; }",
			map[string]string{"p": "changed", "p.New": "changed", "p.New.a": "changed", "p.New.d": "changed"},
		},
		"a renamed package": {
			"package p; message M { int32 a = 1; int32 b = 2; }", "package q; message M { int32 a = 1; int64 b = 2; }",
			map[string]string{"q": "changed", "q.M": "changed", "q.M.b": "changed"},
		},
		"what is new holds only what is new": {
			"package p; message M {}",
			"package p; message M {} service S { rpc R(M) returns (M); }\n-- b.proto --\nsyntax = \"proto3\"; package q; message N { message O {} }",
			map[string]string{"p": "changed", "p.S": "added", "p.S.R": "added", "q": "added", "q.N": "added", "q.N.O": "added"},
		},
		"a new route does not make a new rpc": {
			"package p; message M {} service S { rpc R(M) returns (M); }",
			`package p; message M {} service S { rpc R(M) returns (M) { option (google.api.http).get = "/m"; } }`,
			map[string]string{"p": "changed", "p.S": "changed", "p.S.R": "changed"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			api := apiSince(t, c.before, c.after, convert.OpenAPIOptions{})
			got := map[string]string{}
			for id, e := range must(build(api)).elements {
				if e.Mark != "" {
					got[id] = string(e.Mark)
				}
				for _, change := range e.Changes {
					got[id] = strings.TrimSpace(fmt.Sprint(got[id], " ", change.Inner))
				}
			}
			if d := cmp.Diff(c.want, got); d != "" {
				t.Errorf("(-want +got):\n%s", d)
			}
			checkLinks(t, must(api.Page()))
		})
	}
}

func TestOneServiceTellsNothingOfAnother(t *testing.T) {
	const public = "package p; message M {} service Public { rpc Kept(M) returns (M); %s } service Secret { rpc R(Hidden) returns (M); }"
	api := apiSince(t,
		fmt.Sprintf(public, "rpc Dropped(Hidden) returns (Hidden);")+"message Hidden { int32 a = 1; int32 b = 2; } message HiddenToo {}",
		fmt.Sprintf(public, "")+"message Hidden { int64 a = 1; }",
		convert.OpenAPIOptions{Services: []string{"Public"}})
	if html := must(api.Page()); bytes.Contains(html, []byte("Hidden")) || !bytes.Contains(html, []byte("p.Public.Dropped</a></code> was removed")) {
		t.Errorf("got %s", html)
	}
}
