package main

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/pflag"
)

func helpCommand() command {
	return command{
		name:     "help",
		args:     "[COMMAND]",
		summary:  "Show the commands, or the flags and examples of one",
		examples: []string{"protodiff help diff"},
		setup: func(*pflag.FlagSet) action {
			return func(_ context.Context, c *console, args []string) error {
				if len(args) == 0 {
					return c.print([]byte(overview()))
				}
				cmd, err := findCommand(args[0])
				if err != nil {
					return err
				}
				return c.print([]byte(cmd.help()))
			}
		},
	}
}

func overview() string {
	var b strings.Builder
	b.WriteString("protodiff finds breaking changes in Protobuf schemas, and converts them to OpenAPI and JSON Schema.\n\n")
	b.WriteString("Usage:\n  protodiff COMMAND [flags] [arguments]\n\nCommands:\n")
	for _, cmd := range commands() {
		fmt.Fprintf(&b, "  %-11s %s\n", cmd.name, cmd.summary)
	}
	b.WriteString(`
An input is a folder, a .proto file, a descriptor set ("-" for standard input),
git:REF, git:REF:PATH, grpc://HOST:PORT or grpcs://HOST:PORT.

Examples:
  protodiff check
  protodiff diff git:v1.0.0:proto proto
  protodiff openapi proto -o openapi.yaml

Exit codes: 0 passed, 1 the gate failed, 2 could not do the job.
Run 'protodiff help COMMAND' for a command's flags and examples.
`)
	return b.String()
}

func (cmd command) help() string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s.\n\nUsage:\n  %s\n", cmd.summary, cmd.usage())
	if cmd.about != "" {
		fmt.Fprintf(&b, "\n%s\n", cmd.about)
	}
	if len(cmd.examples) > 0 {
		fmt.Fprintf(&b, "\nExamples:\n  %s\n", strings.Join(cmd.examples, "\n  "))
	}
	flags, _ := cmd.flags()
	b.WriteString("\nFlags:\n")
	flags.VisitAll(func(flag *pflag.Flag) { b.WriteString(flagHelp(flag)) })
	return b.String()
}

// flagHelp lays out one flag. pflag's own layout shows every switch with "[=true|false]".
func flagHelp(flag *pflag.Flag) string {
	const column, width = 30, 100
	line := "      --" + flag.Name
	if flag.Shorthand != "" {
		line = "  -" + flag.Shorthand + ", --" + flag.Name
	}
	value, usage := pflag.UnquoteUsage(flag)
	if flag.NoOptDefVal == "" {
		line += " " + strings.ToUpper(value)
	}
	if !slices.Contains([]string{"", "false", "[]", "0"}, flag.DefValue) {
		usage += " (default " + flag.DefValue + ")"
	}
	var done string
	line = fmt.Sprintf("%-*s", column, line)
	for word := range strings.FieldsSeq(usage) {
		if len(line)+len(word) >= width {
			done, line = done+line+"\n", strings.Repeat(" ", column)
		}
		line += " " + word
	}
	return done + line + "\n"
}
