package convert_test

import (
	"fmt"
	"log"

	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/known/sourcecontextpb"

	"github.com/protodiff/protodiff/convert"
)

// Descriptors can come from generated code, as here, or from the load package.
func ExampleOpenAPI() {
	files := []protoreflect.FileDescriptor{sourcecontextpb.File_google_protobuf_source_context_proto}
	document, _, err := convert.OpenAPI(files, convert.OpenAPIOptions{Title: "Sources", APIVersion: "v1"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s", document)
	// Output:
	// openapi: "3.1.0"
	// info:
	//   title: Sources
	//   version: v1
	// paths: {}
	// components:
	//   schemas:
	//     google.protobuf.SourceContext:
	//       type: object
	//       properties:
	//         fileName:
	//           type: string
	//           x-protobuf-name: file_name
	//           x-protobuf-number: 1
	//           x-protobuf-type: string
	//       x-protobuf-name: google.protobuf.SourceContext
	//       x-protobuf-package: google.protobuf
}

func ExampleJSONSchema() {
	files := []protoreflect.FileDescriptor{sourcecontextpb.File_google_protobuf_source_context_proto}
	document, _, err := convert.JSONSchema(files, convert.JSONSchemaOptions{Message: "SourceContext", Mode: convert.ModeOutput})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s", document)
	// Output:
	// {
	//   "$schema": "https://json-schema.org/draft/2020-12/schema",
	//   "$ref": "#/$defs/google.protobuf.SourceContext",
	//   "$defs": {
	//     "google.protobuf.SourceContext": {
	//       "type": "object",
	//       "properties": {
	//         "fileName": {
	//           "type": "string"
	//         }
	//       },
	//       "additionalProperties": false
	//     }
	//   }
	// }
}
