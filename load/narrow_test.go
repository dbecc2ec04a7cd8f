package load_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"github.com/protodiff/protodiff/diff"
	"github.com/protodiff/protodiff/internal/prototest"
	"github.com/protodiff/protodiff/load"
)

// narrowAndCheck checks that dir/old and dir/new give the same report, or the same error, narrowed and in full.
// The narrowed load also has compact locations, as in a gate. It returns the new revision of that load.
func narrowAndCheck(t *testing.T, dir string, opts load.Options) (*load.Schema, error) {
	t.Helper()
	compare := func(full bool) ([]diff.Change, *load.Schema, error) {
		opts.Full, opts.CompactLocations = full, !full
		before, after, err := load.PairNarrowed(t.Context(), filepath.Join(dir, "old"), filepath.Join(dir, "new"), opts)
		if err != nil {
			return nil, nil, err
		}
		older, newer := diff.Revision{Files: before.Files, Path: before.Path}, diff.Revision{Files: after.Files, Path: after.Path}
		return diff.Compare(older, newer, diff.Options{Comments: opts.Comments}), after, nil
	}
	want, _, fullErr := compare(true)
	got, after, err := compare(false)
	if fmt.Sprint(fullErr) != fmt.Sprint(err) {
		t.Fatalf("narrowing changed the error\nfull:     %v\nnarrowed: %v", fullErr, err)
	}
	if d := cmp.Diff(want, got); d != "" {
		t.Fatalf("narrowing changed the report (-full +narrowed):\n%s", d)
	}
	return after, err
}

const monorepo = `
-- base/types.proto --
syntax = "proto2";
package base;
// Prose.
message Money { optional int64 cents = 1; }
message Tag { optional string text = 1; extensions 100 to 199; }
-- cart/cart.proto --
syntax = "proto3";
package cart;
import "base/types.proto";
message Cart { base.Money total = 1; }
-- cart/saved.proto --
syntax = "proto3";
package cart;
message Saved { int32 count = 1; }
-- checkout/checkout.proto --
syntax = "proto3";
package checkout;
import "cart/cart.proto";
service Checkout { rpc Pay(cart.Cart) returns (cart.Cart); }
-- export/export.proto --
syntax = "proto3";
package export;
import "google/longrunning/operations.proto";
message Request {}
service Exports {
  rpc Export(Request) returns (google.longrunning.Operation) {
    option (google.longrunning.operation_info) = {response_type: "report.Report" metadata_type: "Request"};
  }
}
-- labels/labels.proto --
syntax = "proto3";
package labels;
import "base/types.proto";
service Labels { rpc Get(base.Tag) returns (base.Tag); }
-- rank/rank.proto --
syntax = "proto2";
package rank;
import "base/types.proto";
extend base.Tag { optional int32 rank = 100; }
-- report/report.proto --
syntax = "proto3";
package report;
message Report { int32 rows = 1; }
`

func TestOnlyWhatAChangeCanAffectIsCompiled(t *testing.T) {
	for _, c := range []struct {
		name, from, to, want, wantErr string
		comments                      bool
	}{
		{name: "nothing", from: "Prose", to: "Prose"},
		{name: "a comment", from: "Prose", to: "Verse"},
		{name: "a comment, with Comments set", from: "Prose", to: "Verse", comments: true, want: "types rank"},
		{name: "a type that few importers use", from: "cents = 1", to: "cents = 2", want: "types cart saved checkout rank"},
		{name: "an import", from: "package base;", to: `package base; import "report/report.proto";`, want: "types rank report"},
		{name: "a file that nothing imports", from: "count = 1", to: "count = 2", want: "types cart saved rank"},
		{name: "a type named in a string", from: "rows = 1", to: "rows = 2", want: "export report"},
		{name: "an extension", from: "rank = 100", to: "rank = 101", want: "types cart saved checkout labels rank"},
		{name: "an untouched file stops compiling", from: "message Money", to: "message Cash", wantErr: "cart/cart.proto:4:16: "},
		{name: "a name that its package has", from: "message Saved", to: "message Cart", wantErr: "cart.Cart is also declared in"},
		{name: "a package named as a message", from: "package report;", to: "package cart.Saved;", wantErr: "cart.Saved is also the name of a package"},
	} {
		t.Run(c.name, func(t *testing.T) {
			dir := prototest.Unpack(t, inFolder("old", monorepo)+inFolder("new", strings.Replace(monorepo, c.from, c.to, 1)))
			after, err := narrowAndCheck(t, dir, load.Options{Comments: c.comments})
			if c.wantErr != "" {
				wantText(t, fmt.Sprint(err), c.wantErr)
				return
			}
			must(t, err)
			var compiled []string
			for _, file := range after.Files {
				compiled = append(compiled, strings.TrimSuffix(filepath.Base(file.Path()), ".proto"))
			}
			if got := strings.Join(compiled, " "); got != c.want {
				t.Errorf("compiled %q, want %q", got, c.want)
			}
		})
	}
}

