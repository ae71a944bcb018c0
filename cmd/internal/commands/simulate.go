package commands

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/spf13/cobra"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/internal/settings"
	"github.com/rlcard/rlcard/internal/stats"
	"github.com/rlcard/rlcard/internal/words"
	"github.com/rlcard/rlcard/train/eval"
	"github.com/rlcard/rlcard/train/eval/simulate"
)

type simulateOptions struct {
	table   *settings.Table
	games   *gameCount
	agents  []string
	record  string
	npz     string
	deals   string
	first   int
	encoder string
}

func (a *app) simulateCommand() *cobra.Command {
	o := simulateOptions{first: 1}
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
	flags.StringVar(&o.deals, "deals", "", "play the deals of the records in this `file`, at their table")
	flags.Var(settings.Count(&o.first), "first-game", "start at this game, as when playing again one that failed")
	flags.StringVar(&o.encoder, "encoder", "", encoderHelp)
	o.table = settings.BindTable(flags)
	return command
}

func (a *app) simulate(ctx context.Context, o *simulateOptions) error {
	game, deals, err := a.gameWithDeals(ctx, o.deals, o.record, o.table, o.agents...)
	if err != nil {
		return err
	}
	games, err := o.games.at(game)
	if err != nil {
		return err
	}
	if o.first < 1 || o.first > math.MaxInt-games || deals != nil && o.first > len(deals) {
		return usagef("--first-game: there is no game %d", o.first)
	} else if deals != nil {
		games = a.withinDeals(o.games, games, len(deals)-o.first+1)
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
	data, err := a.newDataset(o.npz, o.encoder, o.record, game, names)
	if err != nil {
		return err
	}

	seats := make([]int, len(names)) // equal names share an index, and so a batch
	for player, name := range names {
		seats[player] = slices.Index(names, name)
	}
	schedule := eval.Schedule{
		Agents: players, First: o.first - 1, Games: games, Seed: a.seed, Deals: deals, Workers: a.workers, Prompt: true,
		Seat: func(dst []int, game int) int {
			copy(dst, seats)
			return game
		},
	}
	counter, progress := simulate.NewCounter(spec), a.newProgress()
	records := &recorder{app: a, path: o.record, game: game, names: names}
	progress.report("playing", 0)
	err = eval.Play(ctx, game, schedule, func(outcome *eval.Outcome) error {
		progress.report("playing", float64(outcome.Game-schedule.First+1)/float64(games))
		counter.Add(outcome)
		return cmp.Or(records.add(outcome), data.add(outcome))
	})
	progress.clear()
	err = data.finish(ctx, records.finish(err))
	statistics := counter.Statistics(names)
	var failure *eval.Failure
	if statistics.Partial = errors.As(err, &failure); statistics.Partial {
		args := []string{"simulate", "--first-game", fmt.Sprint(failure.First + 1), "--games", fmt.Sprint(failure.Last - failure.First + 1)}
		for _, name := range names[:len(o.agents)] {
			args = append(args, "--agent", name)
		}
		err = fmt.Errorf("%w\nTo play the deals that failed again:\n  %s", err, commandLine(append(args, a.dealsFlags(game, o.deals)...)...))
	}
	if o.record == "-" || err != nil && (!statistics.Partial || statistics.Games == 0) {
		return err
	}
	return cmp.Or(err, a.print(statistics, func(p *page) { showStatistics(p, spec.Table, statistics) }))
}

func showStatistics(p *page, table env.Table, s simulate.Statistics) {
	if s.Partial {
		p.line(partialHeading)
	}
	p.line("%s of %v, with 95%% intervals\n", words.Plural(s.Games, "game"), table)
	p.line("moves a game\t%s", formatMean(s.Moves))
	p.line("decisions a game\t%s", formatMean(s.Decisions))
	p.line("\nplayer\tagent\tscore\twin rate\tmatches won")
	for _, seat := range s.Seats {
		p.line("%d\t%s\t%s\t%s\t%s", seat.Player, seat.Agent, formatScore(seat.Score), formatShare(seat.WinRate), formatShare(seat.MatchWinRate))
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
			if stats.Even(share.Mean, share.Low, share.High, 0, 1) {
				row += fmt.Sprintf("\t%.1f ±%.1f", 100*share.Mean, 100*share.Margin())
			} else {
				row += fmt.Sprintf("\t%.1f [%.1f, %.1f]", 100*share.Mean, 100*share.Low, 100*share.High)
			}
		}
		p.line("%s", row)
	}
}
