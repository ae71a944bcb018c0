package search_test

import (
	"context"
	"errors"
	"slices"
	"testing"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/agents/internal/lookahead"
	"github.com/rlcard/rlcard/agents/internal/search"
	"github.com/rlcard/rlcard/agents/solver"
	"github.com/rlcard/rlcard/env"
)

// mostlyGreedy gives the greedy move 90%, and shares the rest among all the moves.
func mostlyGreedy(_ context.Context, views []env.View) (all [][]float32, _ error) {
	for _, view := range views {
		legal := view.Legal()
		p := slices.Repeat([]float32{0.1 / float32(len(legal))}, len(legal))
		p[slices.Index(legal, view.Greedy())] += 0.9
		all = append(all, p)
	}
	return all, nil
}

func overGreedy(horizon int) *search.Search {
	return search.New(mostlyGreedy, lookahead.Acting(agents.Greedy().Act), search.Limits{Playouts: search.MinPlayouts, Horizon: horizon})
}

// play seats a search among greedy players, and returns how much more than greedy
// it earns in a game. It shows each of its moves to check.
func play(t *testing.T, s *search.Search, name string, options env.Options, games int, check func(env.View, env.Action)) (gain float64) {
	t.Helper()
	game, err := env.Make(name, options)
	if err != nil {
		t.Fatal(err)
	}
	e, rng, players := game.New(), env.NewRand(1), game.Spec().Players
	for g := range games * players { // each deal from every seat, so that greedy would earn 0
		for e.Reset(uint64(g / players)); e.Player() != env.Nobody; {
			view := e.View(e.Player())
			move := view.Greedy()
			if e.Player() == g%players && len(view.Legal()) > 1 {
				p, err := s.Consider(t.Context(), view, &rng)
				if err != nil {
					t.Fatal(err)
				}
				move = view.Legal()[slices.Index(p, slices.Max(p))]
				check(view, move)
			}
			result, err := e.Step(move)
			if err != nil {
				t.Fatal(err)
			}
			gain += result.Rewards[g%players]
		}
	}
	return gain / float64(games*players*game.Spec().Rounds)
}

func TestSearchImprovesOnItsModel(t *testing.T) {
	anything := func(env.View, env.Action) {}
	if gain := play(t, overGreedy(100), "ruler", env.Options{"ranks": 6, "rounds": 2}, 10, anything); gain < 0.25 {
		t.Errorf("Ruler: it gains %.3f", gain)
	}
	if gain := play(t, overGreedy(100), "ladder", env.Options{"players": 2, "hand": 5, "variants": []string{"multi", "scored"}}, 15, anything); gain < 0.1 {
		t.Errorf("Ladder: it gains %.3f", gain)
	}
}

func TestBeyondItsHorizonSearchPlaysTheModelAndExactEndgames(t *testing.T) {
	exact, corrected := solver.New(solver.Options{}), 0
	play(t, overGreedy(0), "ruler", env.Options{"players": 3, "ranks": 6}, 15, func(view env.View, move env.Action) {
		position, open := solver.PositionOf(view)
		if !open {
			if move != view.Greedy() {
				t.Errorf("it left the model in\n%v", view)
			}
			return
		}
		winning, err := exact.Winning(t.Context(), position)
		if err != nil || len(winning) > 0 && !slices.Contains(winning, move) {
			t.Errorf("it threw away a win (%v) in\n%v", err, view)
		}
		if len(winning) > 0 && move != view.Greedy() {
			corrected++
		}
	})
	if corrected == 0 {
		t.Error("no endgame needed the solver")
	}
}

func TestSearchCanBeCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, players := range []int{2, 4} {
		game, err := env.Make("ruler", env.Options{"players": players})
		if err != nil {
			t.Fatal(err)
		}
		rng := env.NewRand(1)
		if _, err := overGreedy(100).Consider(ctx, game.New().View(0), &rng); !errors.Is(err, context.Canceled) {
			t.Errorf("%d players: %v", players, err)
		}
	}
}
