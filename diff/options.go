package diff

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
	"google.golang.org/protobuf/types/descriptorpb"
	"google.golang.org/protobuf/types/dynamicpb"

	"github.com/protodiff/protodiff/internal/schema"
)

// optionsMemo remembers the last answer of sameOptions, which many rules ask of one pair in a row.
type optionsMemo struct {
	old, new descriptor
	same     bool
}

func (m *matching) sameOptions(old, d descriptor) bool {
	if memo := &m.lastOptions; memo.old != old || memo.new != d {
		from, to := old.Options(), d.Options()
		*memo = optionsMemo{old, d, from == to || proto.Equal(from, to)}
	}
	return m.lastOptions.same
}

// judgedOptions have rules of their own, beside the language options.
var judgedOptions = []string{
	"deprecated", "features", "packed", "allow_alias", "map_entry", "idempotency_level", "uninterpreted_option",
	"(google.api.http)", "(google.api.field_behavior)", "(google.api.resource)", "(google.api.resource_definition)",
	"(google.api.resource_reference)", "(google.api.method_signature)", "(google.api.default_host)", "(google.api.oauth_scopes)",
	"(google.longrunning.operation_info)", "(buf.validate.field)", "(buf.validate.oneof)", "(buf.validate.message)",
	"(validate.rules)", "(validate.required)", "(validate.disabled)", "(validate.ignored)",
}

func compareOtherOptions(_ *matching, old, d descriptor) (findings []finding) {
	olds, news := optionTexts(old), optionTexts(d)
	// A migration spells out the features that the old syntax implied.
	if editionOf(old.ParentFile()) == editionOf(d.ParentFile()) {
		addOtherFeatures(olds, old)
		addOtherFeatures(news, d)
	}
	all := maps.Clone(olds)
	maps.Copy(all, news)
	for _, name := range slices.Sorted(maps.Keys(all)) {
		isLanguageOption := slices.ContainsFunc(languageOptions, func(o languageOption) bool { return o.name == name })
		if olds[name] == news[name] || isLanguageOption || slices.Contains(judgedOptions, name) {
			continue
		}
		findings = append(findings, optionFinding(name, olds[name], news[name], Impact{Wire: levelIf(name == "message_set_wire_format", Breaking)}))
	}
	return findings
}

func addOtherFeatures(texts map[string]string, d descriptor) {
	for feature, value := range languageFeatures(ownFeatures(d)) {
		if !slices.ContainsFunc(languageOptions, func(o languageOption) bool { return o.feature == feature }) {
			texts[feature.String()] = strconv.FormatUint(value, 10)
		}
	}
}

// maxValueShown keeps a message readable; From and To hold the whole values.
const maxValueShown = 120

func optionFinding(name, from, to string, impact Impact) finding {
	spell := func(value string) string { return choose(value == "", "", name+" = "+value) }
	f := finding{from: spell(from), to: spell(to), what: "changed the option " + name, impact: impact, probe: probe{none: true}}
	if len(from) <= maxValueShown && len(to) <= maxValueShown {
		f.what = choose(from == "" || to == "", changed("the option", f.from, f.to), changed("the option "+name, from, to))
	}
	f.advice = choose(from == "", "Leave "+name+" unset.", "Keep `"+f.from+"`.")
	return f
}

// optionTexts spells each option of d, by name. Options that live only in source are left out,
// as they are from descriptor sets.
func optionTexts(d descriptor) map[string]string {
	texts := map[string]string{}
	options := d.Options().ProtoReflect()
	add := func(option fieldDesc, value protoreflect.Value) {
		declaration, _ := option.Options().(*descriptorpb.FieldOptions)
		isDefault := !option.IsExtension() && !isRepeated(option) && option.Message() == nil && value.Equal(option.Default())
		if declaration.GetRetention() != descriptorpb.FieldOptions_RETENTION_SOURCE && !isDefault {
			texts[choose(option.IsExtension(), "("+string(option.FullName())+")", string(option.Name()))] = fieldText(option, value)
		}
	}
	for option, value := range options.Range {
		add(option, value)
	}
	unknown := map[protowire.Number][]byte{}
	for number, record := range records(options.GetUnknown()) {
		unknown[number] = append(unknown[number], record...)
	}
	for number, encoded := range unknown {
		decoded, types := options.New(), new(protoregistry.Types)
		extension := visibleExtension(d.ParentFile(), extensionKey{options.Descriptor().FullName(), number}, map[string]bool{})
		if extension == nil || types.RegisterExtension(dynamicpb.NewExtensionType(extension)) != nil ||
			(proto.UnmarshalOptions{Resolver: types, AllowPartial: true}).Unmarshal(encoded, decoded.Interface()) != nil {
			texts[fmt.Sprintf("(%d)", number)] = fmt.Sprintf("0x%x", encoded)
			continue
		}
		for option, value := range decoded.Range {
			add(option, value)
		}
	}
	return texts
}

// visibleExtension finds an extension in a file or its imports.
func visibleExtension(file fileDesc, key extensionKey, seen map[string]bool) (found fieldDesc) {
	if seen[file.Path()] {
		return nil
	}
	seen[file.Path()] = true
	walk(file, func(d descriptor) {
		if extension, ok := d.(fieldDesc); ok && keyOf(extension) == key {
			found = extension
		}
	})
	imports := slices.Collect(schema.Each(file.Imports()))
	if withOptionImports, ok := file.(interface {
		OptionImports() protoreflect.FileImports
	}); ok {
		imports = slices.AppendSeq(imports, schema.Each(withOptionImports.OptionImports()))
	}
	for _, imported := range imports {
		if found == nil {
			found = visibleExtension(imported.FileDescriptor, key, seen)
		}
	}
	return found
}

// fieldText spells what a field holds, in the text format but always with the same bytes.
func fieldText(field fieldDesc, value protoreflect.Value) string {
	var items []string
	switch {
	case field.IsList():
		for item := range schema.Each(value.List()) {
			items = append(items, valueText(field, item))
		}
	case field.IsMap():
		for key, item := range value.Map().Range {
			items = append(items, "{key: "+valueText(field.MapKey(), key.Value())+" value: "+valueText(field.MapValue(), item)+"}")
		}
		slices.Sort(items)
	default:
		return valueText(field, value)
	}
	return "[" + strings.Join(items, ", ") + "]"
}

func valueText(field fieldDesc, value protoreflect.Value) string {
	switch v := value.Interface().(type) {
	case string:
		return strconv.Quote(v)
	case []byte:
		return strconv.Quote(string(v))
	case protoreflect.EnumNumber:
		if named := field.Enum().Values().ByNumber(v); named != nil {
			return string(named.Name())
		}
	case protoreflect.Message:
		held := maps.Collect(v.Range)
		var items []string
		for _, inner := range slices.SortedFunc(maps.Keys(held), func(a, b fieldDesc) int { return cmp.Compare(a.Number(), b.Number()) }) {
			items = append(items, inner.TextName()+": "+fieldText(inner, held[inner]))
		}
		if unknown := v.GetUnknown(); len(unknown) > 0 {
			items = append(items, fmt.Sprintf("0x%x", []byte(unknown)))
		}
		return "{" + strings.Join(items, " ") + "}"
	}
	return value.String()
}
