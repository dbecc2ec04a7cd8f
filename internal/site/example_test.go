package site

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
	"google.golang.org/protobuf/types/dynamicpb"

	"github.com/protodiff/protodiff/convert"
	"github.com/protodiff/protodiff/internal/prototest"
	"github.com/protodiff/protodiff/load"
)

// checkExamples has an independent validator judge the example of every type, body and response,
// and if asked, the ProtoJSON parser too. It returns how many it checked, and the types without one.
func checkExamples(t *testing.T, compiled *load.Schema, api *API, parse bool) (checked int, without []string) {
	t.Helper()
	b := must(build(api))
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	document := must(jsonschema.UnmarshalJSON(bytes.NewReader(api.OpenAPI)))
	if err := compiler.AddResource("urn:api", document); err != nil {
		t.Fatal(err)
	}
	var files protoregistry.Files
	for _, file := range compiled.Files {
		if err := files.RegisterFile(file); err != nil {
			t.Fatal(err)
		}
	}
	types := dynamicpb.NewTypes(&files)
	check := func(s *schema, way direction, pointer string) {
		example := b.examples.of(s, "", way)
		if example == nil {
			without = append(without, pointer)
			return
		}
		checked++
		err := must(compiler.Compile("urn:api#" + pointer)).Validate(must(jsonschema.UnmarshalJSON(bytes.NewReader(example))))
		if err != nil && !onlyLacksOneWayFields(b, err, way) {
			t.Errorf("%s: %s\n%v", pointer, example, err)
		}
		if message, err := types.FindMessageByName(protoreflect.FullName(b.doc.shape(s).ProtoName)); parse && err == nil {
			if err := (protojson.UnmarshalOptions{Resolver: types}).Unmarshal(example, message.New().Interface()); err != nil {
				t.Errorf("%s: %s\n%v", pointer, example, err)
			}
		}
	}
	for _, named := range b.doc.Components.Schemas {
		check(named.value, eitherWay, "/components/schemas/"+named.key)
	}
	for _, op := range b.doc.operations() {
		pointer := "/paths/" + strings.ReplaceAll(op.path, "/", "~1") + "/" + strings.ToLower(op.method)
		response, _ := op.Responses.get("200")
		for way, p := range map[direction]*payload{inRequest: op.RequestBody, inResponse: response} {
			if p == nil || op.RPC == "" {
				continue
			}
			if mediaType, s := p.media(); mediaType == jsonMediaType {
				check(s, way, pointer+map[direction]string{inRequest: "/requestBody", inResponse: "/responses/200"}[way]+"/content/application~1json/schema")
			}
		}
	}
	return checked, without
}

// onlyLacksOneWayFields allows for OpenAPI's rule, unknown to the validator, that a required
// property which is read-only or write-only is required in that direction alone.
func onlyLacksOneWayFields(b *builder, err error, way direction) bool {
	var excused func(*jsonschema.ValidationError) bool
	excused = func(e *jsonschema.ValidationError) bool {
		if lack, ok := e.ErrorKind.(*kind.Required); ok {
			return !slices.ContainsFunc(b.doc.properties(b.doc.schemas[strings.TrimPrefix(e.SchemaURL, "urn:api")]), func(p property) bool {
				return p.travels(way) && slices.Contains(lack.Missing, p.name)
			})
		}
		return e.Causes != nil && !slices.ContainsFunc(e.Causes, func(cause *jsonschema.ValidationError) bool { return !excused(cause) })
	}
	invalid, ok := errors.AsType[*jsonschema.ValidationError](err)
	return ok && excused(invalid)
}

func TestExamplesAreValid(t *testing.T) {
	compiled := library(t)
	for _, opts := range []convert.OpenAPIOptions{withBase(), {ProtoNames: true}} {
		checked, without := checkExamples(t, compiled, apiOf(t, compiled, opts), true)
		want := []string{"/components/schemas/library.v1.Endless", "/components/schemas/library.v1.Huge"}
		if d := cmp.Diff(want, without); d != "" || checked < 20 {
			t.Errorf("%d checked; those without an example (-want +got):\n%s", checked, d)
		}
	}
}

