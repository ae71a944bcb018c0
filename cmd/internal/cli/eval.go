package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/rlcard/rlcard/cmd/internal/settings"
	"github.com/rlcard/rlcard/train/eval"
)

type evalOptions struct {
	table                  *settings.Table
	games                  *gameCount
	agent, against, record string
}

func (a *app) evalCommand() *cobra.Command {
	var o evalOptions
	command := &cobra.Command{
		Use:   "eval --agent A --against B",
		Short: "Measure one agent against copies of another",
		Long: `Seat one agent among copies of another. Each set of deals is played once with the
agent as each player. The score runs from -1 to +1, and is 0 among equals.`,
		Example: `  rlcard eval --agent greedy --against random
  rlcard eval --agent runs/mine --against greedy --games 100k --json`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return a.eval(command.Context(), &o) },
	}
	flags := command.Flags()
	flags.StringVar(&o.agent, "agent", "", "the agent to measure: a name, a model file or a run's folder")
	flags.StringVar(&o.against, "against", "greedy", "the agent in all the other seats")
	o.games = bindGames(command, "games to play, rounded up to whole sets")
	flags.StringVar(&o.record, "record", "", "write the games to this file")
	o.table = settings.BindTable(flags)
	return command
}

func (a *app) eval(ctx context.Context, o *evalOptions) error {
	if o.agent == "" {
		return usagef("name the agent to measure, as in: rlcard eval --agent greedy --against random")
	}
	if o.record == "-" {
		return usagef("eval prints its result, so --record needs a file; simulate can write records to standard output")
	}
	names := []string{o.agent, o.against}
	game, err := gameFor(o.table, names...)
	if err != nil {
		return err
	}
	games, err := o.games.at(game)
	if err != nil {
		return err
	}
	players, err := a.newLineup(game, names...)
	if err != nil {
		return err
	}
	defer players.close()

	records, progress := &recorder{app: a, path: o.record, game: game, names: names}, a.newProgress()
	result, err := eval.Run(ctx, game, players[0], players[1], eval.Options{
		Games: games, Seed: a.seed, Workers: a.workers,
		Each: func(outcome *eval.Outcome) error {
			progress.games(outcome.Game, games)
			return records.add(outcome)
		},
	})
	progress.clear()
	if err := records.finish(err); err != nil {
		return err
	}
	return a.print(result, func(p *page) {
		p.line("%s against %s at %v, %d games\n", o.agent, o.against, game.Spec().Table, result.Games)
		p.line("\tmean [95%% interval]")
		p.line("score\t%s", formatScore(result.Score))
		p.line("win rate\t%s", formatShare(result.WinRate))
	})
}