func TestANewImportCanBreakAnUntouchedImporter(t *testing.T) {
	extension := func(pkg string) string {
		return "package " + pkg + `; import "base.proto"; extend base.Base { optional bool o = 5000; }`
	}
	var files []string
	for side, middle := range map[string]string{"old/": "package m;", "new/": `package m; import "b.proto";`} {
		files = append(files, side+"a.proto", extension("a"), side+"b.proto", extension("b"), side+"m.proto", middle,
			side+"base.proto", "package base; message Base { extensions 5000; }", side+"top.proto", `package top; import "a.proto"; import "m.proto";`)
	}
	_, err := narrowAndCheck(t, prototest.Unpack(t, archiveOf(files...)), load.Options{})
	wantText(t, fmt.Sprint(err), "5000")
}

func TestEditsThatReachFilesWhichDoNotNameThem(t *testing.T) {
	const descriptor = `import "google/protobuf/descriptor.proto"; `
	for name, c := range map[string]struct {
		files, edit []string
		opts        load.Options
		// want is in the changes or in the error.
		want string
	}{
		"a marker after a form feed": {
			files: []string{"a.proto", "message A {\n//\f+optional\noptional int32 n = 1; }"},
			edit:  []string{"+optional", "+required"}, want: "A.n",
		},
		"a comment on a vendored type": {
			files: []string{"vendor/coin.proto", "package bank;\n// A coin.\nmessage Coin {}", "a.proto", `import "coin.proto"; message A { optional bank.Coin c = 1; }`},
			edit:  []string{"A coin", "One coin"}, opts: load.Options{Comments: true}, want: "comment-changed",
		},
		"a move to an excluded file": {
			files: []string{"a.proto", "package p; message Lid {} /*a*/message Box { optional int32 n = 1; }", "inner/b.proto", "package p; message Hinge {} /*b*/",
				"c.proto", `package q; import "inner/b.proto"; message Door { optional p.Hinge h = 1; }`},
			edit: []string{"/*a*/message Box { optional int32 n = 1; }", "", "/*b*/", "message Box { optional int32 n = 2; }"},
			opts: load.Options{Exclude: []string{"inner"}}, want: "field-number-changed",
		},
		"a vendored type that an operation names": {
			files: []string{"vendor/jobs.proto", "package jobs; message Result { optional int32 n = 1; } message Label {}",
				"tag.proto", `package tags; import "jobs.proto"; message Tag { optional jobs.Label l = 1; }`,
				"a.proto", `package p; import "google/longrunning/operations.proto"; message R {} service S { rpc Run(R) returns (google.longrunning.Operation) {
option (google.longrunning.operation_info).response_type = "jobs.Result"; } }`},
			edit: []string{"n = 1", "n = 2"}, want: "jobs.Result.n",
		},
		"an option that an rpc sends": {
			files: []string{"column.proto", "package t; message Column { optional int32 n = 1; }",
				"o.proto", `package o; import "column.proto"; ` + descriptor + "extend google.protobuf.FieldOptions { optional t.Column column = 50000; }",
				"s.proto", "package s; " + descriptor + "service S { rpc Echo(google.protobuf.FieldOptions) returns (google.protobuf.FieldOptions); }"},
			edit: []string{"n = 1", "n = 2"}, want: "s.S.Echo",
		},
		"an enum value that hides a type": {
			files: []string{"box.proto", "package p; /*enum*/", "ping.proto", "message Ping {}",
				"s.proto", `package p.api; import "box.proto"; import "ping.proto"; service S { rpc Call(Ping) returns (Ping); }`},
			edit: []string{"/*enum*/", "enum Shade { Ping = 0; }"}, want: "s.proto:1",
		},
		"the lite runtime": {
			files: []string{"lid.proto", "package l; option optimize_for = SPEED; message Lid {}", "jar.proto", `package j; import "lid.proto";`},
			edit:  []string{"SPEED", "LITE_RUNTIME"}, want: "jar.proto:1",
		},
	} {
		t.Run(name, func(t *testing.T) {
			enterEdit(t, archiveOf(c.files...), c.edit...)
			_, err := narrowAndCheck(t, ".", c.opts)
			got := fmt.Sprint(err)
			if err == nil {
				before, after := mustPair(t, "old", "new", c.opts)
				got = fmt.Sprint(diff.Compare(diff.Revision{Files: before.Files}, diff.Revision{Files: after.Files}, diff.Options{Comments: c.opts.Comments}))
			}
			wantText(t, got, c.want)
		})
	}
}

