package solve

import (
	"context"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/agents/solver"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/train/eval"
)

// Grades is how an agent did in the won positions that offered it a choice.
type Grades struct {
	Games      int           `json:"games"`
	Positions  int           `json:"won_positions"`
	Thrown     int           `json:"thrown_away"`
	Kept       eval.Interval `json:"kept"`        // the share of those positions
	RoundsKept eval.Interval `json:"rounds_kept"` // the share of the rounds with any, in which none was thrown away
	Score      eval.Interval `json:"score"`
}

// Grade plays an agent against another, as eval.Run does, and counts the won positions that it throws away.
func Grade(ctx context.Context, game env.Game, agent, against agents.Agent, options eval.Options) (g Grades, err error) {
	if _, err := solver.OpeningOf(game); err != nil {
		return g, err
	}
	var set marks // each set of deals is one sample
	var kept, roundsKept eval.Tally
	s := solver.New(solver.Options{})
	options.Each = func(outcome *eval.Outcome) error {
		err := set.add(ctx, s, game, outcome)
		if outcome.Game%2 == 1 {
			kept.Add(float64(set.positions-set.thrown), float64(set.positions))
			roundsKept.Add(float64(set.rounds-set.roundsThrown), float64(set.rounds))
			g.Positions, g.Thrown, set = g.Positions+set.positions, g.Thrown+set.thrown, marks{}
		}
		return err
	}
	played, err := eval.Run(ctx, game, agent, against, options)
	g.Games, g.Score, g.Kept, g.RoundsKept = played.Games, played.Score, kept.Interval(0, 1), roundsKept.Interval(0, 1)
	return g, err
}

// marks counts the won positions of some games, and the rounds that had any.
type marks struct{ positions, thrown, rounds, roundsThrown int }

// add replays a game, and marks each choice of the graded agent.
func (m *marks) add(ctx context.Context, s *solver.Solver, game env.Game, outcome *eval.Outcome) error {
	met, thrown := map[int]bool{}, map[int]bool{} // by round
	for d := range outcome.Replay(game.New()) {
		if outcome.Seats[d.View.Player()] != 0 {
			continue
		}
		position, _ := solver.PositionOf(d.View) // two players hide nothing
		if won, err := s.Wins(ctx, position); err != nil {
			return err
		} else if !won {
			continue
		}
		winning, err := s.First(ctx, position, []env.Action{d.Action})
		if err != nil {
			return err
		}
		if m.positions, met[d.Round] = m.positions+1, true; winning != 0 {
			m.thrown, thrown[d.Round] = m.thrown+1, true
		}
	}
	m.rounds, m.roundsThrown = m.rounds+len(met), m.roundsThrown+len(thrown)
	return nil
}
