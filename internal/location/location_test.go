package location_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/protodiff/protodiff/diff"
	"github.com/protodiff/protodiff/internal/location"
	"github.com/protodiff/protodiff/internal/prototest"
	"github.com/protodiff/protodiff/load"
)

// The option is not valid UTF-8, so the loader repairs the strings of the file. That must not touch the packed table.
const everyKind = `syntax = "proto2";
package shop;
option java_package = "caf\xe9";

// An order.
message Order {
  // The total.
  // +optional
  optional int64 total = 1;
  oneof payment {
    string card = 2;
  }
  message Line { optional string sku = 1; }
  enum State { OPEN = 0; }
  extensions 100 to 199;
  extend Order { optional int32 rank = 100; }
}
enum Color {
  RED = 0;
}
extend Order { optional int32 score = 101; }
service Shop {
  rpc Get(Order)
      returns (Order);
}
`

// declarations returns one declaration of everyKind for each kind and each kind of parent.
func declarations(file protoreflect.FileDescriptor) []protoreflect.Descriptor {
	order, color, shop := file.Messages().Get(0), file.Enums().Get(0), file.Services().Get(0)
	line, state := order.Messages().Get(0), order.Enums().Get(0)
	return []protoreflect.Descriptor{
		order, order.Fields().Get(0), order.Fields().Get(1), order.Oneofs().Get(0), order.Extensions().Get(0),
		line, line.Fields().Get(0), state, state.Values().Get(0),
		color, color.Values().Get(0), file.Extensions().Get(0), shop, shop.Methods().Get(0),
	}
}

func span(l protoreflect.SourceLocation) [4]int {
	return [4]int{l.StartLine, l.StartColumn, l.EndLine, l.EndColumn}
}

func TestCompactFilesKeepTheirSpansAndMarkers(t *testing.T) {
	// The parser finds the locations of a file with a block comment, and our scanner those of any other.
	for name, text := range map[string]string{"scanner": everyKind, "parser": everyKind + "/* The end. */\n"} {
		t.Run(name, func(t *testing.T) {
			dir := prototest.Unpack(t, "-- shop.proto --\n"+text)
			compile := func(compact bool) protoreflect.FileDescriptor {
				schema, err := load.Input(t.Context(), dir, load.Options{CompactLocations: compact})
				if err != nil {
					t.Fatal(err)
				}
				return schema.Files[0]
			}
			standard, compact := compile(false), compile(true)
			packed := declarations(compact)
			for i, d := range declarations(standard) {
				want, got := location.Of(d), location.Of(packed[i])
				if want.StartLine == 0 || span(got) != span(want) || !got.Path.Equal(want.Path) {
					t.Errorf("%s is at %v %v, want %v %v", d.FullName(), got.Path, span(got), want.Path, span(want))
				}
			}
			const packageField, editionField = 2, 14
			if got := span(location.At(compact, protoreflect.SourcePath{packageField})); got != [4]int{1, 0, 1, 13} {
				t.Errorf("the package statement is at %v", got)
			}
			if got := location.At(compact, protoreflect.SourcePath{editionField}); got.Path != nil {
				t.Errorf("the file has no edition statement, but it is at %v", span(got))
			}
			comments := []string{
				compact.SourceLocations().ByDescriptor(packed[0]).LeadingComments,
				compact.SourceLocations().ByDescriptor(packed[1]).LeadingComments,
			}
			if d := cmp.Diff([]string{"", " The total.\n +optional\n"}, comments); d != "" {
				t.Errorf("comments (-want +got):\n%s", d)
			}
		})
	}
}

func TestComparingTheCommentsOfCompactFilesIsAnError(t *testing.T) {
	dir := prototest.Unpack(t, "-- a.proto --\n// Prose.\nmessage A {}\n")
	checks := &diff.Checks{{
		Rule: diff.Rule{ID: "own-rule"}, Elements: []diff.Element{diff.ElementMessage}, When: diff.Added,
		Run: func(_, _ protoreflect.Descriptor) ([]diff.Diagnostic, error) { return nil, nil },
	}}
	for _, compact := range []bool{false, true} {
		schema, err := load.Input(t.Context(), dir, load.Options{CompactLocations: compact})
		if err != nil {
			t.Fatal(err)
		}
		revision := diff.Revision{Files: schema.Files}
		for _, opts := range []diff.Options{{Comments: true}, {Checks: checks}} {
			if _, err := diff.CompareContext(t.Context(), revision, revision, opts); (err != nil) != compact {
				t.Errorf("with compact files %t and the options %+v, the error is %v", compact, opts, err)
			}
		}
	}
}
