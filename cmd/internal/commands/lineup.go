package commands

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/internal/settings"
)

// gameFor sets up the table of a command that names some agents. The first model
// among them supplies what the flags leave open.
func gameFor(table *settings.Table, names ...string) (env.Game, error) {
	game, err := table.Game(modelTable(names...))
	if err != nil {
		return nil, usageError{err}
	}
	return game, nil
}

func modelTable(names ...string) env.Table {
	for _, name := range names {
		if table, ok := agents.TableOf(name); ok {
			return table
		}
	}
	return env.Table{}
}

// lineup is the agents of a command, one for each name. Equal names share an agent.
type lineup []agents.Agent

func (a *app) newLineup(game env.Game, names ...string) (lineup, error) {
	var l lineup
	for i, name := range names {
		if first := slices.Index(names, name); first < i {
			l = append(l, l[first])
			continue
		}
		agent, err := agents.New(name, game, a.catalog)
		if err != nil {
			l.close()
			return nil, err
		}
		l = append(l, agent)
	}
	return l, nil
}

// close releases the agents. Their moves are all made, so a failure here changes no result.
func (l lineup) close() { _ = agents.Close(l...) }

// gameCount is the --games flag.
type gameCount struct {
	command *cobra.Command
	n       int
}

func bindGames(command *cobra.Command, help string) *gameCount {
	g := &gameCount{command: command}
	command.Flags().Var(settings.Count(&g.n), "games", help+" (default 10k, or fewer long ones)")
	return g
}

func (g *gameCount) at(game env.Game) (int, error) {
	if !g.command.Flags().Changed("games") {
		return settings.DefaultGames(game.Spec()), nil
	}
	if g.n < 1 {
		return 0, usagef("--games must be at least 1")
	}
	return g.n, nil
}
