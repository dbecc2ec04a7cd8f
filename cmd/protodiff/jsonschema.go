package main

import (
	"context"

	"github.com/spf13/pflag"

	"github.com/protodiff/protodiff/convert"
)

func jsonSchemaCommand() command {
	return command{
		name:    "jsonschema",
		args:    "[INPUT]",
		summary: "Write a JSON Schema",
		about:   "The document is self-contained JSON Schema 2020-12, with each type under $defs by its full name.\nValidation rules become constraints.",
		examples: []string{
			"protodiff jsonschema proto --message shop.v1.Order -o order.schema.json",
			"protodiff jsonschema proto --mode output --allow-unknown",
			"protodiff jsonschema proto -o schema.json --check",
		},
		setup: func(flags *pflag.FlagSet) action {
			doc := addDocumentFlags(flags)
			var opts convert.JSONSchemaOptions
			mode := string(convert.ModeInput)
			flags.StringVar(&opts.Message, "message", "", "make the message `NAME` the root, and keep only what it reaches")
			choiceVar(flags, &mode, "mode", "what a parser accepts, or what a serializer writes", string(convert.ModeInput), string(convert.ModeOutput))
			flags.BoolVar(&opts.AllowUnknown, "allow-unknown", false, "allow properties that are no field")
			flags.BoolVar(&opts.ProtoNames, "proto-names", false, "describe a serializer that writes proto field names")
			in := addInputFlags(flags)
			return func(ctx context.Context, c *console, args []string) error {
				src, err := in.open(c, args)
				if err != nil {
					return err
				}
				configured := src.config.JSONSchema
				orConfigured(flags, "output", &doc.path, configured.Output)
				orConfigured(flags, "message", &opts.Message, configured.Message)
				orConfigured(flags, "mode", &mode, configured.Mode)
				orConfigured(flags, "allow-unknown", &opts.AllowUnknown, configured.AllowUnknown)
				orConfigured(flags, "proto-names", &opts.ProtoNames, configured.ProtoNames)
				if err := checkOutput(doc.path, src.input); err != nil {
					return err
				}
				opts.Mode, opts.Dialect = convert.Mode(mode), convert.Dialect(src.dialect)
				schema, err := src.load(ctx)
				if err != nil {
					return err
				}
				document, warnings, err := convert.JSONSchema(schema.Files, opts)
				if err != nil {
					return err
				}
				c.warn(warnings...)
				return doc.deliver(c, document)
			}
		},
	}
}
