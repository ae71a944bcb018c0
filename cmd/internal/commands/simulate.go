package commands

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/rlcard/rlcard/cmd/internal/simulate"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/internal/settings"
	"github.com/rlcard/rlcard/internal/words"
	"github.com/rlcard/rlcard/train/eval"
)

type simulateOptions struct {
	table  *settings.Table
	games  *gameCount
	agents []string
	record string
	npz    string
}

func (a *app) simulateCommand() *cobra.Command {
	var o simulateOptions
	command := &cobra.Command{
		Use:   "simulate",
		Short: "Play games, and print statistics or records",
		Long: `Play games with each agent in a fixed seat. Print their length, each seat's score,
and how titles pass from round to round. To compare agents, use eval.`,
		Example: `  rlcard simulate --agents greedy --games 100k
  rlcard simulate --players 3 --agents greedy,random,random --record games.jsonl
  rlcard simulate --agents greedy --games 1k --npz games.npz
  rlcard simulate --games 1 --record - | rlcard replay -`,
		Args: noArgs,
		RunE: func(command *cobra.Command, _ []string) error { return a.simulate(command.Context(), &o) },
	}
	flags := command.Flags()
	settings.Names(flags, &o.agents, "agents", "an agent for each player, or one for all (default random)")
	o.games = bindGames(command, "games to play")
	flags.StringVar(&o.record, "record", "", "write the games to this file; with -, to standard output and nothing else")
	flags.StringVar(&o.npz, "npz", "", "write the decisions to this file, as a data set for NumPy")
	o.table = settings.BindTable(flags)
	return command
}

func (a *app) simulate(ctx context.Context, o *simulateOptions) error {
	game, err := gameFor(o.table, o.agents...)
	if err != nil {
		return err
	}
	games, err := o.games.at(game)
	if err != nil {
		return err
	}
	spec, names := game.Spec(), o.agents
	if len(names) == 0 {
		names = []string{"random"}
	}
	if len(names) == 1 {
		names = slices.Repeat(names, spec.Players)
	}
	if len(names) != spec.Players {
		return usagef("%d agents for %d players: name one for each player or one for all, or set --players", len(names), spec.Players)
	}
	players, err := a.newLineup(game, names...)
	if err != nil {
		return err
	}
	defer players.close()
	data, err := a.newDataset(o.npz, o.record, game, names)
	if err != nil {
		return err
	}

	seats := make([]int, len(names)) // equal names share an index, and so a batch
	for player, name := range names {
		seats[player] = slices.Index(names, name)
	}
	schedule := eval.Schedule{Agents: players, Games: games, Seed: a.seed, Workers: a.workers, Seat: func(dst []int, game int) int {
		copy(dst, seats)
		return game
	}}
	counter, progress := simulate.NewCounter(spec), a.newProgress()
	records := &recorder{app: a, path: o.record, game: game, names: names}
	err = eval.Play(ctx, game, schedule, func(outcome *eval.Outcome) error {
		progress.games(outcome.Game, games)
		counter.Add(outcome)
		return cmp.Or(records.add(outcome), data.add(outcome))
	})
	progress.clear()
	if err := data.finish(ctx, records.finish(err)); err != nil || o.record == "-" {
		return err
	}
	statistics := counter.Statistics(names)
	return a.print(statistics, func(p *page) { showStatistics(p, spec.Table, statistics) })
}

func showStatistics(p *page, table env.Table, s simulate.Statistics) {
	p.line("%s of %v, with 95%% intervals\n", words.Plural(s.Games, "game"), table)
	p.line("moves a game\t%s", formatMean(s.Moves))
	p.line("decisions a game\t%s", formatMean(s.Decisions))
	p.line("\nplayer\tagent\tscore\twin rate")
	for _, seat := range s.Seats {
		p.line("%d\t%s\t%s\t%s", seat.Player, seat.Agent, formatScore(seat.Score), formatShare(seat.WinRate))
	}
	if len(s.Titles) == 0 {
		return
	}
	header := "\n% next round"
	for _, to := range s.Titles {
		header += "\t" + to.Title
	}
	p.line("%s", header)
	for _, from := range s.Titles {
		row := from.Title
		for _, to := range s.Titles {
			share := from.Next[to.Title]
			row += fmt.Sprintf("\t%.1f ±%.1f", 100*share.Mean, 100*share.Margin())
		}
		p.line("%s", row)
	}
}
