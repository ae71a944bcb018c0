package commands

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/rlcard/rlcard/agents"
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
	tables := map[string]bool{}
	for _, p := range positions {
		table := p.Game.Spec().Table
		if err := o.table.Admit(table); err != nil {
			return usagef("%s: line %d: %w", o.positions, p.Line, err)
		}
		tables[table.String()] = true
	}
	if len(tables) == 1 {
		report.Table = new(positions[0].Game.Spec().Table)
	}
	progress := a.newProgress()
	newAgent := func(game env.Game) (agents.Agent, error) { return agents.New(o.agent, game, a.catalog) }
	result, err := eval.RunPositions(ctx, positions, newAgent, eval.PositionsOptions{Seed: a.seed, Progress: progress.report})
	if progress.clear(); err != nil {
		return fmt.Errorf("%s: %w", o.positions, err)
	}

	report.PositionsResult = result
	report.Require = o.requirement(float64(report.Passed) / float64(report.Positions))
	if err := a.print(report, func(p *page) { report.show(p, positions) }); err != nil {
		return err
	}
	return report.Require.err(fmt.Sprintf("%d of %d passed", report.Passed, report.Positions))
}

func (r *positionsReport) show(p *page, positions []eval.Position) {
	if len(r.Failures) > 0 {
		p.line("line\tchose\tshould\tname")
	}
	for _, failure := range r.Failures {
		position := positions[failure.Index]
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
	p.line("Random moves would pass %.1f of them (%.1f%%).", r.Chance, 100*r.Chance/float64(r.Positions))
}
