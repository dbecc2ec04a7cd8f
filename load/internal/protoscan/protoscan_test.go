package protoscan

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

const sample = `// import "commented/out.proto";
syntax = "proto2";
package shop . v1;
/* import "also/out.proto"; */
import public "a/b" '.proto';
message Order {
  optional string import = 1 [default = "import \"quoted.proto\"; }"];
  map<string, int32> counts = 2;
  extensions 100 to 199;
}
import "late\x2eproto";
extend Order { optional int32 rank = 100 [deprecated = true]; }
service Orders {
  rpc Export(Order) returns (Order) {
    option (info) = {response_type: "other.v1." "Export" metadata_type: "Progress"};
    option (info).response_type = "Dotted";
  }
}
`

func TestScan(t *testing.T) {
	want := &Outline{
		Package:         "shop.v1",
		Imports:         []Import{{Path: "a/b.proto", Public: true}, {Path: "late.proto"}},
		Declares:        []Name{NameOf([]byte("Order")), NameOf([]byte("rank")), NameOf([]byte("Orders"))},
		NamedTypes:      []string{"other.v1.", "other.v1.Export", "Progress", "Dotted"},
		Services:        []string{"Orders"},
		ExtendsMessages: true,
		Extensions:      []Extension{{"Order", 100}},
	}
	ignored := cmpopts.IgnoreFields(Import{}, "Offset")
	if d := cmp.Diff(want, Scan([]byte(sample)), ignored); d != "" {
		t.Errorf("(-want +got):\n%s", d)
	}
}

func TestDigest(t *testing.T) {
	for _, c := range []struct {
		name, a, b string
		same       bool
	}{
		{"comments", "// One.\nmessage A {}", "/* Two. */ message A {}", true},
		{"indentation", "message A {\n  int32 a = 1;\n}", "message A {\n\n\tint32 a = 1;\n}\n", true},
		{"a number", "message A { int32 a = 1; }", "message A { int32 a = 2; }", false},
		{"space in a string", `option a = "x y";`, `option a = "x  y";`, false},
		{"a split number", "option a = 1e-3;", "option a = 1e -3;", false},
		{"a marker", "message A {\n// +optional\nint32 a = 1; }", "message A {\n// +required\nint32 a = 1; }", false},
		{"a marker in a block", "message A {\n/*\n * +optional\n */\nint32 a = 1; }", "message A {\nint32 a = 1; }", false},
		{"a detached marker", "package a;\n// +mapType=atomic\nmessage A {}", "package a;\n// +mapType=atomic\n\nmessage A {}", false},
		{"a marker on the first token", "// +mapType=atomic\nmessage A {}", "// +mapType=granular\nmessage A {}", false},
		{"the license above markers", "// 2030\n\npackage a;\n// +x\nmessage A {}", "// 2031\n\npackage a;\n// +x\nmessage A {}", true},
	} {
		if same := Digest([]byte(c.a)) == Digest([]byte(c.b)); same != c.same {
			t.Errorf("%s: the digests are equal: %v, want %v", c.name, same, c.same)
		}
	}
}

var syntaxErrors = []struct{ text, at, want string }{
	{"message A {}\nmessage B {\n  int32 b = 1;\n", "{\n  int32", "message B, opened at line 2, is never closed"},
	{"message A {\n  int32 a = 1;\nmessage B {\n}\n", "{\n  int32", "message A, opened at line 1"},
	{"message A {\n  enum E {\n    X = 0;\n  int32 a = 1;\n}\n", "{\n    X", "enum E, opened at line 2"},
	{"export message A {", "{", "message A, opened"},
	{"message A { int32 a = 1 [deprecated = true; }", "[", "this [, opened at line 1, is never closed; add the missing ]"},
	{"message A {}}", "}", "this } closes nothing"},
	{"message A {\n<<<<<<< HEAD\n}", "<<<<<<<", "merge conflict"},
	{"=======\n", "=======", "merge conflict"},
	{`edition = "2028";`, `"2028"`, `edition "2028" is not supported`},
	{"import \"a.proto;\n", `"a`, "this string is never closed"},
	{"/* a\n", "/*", "this comment is never closed"},
	{"message A {\n\u00a0int32 a = 1; }", "\u00a0", "no-break space"},
	{"syntax = “proto3”;", "“", "typographic quote"},
	{"message Café {}", "é", "is allowed only in a comment or string"},
	{"message Caf\xe9 {}", "\xe9", "the byte 0xe9 is not valid UTF-8"},
	{"// \x00\n", "\x00", "NUL byte"},
	{"// One.\rint32 a = 1;\n", "\rint32", "carriage return"},
	{"// One.\r\r  // Two.\r  }", "\r  }", "carriage return"},
	{strings.Repeat("message A {\n", MaxDepth+1), "{", "nest more than 100 deep"},
	{"option a = " + strings.Repeat("{a<", MaxDepth), "{", "nest more than 100 deep"},
	{"// " + strings.Repeat("x", MaxLineBytes), "//", "longer than 100000 bytes"},
	{"message A {\n " + strings.Repeat("a ", MaxLineTokens) + ";}", ";", "more than 5000 tokens"},
	{"message A {\n=======;\n}", "=======", "merge conflict"},
	{strings.Repeat(";", MaxLineTokens+1), ";", "more than 5000 tokens"},
}