func TestKubernetesExamples(t *testing.T) {
	compiled := must(load.Input(t.Context(), "../../fixtures/fleet/new", load.Options{AllowMissingImports: true}))
	checked, without := checkExamples(t, compiled, apiOf(t, compiled, convert.OpenAPIOptions{Dialect: convert.DialectKubernetes}), false)
	if checked == 0 || without != nil {
		t.Errorf("%d checked, and none for %q", checked, without)
	}
}

func TestBodiesThatAreOneMapParse(t *testing.T) {
	compiled := library(t)
	label := must(build(apiOf(t, compiled, convert.OpenAPIOptions{}))).rpcs()["Label"].Bindings[0]
	whole := fmt.Appendf(nil, `{"byFlag": %s, "byNumber": %s}`, label.Body.Example, label.Responses[0].Example)
	if err := protojson.Unmarshal(whole, dynamicpb.NewMessage(compiled.Files[0].Messages().ByName("Kinds"))); err != nil {
		t.Errorf("%s: %v", whole, err)
	}
}

func TestExamplesHonorGroups(t *testing.T) {
	compiled := prototest.Compile(t, `-- a.proto --
		syntax = "proto3";
		import "buf/validate/validate.proto";
		message Rival { option (buf.validate.message).oneof = {fields: ["a", "b"]}; string a = 1; string b = 2; }
		message Needed { oneof one { option (buf.validate.oneof).required = true; string a = 1 [deprecated = true]; string b = 2 [deprecated = true]; } }`)
	b := must(build(apiOf(t, compiled, convert.OpenAPIOptions{})))
	for _, name := range []string{"Rival", "Needed"} {
		if got := string(b.byName[name].Example); got != `{"a":"a"}` {
			t.Errorf("the example of %s is %s", name, got)
		}
	}
}

// TestCurl runs each command in a shell whose curl prints its arguments.
func TestCurl(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("there is no POSIX shell")
	}
	const base, key, typed = "https://eu.example.com/api", "X-Key: secret", "Content-Type: application/json"
	rpcs := must(build(apiOf(t, library(t), withBase()))).rpcs()
	for name, want := range map[string][]string{
		"GetBook": {base + "/v1/shelves/shelf-1/books/book-1", "-H", key},
		"UpdateBook": {
			"-X", "PATCH", base + "/v1/shelves/shelf-1/books/book-1?updateMask=title", "-H", key, "-H", typed,
			"-d", string(rpcs["UpdateBook"].Bindings[0].Body.Example),
		},
		"Quote":  {"-X", "POST", base + "/v1/it's/101:quote", "-H", key, "-H", typed, "-d", `{"words":"it's $(echo x) ` + "`echo y`" + ` \\ \"!\n"}`},
		"Scan":   {"-X", "POST", base + "/v1/scans", "-H", key, "-H", "Content-Type: application/octet-stream", "--data-binary", "@body"},
		"health": {base + "/health", "-H", "X-Trace: 0b9f3c52-7d1e-4a68-9c35-2f6e8d4a1b01"},
	} {
		command := rpcs[name].Bindings[0].Curl
		printed := must(exec.Command("sh", "-c", `API_KEY=secret; curl() { printf '%s\0' "$@"; }; `+command).Output())
		got := strings.Split(strings.TrimSuffix(string(printed), "\x00"), "\x00")
		var compact bytes.Buffer
		if json.Compact(&compact, []byte(got[len(got)-1])) == nil {
			got[len(got)-1] = compact.String()
		}
		if d := cmp.Diff(want, got); d != "" {
			t.Errorf("%s\n(-want +got):\n%s", command, d)
		}
	}
}
