package main

import (
	"context"

	"github.com/spf13/pflag"
)

func diffCommand() command {
	return command{
		name:    "diff",
		args:    "OLD NEW",
		summary: "List every change between two revisions",
		about:   "Each change is judged on five surfaces: wire, json, source, http and behavior.\nThe exit code is 1 if any is breaking.",
		examples: []string{
			"protodiff diff old/ new/",
			"protodiff diff git:v1.0.0:proto proto --surfaces wire,json",
			"protodiff diff grpcs://api.example.com:443 proto --format json",
		},
		setup: func(flags *pflag.FlagSet) action {
			gate, reports, in := addGateFlags(flags), addReportFlags(flags), addInputFlags(flags)
			return func(ctx context.Context, c *console, args []string) error {
				src, err := in.open(c, args[1:])
				if err != nil {
					return err
				}
				gate.apply(src)
				compared, err := src.compare(ctx, args[0], src.input)
				if err != nil {
					return err
				}
				result := compared.judge(src.config)
				result.ListAll = true
				// Accepted breaks belong to the base of check, so here few would match.
				result.Unused = nil
				return reports.deliver(ctx, c, result)
			}
		},
	}
}
