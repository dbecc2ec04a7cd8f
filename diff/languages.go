package diff

import (
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"google.golang.org/protobuf/reflect/protoreflect"
)

// A languageOption steers the generator of one language. It is an option, a feature, or an option
// that editions replace with a feature.
type languageOption struct {
	name string
	// feature, if set, has its values spelled by featureValues, in the terms of the option.
	feature       languageFeature
	featureValues map[uint64]string
	// fallback gives the value where nothing declares one, if the option's own default does not.
	fallback func(d descriptor) string
	// same, if set, finds values that are spelled differently and mean the same.
	same func(from, to string) bool
	// impact is a break of source code, unless this says otherwise.
	impact func(from, to string) Impact
	// followsPackage marks a name that is expected to change with the package.
	followsPackage bool
}

var languageOptions = []languageOption{
	{name: "go_package", followsPackage: true, same: func(from, to string) bool { return goPackage(from) == goPackage(to) }},
	{name: "java_package", followsPackage: true, fallback: func(d descriptor) string { return strconv.Quote(string(packageOf(d))) }},
	{name: "java_outer_classname", fallback: javaOuterClass},
	{name: "csharp_namespace", followsPackage: true, fallback: namespace(".", pascalCase)},
	{name: "php_namespace", followsPackage: true, fallback: namespace(`\`, capitalized)},
	{name: "ruby_package", followsPackage: true, fallback: namespace("::", rubyModule)},
	{name: "php_metadata_namespace", followsPackage: true},
	{name: "php_class_prefix", followsPackage: true},
	{name: "objc_class_prefix", followsPackage: true},
	{name: "swift_prefix", followsPackage: true},
	{name: "cc_generic_services", impact: breaksUnless("true")},
	{name: "java_generic_services", impact: breaksUnless("true")},
	{name: "py_generic_services", impact: breaksUnless("true")},
	{name: "no_standard_descriptor_accessor", impact: breaksUnless("false")},
	{name: "cc_enable_arenas", impact: func(_, _ string) Impact { return Impact{} }},
	{name: "optimize_for", impact: func(from, to string) Impact {
		return Impact{Source: levelIf(from == "LITE_RUNTIME" || to == "LITE_RUNTIME", Breaking)}
	}},
	{name: "jstype", same: func(from, to string) bool { return from != "JS_STRING" && to != "JS_STRING" }},
	{
		name: "java_multiple_files", feature: languageFeature{1001, 5}, featureValues: map[uint64]string{1: "true", 2: "false"},
		fallback: byEdition("false", "true"),
	},
	{
		name: "java_string_check_utf8", feature: languageFeature{1001, 2}, featureValues: map[uint64]string{2: "true"},
		fallback: func(d descriptor) string { return strconv.FormatBool(checksUTF8(d)) },
		impact:   func(_, _ string) Impact { return Impact{Wire: Risky} },
	},
	{
		name: "ctype", feature: languageFeature{1000, 2}, featureValues: map[uint64]string{1: "VIEW", 2: "CORD", 3: "STRING"},
		fallback: byEdition("STRING", "VIEW"),
	},
	{
		name: "features.(pb.go).api_level", feature: languageFeature{1002, 2},
		featureValues: map[uint64]string{1: "API_OPEN", 2: "API_HYBRID", 3: "API_OPAQUE"},
		fallback:      byEdition("API_OPEN", "API_OPAQUE"), impact: breaksUnless("API_HYBRID"),
	},
	{
		name: "features.(pb.go).strip_enum_prefix", feature: languageFeature{1002, 3},
		featureValues: map[uint64]string{1: "STRIP_ENUM_PREFIX_KEEP", 2: "STRIP_ENUM_PREFIX_GENERATE_BOTH", 3: "STRIP_ENUM_PREFIX_STRIP"},
		fallback:      func(descriptor) string { return "STRIP_ENUM_PREFIX_KEEP" }, impact: breaksUnless("STRIP_ENUM_PREFIX_GENERATE_BOTH"),
	},
}

// editionSpellings are the features that stand for options in edition 2024.
var editionSpellings = map[string]string{
	"ctype = STRING":              "features.(pb.cpp).string_type = STRING",
	"java_multiple_files = false": "features.(pb.java).nest_in_file_class = YES",
}

// breaksUnless is for an option with one value that only adds to the generated code.
func breaksUnless(superset string) func(from, to string) Impact {
	return func(_, to string) Impact { return Impact{Source: levelIf(to != superset, Breaking)} }
}

func byEdition(before2024, since string) func(descriptor) string {
	return func(d descriptor) string { return choose(since2024(d), since, before2024) }
}

// valueAt returns the value in force at d, and whether d itself declares it. It is "" where the option has no place.
func (o languageOption) valueAt(d descriptor) (value string, declared bool) {
	options := d.Options().ProtoReflect()
	option := options.Descriptor().Fields().ByName(protoreflect.Name(o.name))
	if option != nil && options.Has(option) && (o.name != "java_string_check_utf8" || options.Get(option).Bool()) {
		return valueText(option, options.Get(option)), true
	}
	if o.featureValues != nil {
		if value, ok := o.featureValues[feature(d, o.feature.in)]; ok {
			return value, o.feature.in(ownFeatures(d)) != 0
		}
	}
	switch {
	case option == nil && o.featureValues == nil:
		return "", false
	case o.fallback != nil:
		return o.fallback(d), false
	case option.Kind() == protoreflect.StringKind:
		return "", false
	default:
		return valueText(option, option.Default()), false
	}
}

func (o languageOption) judge(from, to string) (impact Impact, differs bool) {
	if from == to || from+to == `""` || o.same != nil && o.same(from, to) {
		return Impact{}, false
	}
	if o.impact != nil {
		return o.impact(from, to), true
	}
	return sourceBreak, true
}

func compareLanguageOptions(_ *matching, old, d descriptor) (findings []finding) {
	for _, o := range languageOptions {
		from, wasDeclared := o.valueAt(old)
		to, declared := o.valueAt(d)
		impact, differs := o.judge(from, to)
		if !differs || !wasDeclared && !declared || o.followsPackage && packageOf(old) != packageOf(d) ||
			o.name == "java_outer_classname" && path.Base(old.ParentFile().Path()) != path.Base(d.ParentFile().Path()) {
			continue
		}
		f := optionFinding(o.name, from, to, impact)
		if option := d.Options().ProtoReflect().Descriptor().Fields().ByName(protoreflect.Name(o.name)); option != nil {
			f.statement = protoreflect.SourcePath{fileOptions, int32(option.Number())}
		}
		findings = append(findings, f)
	}
	return findings
}

// fileOptions is where the options stand in a FileDescriptorProto.
const fileOptions = 8

// changedDefaults returns the options that a new edition changes unasked, and the settings that would undo it.
func changedDefaults(p filePair) (names, pins []string) {
	for _, o := range languageOptions {
		from, wasDeclared := o.valueAt(p.old)
		to, declared := o.valueAt(p.new)
		impact, _ := o.judge(from, to)
		if impact.Source == Safe || wasDeclared || declared || since2024(p.old) == since2024(p.new) || o.followsPackage || o.isPinnedInside(p.new, from) {
			continue
		}
		pin := o.name + " = " + from
		if spelling, ok := editionSpellings[pin]; ok {
			pin = spelling
		}
		name, _, _ := strings.Cut(pin, " = ")
		names, pins = append(names, name), append(pins, "`"+pin+"`")
	}
	return names, pins
}

// isPinnedInside reports whether every top-level declaration of a file has a value in force.
func (o languageOption) isPinnedInside(file fileDesc, value string) bool {
	return o.featureValues != nil && !slices.ContainsFunc(declarations(file), func(d descriptor) bool {
		inForce, _ := o.valueAt(d)
		return inForce != value
	})
}

// goPackage spells out the package name that a go_package implies.
func goPackage(quoted string) string {
	value := strings.Trim(quoted, `"`)
	if strings.Contains(value, ";") {
		return value
	}
	return value + ";" + strings.NewReplacer("-", "_", ".", "_").Replace(path.Base(value))
}

func javaOuterClass(d descriptor) string {
	file := d.ParentFile()
	name := pascalCase(strings.TrimSuffix(path.Base(file.Path()), ".proto"))
	if since2024(file) {
		return strconv.Quote(name + "Proto")
	}
	taken := false
	walk(file, func(inner descriptor) { taken = taken || string(inner.Name()) == name })
	return strconv.Quote(name + choose(taken, "OuterClass", ""))
}

// namespace spells each part of the package as a language does, and joins them.
func namespace(separator string, spell func(string) string) func(descriptor) string {
	return func(d descriptor) string {
		parts := strings.Split(string(packageOf(d)), ".")
		for i, part := range parts {
			parts[i] = spell(part)
		}
		return strconv.Quote(strings.Join(parts, separator))
	}
}

func capitalized(word string) string {
	first := min(1, len(word))
	return strings.ToUpper(word[:first]) + word[first:]
}

func rubyModule(part string) string { return capitalized(defaultJSONName(protoreflect.Name(part))) }

// pascalCase capitalizes as protoc does: at the start, and after a digit or a mark, which it drops.
func pascalCase(name string) string {
	var result strings.Builder
	capital := true
	for _, c := range name {
		if unicode.IsLetter(c) && capital {
			c = unicode.ToUpper(c)
		}
		if unicode.IsLetter(c) || unicode.IsDigit(c) {
			result.WriteRune(c)
		}
		capital = !unicode.IsLetter(c)
	}
	return result.String()
}
