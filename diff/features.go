package diff

import (
	"cmp"
	"fmt"
	"iter"
	"strings"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/descriptorpb"
)

func editionOf(file fileDesc) descriptorpb.Edition {
	switch file.Syntax() {
	case protoreflect.Proto2:
		return descriptorpb.Edition_EDITION_PROTO2
	case protoreflect.Proto3:
		return descriptorpb.Edition_EDITION_PROTO3
	}
	// protoreflect has no accessor; protodesc asks the same way.
	if withEdition, ok := file.(interface{ Edition() int32 }); ok {
		return descriptorpb.Edition(withEdition.Edition())
	}
	return descriptorpb.Edition_EDITION_2023
}

func syntaxText(file fileDesc) string {
	if file.Syntax() != protoreflect.Editions {
		return file.Syntax().String()
	}
	return "edition " + strings.TrimPrefix(editionOf(file).String(), "EDITION_")
}

func since2024(d descriptor) bool {
	return editionOf(d.ParentFile()) >= descriptorpb.Edition_EDITION_2024
}

func ownFeatures(d descriptor) *descriptorpb.FeatureSet {
	if options, ok := d.Options().(interface {
		GetFeatures() *descriptorpb.FeatureSet
	}); ok {
		return options.GetFeatures()
	}
	return nil
}

// feature returns the nearest setting of a feature around d, or zero if the edition's default holds.
func feature[T comparable](d descriptor, get func(*descriptorpb.FeatureSet) T) (value T) {
	var unset T
	if d.ParentFile().Syntax() != protoreflect.Editions {
		return unset
	}
	for ; d != nil && value == unset; d = d.Parent() {
		value = get(ownFeatures(d))
	}
	return value
}

// The functions below resolve a feature for any declaration, or for a file's default.

func checksUTF8(d descriptor) bool {
	return d.Syntax() != protoreflect.Proto2 && feature(d, (*descriptorpb.FeatureSet).GetUtf8Validation) != descriptorpb.FeatureSet_NONE
}

func tracksPresence(d descriptor) bool {
	return d.Syntax() != protoreflect.Proto3 && feature(d, (*descriptorpb.FeatureSet).GetFieldPresence) != descriptorpb.FeatureSet_IMPLICIT
}

func packs(d descriptor) bool {
	return d.Syntax() != protoreflect.Proto2 && feature(d, (*descriptorpb.FeatureSet).GetRepeatedFieldEncoding) != descriptorpb.FeatureSet_EXPANDED
}

func delimits(d descriptor) bool {
	return feature(d, (*descriptorpb.FeatureSet).GetMessageEncoding) == descriptorpb.FeatureSet_DELIMITED
}

func closesEnums(d descriptor) bool {
	return d.Syntax() == protoreflect.Proto2 || feature(d, (*descriptorpb.FeatureSet).GetEnumType) == descriptorpb.FeatureSet_CLOSED
}

func guaranteesJSON(d descriptor) bool {
	return d.Syntax() != protoreflect.Proto2 && feature(d, (*descriptorpb.FeatureSet).GetJsonFormat) != descriptorpb.FeatureSet_LEGACY_BEST_EFFORT
}

// isExported reports whether other files may use a message or enum. For a file it tells of nested ones.
func isExported(d descriptor) bool {
	if marked, ok := d.(interface{ Visibility() int32 }); ok && marked.Visibility() != 0 {
		return descriptorpb.SymbolVisibility(marked.Visibility()) == descriptorpb.SymbolVisibility_VISIBILITY_EXPORT
	}
	switch feature(d, (*descriptorpb.FeatureSet).GetDefaultSymbolVisibility) {
	case descriptorpb.FeatureSet_VisibilityFeature_EXPORT_ALL:
		return true
	case descriptorpb.FeatureSet_VisibilityFeature_LOCAL_ALL, descriptorpb.FeatureSet_VisibilityFeature_STRICT:
		return false
	default:
		return !since2024(d) || isTopLevel(d)
	}
}

// fileDefaultChanged reports whether the files of two declarations differ in a feature.
func fileDefaultChanged(old, d descriptor, resolve func(descriptor) bool) bool {
	return resolve(old.ParentFile()) != resolve(d.ParentFile())
}

// A languageFeature is an enum inside one language's extension of FeatureSet. Most of those are
// not linked in, so it is read from the encoding.
type languageFeature struct {
	extension, field protowire.Number
}

// in returns the feature's number in a set, or 0.
func (f languageFeature) in(features *descriptorpb.FeatureSet) uint64 {
	return languageFeatures(features)[f]
}

// String names the languages and features that Protobuf itself defines.
func (f languageFeature) String() string {
	language := map[protowire.Number]string{1000: "pb.cpp", 1001: "pb.java", 1002: "pb.go"}[f.extension]
	name := map[languageFeature]string{
		{1000, 1}: "legacy_closed_enum", {1000, 3}: "enum_name_uses_string_view",
		{1001, 1}: "legacy_closed_enum", {1001, 3}: "large_enum", {1002, 1}: "legacy_unmarshal_json_enum",
	}[f]
	return fmt.Sprintf("features.(%s).%s", cmp.Or(language, fmt.Sprint(f.extension)), cmp.Or(name, fmt.Sprint(f.field)))
}

func languageFeatures(features *descriptorpb.FeatureSet) map[languageFeature]uint64 {
	values := map[languageFeature]uint64{}
	encoded, _ := proto.Marshal(features)
	for extension, record := range records(encoded) {
		if _, wireType, tagSize := protowire.ConsumeTag(record); wireType == protowire.BytesType {
			language, _ := protowire.ConsumeBytes(record[tagSize:])
			for field, record := range records(language) {
				_, _, tagSize := protowire.ConsumeTag(record)
				values[languageFeature{extension, field}], _ = protowire.ConsumeVarint(record[tagSize:])
			}
		}
	}
	return values
}

// records yields each field of an encoded message, tag included.
func records(encoded []byte) iter.Seq2[protowire.Number, []byte] {
	return func(yield func(protowire.Number, []byte) bool) {
		for len(encoded) > 0 {
			number, _, size := protowire.ConsumeField(encoded)
			if size < 0 || !yield(number, encoded[:size]) {
				return
			}
			encoded = encoded[size:]
		}
	}
}
