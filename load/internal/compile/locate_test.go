package compile

import (
	"flag"
	"io/fs"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/testing/protocmp"
	"google.golang.org/protobuf/types/descriptorpb"

	"github.com/protodiff/protodiff/internal/paths"
	"github.com/protodiff/protodiff/load/internal/protoscan"
)

func parseWithOptions(text []byte) (file *descriptorpb.FileDescriptorProto, errs []parserError) {
	callParser(&errs, func() error {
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

// locatesAsParser checks that protoscan.Locate agrees with the parser, and reports whether both accepted the file.
func locatesAsParser(t *testing.T, text []byte) bool {
	t.Helper()
	if protoscan.Scan(text).Err != nil {
		return false
	}
	located, ok := protoscan.Locate(text, false)
	if !ok {
		return false
	}
	want, errs := parseWithOptions(text)
	got, strippedErrs := parseWithOptions(located.Code)
	if (len(errs) > 0) != (len(strippedErrs) > 0) {
		t.Fatalf("with comments the errors are %v, and without them %v", errs, strippedErrs)
	}
	if len(errs) == 0 {
		dropMinorLocations(want)
		if got.SourceCodeInfo = located.Info; !proto.Equal(want, got) {
			t.Errorf("(-parser +scan):\n%s", cmp.Diff(want, got, protocmp.Transform()))
		}
	}
	return len(errs) == 0
}

const commented = `/*
 * A license. // Really.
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
			if ok := locatesAsParser(t, []byte(text)); !ok && text == commented {
				t.Error("Locate does not support an ordinary file")
			}
		}
	})
}

var sources = flag.String("sources", "../../../fixtures", "the folder whose files TestLocateAgreesWithParser reads")

func TestLocateAgreesWithParser(t *testing.T) {
	var files, supported int
	err := fs.WalkDir(os.DirFS(*sources), ".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !paths.IsProto(path) {
			return err
		}
		text, err := fs.ReadFile(os.DirFS(*sources), path)
		if files++; err == nil && locatesAsParser(t, text) {
			supported++
		}
		return err
	})
	if t.Logf("Locate supports %d of %d files", supported, files); err != nil || supported == 0 {
		t.Errorf("nothing was compared: %v", err)
	}
}

func TestCommentsAnywhereGoWhereTheParserPutsThem(t *testing.T) {
	tokens := strings.Fields(`syntax = "proto3" ; package p ; option go_package = "g" ; message A { int32 a = 1 [ deprecated = true ] ; ;
		oneof o { A b = 2 ; } enum E { X = 0 ; } message B { } map < string , A > c = 3 ; } ; service S { rpc R ( A ) returns ( A ) { } }
		option java_package = "j" ;`)
	pieces := []string{" ", "\t", "\n", "\n", "// One.\n", "  //\n", "// é / two\n"}
	random := rand.New(rand.NewPCG(1, 1))
	for range 1000 {
		var text strings.Builder
		for _, token := range append(tokens, []string{"", "// Last."}[random.IntN(2)]) {
			for range 1 + random.IntN(4) {
				text.WriteString(pieces[random.IntN(len(pieces))])
			}
			text.WriteString(token)
		}
		if !locatesAsParser(t, []byte(text.String())) || t.Failed() {
			t.Fatalf("in this file:\n%s", &text)
		}
	}
}
