package main

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/protodiff/protodiff/internal/policy"
	"github.com/protodiff/protodiff/internal/suggest"
)

func completionCommand() command {
	return command{
		name:    "completion",
		args:    "SHELL",
		summary: "Print the completions for bash, zsh or fish",
		examples: []string{
			"source <(protodiff completion bash)",
			`protodiff completion zsh > "${fpath[1]}/_protodiff"`,
			"protodiff completion fish > ~/.config/fish/completions/protodiff.fish",
		},
		setup: func(*pflag.FlagSet) action {
			return func(_ context.Context, c *console, args []string) error {
				script, ok := shells()[args[0]]
				if !ok {
					return fmt.Errorf("unknown shell %q; %s", args[0], suggest.Hint(args[0], slices.Sorted(maps.Keys(shells()))))
				}
				return c.print([]byte(script()))
			}
		},
	}
}

func shells() map[string]func() string {
	return map[string]func() string{"bash": bashCompletion, "zsh": zshCompletion, "fish": fishCompletion}
}

// A completedFlag is what the shells need to know of a flag.
type completedFlag struct {
	// spellings are "--name" and, if there is one, "-n".
	spellings  []string
	usage      string
	takesValue bool
	// words are its values. Without any, file names are offered.
	words string
}

func (cmd command) completedFlags() []completedFlag {
	var list []completedFlag
	flags, _ := cmd.flags()
	flags.VisitAll(func(flag *pflag.Flag) {
		f := completedFlag{spellings: []string{"--" + flag.Name}, takesValue: flag.NoOptDefVal == ""}
		if flag.Shorthand != "" {
			f.spellings = append(f.spellings, "-"+flag.Shorthand)
		}
		_, f.usage = pflag.UnquoteUsage(flag)
		switch value := flag.Value.(type) {
		case *choice:
			f.words = strings.Join(value.words, " ")
		case *surfaceList:
			f.words = strings.Join(policy.SurfaceNames(), " ")
		}
		list = append(list, f)
	})
	return list
}

// argumentWords returns the words that the command's argument is one of, or "" for a file name.
func (cmd command) argumentWords() string {
	var words []string
	switch strings.Trim(cmd.args, "[].") {
	case "COMMAND":
		words = commandNames()
	case "SHELL":
		words = slices.Sorted(maps.Keys(shells()))
	case "ID":
		words = policy.RuleIDs()
	}
	return strings.Join(words, " ")
}

func bashCompletion() string {
	var b strings.Builder
	fmt.Fprintf(&b, `_protodiff() {
  local word=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD-1]} words= flags=
  # Bash splits --flag=value into three words.
  if [[ $word == = ]]; then word=; elif [[ $previous == = ]]; then previous=${COMP_WORDS[COMP_CWORD-2]}; fi
  if ((COMP_CWORD == 1)); then
    words='%s'
  else
    case ${COMP_WORDS[1]} in
`, strings.Join(commandNames(), " "))
	for _, cmd := range commands() {
		var spellings []string
		var values strings.Builder
		for _, f := range cmd.completedFlags() {
			spellings = append(spellings, f.spellings...)
			if f.words != "" {
				fmt.Fprintf(&values, "      %s) words='%s' ;;\n", strings.Join(f.spellings, "|"), f.words)
			}
		}
		fmt.Fprintf(&b, "    %s)\n      flags='%s' words='%s'\n      case $previous in\n%s      esac ;;\n",
			cmd.name, strings.Join(spellings, " "), cmd.argumentWords(), values.String())
	}
	b.WriteString(`    esac
  fi
  [[ $word == -* ]] && words=$flags
  COMPREPLY=($(compgen -W "$words" -- "$word"))
}
complete -o default -F _protodiff protodiff
`)
	return b.String()
}

var zshEscaper = strings.NewReplacer("'", `'\''`, "[", `\[`, "]", `\]`, ":", `\:`)

func zshAction(words string) string {
	if words == "" {
		return "_files"
	}
	return "(" + words + ")"
}

func zshCompletion() string {
	var b strings.Builder
	b.WriteString("#compdef protodiff\n_protodiff() {\n  if ((CURRENT == 2)); then\n    local -a verbs=(\n")
	for _, cmd := range commands() {
		fmt.Fprintf(&b, "      '%s:%s'\n", cmd.name, zshEscaper.Replace(cmd.summary))
	}
	b.WriteString("    )\n    _describe command verbs\n    return\n  fi\n  shift words\n  ((CURRENT--))\n  case $words[1] in\n")
	for _, cmd := range commands() {
		fmt.Fprintf(&b, "  %s) _arguments \\\n", cmd.name)
		for _, f := range cmd.completedFlags() {
			for i, spelling := range f.spellings {
				joiner, value := "", ""
				if f.takesValue {
					joiner, value = []string{"=", "+"}[i], ":value:"+zshAction(f.words)
				}
				fmt.Fprintf(&b, "    '*%s%s[%s]%s' \\\n", spelling, joiner, zshEscaper.Replace(f.usage), value)
			}
		}
		fmt.Fprintf(&b, "    '*:argument:%s' ;;\n", zshAction(cmd.argumentWords()))
	}
	b.WriteString("  esac\n}\nif [[ $funcstack[1] == _protodiff ]]; then _protodiff \"$@\"; else compdef _protodiff protodiff; fi\n")
	return b.String()
}

var fishEscaper = strings.NewReplacer(`\`, `\\`, "'", `\'`)

func fishCompletion() string {
	var b strings.Builder
	for _, cmd := range commands() {
		fmt.Fprintf(&b, "complete -c protodiff -n __fish_use_subcommand -f -a %s -d '%s'\n", cmd.name, fishEscaper.Replace(cmd.summary))
		within := fmt.Sprintf("complete -c protodiff -n '__fish_seen_subcommand_from %s'", cmd.name)
		if words := cmd.argumentWords(); words != "" {
			fmt.Fprintf(&b, "%s -f -a '%s'\n", within, words)
		}
		for _, f := range cmd.completedFlags() {
			b.WriteString(within)
			for i, spelling := range f.spellings {
				fmt.Fprintf(&b, " %s %s", []string{"-l", "-s"}[i], strings.TrimLeft(spelling, "-"))
			}
			if f.words != "" {
				fmt.Fprintf(&b, " -x -a '%s'", f.words)
			} else if f.takesValue {
				b.WriteString(" -r")
			}
			fmt.Fprintf(&b, " -d '%s'\n", fishEscaper.Replace(f.usage))
		}
	}
	return b.String()
}
