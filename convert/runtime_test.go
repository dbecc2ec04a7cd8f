package convert_test

import (
	"fmt"
	"strings"
	"testing"

	"buf.build/go/protovalidate"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/dynamicpb"

	"github.com/protodiff/protodiff/convert"
)

// A judge holds both modes of one message's schema against protojson and protovalidate.
type judge struct {
	t             *testing.T
	message       protoreflect.MessageDescriptor
	types         *dynamicpb.Types
	input, output validator
}

func newJudge(t *testing.T, f fixture, name string) judge {
	return judge{
		t, lookUp[protoreflect.MessageDescriptor](t, f, name), dynamicpb.NewTypes(f.registry),
		compileSchema(t, f.files, convert.JSONSchemaOptions{Message: name}),
		compileSchema(t, f.files, convert.JSONSchemaOptions{Message: name, Mode: convert.ModeOutput}),
	}
}

func (j judge) try(text string) {
	j.t.Helper()
	message := dynamicpb.NewMessage(j.message)
	refusal := protojson.UnmarshalOptions{Resolver: j.types}.Unmarshal([]byte(text), message)
	if refusal == nil {
		refusal = protovalidate.Validate(message)
		if written, err := (protojson.MarshalOptions{Resolver: j.types}).Marshal(message); err == nil {
			if fault := j.output(string(written)); (fault == nil) != (refusal == nil) {
				j.t.Errorf("output %s: the schema says %v, the runtime %v", written, fault, refusal)
			}
		}
	}
	if fault := j.input(text); (fault == nil) != (refusal == nil) {
		j.t.Errorf("input %s: the schema says %v, the runtime %v", text, fault, refusal)
	}
	if refusal != nil && j.output(text) == nil {
		j.t.Errorf("output %s passes, but the runtime says %v", text, refusal)
	}
}

func TestEveryValueInEveryField(t *testing.T) {
	f := openFixture(t, "testdata/runtime.txtar")
	values := strings.Split(strings.TrimSpace(string(f.file("values.jsonl"))), "\n")
	for _, name := range []string{
		"Types", "Rules", "Exclusive", "NeedsNumber", "NeedsLong", "NeedsEnum", "NeedsBytes", "NeedsMap", "NeedsList", "NeedsEmail", "NeedsMatch",
	} {
		t.Run(name, func(t *testing.T) {
			j := newJudge(t, f, "lab."+name)
			j.try("{}")
			for i := range j.message.Fields().Len() {
				field := j.message.Fields().Get(i)
				for _, value := range values {
					j.try(fmt.Sprintf("{%q:%s}", field.JSONName(), value))
					j.try(fmt.Sprintf("{%q:%s}", field.Name(), value))
				}
			}
		})
	}
}

func TestQuotedExponents(t *testing.T) {
	f := openFixture(t, "testdata/runtime.txtar")
	j := newJudge(t, f, "lab.Types")
	for _, field := range []string{"aInt32", "aUint32", "aInt64", "aUint64", "aFloat", "aDouble"} {
		for number := range strings.FieldsSeq(`2e9 3e9 2.147483647e9 2.147483648e9 -2.147483648e9 -2.147483649E+9 4.3e9 9.2e18 9.3e18
			1.8e19 1.9e19 150e-1 150e-2 10e-5 3.4028235e38 3.5e38 -1e39 1.7e308 1.8e308 1e400 1e-400`) {
			j.try(fmt.Sprintf("{%q:%q}", field, number))
		}
	}
	// Under a range rule the schema cannot compare them, and so refuses rather than let a bad value through.
	expectVerdicts(t, newJudge(t, f, "lab.Rules").input, map[string]bool{`{"inside":1e2}`: true, `{"inside":"1e2"}`: false, `{"unit":"2e0"}`: false})
}

func TestRulesOnTimes(t *testing.T) {
	j := newJudge(t, openFixture(t, "testdata/runtime.txtar"), "lab.Times")
	for _, field := range []string{"inside", "outside", "exact"} {
		j.try(fmt.Sprintf(`{%q:null}`, field))
		for _, day := range []string{"1999-12-31", "2001-09-08", "2001-09-09", "2001-09-10", "2001-10-01", "2030-01-01"} {
			for second := range strings.FieldsSeq("39.999 40 40.0 40.000000001 45 49 49.2 49.25 49.250 49.2501 49.3 50") {
				j.try(fmt.Sprintf(`{%q:"%sT01:46:%sZ"}`, field, day, second))
			}
		}
	}
	j.try(`{"exact":"2001-09-09T02:46:40+01:00"}`)
}

func TestFieldsThatShareAName(t *testing.T) {
	files := openFixture(t, "testdata/runtime.txtar").files
	for _, protoNames := range []bool{false, true} {
		expectVerdicts(t, compileSchema(t, files, convert.JSONSchemaOptions{Message: "Homonyms", ProtoNames: protoNames}), map[string]bool{
			`{"theName":"a","the_name":1,"second":true,"third":[]}`: true,
			`{"theName":1}`: false, `{"the_name":"a"}`: false, `{"second":[]}`: false,
		})
	}
}

func TestFieldsTogether(t *testing.T) {
	f := openFixture(t, "testdata/runtime.txtar")
	for name, members := range map[string][]string{
		"lab.Types": {
			`"firstChoice":"a"`, `"first_choice":null`, `"secondChoice":null`, `"second_choice":1`, `"noChoice":null`, `"unknown":1`,
			`"aInt32":"1.5e1"`, `"aSint32":"1.25e1"`, `"aUint32":"-0"`, `"aInt64":"1e19"`, `"aUint64":"100e-2"`, `"aFloat":"-1E-3"`,
		},
		"lab.Exclusive": {`"theCount":"0"`, `"the_count":2`, `"phase":0`, `"phase":"PHASE_GAS"`, `"tags":[]`, `"tags":[""]`},
		"lab.Legacy": {
			`"rowCount":1`, `"row_count":null`, `"sidenote":{}`, `"SideNote":{"text":"a"}`, `"sideNote":{}`,
			`"[lab.extra_ids]":["1"]`, `"[lab.extra_ids]":null`, `"extraIds":[]`,
		},
	} {
		j := newJudge(t, f, name)
		for i, first := range members {
			j.try("{" + first + "}")
			key, _, _ := strings.Cut(first, ":")
			for _, second := range members[i+1:] {
				if !strings.HasPrefix(second, key) {
					j.try("{" + first + "," + second + "}")
				}
			}
		}
	}
}
