package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/spf13/pflag"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/protodiff/protodiff/convert"
	"github.com/protodiff/protodiff/internal/suggest"
)

// A job is the one document that the plugin's options ask for.
type job struct {
	isJSONSchema bool
	output, base string
	openAPI      convert.OpenAPIOptions
	jsonSchema   convert.JSONSchemaOptions
}

// options declares those of the job's command, under the names of its flags.
func (j *job) options() *pflag.FlagSet {
	options := pflag.NewFlagSet("", pflag.ContinueOnError)
	options.StringVar(&j.output, "output", "", "")
	if j.isJSONSchema {
		options.StringVar(&j.jsonSchema.Message, "message", "", "")
		options.StringVar((*string)(&j.jsonSchema.Mode), "mode", "", "")
		options.StringVar((*string)(&j.jsonSchema.Dialect), "dialect", "", "")
		options.BoolVar(&j.jsonSchema.AllowUnknown, "allow-unknown", false, "")
		options.BoolVar(&j.jsonSchema.ProtoNames, "proto-names", false, "")
		return options
	}
	options.StringVar((*string)(&j.openAPI.Format), "format", "", "")
	options.StringVar((*string)(&j.openAPI.Version), "openapi-version", "", "")
	options.StringVar((*string)(&j.openAPI.Dialect), "dialect", "", "")
	options.StringVar(&j.openAPI.Title, "title", "", "")
	options.StringVar(&j.openAPI.APIVersion, "api-version", "", "")
	options.StringArrayVar(&j.openAPI.Servers, "server", nil, "")
	options.StringArrayVar(&j.openAPI.Services, "service", nil, "")
	options.StringVar(&j.base, "base", "", "")
	options.BoolVar(&j.openAPI.AnnotatedOnly, "annotated-only", false, "")
	options.BoolVar(&j.openAPI.ProtoNames, "proto-names", false, "")
	return options
}

func (j *job) optionNames() []string {
	var names []string
	j.options().VisitAll(func(option *pflag.Flag) { names = append(names, option.Name) })
	return names
}

func usage() string {
	return fmt.Sprintf(`protoc-gen-protodiff is a plugin, run by protoc or buf:

  protoc --protodiff_out=. --protodiff_opt=openapi-version=3.0,title=Shop shop/v1/*.proto
  protoc --protodiff_out=. --protodiff_opt=jsonschema,message=shop.v1.Order shop/v1/*.proto

Options are named after the flags of 'protodiff openapi' and 'protodiff jsonschema':

  openapi (the default): %s
  jsonschema: %s

Under buf, set "strategy: all" to get one document for all folders.
`, strings.Join((&job{}).optionNames(), ", "), strings.Join((&job{isJSONSchema: true}).optionNames(), ", "))
}

// parseJob reads options such as "jsonschema,mode=output,allow-unknown".
func parseJob(parameter string) (*job, error) {
	words := strings.Split(parameter, ",")
	j := &job{isJSONSchema: slices.Contains(words, "jsonschema")}
	if j.isJSONSchema && slices.Contains(words, "openapi") {
		return nil, errors.New("one run writes one document: list the plugin once for openapi and once for jsonschema")
	}
	known := append(j.optionNames(), "openapi", "jsonschema")
	options := j.options()
	for _, word := range words {
		if word == "" || word == "openapi" || word == "jsonschema" {
			continue
		}
		name, value, hasValue := strings.Cut(word, "=")
		option := options.Lookup(strings.ReplaceAll(name, "_", "-"))
		switch {
		case option == nil:
			return nil, fmt.Errorf("unknown option %q; %s", name, suggest.Hint(name, known))
		case !hasValue && option.NoOptDefVal == "":
			return nil, fmt.Errorf("the option %s needs a value, as in %[1]s=VALUE", name)
		case option.Value.Set(cmp.Or(value, option.NoOptDefVal)) != nil:
			return nil, fmt.Errorf("the option %s is true or false, not %q", name, value)
		}
	}
	if j.openAPI.Format == "" && strings.EqualFold(path.Ext(j.output), ".json") {
		j.openAPI.Format = convert.JSON
	}
	if j.isJSONSchema {
		j.output = cmp.Or(j.output, "schema.json")
	}
	j.output = cmp.Or(j.output, "openapi."+string(cmp.Or(j.openAPI.Format, convert.YAML)))
	return j, nil
}

func (j *job) convert(files []protoreflect.FileDescriptor) (document []byte, warnings []string, err error) {
	if j.isJSONSchema {
		return convert.JSONSchema(files, j.jsonSchema)
	}
	if j.base != "" {
		if j.openAPI.Base, err = os.ReadFile(j.base); err != nil {
			return nil, nil, fmt.Errorf("cannot read the base document: %w", err)
		}
	}
	document, warnings, err = convert.OpenAPI(files, j.openAPI)
	if errors.Is(err, convert.ErrBase) {
		err = fmt.Errorf("%s: %w", j.base, err)
	}
	return document, warnings, err
}
