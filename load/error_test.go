package load_test

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/protodiff/protodiff/load"
)

func TestErrorsShowPositionSourceAndCause(t *testing.T) {
	for name, c := range map[string]struct{ archive, want string }{
		"several files": {`
-- a.proto --
syntax = "proto3";
message A {
	Nothing a = 1;
  Nowhere b = 2;
}
-- b.proto --
syntax = "proto3";
message B { int32 b = 1 }
`, `a.proto:3:9: field A.a: unknown type Nothing
     3 |         Nothing a = 1;
       |         ^
a.proto:4:3: field A.b: unknown type Nowhere
     4 |   Nowhere b = 2;
       |   ^
b.proto:2:25: expected ';'
     2 | message B { int32 b = 1 }
       |                         ^`},
		"names and numbers that are taken": {`
-- a.proto --
message A { extensions 1 to 9; }
extend A { optional int32 one = 1; }
-- b.proto --
import "a.proto";
extend A { optional int32 uno = 1; }
-- c.proto --
message C {}
message C {}
`, `b.proto:2:33: extension with tag 1 for message A already defined at a.proto
     2 | extend A { optional int32 uno = 1; }
       |                                 ^
c.proto:2:9: symbol "C" already defined at c.proto:1:9
     2 | message C {}
       |         ^`},
		"missing imports": {`
-- a.proto --
import "x.proto";
import "../y.proto";
-- b.proto --
import "x.proto";
`, `a.proto:1:8: the import "x.proto" was not found (2 files import it)
     1 | import "x.proto";
       |        ^
a.proto:2:8: the import "../y.proto" was not found; an import path starts at an import root, with forward slashes and no "." or ".."
     2 | import "../y.proto";
       |        ^`},
		"a cycle": {archiveOf("a.proto", `import "b.proto";`, "b.proto", `import "a.proto";`),
			`b.proto:1:8: the imports form a cycle: a.proto -> b.proto -> a.proto
     1 | import "a.proto";
       |        ^`},
		"a name in two files": {archiveOf("a.proto", "message A {}", "b.proto", "enum E { A = 1; }"),
			`b.proto:1:10: A is also declared in a.proto
     1 | enum E { A = 1; }
       |          ^`},
		"a name that is a package": {archiveOf("a.proto", "message p {}", "b.proto", "package p.q;"),
			`a.proto:1:1: p is also the name of a package, in b.proto
     1 | message p {}
       | ^`},
		"terminal escapes": {archiveOf("a.proto", "message A { // \x1b[2J"),
			"a.proto:1:11: message A, opened at line 1, is never closed; add the missing }\n     1 | message A { // \ufffd[2J\n       |           ^"},
	} {
		t.Run(name, func(t *testing.T) {
			enter(t, c.archive)
			_, err := load.Input(t.Context(), ".", load.Options{})
			if err == nil {
				t.Fatal("got no error")
			}
			if d := cmp.Diff(c.want, err.Error()); d != "" {
				t.Errorf("(-want +got):\n%s", d)
			}
		})
	}
}

func TestInputsWithNoAPI(t *testing.T) {
	enter(t, archiveOf("empty/readme.txt", "Hello", "only/vendor/a.proto", money, "api/a.proto", money))
	wantFailure(t, "absent", load.Options{}, "absent: no such file or folder")
	wantFailure(t, "empty", load.Options{}, "empty: there is no .proto file here")
	wantFailure(t, "only", load.Options{}, "every .proto file is vendored or left out")
	wantFailure(t, "empty/readme.txt", load.Options{}, "not a valid descriptor set")
	wantFailure(t, "api", load.Options{Paths: []string{"typo"}}, "the input has no .proto file at typo")
	wantFailure(t, "api", load.Options{ImportPaths: []string{"typo"}}, "import path typo: ")
	for _, inputs := range [][2]string{{"empty", "api"}, {"api", "empty"}, {"absent", "api"}} {
		if _, _, err := load.Pair(t.Context(), inputs[0], inputs[1], load.Options{}); err == nil {
			t.Errorf("%v load as a pair", inputs)
		}
	}
}

func TestAnEmptyFileGivesAWarning(t *testing.T) {
	enter(t, "-- a.proto --\n")
	wantWarning(t, mustLoad(t, "a.proto", load.Options{}), "a.proto is empty")
}

