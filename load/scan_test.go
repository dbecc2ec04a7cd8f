package load

import (
	"flag"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/testing/protocmp"
	"google.golang.org/protobuf/types/descriptorpb"

	"github.com/protodiff/protodiff/internal/protoscan"
)

// FuzzScanAgreesWithParser holds the quick scan to the real parser, on whatever that accepts.
func FuzzScanAgreesWithParser(f *testing.F) {
	f.Add(`syntax = "proto3"; package a . b; import "x.proto"; import public 'y' ".proto"; message import { import import = 1; }`)
	f.Add(`/* import "no"; */ import weak "\x61\142\u0063.proto"; option (o) = {a: "};" b < c: [1, 2] >}; import "z";`)
	f.Add("edition = \"2024\"; import option \"o.proto\"; // {\nservice S { rpc R(A) returns (stream .b.B) {} }")
	f.Add(`import "\x7\1\X4a\?\'\"";`)
	f.Fuzz(func(t *testing.T, text string) {
		if len(text) > 2000 || !utf8.ValidString(text) || strings.ContainsAny(text, "\x00\r\ufeff") {
			return
		}
		parsed, errs := parserJob{texts: map[string][]byte{"f.proto": []byte(text)}}.parse("f.proto")
		if len(errs) > 0 {
			return
		}
		outline := protoscan.Scan([]byte(text))
		if outline.Fault != nil {
			if !strings.Contains(outline.Fault.Message, "the limit") && !strings.Contains(outline.Fault.Message, "edition") {
				t.Fatalf("the scan refuses what the parser accepts: %+v", outline.Fault)
			}
			return
		}
		var got []string
		for _, imp := range outline.Imports {
			got = append(got, imp.Path)
		}
		want := slices.Concat(parsed.GetDependency(), parsed.GetOptionDependency())
		slices.Sort(got)
		slices.Sort(want)
		if !slices.Equal(got, want) || outline.Package != parsed.GetPackage() {
			t.Errorf("the scan has %q and imports %q; the parser has %q and %q", outline.Package, got, parsed.GetPackage(), want)
		}
	})
}

func parseWithOptions(text []byte) (file *descriptorpb.FileDescriptorProto, errs []syntaxError) {
	guarded(&errs, func() error {
		parser := parserJob{texts: map[string][]byte{"f.proto": text}}.parser(&errs)
		parser.InterpretOptionsInUnlinkedFiles = true
		files, err := parser.ParseFilesButDoNotLink("f.proto")
		if err == nil {
			file = files[0]
		}
		return err
	})
	return file, errs
}

// locatesAsParser holds the quick way to the parser, and reports whether both took the file.
func locatesAsParser(t *testing.T, text []byte) bool {
	t.Helper()
	if protoscan.Scan(text).Fault != nil {
		return false
	}
	bare, info, ok := protoscan.Locate(text)
	if !ok {
		return false
	}
	want, errs := parseWithOptions(text)
	got, bareErrs := parseWithOptions(bare)
	if (len(errs) > 0) != (len(bareErrs) > 0) {
		t.Fatalf("with comments the errors are %v, and without them %v", errs, bareErrs)
	}
	if len(errs) == 0 {
		dropMinorLocations(want)
		if got.SourceCodeInfo = info; !proto.Equal(want, got) {
			t.Errorf("(-parser +scan):\n%s", cmp.Diff(want, got, protocmp.Transform()))
		}
	}
	return len(errs) == 0
}

const commented = `/*
 * A licence. // Really.
 */

// Detached.

// Leads the syntax.
syntax = "proto2"; // Trails it.
// Leads the package.
package a.b;
// Trails the package.

import "x.proto";
option go_package = "é;\t}"; option (custom) = { a: 1; b { c: [1] } };
// Leads A.
//
/// With a third slash.
message A { // Trails A.
	// Leads a.
	optional int32 a = 1 [(o) = { x: "]" }];	optional .a.b.A b = 2;;
  // Trails nothing that is kept.

  map<string, A> c = 3;
  message B {}
  oneof d {
    // Trails d, since a blank line follows.

    option (o) = 1;
    string e = 4;
    // Trails e.
  } // Lost.
  // Leads E.
  enum E { option allow_alias = true; X = 0; reserved 5; Y = 0; }
  extensions 100 to max; reserved "z";
  extend A { optional int32 f = 100; }
}
extend A {
  // Leads g.
  optional int32 g = 101;
}
service S {
  rpc One(A) returns (stream A); // Trails One.
  // Leads Two.
  rpc Two(A) returns (A) {
    // Trails Two.

    option (http) = { get: "/a/{b=*}//c" };
  };
}
option java_package = "j"; // Ends the file.`

func FuzzLocateAgreesWithParser(f *testing.F) {
	f.Add(commented)
	f.Add(`edition = "2024"; export message A { local enum E { X = 0; } export.B b = 1; } local message B {}`)
	f.Add("message A { optional group G = 1 {} /* Block. */ }")
	f.Add("message A { oneof o { reserved a = 1; map b = 2; } enum E { reserved = 0; } }")
	f.Fuzz(func(t *testing.T, text string) {
		if len(text) < 3000 && utf8.ValidString(text) && !strings.ContainsAny(text, "\x00\r\ufeff") {
			if took := locatesAsParser(t, []byte(text)); !took && text == commented {
				t.Error("the quick way declines an ordinary file")
			}
		}
	})
}

var sources = flag.String("sources", "../fixtures", "the folder whose files TestLocateAgreesWithParser reads")

func TestLocateAgreesWithParser(t *testing.T) {
	var files, taken int
	err := fs.WalkDir(os.DirFS(*sources), ".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !isProtoName(path) {
			return err
		}
		text, err := fs.ReadFile(os.DirFS(*sources), path)
		if files++; err == nil && locatesAsParser(t, text) {
			taken++
		}
		return err
	})
	if t.Logf("%d of %d files took the quick way", taken, files); err != nil || taken == 0 {
		t.Errorf("nothing was compared: %v", err)
	}
}
