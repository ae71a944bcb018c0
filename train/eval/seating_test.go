package eval_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"testing"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/train/eval"
)

func mustMake(t *testing.T, options env.Options) env.Game {
	t.Helper()
	game, err := env.Make("ruler", options)
	if err != nil {
		t.Fatal(err)
	}
	return game
}

func TestOpponentsSitClockwiseFromTheAgentsLeft(t *testing.T) {
	t.Parallel()
	game, greedy, random := mustMake(t, nil), agents.Greedy(), agents.Random()
	var seats [][]int
	options := eval.Options{Games: 40, Opponents: []agents.Agent{random, random, random}, Each: func(o *eval.Outcome) error {
		seats = append(seats, slices.Clone(o.Seats))
		return nil
	}}
	got, err := eval.Run(t.Context(), game, greedy, nil, options)
	want, _ := eval.Run(t.Context(), game, greedy, random, eval.Options{Games: 40})
	if err != nil || got != want || fmt.Sprint(seats[:3]) != "[[0 3 4 5] [5 0 3 4] [4 5 0 3]]" {
		t.Errorf("got %+v, %v, with seats %v; want %+v", got, err, seats[:3], want)
	}
	options.Opponents = options.Opponents[1:]
	if _, err := eval.Run(t.Context(), game, greedy, nil, options); err == nil {
		t.Error("two opponents filled three seats")
	}
}

// allergic is greedy, but fails at one position.
type allergic struct{ to string }

func (a allergic) Act(_ context.Context, dst []env.Action, turns []agents.Turn) error {
	for i, turn := range turns {
		if dst[i] = turn.View.Greedy(); turn.View.String() == a.to {
			return agents.TurnError{Turn: turn, Err: io.ErrUnexpectedEOF}
		}
	}
	return nil
}

func TestAFailureNamesItsSetAndKeepsTheGamesBefore(t *testing.T) {
	t.Parallel()
	const set = 70
	game, greedy, agent := mustMake(t, env.Options{"rounds": 1}), agents.Greedy(), allergic{}
	_, _ = eval.Run(t.Context(), game, greedy, greedy, eval.Options{Games: 4, FirstSet: set, Each: func(o *eval.Outcome) error {
		e := game.New()
		e.Reset(o.Seed)
		agent.to = e.View(0).String()
		return nil
	}})
	r, err := eval.Run(t.Context(), game, agent, greedy, eval.Options{Games: 400, Workers: 1})
	var failure *eval.Failure
	if !errors.As(err, &failure) || !errors.Is(err, io.ErrUnexpectedEOF) || failure.First != set || failure.Last != set || r.Games != 200 {
		t.Errorf("got %+v, %+v", r, failure)
	}
}

func TestPromptBlocksChangeNoResult(t *testing.T) {
	t.Parallel()
	game, options := mustMake(t, nil), eval.Options{Games: 300, Workers: 3}
	want, _ := eval.Run(t.Context(), game, allergic{}, agents.Random(), options)
	options.Progress = func(string, float64) {}
	if got, err := eval.Run(t.Context(), game, allergic{}, agents.Random(), options); err != nil || got != want {
		t.Errorf("got %+v, %v; want %+v", got, err, want)
	}
}
