package heuristic_test

import (
	"slices"
	"testing"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/agents/solver"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/ruler"
	"github.com/rlcard/rlcard/train/eval"
)

func seat(t *testing.T, options env.Options, names ...string) (game env.Game, all []agents.Agent) {
	t.Helper()
	game, err := env.Make("ruler", options)
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range names {
		agent, err := agents.New(name, game, agents.Options{})
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, agent)
	}
	return game, all
}

func TestTheExpertBeatsTheHeuristic(t *testing.T) {
	t.Parallel()
	for _, options := range []env.Options{nil, {"players": 2}, {"players": 6}, {"variants": []string{"president", "revolution"}}} {
		game, players := seat(t, options, "expert", "heuristic")
		if result, err := eval.Run(t.Context(), game, players[0], players[1], eval.Options{Games: 600, Seed: 1}); err != nil || result.Score.Low <= 0 {
			t.Errorf("%v: scored %v, %v", game.Spec().Table, result.Score, err)
		}
	}
}

func TestTheExpertKeepsNearlyEveryWinInADuel(t *testing.T) {
	t.Parallel()
	game, players := seat(t, env.Options{"players": 2, "ranks": 7, "rounds": 1}, "expert", "expert:duel=0")
	exact, thrownAway := solver.New(solver.Options{}), map[int]int{}
	for e, seed := game.New(), uint64(0); seed < 200; seed++ {
		for e.Reset(seed); e.Player() != env.Nobody; _, _ = e.Step(e.View(e.Player()).Greedy()) {
			view := e.View(e.Player()).(*ruler.View)
			position, _ := solver.PositionOf(view)
			winning, err := exact.Winning(t.Context(), position)
			if err != nil {
				t.Fatal(err)
			}
			for i, player := range players {
				if len(winning) > 0 && !slices.Contains(winning, player.(agents.Func)(view, nil)) {
					thrownAway[i]++
				}
			}
		}
	}
	if 3*thrownAway[0] >= thrownAway[1] {
		t.Errorf("it threw away %d wins, and %d without counting answers", thrownAway[0], thrownAway[1])
	}
}
