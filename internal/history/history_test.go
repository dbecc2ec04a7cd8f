package history

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/protodiff/protodiff/diff"
	"github.com/protodiff/protodiff/internal/prototest"
)

func TestLedger(t *testing.T) {
	for name, c := range map[string]struct{ revisions, want string }{
		"other type":       {"message M {string a = 1;} | message M {} | message M {bool a = 1;}", "p.M.a: string a = 1 -> bool a = 1"},
		"other name":       {"message M {string a = 1;} | message M {} | message M {} | message M {string b = 1;}", "p.M.b: string a = 1 -> string b = 1"},
		"restored":         {"message M {string a = 1;} | message M {} | message M {string a = 1;}", ""},
		"dropped again":    {"message M {string a = 1;} | message M {} | message M {bool b = 1;} | message M {}", ""},
		"mended":           {"message M {string a = 1;} | message M {} | message M {bool b = 1;} | message M {string a = 1;}", ""},
		"still there":      {"message M {string a = 1;} | message M {} | message M {bool b = 1;} | message M {bool b = 1; bool c = 2;}", "p.M.b: string a = 1 -> bool b = 1"},
		"seen by diff":     {"message M {string a = 1;} | message M {reserved 1;} | message M {bool b = 1;}", ""},
		"freed, then used": {"message M {string a = 1;} | message M {reserved 1;} | message M {} | message M {bool b = 1;}", "p.M.b: string a = 1 -> bool b = 1"},
		"renumbered":       {"message M {string a = 1;} | message M {string a = 2;} | message M {string a = 2; bool b = 1;}", "p.M.b: string a = 1 -> bool b = 1"},
		"other message":    {"message M {string a = 1;} | message M {} | message M {} message N {bool b = 1;}", ""},
		"message returns":  {"message M {string a = 1;} | | message M {bool b = 1;}", "p.M.b: string a = 1 -> bool b = 1"},
		"enum":             {"enum E {Z = 0; A = 1;} | enum E {Z = 0;} | enum E {Z = 0; B = 1;}", "p.E.B: A = 1 -> B = 1"},
		"enum alias":       {"enum E {Z = 0; A = 1;} | enum E {Z = 0;} | enum E {option allow_alias = true; Z = 0; B = 1; A = 1;}", ""},
		"message renamed": {
			"message M {string a = 1; int32 x = 2; bytes y = 3;} | message M {int32 x = 2; bytes y = 3;} | message N {int32 x = 2; bytes y = 3;} | message N {bool b = 1; int32 x = 2; bytes y = 3;}",
			"p.N.b: string a = 1 -> bool b = 1",
		},
		"nested, package renamed": {
			"message M {message In {string a = 1;}} | message M {message In {}} | package q; message M {message In {}} | package q; message M {message In {bool b = 1;}}",
			"q.M.In.b: string a = 1 -> bool b = 1",
		},
	} {
		var ledger Ledger
		var before diff.Revision
		for body := range strings.SplitSeq(c.revisions, "|") {
			if !strings.Contains(body, "package") {
				body = "package p;" + body
			}
			after := diff.Revision{Files: prototest.Compile(t, "-- a.proto --\nsyntax = \"proto3\";"+body).Files}
			ledger.Record(Step{Before: before, After: after, Changes: diff.Compare(before, after, diff.Options{})})
			before = after
		}
		got := ""
		for _, reuse := range ledger.Standing() {
			got += fmt.Sprintf("%s: %s -> %s", reuse.Subject, reuse.From, reuse.To)
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestTooSmall(t *testing.T) {
	for _, c := range []struct {
		from, to string
		needed   diff.Bump
		want     bool
	}{
		{"v1.2.0", "v1.3.0", diff.Major, true},
		{"api/v1.2.0", "api/v1.2.1", diff.Minor, true},
		{"shop-1.2", "shop-2.0", diff.Major, false},
		{"1.2.0", "1.3.0-rc.1", diff.Major, true},
		{"v2.0.0-rc.1", "v2.0.0", diff.Major, false},
		{"v0.2.0", "v0.3.0", diff.Major, false},
		{"spring", "autumn", diff.Major, false},
	} {
		if got := TooSmall(c.from, c.to, c.needed); got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

func TestCITargets(t *testing.T) {
	a, b, none := strings.Repeat("a", 40), strings.Repeat("b", 40), strings.Repeat("0", 40)
	main, exactlyA := target{ref: "main", remoteFirst: true}, target{ref: a, exact: true}
	const repository = `"repository":{"default_branch":"main"}}`
	for variables, want := range map[string][]target{
		"": nil,
		"GITHUB_BASE_REF=main GITHUB_REF=refs/pull/1/merge GITHUB_SHA=" + a:             {main},
		"GITHUB_BASE_REF=main GITHUB_REF=refs/pull/1/merge GITHUB_SHA=" + b:             {{ref: b + "^1", exact: true}, main},
		`GITHUB_EVENT_PATH={"merge_group":{"base_sha":"` + a + `"},` + repository:       {exactlyA},
		`GITHUB_REF=refs/heads/x GITHUB_EVENT_PATH={"before":"` + a + `",` + repository: {main},

		"CI_MERGE_REQUEST_TARGET_BRANCH_SHA=" + a + " CI_MERGE_REQUEST_DIFF_BASE_SHA=" + b:  {exactlyA},
		"CI_MERGE_REQUEST_DIFF_BASE_SHA=" + a + " CI_MERGE_REQUEST_TARGET_BRANCH_NAME=main": {exactlyA, main},
		"CI_COMMIT_BRANCH=main CI_DEFAULT_BRANCH=main CI_COMMIT_BEFORE_SHA=" + a:            {exactlyA},
		"CI_COMMIT_BRANCH=main CI_DEFAULT_BRANCH=main CI_COMMIT_BEFORE_SHA=" + none:         {main},
		"CI_COMMIT_BRANCH=x CI_DEFAULT_BRANCH=main CI_COMMIT_BEFORE_SHA=" + a:               {main},
	} {
		env := map[string]string{}
		for variable := range strings.FieldsSeq(variables) {
			name, value, _ := strings.Cut(variable, "=")
			if env[name] = value; name == "GITHUB_EVENT_PATH" {
				env[name] = filepath.Join(t.TempDir(), "event.json")
				prototest.Write(t, env[name], value)
			}
		}
		if d := cmp.Diff(want, ciTargets(func(name string) string { return env[name] }, b), cmp.AllowUnexported(target{})); d != "" {
			t.Errorf("%s: %s", variables, d)
		}
	}
}
