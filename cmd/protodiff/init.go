package main

import (
	"context"
	"fmt"
	"os"

	"github.com/spf13/pflag"

	"github.com/protodiff/protodiff/internal/policy"
	"github.com/protodiff/protodiff/internal/safetext"
)

func initCommand() command {
	return command{
		name:    "init",
		summary: "Write a short protodiff.yaml, from buf.yaml if there is one",
		about:   "protodiff needs no settings to run. An existing protodiff.yaml is never overwritten.",
		examples: []string{
			"protodiff init",
			"protodiff init --schema > protodiff.schema.json",
		},
		setup: func(flags *pflag.FlagSet) action {
			schema := flags.Bool("schema", false, "print the JSON Schema of protodiff.yaml, for editors, and write nothing")
			return func(_ context.Context, c *console, _ []string) error {
				if *schema {
					return c.print(policy.Schema)
				}
				return writeFirstSettings(c)
			}
		},
	}
}

func writeFirstSettings(c *console) error {
	if err := refuseExisting(policy.FileName); err != nil {
		return err
	}
	config, err := policy.Find(".")
	if err != nil {
		return err
	}
	text, done := policy.Starter, "Wrote "+policy.FileName
	switch {
	case config.FromBuf && config.Dir() != ".":
		return fmt.Errorf("%s governs this folder; run 'protodiff init' beside it", config.File)
	case config.FromBuf:
		if text, err = config.Text(); err != nil {
			return err
		}
		c.warn(config.Notes...)
		done += " from " + config.File
	case config.File != "" && config.Dir() == ".":
		return refuseExisting(config.File)
	case config.File != "":
		c.warn("in this folder, the new file takes the place of " + config.File)
	}
	if err := c.write(policy.FileName, text); err != nil {
		return err
	}
	return c.print([]byte(safetext.Line(done) + ". Next, run: protodiff check\n"))
}

func refuseExisting(path string) error {
	if _, err := os.Lstat(path); err == nil {
		return fmt.Errorf("%s already exists, and is left as it is", path)
	}
	return nil
}
