package commands

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/internal/words"
	"github.com/rlcard/rlcard/train/eval"
)

// positionsReport is what eval --positions prints.
type positionsReport struct {
	eval.PositionsResult
	Agent   string       `json:"agent"`
	File    string       `json:"file"`
	Table   *env.Table   `json:"table,omitempty"` // if all the positions have the same
	Seed    uint64       `json:"seed"`
	Version string       `json:"version"`
	Require *requirement `json:"require,omitempty"`
}

func (a *app) evalPositions(ctx context.Context, o *evalOptions) error {
	for _, flag := range []string{"against", "opponent", "versus", "games", "precision", "sprt", "deals", "first-set", "record"} {
		if o.flags.Changed(flag) {
			return usagef("--positions plays no games, so drop --%s", flag)
		}
	}
	if o.require < 0 || o.require > 1 {
		return usagef("with --positions, --require is the share that must pass: from 0 to 1, not %v", o.require)
	}
	var positions []eval.Position
	if err := a.withInput(ctx, o.positions, func(in io.Reader) (err error) {
		positions, err = eval.ReadPositions(in)
		return err
	}); err != nil {
		return err
	}

	report := positionsReport{Agent: o.agent, File: o.positions, Seed: a.seed, Version: version}
	report.Failures = []eval.FailedPosition{}
	byTable, byLine := map[string][]eval.Position{}, map[int]eval.Position{}
	for _, p := range positions {
		table := p.Game.Spec().Table
		if err := o.table.Admit(table); err != nil {
			return usagef("%s: line %d: %w", o.positions, p.Line, err)
		}
		byTable[table.String()], byLine[p.Line] = append(byTable[table.String()], p), p
	}
	if len(byTable) == 1 {
		report.Table = new(positions[0].Game.Spec().Table)
	}
	for _, table := range slices.Sorted(maps.Keys(byTable)) {
		if err := a.askAtTable(ctx, &report, byTable[table], len(positions)); err != nil {
			return err
		}
	}
	slices.SortFunc(report.Failures, func(x, y eval.FailedPosition) int { return x.Line - y.Line })

	report.Require = o.requirement(float64(report.Passed) / float64(report.Positions))
	if err := a.print(report, func(p *page) { report.show(p, byLine) }); err != nil {
		return err
	}
	return report.Require.err(fmt.Sprintf("%d of %d passed", report.Passed, report.Positions))
}

// askAtTable starts the agent for some positions of one table, and adds its answers to the report.
func (a *app) askAtTable(ctx context.Context, r *positionsReport, positions []eval.Position, total int) error {
	players, err := a.newLineup(positions[0].Game, r.Agent)
	if err != nil {
		return fmt.Errorf("for line %d of %s: %w", positions[0].Line, r.File, err)
	}
	defer players.close()
	progress := a.newProgress()
	defer progress.clear()
	for _, p := range positions {
		progress.report("asking", float64(r.Positions)/float64(total))
		if err := cmp.Or(ctx.Err(), r.Add(ctx, p, players[0], a.seed)); err != nil {
			return fmt.Errorf("%s: line %d: %w", r.File, p.Line, err)
		}
	}
	return nil
}

func (r *positionsReport) show(p *page, byLine map[int]eval.Position) {
	if len(r.Failures) > 0 {
		p.line("line\tchose\tshould\tname")
	}
	for _, failure := range r.Failures {
		position := byLine[failure.Line]
		verb, actions := "choose", position.Expect
		if len(actions) == 0 {
			verb, actions = "avoid", position.Avoid
		}
		p.line("%d\t%s\t%s %s\t%s", failure.Line, failure.Action, verb, strings.Join(env.Names(position.Game, actions), " or "), failure.Name)
	}
	if len(r.Failures) > 0 {
		p.line("")
	}
	p.line("%s passes %d of the %s in %s (%.1f%%).",
		r.Agent, r.Passed, words.Plural(r.Positions, "position"), r.File, 100*float64(r.Passed)/float64(r.Positions))
}
