package commands

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/rlcard/rlcard/internal/settings"
)

// noArgs refuses arguments, and shows how the command takes what they probably were.
func noArgs(command *cobra.Command, args []string) error { return argsUpTo(0)(command, args) }

// argsUpTo is noArgs for the arguments after the first n.
func argsUpTo(n int) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		if len(args) <= n {
			return nil
		}
		return fmt.Errorf("%.40q belongs to no flag; quote a value that has spaces. For example: %s", args[n], example(command))
	}
}

// oneArg is someArgs for a single argument.
func oneArg(what string) cobra.PositionalArgs { return cobra.MatchAll(someArgs(what), argsUpTo(1)) }

// someArgs demands an argument, such as "a file of records".
func someArgs(what string) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		if len(args) == 0 {
			return fmt.Errorf("name %s, as in: %s", what, example(command))
		}
		return nil
	}
}

func example(command *cobra.Command) string {
	first, _, _ := strings.Cut(strings.TrimSpace(command.Example), "\n")
	return first
}

// watchRepeats has the flags that take one value note each value that a later one replaces.
func (a *app) watchRepeats(flags *pflag.FlagSet) {
	latest := map[string]string{}
	given := func(flag *pflag.Flag, value string) {
		if flag.Name == "option" { // it stands for that option's flag
			name, rest, _ := strings.Cut(value, "=")
			flag, value = flags.Lookup(strings.ToLower(strings.TrimSpace(name))), rest
		}
		if flag == nil || settings.Repeatable(flag) {
			return
		}
		if dropped, twice := latest[flag.Name]; twice && dropped != value {
			a.repeats = append(a.repeats, fmt.Sprintf("--%s was given twice: %q counts, and %q is dropped", flag.Name, value, dropped))
		}
		latest[flag.Name] = value
	}
	flags.VisitAll(func(flag *pflag.Flag) {
		if _, shared := flag.Value.(watched); !shared && !settings.Repeatable(flag) {
			flag.Value = watched{flag.Value, func(value string) { given(flag, value) }}
			if flag.DefValue == "0s" {
				flag.DefValue = "0" // which the help leaves out
			}
		}
	})
}

// watched is a flag's value that tells of each text that it is given.
type watched struct {
	pflag.Value
	given func(string)
}

func (w watched) Set(text string) error {
	w.given(text)
	return w.Value.Set(text)
}
