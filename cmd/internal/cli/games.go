package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rlcard/rlcard/env"
)

func (a *app) gamesCommand() *cobra.Command {
	var name string
	command := &cobra.Command{
		Use:   "games [GAME]",
		Short: "List the games, their options and their rules",
		Example: `  rlcard games
  rlcard games ruler --json`,
		Args:      argsUpTo(1),
		ValidArgs: gameNames(),
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) == 1 {
				name = args[0]
			}
			return a.games(name)
		},
	}
	command.Flags().StringVar(&name, "game", "", "show this game alone")
	return command
}

func (a *app) games(name string) error {
	games := env.Games()
	if name != "" {
		rules, err := env.Lookup(name)
		if err != nil {
			return usageError{err}
		}
		games = []env.Rules{rules}
	}
	return a.print(games, func(p *page) {
		for i, rules := range games {
			if i > 0 {
				p.line("\n")
			}
			p.line("%s (--game %s)\n\n%s", rules.Title, rules.Name, rules.Text)
			for _, option := range rules.Options {
				p.line("  --%s\t%s", option.Flag(), describeOption(option))
			}
		}
	})
}

func describeOption(o env.Option) string {
	switch {
	case o.Choices != nil:
		return fmt.Sprintf("%s: %s", o.Help, strings.Join(o.Choices, ", "))
	case o.Default == 0:
		return fmt.Sprintf("%s (%d to %d)", o.Help, o.Min, o.Max)
	}
	return fmt.Sprintf("%s (%d to %d, default %d)", o.Help, o.Min, o.Max, o.Default)
}
