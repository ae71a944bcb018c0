package commands

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rlcard/rlcard/internal/settings"
	"github.com/rlcard/rlcard/internal/store"
	"github.com/rlcard/rlcard/internal/words"
	"github.com/rlcard/rlcard/train/eval/diff"
)

type diffOptions struct {
	diff.Options
	table       *settings.Table
	judge, save string
}

func (a *app) diffCommand() *cobra.Command {
	o := diffOptions{Options: diff.Options{Candidates: diff.DefaultCandidates, Positions: diff.DefaultPositions, Playouts: diff.DefaultPlayouts}}
	command := &cobra.Command{
		Use:   "diff A B",
		Short: "Show where one agent's moves cost most, next to another's",
		Long: `Play A among copies of B, and find where B would have moved otherwise. Both moves
are played out on samples of the hidden cards. The costs are added up by kind of
decision, and the costliest positions are shown. Swap the agents to see where B loses.`,
		Example: `  rlcard diff greedy heuristic
  rlcard diff "exec:python3 bot.py" heuristic --positions 20 --save tests.jsonl`,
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
	flags.StringVar(&o.save, "save", "", "write the positions to this `file`, as tests for eval --positions")
	o.table = settings.BindTable(flags)
	return command
}

func (a *app) diff(ctx context.Context, o *diffOptions, names []string, gamesGiven bool) error {
	if len(names) != 2 {
		return usagef("name two agents, as in: rlcard diff greedy heuristic")
	}
	if o.save == "-" {
		return usagef("diff prints its result, so --save needs a file")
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
	o.Progress = func(fraction float64, stage string) { progress.report(stage, fraction) }
	o.Progress(0, "games")
	result, err := diff.Run(ctx, game, o.Options)
	progress.clear()
	if err != nil {
		return err
	}
	if err := a.print(result, func(p *page) {
		p.line("A is %s and B is %s, in %s of %v\n", names[0], names[1], words.Plural(result.Games, "game"), game.Spec().Table)
		showDiff(p, result, names[2])
	}); err != nil || o.save == "" {
		return err
	}
	return a.savePositions(o.save, result.Positions, names[1])
}

// savePositions writes diff's positions as tests. With none, it leaves an older file alone.
func (a *app) savePositions(path string, positions []diff.Position, better string) error {
	if len(positions) == 0 {
		a.catalog.Notice("there are no positions to save in " + path)
		return nil
	}
	var file bytes.Buffer
	for i, p := range positions {
		p.Test.Name = fmt.Sprintf("%s: %s costs %.2f beside %s, by %s%s", cmp.Or(p.Kind, "move"), p.A, p.Cost.Mean, p.B, better, doubt(p))
		if doubt(p) != "" {
			a.catalog.Notice(fmt.Sprintf("line %d of %s is not shown to be a mistake: delete it, or raise --playouts", i+1, path))
		}
		if err := p.Test.Write(&file); err != nil {
			return err
		}
	}
	if err := store.WriteFile(path, file.Bytes()); err != nil {
		return fmt.Errorf("--save: %w", err)
	}
	a.say("Saved %s in %s", words.Plural(len(positions), "position"), path)
	return nil
}

func doubt(p diff.Position) string {
	if p.Cost.Low <= 0 {
		return ", not shown to be a mistake"
	}
	return ""
}

// showLosses prints a row for each kind of decision, and one for them all.
func showLosses(p *page, r diff.Result) {
	staged := r.Total.Early != nil || r.Total.Late != nil
	row := func(cells ...string) {
		if !staged {
			cells = cells[:len(cells)-2]
		}
		p.line("%s", strings.Join(cells, "\t"))
	}
	row("\ndecision", "disagree", "points lost a round", "early", "late")
	for _, l := range append(slices.Clone(r.ByKind), r.Total) {
		row(cmp.Or(l.Kind, "all"), fmt.Sprintf("%d of %d", l.Disagreements, l.Decisions),
			formatScore(l.Cost), formatAnyScore(l.Early), formatAnyScore(l.Late))
	}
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
	showLosses(p, r)
	for i, position := range r.Positions {
		p.line("\n%d. A chose %s, B chose %s. Cost %s%s", i+1, position.A, position.B, formatScore(position.Cost), doubt(position))
		p.line("   %s", strings.ReplaceAll(position.Text, "\n", "\n   "))
	}
	p.line("\nA cost is what A's move loses in that round, with its 95%% interval.")
	p.line("Each position's is from %d fresh playouts of both moves by %s.", r.Playouts, judge)
}