func TestOnlyFullFindsAnOldErrorInAnUnaffectedFile(t *testing.T) {
	padding := strings.Repeat("// Enough text to make this a large input.\n", 10_000)
	enter(t, archiveOf("old/money.proto", money, "new/money.proto", renumberedMoney,
		"old/broken.proto", padding+"message B { optional Absent b = 1; }", "new/broken.proto", padding+"message B { optional Absent b = 1; }"))
	_, after := mustPair(t, "old", "new", load.Options{})
	wantNames(t, after, "money.proto")
	_, _, err := load.Pair(t.Context(), "old", "new", load.Options{Full: true})
	wantText(t, fmt.Sprint(err), "unknown type Absent")
}

func TestNarrowingKeepsTheReportOfEveryFixture(t *testing.T) {
	glob := func(pattern string) []string {
		found, err := filepath.Glob(pattern)
		must(t, err)
		return found
	}
	examples, others, folders := glob("../diff/examples/*.txtar"), glob("../diff/testdata/*.txtar"), glob("../fixtures/*/new")
	if len(examples) != len(diff.Rules()) || len(others) < 48 || len(folders) < 2 {
		t.Fatalf("found %d examples for %d rules, %d other fixtures (want at least 48) and %d folders (want at least 2)",
			len(examples), len(diff.Rules()), len(others), len(folders))
	}
	for _, path := range slices.Concat(examples, others, folders) {
		t.Run(strings.TrimPrefix(filepath.ToSlash(path), "../"), func(t *testing.T) {
			dir := filepath.Dir(path)
			if filepath.Ext(path) == ".txtar" {
				fixture, err := txtar.ParseFile(path)
				must(t, err)
				before, after := prototest.Revisions(fixture)
				dir = prototest.Unpack(t, inFolder("old", before)+inFolder("new", after))
			}
			_, err := narrowAndCheck(t, dir, load.Options{Comments: strings.Contains(path, "comment")})
			must(t, err)
		})
	}
}

// inFolder moves the files of a txtar archive into a folder.
func inFolder(folder, archive string) string {
	return strings.ReplaceAll("\n"+strings.TrimPrefix(archive, "\n"), "\n-- ", "\n-- "+folder+"/")[1:]
}

func TestPartialReportsThatFilesWereLeftOut(t *testing.T) {
	padding := strings.Repeat("// Enough text to make this a large input.\n", 10_000)
	enter(t, archiveOf("old/a.proto", padding+"// One.\nmessage A {}", "new/a.proto", padding+"// Two.\nmessage A {}"))
	for _, opts := range []load.Options{{}, {Comments: true}, {Full: true}} {
		before, after := mustPair(t, "old", "new", opts)
		want := !opts.Comments && !opts.Full
		if before.Partial != want || after.Partial != want || (len(after.Files) == 0) != want {
			t.Errorf("with %+v, Partial is %v and %v, and the files are %q", opts, before.Partial, after.Partial, namesOf(after))
		}
	}
}
