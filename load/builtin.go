package load

import (
	"bytes"
	"compress/gzip"
	"io"
	"slices"
	"strings"
	"sync"

	_ "github.com/gogo/protobuf/gogoproto" // Registers gogo.proto in gogo's own registry.
	gogo "github.com/gogo/protobuf/proto"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protodesc"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
	"google.golang.org/protobuf/types/descriptorpb"
)

// builtinFolders fence off the global registry, which also holds whatever else a program links.
var builtinFolders = []string{
	"buf/validate", "google/api", "google/cloud/location", "google/iam/v1", "google/longrunning",
	"google/protobuf", "google/rpc", "google/type", "protoc-gen-openapiv2/options", "validate",
}

// findBuiltin returns the descriptor of a file that imports with no set-up, or nil.
func findBuiltin(name string) protoreflect.FileDescriptor {
	if find := gogoFiles[name]; find != nil {
		return find()
	}
	if !slices.ContainsFunc(builtinFolders, func(folder string) bool { return isUnder(folder, name) }) {
		return nil
	}
	if found, err := protoregistry.GlobalFiles.FindFileByPath(name); err == nil {
		return found
	}
	if isUnder("google/protobuf", name) {
		return parserBuiltin(name)
	}
	return nil
}

// gogoFiles holds gogo.proto under the names by which people import it.
var gogoFiles = map[string]func() protoreflect.FileDescriptor{
	"gogo.proto":           gogoNamed("gogo.proto"),
	"gogoproto/gogo.proto": gogoNamed("gogoproto/gogo.proto"),
	"github.com/gogo/protobuf/gogoproto/gogo.proto": gogoNamed("github.com/gogo/protobuf/gogoproto/gogo.proto"),
}

// gogoNamed gives nil if the linked-in descriptor is damaged, and the import is then reported as missing.
func gogoNamed(name string) func() protoreflect.FileDescriptor {
	return sync.OnceValue(func() protoreflect.FileDescriptor {
		zipped, err := gzip.NewReader(bytes.NewReader(gogo.FileDescriptor("gogo.proto")))
		if err != nil {
			return nil
		}
		data, err := io.ReadAll(zipped)
		file := new(descriptorpb.FileDescriptorProto)
		if err != nil || proto.Unmarshal(data, file) != nil {
			return nil
		}
		file.Name = &name
		descriptor, _ := protodesc.NewFile(file, protoregistry.GlobalFiles)
		return descriptor
	})
}

var commonPackages = []string{
	"buf.validate", "gogoproto", "google.api", "google.cloud.location", "google.iam.v1", "google.longrunning",
	"google.protobuf", "google.rpc", "google.type", "grpc.gateway.protoc_gen_openapiv2.options",
}

// isCommonPackage reports whether a file belongs to a library that projects copy into their trees.
func isCommonPackage(pkg, baseName string) bool {
	return pkg == "validate" && baseName == "validate.proto" ||
		pkg == "pb" && strings.HasSuffix(baseName, "_features.proto") ||
		slices.ContainsFunc(commonPackages, func(common string) bool { return pkg == common || strings.HasPrefix(pkg, common+".") })
}
