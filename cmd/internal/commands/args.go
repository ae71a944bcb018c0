package commands

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"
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