func TestSyntaxErrors(t *testing.T) {
	for _, c := range syntaxErrors {
		err := Scan([]byte(c.text)).Err
		if err == nil || !strings.Contains(err.Message, c.want) || !strings.HasPrefix(c.text[err.Offset:], c.at) {
			t.Errorf("%.60q: got %+v, want %q at %q", c.text, err, c.want, c.at)
		}
	}
}

func TestSkippingBlocksKeepsTheOutline(t *testing.T) {
	pieces := []string{
		"message A {", "enum E {", "extend a.B {", "extend", "oneof o {", "service S {", "}", "}", "}", "{", "\n", "\n", "// a;}\n", "/* { */", "/",
		"int32 a = 1", "optional group G = 2", "X = -1", ";", ";", "; int32 b = 2 [", "]", "; option (", ")", "<", ">", "a.b", ",",
		`"s;}"`, `"`, `'`, `\`, "\r", "é", "=======", "<<<<<<<", ">>>>>>> ", "; option (a).response_type =", "import", "package p",
	}
	starts := []string{"message M {", "service S { rpc R(A) returns (A) {"}
	random := rand.New(rand.NewPCG(1, 0))
	valid := 0
	for i := range 200_000 {
		start := starts[i%len(starts)]
		text := []byte(start)
		for range random.IntN(8) {
			text = append(append(text, " "[random.IntN(2):]...), pieces[random.IntN(len(pieces))]...)
		}
		text = append(text, strings.Repeat("}\n", strings.Count(start, "{"))...)
		want, got := scan(text, false), Scan(text)
		if !reflect.DeepEqual(want, got) {
			t.Fatalf("%q (-all tokens +skipping):\n%s", text, cmp.Diff(want, got))
		}
		if want.Err == nil {
			valid++
		}
	}
	if valid < 20_000 {
		t.Errorf("only %d texts were valid", valid)
	}
}

func TestSplit(t *testing.T) {
	list := Split([]byte(sample)).List
	declarer := func(name string) int {
		return slices.IndexFunc(list, func(d Declaration) bool { return slices.Contains(d.Declares, NameOf([]byte(name))) })
	}
	for name, want := range map[string]int{"Order": 3, "rank": 5, "Orders": 6, "counts": -1, "deprecated": -1} {
		if got := declarer(name); got != want {
			t.Errorf("%s is declared by statement %d, want %d", name, got, want)
		}
	}
	if !slices.Contains(list[6].Mentions, NameOf([]byte("Order"))) {
		t.Error("the service does not mention Order")
	}
}

func TestFileWideDigest(t *testing.T) {
	const base = "package a; option go_package = 'a'; message A { int32 a = 1; }"
	for text, same := range map[string]bool{
		"package a; message A { int32 a = 2; } enum E { X = 0; }": true,
		base + ` import "b.proto";`:                               true,
		base + ` import public "b.proto";`:                        false,
		base + " option features.enum_type = CLOSED;":             false,
		base + " message B { extend A { int32 b = 9; } }":         false,
	} {
		if got := Split([]byte(text)).FileWideDigest == Split([]byte(base)).FileWideDigest; got != same {
			t.Errorf("%s: the digests are equal: %v, want %v", text, got, same)
		}
	}
}

func FuzzScan(f *testing.F) {
	f.Add(sample)
	f.Add("service S { extend M { int32 a = 5; } }\n")
	for _, c := range syntaxErrors {
		f.Add(c.text[:min(len(c.text), 200)])
	}
	f.Fuzz(func(t *testing.T, text string) {
		outline := Scan([]byte(text))
		Split([]byte(text))
		if d := cmp.Diff(scan([]byte(text), false), outline); d != "" {
			t.Errorf("(-all tokens +skipping):\n%s", d)
		}
		if outline.Err != nil && outline.Err.Offset > len(text) {
			t.Errorf("the error %+v is outside the text", outline.Err)
		}
		for _, imp := range outline.Imports {
			if quote := text[imp.Offset]; quote != '"' && quote != '\'' {
				t.Errorf("the import %+v does not start at a quote", imp)
			}
		}
	})
}

func TestCarriageReturnsThatHideNothingAreAllowed(t *testing.T) {
	for _, text := range []string{"message A {\r}\r", "// One.\r\n", "// One.\r// Two.\r \r", "/* One.\r */ message A {}"} {
		if err := Scan([]byte(text)).Err; err != nil {
			t.Errorf("%q: %+v", text, err)
		}
	}
}

func TestEscapeInvalidUTF8(t *testing.T) {
	const text, want = "// \xe9\noption a = 'é\xe9\xff1';", "// \xe9\noption a = 'é\\351\\3771';"
	if got := string(EscapeInvalidUTF8([]byte(text))); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
