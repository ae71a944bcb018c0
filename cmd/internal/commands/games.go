package commands

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rlcard/rlcard/cmd/internal/games"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/internal/settings"
)

func (a *app) gamesCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "games [GAME]",
		Short: "List the games, their options and their rules",
		Long: `List the games, their options and their rules. Given a table's flags, show that game
alone, and the table with every option written out.`,
		Example: `  rlcard games
  rlcard games ladder --players 2 --variant "Three Wise Men" --json`,
		Args:      argsUpTo(1),
		ValidArgs: settings.GameNames(),
	}
	table := settings.BindTable(command.Flags())
	command.RunE = func(_ *cobra.Command, names []string) error { return a.games(table, names) }
	return command
}

// listedGame is a game, and its default table or the one that was asked about.
type listedGame struct {
	env.Rules
	Table env.Table `json:"table"`
}

func (a *app) games(flags *settings.Table, names []string) error {
	switch {
	case len(names) > 0:
	case flags.Given():
		names = []string{""} // the flags choose
	default:
		names = settings.GameNames()
	}
	var listed []listedGame
	for _, name := range names {
		game, err := flags.Game(env.Table{Game: name})
		if err != nil {
			return usageError{err}
		}
		table := game.Spec().Table
		if name != "" && !strings.EqualFold(strings.TrimSpace(name), table.Game) {
			return usagef("%.40q and --game %s name different games: drop one", name, table.Game)
		}
		rules, _ := env.Lookup(table.Game) // it has just been set up
		book := games.Rules(table)
		rules.Text = strings.TrimSpace(book.Text+"\n\n"+book.Actions) + "\n"
		listed = append(listed, listedGame{rules, table})
	}
	return a.print(listed, func(p *page) {
		for i, game := range listed {
			if i > 0 {
				p.line("\n")
			}
			p.line("%s (--game %s)\n\n%s", game.Title, game.Name, game.Text)
			for _, option := range game.Options {
				p.line("  --%s\t%s", option.Flag(), describeOption(option))
			}
			if flags.Given() {
				p.line("\nThe table: %v", game.Table)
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
