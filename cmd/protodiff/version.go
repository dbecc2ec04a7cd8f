package main

import (
	"context"
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/spf13/pflag"
)

// version is set in releases, by -ldflags "-X main.version=v1.2.3".
var version string

func versionCommand() command {
	return command{
		name:     "version",
		summary:  "Tell which build this is",
		examples: []string{"protodiff version"},
		setup: func(*pflag.FlagSet) action {
			return func(_ context.Context, c *console, _ []string) error {
				return c.print(fmt.Appendf(nil, "protodiff %s (%s, %s/%s)\n", buildVersion(), runtime.Version(), runtime.GOOS, runtime.GOARCH))
			}
		},
	}
}

func buildVersion() string {
	if version != "" {
		return version
	}
	// Go derives this from the tag or the commit that it built.
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "devel"
}
