package report

import (
	"errors"
	"math"
	"testing"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/models/nn"
	"github.com/rlcard/rlcard/train"
)

func mustMake(t *testing.T, name string, options env.Options) env.Game {
	t.Helper()
	game, err := env.Make(name, options)
	if err != nil {
		t.Fatal(err)
	}
	return game
}

func mustWatch(t *testing.T, game env.Game, agent agents.Agent) conduct {
	t.Helper()
	c, err := watch(t.Context(), game, agent, Options{Games: 200})
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// timid passes whenever it may, and otherwise plays its weakest action.
var timid = agents.Func(func(view env.View, _ *env.Rand) env.Action { return view.Legal()[0] })

func TestHabitsOfKnownPolicies(t *testing.T) {
	const unchecked = -1
	ruler, ladder := mustMake(t, "ruler", nil), mustMake(t, "ladder", env.Options{"variants": []string{"speed", "adjustable", "multi"}})
	for name, c := range map[string]struct {
		conduct
		want []float64
	}{
		"greedy at Ruler":  {mustWatch(t, ruler, agents.Greedy()), []float64{1, 0, 0, unchecked, 1}},
		"timid at Ruler":   {mustWatch(t, ruler, timid), []float64{1, 1, 1, math.NaN(), 1}},
		"greedy at Ladder": {mustWatch(t, ladder, agents.Greedy()), []float64{0, 0, 0}},
		"timid at Ladder":  {mustWatch(t, ladder, timid), []float64{1, 1, 1}},
		"any other game":   {mustWatch(t, struct{ env.Game }{ladder}, agents.Greedy()), []float64{1}},
	} {
		for i, want := range c.want {
			if got := c.habits[i].shares(0)[0]; want != unchecked && got.Mean != want && (known(got) || !math.IsNaN(want)) {
				t.Errorf("%s: %q is %v, want %v", name, c.habits[i].Name, got, want)
			}
		}
		if len(c.habits[len(c.want)].figures()) == 0 {
			t.Errorf("%s has no pictures", name)
		}
	}
}

func TestGreedyAlwaysLeadsAndGivesItsTwos(t *testing.T) {
	for _, h := range mustWatch(t, mustMake(t, "ruler", env.Options{"ranks": 9}), agents.Greedy()).habits[5:7] {
		heat, twos := h.figures()[0].Heat, h.shares(0)[0]
		if singles := heat.Rows[0]; singles[0].Text != "single" || len(heat.Head) != 10 || heat.Head[9] != "10" || singles[1].Text != "100" || singles[9].Text != "0" || twos.Low == 1 {
			t.Errorf("%s: got %v, and a two %v", h.Name, heat, twos)
		}
	}
}

func TestAHugeNetworkIsWatchedOnlyIfAskedFor(t *testing.T) {
	spec := mustMake(t, "ruler", env.Options{"players": 20}).Spec()
	network, err := nn.New(nn.Shape{Inputs: spec.Observation, Hidden: []int{1024, 1024}, Actions: spec.Actions, Features: spec.Features}, 1)
	if err != nil {
		t.Fatal(err)
	}
	network.Label = nn.Label{Game: "ruler", Encoding: spec.Encoding}
	r := Run{Config: train.Config{Table: spec.Table}, Network: network}
	if _, err := r.watch(t.Context(), Options{}); !errors.Is(err, errTooMuchWork) {
		t.Errorf("unasked: got %v", err)
	}
	if c, err := r.watch(t.Context(), Options{Games: 1}); err != nil || c.games != 1 {
		t.Errorf("asked: got %d games, %v", c.games, err)
	}
}
