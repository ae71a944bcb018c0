package commands

import (
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
)

// addCompletions tells the shell the values of whichever well-known flags a command has.
func addCompletions(command *cobra.Command) {
	offer := func(flag string, values []string, directive cobra.ShellCompDirective) {
		_ = command.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, directive)) // fails if the flag is absent or served
	}
	choices := flagChoices()
	for _, rules := range env.Games() {
		for _, option := range rules.Options {
			choices[option.Flag()] = append(choices[option.Flag()], option.Choices...)
		}
	}
	for flag, values := range choices {
		offer(flag, values, cobra.ShellCompDirectiveNoFileComp)
	}
	for _, flag := range []string{"agent", "agents", "against", "versus", "judge", "opponent", "opponents"} {
		offer(flag, agents.Names(), cobra.ShellCompDirectiveDefault)
	}
	command.LocalFlags().VisitAll(func(flag *pflag.Flag) {
		if kind := flag.Value.Type(); !strings.HasPrefix(kind, "string") && kind != "bool" { // a number is no file
			offer(flag.Name, nil, cobra.ShellCompDirectiveNoFileComp)
		}
	})
}
