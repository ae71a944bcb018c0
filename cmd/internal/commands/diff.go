package commands

import (
	"cmp"
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rlcard/rlcard/internal/settings"
	"github.com/rlcard/rlcard/internal/words"
	"github.com/rlcard/rlcard/train/eval/diff"
)

type diffOptions struct {
	diff.Options
	table *settings.Table
	judge string
}

func (a *app) diffCommand() *cobra.Command {
	o := diffOptions{Options: diff.Options{Candidates: diff.DefaultCandidates, Positions: diff.DefaultPositions, Playouts: diff.DefaultPlayouts}}
	command := &cobra.Command{
		Use:   "diff A B",
		Short: "Show where one agent's moves cost most, next to another's",
		Long: `Play A among copies of B, and find where B would have moved otherwise. Both moves
are played out on guesses of the hidden cards. The positions where A's move costs
most are shown, each measured afresh. Swap the agents to see where B loses.`,
		Example: `  rlcard diff greedy heuristic
  rlcard diff "exec:python3 bot.py" heuristic --positions 20 --json`,
		RunE: func(command *cobra.Command, names []string) error {
			return a.diff(command.Context(), &o, names, command.Flags().Changed("games"))
		},
	}
	flags := command.Flags()
	flags.Var(settings.Count(&o.Games), "games", "games to look for disagreements in (default 500, or fewer long ones)")
	flags.Var(settings.Count(&o.Candidates), "candidates", "disagreements to play out, drawn at random")
	flags.Var(settings.Count(&o.Positions), "positions", "positions to show")
	flags.Var(settings.Count(&o.Playouts), "playouts", "playouts of each move at a position that is shown")
	flags.StringVar(&o.judge, "judge", "", "the agent in every seat of the playouts (default B)")
	o.table = settings.BindTable(flags)
	return command
}

func (a *app) diff(ctx context.Context, o *diffOptions, names []string, gamesGiven bool) error {
	if len(names) != 2 {
		return usagef("name two agents, as in: rlcard diff greedy heuristic")
	}
	names = append(names, cmp.Or(o.judge, names[1]))
	game, err := gameFor(o.table, names...)
	if err != nil {
		return err
	}
	if !gamesGiven {
		o.Games = max(settings.DefaultGames(game.Spec())/20, game.Spec().Players)
	}
	if err := o.Check(); err != nil {
		return usagef("--%w", err)
	}
	players, err := a.newLineup(game, names...)
	if err != nil {
		return err
	}
	defer players.close()

	progress := a.newProgress()
	o.A, o.B, o.Judge, o.Seed, o.Workers = players[0], players[1], players[2], a.seed, a.workers
	o.Progress = func(fraction float64, stage string) { progress.update(fraction, func() string { return stage }) }
	result, err := diff.Run(ctx, game, o.Options)
	progress.clear()
	if err != nil {
		return err
	}
	return a.print(result, func(p *page) {
		p.line("A is %s and B is %s, in %s of %v\n", names[0], names[1], words.Plural(result.Games, "game"), game.Spec().Table)
		showDiff(p, result, names[2])
	})
}

func showDiff(p *page, r diff.Result, judge string) {
	switch {
	case r.Decisions == 0:
		p.line("A never had a choice: raise --games, or try another table.")
		return
	case r.Disagreements == 0:
		p.line("They never disagree, in A's %s.", words.Plural(r.Decisions, "decision"))
		return
	}
	p.line("they disagree\t%s of A's %s", formatShare(r.Rate), words.Plural(r.Decisions, "decision"))
	p.line("mean cost\t%s over %d of those", formatScore(r.MeanCost), r.Candidates)
	for i, position := range r.Positions {
		doubt := ""
		if position.Cost.Low <= 0 {
			doubt = ", not shown to be a mistake"
		}
		p.line("\n%d. A chose %s, B chose %s. Cost %s%s", i+1, position.A, position.B, formatScore(position.Cost), doubt)
		p.line("   %s", strings.ReplaceAll(position.Text, "\n", "\n   "))
	}
	p.line("\nA cost is what A's move loses in that round, with its 95%% interval.")
	p.line("Each position's is from %d fresh playouts of both moves by %s.", r.Playouts, judge)
}
