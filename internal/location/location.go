// Package location finds where a declaration is in its source file.
//
// Source locations take a third of the memory of a descriptor, and a comparison looks up very few.
// [Compact] therefore packs them into a table, which it stores in the file's first location.
// [Of] and [At] read both that form and the standard one.
package location

import (
	"encoding/binary"
	"slices"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/descriptorpb"

	"github.com/protodiff/protodiff/internal/kubernetes"
)

// The table is a list of detached comments. The first is tableHeader. The others are sorted, and each
// has a source path and then a span, both encoded by appendNumbers.
const tableHeader = "\x00protodiff locations"

// Compact returns the packed form of a file's source info, whose spans must be valid.
// It keeps only the leading comments that may hold a Kubernetes marker.
func Compact(info *descriptorpb.SourceCodeInfo) *descriptorpb.SourceCodeInfo {
	holder := &descriptorpb.SourceCodeInfo_Location{Span: make([]int32, 3)}
	kept := []*descriptorpb.SourceCodeInfo_Location{holder}
	var data []byte
	ends := make([]int, len(info.GetLocation()))
	for i, l := range info.GetLocation() {
		data = appendNumbers(appendNumbers(data, l.GetPath()), l.GetSpan())
		ends[i] = len(data)
		if kubernetes.MayHaveMarker(l.GetLeadingComments()) {
			kept = append(kept, &descriptorpb.SourceCodeInfo_Location{Path: l.GetPath(), Span: l.GetSpan(), LeadingComments: l.LeadingComments})
		}
	}
	table := append(make([]string, 0, 1+len(ends)), tableHeader)
	all, start := string(data), 0
	for _, end := range ends {
		table, start = append(table, all[start:end]), end
	}
	slices.Sort(table[1:])
	holder.LeadingDetachedComments = table
	return &descriptorpb.SourceCodeInfo{Location: kept}
}

// appendNumbers appends the count of the numbers, and then each of them. No result is a prefix of another.
func appendNumbers(data []byte, numbers []int32) []byte {
	data = binary.AppendUvarint(data, uint64(len(numbers)))
	for _, n := range numbers {
		data = binary.AppendVarint(data, int64(n))
	}
	return data
}

// Of returns the location of a declaration, without its comments if the file is compact.
// The result has a nil Path if there is none.
func Of(d protoreflect.Descriptor) protoreflect.SourceLocation {
	locations := d.ParentFile().SourceLocations()
	if table, ok := tableOf(locations); ok {
		return find(table, pathOf(d))
	}
	return locations.ByDescriptor(d)
}

// At is like [Of] for a source path.
func At(file protoreflect.FileDescriptor, path protoreflect.SourcePath) protoreflect.SourceLocation {
	if table, ok := tableOf(file.SourceLocations()); ok {
		return find(table, path)
	}
	return file.SourceLocations().ByPath(path)
}

// IsCompact reports whether a file has the result of [Compact].
func IsCompact(file protoreflect.FileDescriptor) bool {
	_, ok := tableOf(file.SourceLocations())
	return ok
}

func tableOf(locations protoreflect.SourceLocations) (table []string, ok bool) {
	if locations.Len() == 0 {
		return nil, false
	}
	comments := locations.Get(0).LeadingDetachedComments
	if len(comments) == 0 || comments[0] != tableHeader {
		return nil, false
	}
	return comments[1:], true
}

func find(table []string, path protoreflect.SourcePath) protoreflect.SourceLocation {
	key := string(appendNumbers(nil, path))
	i, _ := slices.BinarySearch(table, key)
	if i == len(table) || !strings.HasPrefix(table[i], key) {
		return protoreflect.SourceLocation{}
	}
	var span []int
	for rest := []byte(table[i][len(key)+1:]); len(rest) > 0; {
		n, size := binary.Varint(rest)
		span, rest = append(span, int(n)), rest[size:]
	}
	if len(span) == 3 {
		// A span within one line does not repeat the line.
		span = slices.Insert(span, 2, span[0])
	}
	return protoreflect.SourceLocation{Path: path, StartLine: span[0], StartColumn: span[1], EndLine: span[2], EndColumn: span[3]}
}

// pathOf returns the source path of a declaration, or nil for a file.
func pathOf(d protoreflect.Descriptor) protoreflect.SourcePath {
	if d.Parent() == nil {
		return nil
	}
	return append(pathOf(d.Parent()), listNumber(d), int32(d.Index()))
}

// listNumber returns the number of the field of descriptor.proto that lists a declaration in its parent.
func listNumber(d protoreflect.Descriptor) int32 {
	const (
		fileMessages, fileEnums, fileServices, fileExtensions        = 4, 5, 6, 7
		nestedMessages, nestedEnums, nestedExtensions, messageOneofs = 3, 4, 6, 8
		// The fields of a message, the values of an enum and the rpcs of a service have the same number.
		members = 2
	)
	_, isTopLevel := d.Parent().(protoreflect.FileDescriptor)
	choose := func(inFile, nested int32) int32 {
		if isTopLevel {
			return inFile
		}
		return nested
	}
	switch d := d.(type) {
	case protoreflect.ServiceDescriptor:
		return fileServices
	case protoreflect.MessageDescriptor:
		return choose(fileMessages, nestedMessages)
	case protoreflect.EnumDescriptor:
		return choose(fileEnums, nestedEnums)
	case protoreflect.OneofDescriptor:
		return messageOneofs
	case protoreflect.FieldDescriptor:
		if d.IsExtension() {
			return choose(fileExtensions, nestedExtensions)
		}
	}
	return members
}
