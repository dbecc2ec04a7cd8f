// Package diff compares two revisions of a Protobuf schema and judges each change on five surfaces.
package diff

import "google.golang.org/protobuf/reflect/protoreflect"

// A Revision is one side of a comparison.
type Revision struct {
	// Files are the API. What they import counts only where they use it.
	Files []protoreflect.FileDescriptor
	// Path turns an import path into the name that positions give. Nil keeps the import path.
	Path func(importPath string) string
}

// Options tune a comparison. The zero value is ready to use.
type Options struct {
	// Comments lists edited comments too.
	Comments bool
	// Dialect is the JSON that the json surface is judged by: "protojson", "kubernetes",
	// or "auto" (also when empty), which decides for each file.
	Dialect string
}