func TestLinks(t *testing.T) {
	enter(t, archiveOf("api/shop/v1/order.proto", order, "shared/money.proto", money, "api/._order.proto", "\x00"))
	for link, target := range map[string]string{"api/base": "../shared", "api/shop/up": "..", "api/again": "shop", "api/self": "self"} {
		if err := os.Symlink(target, link); err != nil {
			t.Skip("symbolic links are not available:", err)
		}
	}
	commitAll(t, ".")
	for _, input := range []string{"api", "git:HEAD:api"} {
		schema := mustLoad(t, input, load.Options{})
		wantNames(t, schema, "base/money.proto shop/v1/order.proto")
		wantWarning(t, schema, "api/shop/up was skipped: this link loops back", "api/self was skipped: too many", "api/._order.proto was skipped")
	}
	must(t, os.Symlink("nowhere.proto", "api/gone.proto"))
	wantFailure(t, "api", load.Options{}, "api/gone.proto: cannot be read: this link is broken")
}

func TestUnreadableFilesStopTheLoad(t *testing.T) {
	if os.Geteuid() <= 0 {
		t.Skip("file permissions do not apply to this user")
	}
	enter(t, archiveOf("a.proto", money, "locked/b.proto", "", "c.proto", ""))
	must(t, errors.Join(os.Chmod("locked", 0), os.Chmod("c.proto", 0)))
	defer func() { must(t, os.Chmod("locked", 0o700)) }()
	wantFailure(t, ".", load.Options{}, "locked: cannot be read: permission denied", "c.proto: cannot be read: permission denied")
	if _, err := load.Input(t.Context(), "locked/b.proto", load.Options{}); !errors.Is(err, fs.ErrPermission) {
		t.Errorf("the error %v does not wrap fs.ErrPermission", err)
	}
}

func TestOversizedAndBinaryFilesAreRefused(t *testing.T) {
	enter(t, archiveOf("big.proto", "", "binary.proto", "abc\x00", "big.binpb", ""))
	must(t, errors.Join(os.Truncate("big.proto", 32<<20+1), os.Truncate("big.binpb", 256<<20+1)))
	wantFailure(t, ".", load.Options{}, "big.proto: cannot be read: the file is larger than 32 MiB", "binary.proto:1:4: this is a NUL byte")
	wantFailure(t, "big.binpb", load.Options{}, "larger than 256 MiB")
}

func TestCanceling(t *testing.T) {
	enter(t, archiveOf("a.proto", money))
	ctx, cancel := context.WithCancel(t.Context())
	_, err := load.Input(ctx, ".", load.Options{Progress: func(int, int) { cancel() }})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestErrorsHoldTheirProblems(t *testing.T) {
	enter(t, archiveOf("good/a.proto", money, "broken/a.proto", "\nmessage A { optional Absent a = 1; }", "vendored/vendor/a.proto", money))
	unknown := load.Problem{Kind: load.UnknownName, Path: "broken/a.proto", Line: 2, Column: 22}
	for _, c := range []struct {
		before, after string
		opts          load.Options
		want          load.Problem
		beforeOnly    bool
	}{
		{before: "good", after: "broken", want: unknown},
		{before: "broken", after: "good", want: unknown, beforeOnly: true},
		{before: "good", after: "absent", want: load.Problem{Path: "absent"}},
		{before: "good", after: "vendored", want: load.Problem{Kind: load.NothingSelected, Path: "vendored"}},
		{before: "good", after: "good", opts: load.Options{Paths: []string{"typo"}}, want: load.Problem{Kind: load.UnmatchedPath}},
	} {
		_, _, err := load.Pair(t.Context(), c.before, c.after, c.opts)
		got, ok := errors.AsType[*load.Error](err)
		if !ok {
			t.Fatalf("%s to %s: the error %v is not a *load.Error", c.before, c.after, err)
		}
		d := cmp.Diff([]load.Problem{c.want}, got.Problems, cmpopts.IgnoreFields(load.Problem{}, "Message", "Excerpt"))
		if d != "" || got.BeforeOnly != c.beforeOnly {
			t.Errorf("%s to %s: BeforeOnly is %v; problems (-want +got):\n%s", c.before, c.after, got.BeforeOnly, d)
		}
	}
}
