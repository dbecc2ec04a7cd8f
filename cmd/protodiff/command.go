package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/protodiff/protodiff/internal/suggest"
)

// commands lists every command, in the order of the help.
func commands() []command {
	return []command{
		checkCommand(),
		acceptCommand(),
		diffCommand(),
		openAPICommand(),
		jsonSchemaCommand(),
		docsCommand(),
		historyCommand(),
		initCommand(),
		rulesCommand(),
		completionCommand(),
		versionCommand(),
		helpCommand(),
	}
}

// A command is one verb of the command line.
type command struct {
	name string
	// args shows the arguments, as in "OLD NEW" or "[INPUT]". A command line must fit it:
	// brackets make an argument optional, and "..." repeats it.
	args    string
	summary string
	// about and examples are for the command's own help.
	about    string
	examples []string
	// setup declares the flags, and returns what runs once they are parsed.
	setup func(flags *pflag.FlagSet) action
}

// An action does a command's job. It returns errFailed for exit code 1.
type action func(ctx context.Context, c *console, args []string) error

func dispatch(ctx context.Context, c *console, args []string) error {
	if len(args) == 0 {
		fmt.Fprint(c.stderr, overview())
		return errors.New("no command given")
	}
	name := args[0]
	switch name {
	case "-h", "--help":
		name = "help"
	case "--version":
		name = "version"
	}
	cmd, err := findCommand(name)
	if err != nil {
		return err
	}
	flags, act := cmd.flags()
	if err := flags.Parse(args[1:]); err != nil {
		return cmd.usageError(explainFlagError(flags, err))
	}
	if flags.Changed("help") {
		return c.print([]byte(cmd.help()))
	}
	if err := cmd.checkArgs(flags.Args()); err != nil {
		return cmd.usageError(err)
	}
	return act(ctx, c, flags.Args())
}

func findCommand(name string) (command, error) {
	if i := slices.Index(commandNames(), name); i >= 0 {
		return commands()[i], nil
	}
	return command{}, fmt.Errorf("unknown command %q; %s", name, suggest.Hint(name, commandNames()))
}

func commandNames() []string {
	var names []string
	for _, cmd := range commands() {
		names = append(names, cmd.name)
	}
	return names
}

func (cmd command) flags() (*pflag.FlagSet, action) {
	flags := pflag.NewFlagSet(cmd.name, pflag.ContinueOnError)
	flags.SortFlags = false
	flags.SetOutput(io.Discard)
	act := cmd.setup(flags)
	flags.BoolP("help", "h", false, "show this help")
	return flags, act
}

func (cmd command) checkArgs(args []string) error {
	wanted := strings.Fields(cmd.args)
	if len(args) < len(wanted) && !strings.HasPrefix(wanted[len(args)], "[") {
		return fmt.Errorf("%s is missing", wanted[len(args)])
	}
	if len(args) > len(wanted) && !strings.Contains(cmd.args, "...") {
		return fmt.Errorf("unexpected argument %q", args[len(wanted)])
	}
	if slices.Contains(args, "") {
		return errors.New("an argument is empty")
	}
	return nil
}

func (cmd command) usage() string {
	return strings.TrimSpace("protodiff " + cmd.name + " [flags] " + cmd.args)
}

func (cmd command) usageError(err error) error {
	return fmt.Errorf("%w\nUsage: %s\nRun 'protodiff help %s' for the flags and examples", err, cmd.usage(), cmd.name)
}

func explainFlagError(flags *pflag.FlagSet, err error) error {
	if invalid, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
		return fmt.Errorf("--%s: %w", invalid.GetFlag().Name, invalid.Unwrap())
	}
	unknown, ok := errors.AsType[*pflag.NotExistError](err)
	if !ok {
		return err
	}
	var names []string
	flags.VisitAll(func(flag *pflag.Flag) { names = append(names, flag.Name) })
	typed, _, _ := strings.Cut(unknown.GetSpecifiedShortnames(), "=")
	if typed == "" {
		typed = unknown.GetSpecifiedName()
	}
	if name := suggest.Closest(typed, names); name != "" {
		return fmt.Errorf("%w; did you mean --%s?", err, name)
	}
	return err
}
