package agents_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/agents/solver"
	"github.com/rlcard/rlcard/env"
)

// mostlyGreedy gives the greedy move 90%, and shares the rest among all the moves.
type mostlyGreedy struct{ agents.Agent }

func (mostlyGreedy) Probabilities(_ context.Context, views []env.View) (all [][]float32, _ error) {
	for _, view := range views {
		legal := view.Legal()
		p := slices.Repeat([]float32{0.1 / float32(len(legal))}, len(legal))
		p[slices.Index(legal, view.Greedy())] += 0.9
		all = append(all, p)
	}
	return all, nil
}

func init() {
	agents.Register("mostly-greedy", func(string, env.Game, agents.Options) (agents.Agent, error) {
		return mostlyGreedy{agents.Greedy()}, nil
	})
}

func overGreedy(horizon int) string {
	return fmt.Sprint("search:model=mostly-greedy,playouts=32,horizon=", horizon)
}

func newAgent(t testing.TB, name string, game env.Game) agents.Agent {
	t.Helper()
	agent, err := agents.New(name, game, agents.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return agent
}

// play seats a search among greedy players, and returns how much more than greedy
// it earns in a game. It shows each of its moves to check.
func play(t *testing.T, agent, name string, options env.Options, games int, check func(env.View, env.Action)) (gain float64) {
	t.Helper()
	game := table(t, name, options)
	s := newAgent(t, agent, game)
	e, rng, players := game.New(), env.NewRand(1), game.Spec().Players
	for g := range games * players { // each deal from every seat, so that greedy would earn 0
		for e.Reset(uint64(g / players)); e.Player() != env.Nobody; {
			view := e.View(e.Player())
			move := view.Greedy()
			if e.Player() == g%players && len(view.Legal()) > 1 {
				chosen := []env.Action{0}
				if err := s.Act(t.Context(), chosen, []agents.Turn{{View: view, Rand: &rng}}); err != nil {
					t.Fatal(err)
				}
				move = chosen[0]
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
	houseRules := env.Options{"ranks": 6, "rounds": 1, "variants": []string{"president", "re-enter", "revolution"}}
	if gain := play(t, overGreedy(100), "ruler", houseRules, 20, anything); gain < 0.1 {
		t.Errorf("Ruler with house rules: it gains %.3f", gain)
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
		game, rng := table(t, "ruler", env.Options{"players": players}), env.NewRand(1)
		turns := []agents.Turn{{View: game.New().View(0), Rand: &rng}}
		if err := newAgent(t, overGreedy(100), game).Act(ctx, []env.Action{0}, turns); !errors.Is(err, context.Canceled) {
			t.Errorf("%d players: %v", players, err)
		}
	}
}
