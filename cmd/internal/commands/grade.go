package commands

import (
	"context"

	"github.com/rlcard/rlcard/agents/solver"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/train/eval"
)

// grades is how an agent did in the won positions that offered it a choice.
type grades struct {
	Games      int           `json:"games"`
	Positions  int           `json:"won_positions"`
	Thrown     int           `json:"thrown_away"`
	Kept       eval.Interval `json:"kept"`        // the share of those positions
	RoundsKept eval.Interval `json:"rounds_kept"` // the share of the rounds with any, in which none was thrown away
	Score      eval.Interval `json:"score"`
}

// marks counts the won positions of some games, and the rounds that had any.
type marks struct{ positions, kept, rounds, roundsKept int }

func (a *app) grade(ctx context.Context, o *solveOptions, game env.Game) error {
	games, err := o.games.at(game)
	if err != nil {
		return err
	}
	if !o.flags.Changed("games") {
		games = max(games/10, 2)
	}
	players, err := a.newLineup(game, o.grade, o.against)
	if err != nil {
		return err
	}
	defer players.close()

	var result grades
	var set marks // each set of deals is one sample
	var kept, roundsKept eval.Tally
	s, progress := solver.New(solver.Options{}), a.newProgress()
	played, err := eval.Run(ctx, game, players[0], players[1], eval.Options{
		Games: games, Seed: a.seed, Workers: a.workers,
		Each: func(outcome *eval.Outcome) error {
			progress.games(outcome.Game, games)
			err := set.add(ctx, s, game, outcome)
			if outcome.Game%2 == 1 {
				kept.Add(float64(set.kept), float64(set.positions))
				roundsKept.Add(float64(set.roundsKept), float64(set.rounds))
				result.Positions, result.Thrown, set = result.Positions+set.positions, result.Thrown+set.positions-set.kept, marks{}
			}
			return err
		},
	})
	progress.clear()
	if err != nil {
		return err
	}
	result.Games, result.Score, result.Kept, result.RoundsKept = played.Games, played.Score, kept.Interval(0, 1), roundsKept.Interval(0, 1)
	return a.print(result, func(p *page) {
		p.line("%s against %s at %v, %d games", o.grade, o.against, game.Spec().Table, result.Games)
		p.line("It threw away %d of the %d won positions in which it had a choice.\n", result.Thrown, result.Positions)
		p.line("\tmean [95%% interval]")
		p.line("won positions kept\t%s", formatShare(result.Kept))
		p.line("won rounds without a slip\t%s", formatShare(result.RoundsKept))
		p.line("score\t%s", formatScore(result.Score))
	})
}

// add replays a game, and marks each choice of the graded agent.
func (m *marks) add(ctx context.Context, s *solver.Solver, game env.Game, outcome *eval.Outcome) error {
	met, thrown := map[int]bool{}, map[int]bool{} // by round
	for d := range outcome.Replay(game.New()) {
		if outcome.Seats[d.View.Player()] != 0 {
			continue
		}
		before := *m
		if err := m.mark(ctx, s, d.View, d.Action); err != nil {
			return err
		}
		if m.positions > before.positions {
			if met[d.Round] = true; m.kept == before.kept {
				thrown[d.Round] = true
			}
		}
	}
	m.rounds, m.roundsKept = m.rounds+len(met), m.roundsKept+len(met)-len(thrown)
	return nil
}

func (m *marks) mark(ctx context.Context, s *solver.Solver, view env.View, move env.Action) error {
	position, _ := solver.PositionOf(view) // two players hide nothing
	if won, err := s.Wins(ctx, position); !won {
		return err
	}
	first, err := s.First(ctx, position, []env.Action{move})
	m.positions++
	if first == 0 {
		m.kept++
	}
	return err
}
