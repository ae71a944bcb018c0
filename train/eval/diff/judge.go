package diff

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/rlcard/rlcard/agents/advice"
	"github.com/rlcard/rlcard/agents/protocol"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/internal/stats"
	"github.com/rlcard/rlcard/train/eval"
)

// Position is a disagreement, judged from A's view on playouts that had no part in its selection.
type Position struct {
	Kind    string          `json:"kind,omitempty"`
	A       string          `json:"a"`
	B       string          `json:"b"`
	Cost    eval.Interval   `json:"cost"` // the round's reward after B's move, less that after A's
	Text    string          `json:"text"`
	Request json.RawMessage `json:"request"` // of the bot protocol
	// Test expects the moves that are about as good as the best. It is nil unless A's move is shown to be a mistake.
	Test *eval.Position `json:"-"`
}

// judge values disagreements from the mover's view.
type judge struct {
	Options
	game env.Game
}

// verdict is a disagreement, and the latest advice on it.
type verdict struct {
	*decision
	test  eval.Position
	cost  eval.Interval
	exact bool
}

// interest ranks a position by its cost, less so where most moves would do.
func (v *verdict) interest() float64 { return v.cost.Mean * math.Pow(1-v.test.Chance(), 2) }

// verdicts returns one for each decision, unless it looks like an earlier one.
func (j *judge) verdicts(decisions []*decision) (all []*verdict) {
	seen := map[string]bool{}
	for _, d := range decisions {
		if view := d.view(j.game); !seen[view.String()] {
			all, seen[view.String()] = append(all, &verdict{decision: d, test: eval.Position{Game: j.game, View: view, Generated: true}}), true
		}
	}
	return all
}

// measure judges each position on fresh playouts. The stage names their random choices too.
func (j *judge) measure(ctx context.Context, all []*verdict, stage string, playouts int) error {
	adviser := advice.New(j.game, nil)
	adviser.Player, adviser.Deals = j.Judge, max(playouts, 2)
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(j.Workers)
	var progress sync.Mutex
	done := 0
	for i, v := range all {
		group.Go(func() error {
			if err := ctx.Err(); err != nil || v.exact {
				return err
			}
			opinion, err := adviser.Advise(ctx, v.test.View, env.Nth(env.Stream(j.Seed, stage), i))
			if err != nil {
				return err
			}
			v.take(opinion, adviser.Deals)
			progress.Lock()
			defer progress.Unlock()
			done++
			j.Progress(stage, float64(done)/float64(len(all)))
			return nil
		})
	}
	return group.Wait()
}

func (v *verdict) take(opinion advice.Advice, playouts int) {
	legal := v.test.View.Legal()
	a, b := opinion.Actions[slices.Index(legal, v.a)], opinion.Actions[slices.Index(legal, v.b)]
	mean := a.Loss - b.Loss
	v.cost, v.exact, v.test.Expect = eval.Interval{Mean: mean, Low: mean, High: mean}, opinion.Exact, eval.GoodMoves(opinion)
	if !v.exact { // each margin is of a difference from the best move, so their sum covers this one
		v.cost.Low, v.cost.High = stats.Interval(mean, (a.LossMargin+b.LossMargin)/stats.Margin(1, playouts), playouts, -maxCost, maxCost)
	}
}

// narrow judges the positions, and keeps those of the most interest.
func (j *judge) narrow(ctx context.Context, all []*verdict, stage string, playouts, keep int) ([]*verdict, error) {
	if err := j.measure(ctx, all, stage, playouts); err != nil {
		return nil, err
	}
	slices.SortStableFunc(all, func(x, y *verdict) int { return cmp.Compare(y.interest(), x.interest()) })
	return all[:min(keep, len(all))], nil
}

// costliest returns the positions to show, in the order in which they were chosen.
func (j *judge) costliest(ctx context.Context, candidates []*decision) ([]Position, error) {
	kept, err := j.narrow(ctx, j.verdicts(candidates), "judging candidates", j.Playouts/16, 3*j.Positions)
	if err != nil {
		return nil, err
	}
	if kept, err = j.narrow(ctx, kept, "judging the costliest", j.Playouts/4, j.Positions); err != nil {
		return nil, err
	}
	if err := j.measure(ctx, kept, "judging them afresh", j.Playouts); err != nil {
		return nil, err
	}
	positions := make([]Position, len(kept))
	for i, v := range kept {
		if positions[i], err = j.position(v); err != nil {
			return nil, err
		}
	}
	return positions, nil
}

func (j *judge) position(v *verdict) (p Position, err error) {
	p = Position{Kind: v.kind, A: j.game.ActionName(v.a), B: j.game.ActionName(v.b), Cost: v.cost, Text: v.test.View.String()}
	if v.cost.Low > 0 && !v.test.Passes(v.a) {
		p.Test = &v.test
		p.Test.Name = fmt.Sprintf("%s: %s costs %.2f beside %s", cmp.Or(p.Kind, "move"), p.A, p.Cost.Mean, p.B)
	}
	p.Request, err = protocol.Marshal(j.game, v.test.View)
	return p, err
}

// illustrate returns the situations that came up again, costliest first, each with the clearest of its examples.
func (j *judge) illustrate(ctx context.Context, situations []*situation) ([]Situation, error) {
	all := []Situation{}
	for _, s := range situations {
		examples, err := j.narrow(ctx, j.verdicts(s.examples), "choosing examples", j.Playouts/16, 1)
		if err != nil {
			return nil, err
		}
		for _, example := range examples {
			p, err := j.position(example)
			if err != nil {
				return nil, err
			}
			all = append(all, Situation{s.String(), s.decisions, s.disagreements, s.cost(), p.A, p.B, p.Text, p.Request})
		}
	}
	slices.SortStableFunc(all, func(x, y Situation) int { return cmp.Compare(y.Cost.Mean, x.Cost.Mean) })
	return all, nil
}
