package eval

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/agents/advice"
	"github.com/rlcard/rlcard/env"
)

// Position is a test of one move. An action passes if it is not in Avoid, and is in Expect unless that is empty.
type Position struct {
	Name          string
	Game          env.Game
	View          env.View
	Expect, Avoid []env.Action
	// Generated marks a test that a program can make again. One that was edited in its file is read without it.
	Generated bool
	Line      int // of the file that it was read from
}

// Passes reports whether an action passes the test.
func (p Position) Passes(a env.Action) bool {
	return !slices.Contains(p.Avoid, a) && (len(p.Expect) == 0 || slices.Contains(p.Expect, a))
}

// Passing lists the legal actions that pass.
func (p Position) Passing() []env.Action {
	return slices.DeleteFunc(slices.Clone(p.View.Legal()), func(a env.Action) bool { return !p.Passes(a) })
}

// Chance is the probability that a random move passes.
func (p Position) Chance() float64 { return float64(len(p.Passing())) / float64(len(p.View.Legal())) }

// GoodMoves returns the actions that are about as good as the best: those that the advice cannot tell from it.
func GoodMoves(opinion advice.Advice) (moves []env.Action) {
	for _, action := range opinion.Actions {
		if action.Loss <= action.LossMargin {
			moves = append(moves, action.Move)
		}
	}
	return moves
}

// ChooseView completes a test of a position that is only partly known, from some views that it may be.
// It prefers the first in which the action of the highest value passes.
func (p *Position) ChooseView(ctx context.Context, views []env.View, seed uint64) error {
	adviser := advice.New(p.Game, nil)
	for _, view := range views[:min(len(views), advice.MaxHistories)] {
		if _, err := view.MarshalJSON(); err != nil {
			continue
		}
		there, err := adviser.Advise(ctx, view, seed)
		if err != nil {
			return err
		}
		if p.View = view; slices.ContainsFunc(there.Actions, func(x advice.Action) bool { return x.Loss == 0 && p.Passes(x.Move) }) {
			break
		}
	}
	return nil
}

// PositionsResult is how an agent fared at some test positions.
type PositionsResult struct {
	Positions int              `json:"positions"`
	Passed    int              `json:"passed"`
	Failures  []FailedPosition `json:"failures"`
	Chance    float64          `json:"chance"` // how many random moves would pass, on average
}

// FailedPosition is a test that an agent failed, and what it chose.
type FailedPosition struct {
	Line   int    `json:"line"`
	Index  int    `json:"index"` // among the positions, from 0
	Name   string `json:"name"`
	Action string `json:"action"`
}

// PositionsOptions adjusts [RunPositions].
type PositionsOptions struct {
	Seed     uint64
	Progress func(stage string, fraction float64)
}

// RunPositions asks an agent about each position. It makes the agent once for each table, and closes it.
// The agent's random choices follow from the seed and the position, so they stay the same when a file is edited.
func RunPositions(ctx context.Context, positions []Position, newAgent func(env.Game) (agents.Agent, error), o PositionsOptions) (PositionsResult, error) {
	r := PositionsResult{Failures: []FailedPosition{}}
	var tables []string
	byTable := map[string][]int{}
	for i, p := range positions {
		table := p.Game.Spec().Table.String()
		if byTable[table] = append(byTable[table], i); len(byTable[table]) == 1 {
			tables = append(tables, table)
		}
	}
	askAll := func(indices []int) error {
		agent, err := newAgent(positions[indices[0]].Game)
		if err != nil {
			return fmt.Errorf("line %d: %w", positions[indices[0]].Line, err)
		}
		defer func() { _ = agents.Close(agent) }() // its moves are all made
		for _, i := range indices {
			if o.Progress != nil {
				o.Progress("asking", float64(r.Positions)/float64(len(positions)))
			}
			p := positions[i]
			chosen, err := p.ask(ctx, agent, o.Seed)
			if err = cmp.Or(ctx.Err(), err); err != nil {
				return fmt.Errorf("line %d: %w", p.Line, err)
			}
			if r.Positions, r.Chance = r.Positions+1, r.Chance+p.Chance(); p.Passes(chosen) {
				r.Passed++
			} else {
				r.Failures = append(r.Failures, FailedPosition{p.Line, i, p.Name, p.Game.ActionName(chosen)})
			}
		}
		return nil
	}
	for _, table := range tables {
		if err := askAll(byTable[table]); err != nil {
			return r, err
		}
	}
	slices.SortFunc(r.Failures, func(x, y FailedPosition) int { return x.Index - y.Index })
	return r, nil
}

func (p Position) ask(ctx context.Context, agent agents.Agent, seed uint64) (env.Action, error) {
	rng, chosen := env.NewRand(env.Stream(seed, p.View.String())), []env.Action{p.View.Legal()[0]}
	if len(p.View.Legal()) > 1 {
		if err := agent.Act(ctx, chosen, []agents.Turn{{View: p.View, Rand: &rng}}); err != nil {
			return 0, err
		}
	}
	if !slices.Contains(p.View.Legal(), chosen[0]) {
		return 0, fmt.Errorf("the agent chose an %w", env.ErrIllegal)
	}
	return chosen[0], nil
}
