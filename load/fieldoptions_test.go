package load_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
	"google.golang.org/protobuf/types/descriptorpb"
	"google.golang.org/protobuf/types/dynamicpb"

	"github.com/protodiff/protodiff/load"
)

// Fields with equal custom options share them in memory, which no caller may notice.
func TestEachFieldKeepsItsOwnOptions(t *testing.T) {
	enter(t, `
-- shop.proto --
syntax = "proto3";
package shop;
import "google/protobuf/descriptor.proto";
extend google.protobuf.FieldOptions { string label = 50000; }
message Order {
  string id = 1 [(label) = "a"];
  string name = 2 [(label) = "a"];
  string note = 3 [(label) = "b"];
  repeated int32 codes = 4 [(label) = "a", packed = false];
  string plain = 5;
  message Line { string sku = 1 [(label) = "c"]; }
}
`)
	file := mustLoad(t, ".", load.Options{}).Files[0]
	order, label, types := file.Messages().Get(0), dynamicpb.NewExtensionType(file.Extensions().Get(0)), new(protoregistry.Types)
	must(t, types.RegisterExtension(label))
	got := map[protoreflect.Name]string{}
	for _, fields := range []protoreflect.FieldDescriptors{order.Fields(), order.Messages().Get(0).Fields()} {
		for i := range fields.Len() {
			// The options of a descriptor hold unlinked extensions as bytes.
			data, options := marshal(t, fields.Get(i).Options()), new(descriptorpb.FieldOptions)
			must(t, proto.UnmarshalOptions{Resolver: types}.Unmarshal(data, options))
			if proto.HasExtension(options, label) {
				got[fields.Get(i).Name()] = proto.GetExtension(options, label).(string)
			}
		}
	}
	if d := cmp.Diff(map[protoreflect.Name]string{"id": "a", "name": "a", "note": "b", "codes": "a", "sku": "c"}, got); d != "" {
		t.Errorf("labels (-want +got):\n%s", d)
	}
	if order.Fields().ByName("codes").IsPacked() {
		t.Error("a custom option hides the option packed")
	}
}
