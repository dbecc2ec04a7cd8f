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
	// Dialect is the JSON that the json surface is judged by. The default is DialectAuto.
	Dialect Dialect
}

// A Dialect is a mapping from messages to JSON.
type Dialect string

// The dialects.
const (
	// DialectAuto picks Kubernetes for packages under k8s.io and for files that use their types.
	DialectAuto Dialect = "auto"
	// DialectProtoJSON is the JSON mapping of the Protobuf runtimes.
	DialectProtoJSON Dialect = "protojson"
	// DialectKubernetes is the JSON of the Kubernetes API.
	DialectKubernetes Dialect = "kubernetes"
)
