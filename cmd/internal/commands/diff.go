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
		Short: "Show where one agent loses points to another",
		Long: `Play A among copies of B, and find where B would have moved otherwise. Each such move
is played out on the true deal, so the costs add up to the gap between the two. They
are shown by kind of decision and by situation, with the costliest positions, which
are judged from A's view alone. Swap the agents to see where B loses.`,
		Example: `  rlcard diff greedy heuristic
  rlcard diff "exec:python3 bot.py" heuristic --positions 20 --save tests.jsonl`,
		RunE: func(command *cobra.Command, names []string) error {
			return a.diff(command.Context(), &o, names, command.Flags().Changed("games"))
		},
	}
	flags := command.Flags()
	flags.Var(settings.Count(&o.Games), "games", "games to measure on, after as many to find situations in (default enough for a total within 0.02)")
	flags.Var(settings.Count(&o.Positions), "positions", "how many positions to show (a count, not a file)")
	flags.Var(settings.Count(&o.Candidates), "candidates", "disagreements to choose those positions from")
	flags.Var(settings.Count(&o.Playouts), "playouts", "playouts of each move at a position that is shown")
	flags.StringVar(&o.judge, "judge", "", "the agent in every seat of those playouts (default B)")
	flags.StringVar(&o.save, "save", "", "write the positions to this `file`, as tests for eval --positions")
	o.table = settings.BindTable(flags)
	return command
}

func (a *app) diff(ctx context.Context, o *diffOptions, names []string, gamesGiven bool) error {
	if len(names) != 2 {
		return usagef("name two agents, as in: %s", commandLine("diff", "random", "greedy"))
	}
	if o.save == "-" {
		return usagef("diff prints its result, so --save needs a file")
	}
	names = append(names, cmp.Or(o.judge, names[1]))
	game, err := gameFor(o.table, names...)
	if err != nil {
		return err
	}
	if gamesGiven && o.Games < 1 {
		return usagef("--games must be at least 1")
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
	o.Progress = progress.report
	progress.report("finding situations", 0)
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
	return a.savePositions(o.save, result.Positions, names[2])
}

// savePositions writes as tests the positions at which A's move is shown to be a mistake. With none, it leaves an older file alone.
func (a *app) savePositions(path string, positions []diff.Position, judge string) error {
	var file bytes.Buffer
	saved, chance := 0, 0.0
	for _, p := range positions {
		if p.Test == nil {
			continue
		}
		p.Test.Name += ", by " + judge
		if err := p.Test.Write(&file); err != nil {
			return err
		}
		saved, chance = saved+1, chance+p.Test.Chance()
	}
	if saved == 0 {
		a.catalog.Notice("no move is shown to be a mistake, so there is nothing to save in " + path)
		return nil
	}
	if err := a.checkOutput(path, generatedTests); err != nil { // a test may have been added meanwhile
		return fmt.Errorf("--save: %w", err)
	}
	if err := store.WriteFile(path, file.Bytes()); err != nil {
		return fmt.Errorf("--save: %w", err)
	}
	a.say("Saved %s in %s. Random moves would pass %.1f.", words.Plural(saved, "position"), path, chance)
	if left := len(positions) - saved; left > 0 {
		a.catalog.Notice(fmt.Sprintf("%d more are left out, since A's move is not shown to be a mistake: raise --playouts or --candidates", left))
	}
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
	p.line("A's score\t%s", formatScore(r.Score))
	p.line("they disagree\t%s of A's %s", formatShare(r.Rate), words.Plural(r.Decisions, "decision"))
	showLosses(p, r)
	if len(r.BySituation) > 0 {
		p.line("\nThe costliest situations")
	}
	for i, s := range r.BySituation {
		p.line("\n%d. %s.", i+1, s.Situation)
		p.line("   %d of the %d times that A does so, for %s a round.", s.Disagreements, s.Decisions, formatScore(s.Cost))
		p.line("   For example, A chose %s and B chose %s:\n%s", s.A, s.B, indent(s.Text))
	}
	if len(r.Positions) > 0 {
		p.line("\nThe costliest positions, each judged from A's view by %d playouts of %s, to the end of the round", r.Playouts, judge)
	}
	for i, position := range r.Positions {
		p.line("\n%d. A chose %s, B chose %s. Cost %s%s", i+1, position.A, position.B, formatScore(position.Cost), doubt(position))
		p.line("%s", indent(position.Text))
	}
}

func indent(text string) string { return "   " + strings.ReplaceAll(text, "\n", "\n   ") }
