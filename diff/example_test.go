package diff_test

import (
	"fmt"
	"log"

	"google.golang.org/protobuf/encoding/prototext"
	"google.golang.org/protobuf/reflect/protodesc"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/descriptorpb"

	"github.com/protodiff/protodiff/diff"
)

// Descriptors can come from anywhere: generated code, package load, or as here a FileDescriptorProto.
func ExampleCompare() {
	revision := func(number int) diff.Revision {
		var source descriptorpb.FileDescriptorProto
		text := fmt.Appendf(nil, `name: "shop.proto" package: "shop" message_type {
			name: "Order" field { name: "total" number: %d type: TYPE_INT64 }
		}`, number)
		if err := prototext.Unmarshal(text, &source); err != nil {
			log.Fatal(err)
		}
		file, err := protodesc.NewFile(&source, nil)
		if err != nil {
			log.Fatal(err)
		}
		return diff.Revision{Files: []protoreflect.FileDescriptor{file}}
	}

	changes := diff.Compare(revision(3), revision(4), diff.Options{})
	for _, change := range changes {
		fmt.Println(change.Message)
		fmt.Println("wire:", change.Impact.Wire, "json:", change.Impact.JSON)
		fmt.Printf("sent %s, received %s\n", change.Witnesses[0].Sent, change.Witnesses[0].Received)
	}
	fmt.Println("next version:", diff.BumpFor(changes))
	// Output:
	// shop.Order.total moved from number 3 to 4
	// wire: breaking json: safe
	// sent {"total":"1250"}, received {}
	// next version: major
}
