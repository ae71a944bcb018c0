package advice_test

import (
	"math"
	"reflect"
	"testing"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/agents/advice"
	"github.com/rlcard/rlcard/env"
)

func opening(t *testing.T, name string, options env.Options) (env.Game, env.View) {
	t.Helper()
	game, err := env.Make(name, options)
	if err != nil {
		t.Fatal(err)
	}
	e := game.New()
	for len(e.Legal()) == 1 {
		if _, err := e.Step(e.Legal()[0]); err != nil {
			t.Fatal(err)
		}
	}
	return game, e.View(e.Player())
}

func advise(t *testing.T, game env.Game, agent agents.Agent, view env.View) advice.Advice {
	t.Helper()
	adviser := advice.New(game, agent)
	adviser.Deals = 20
	a, err := adviser.Advise(t.Context(), view, 1)
	if err != nil {
		t.Fatal(err)
	}
	return a
}

func TestAdviceSpeaksForTheAgent(t *testing.T) {
	for name, options := range map[string]env.Options{"ruler": nil, "ladder": {"variants": []string{"multi", "speed"}}} {
		game, view := opening(t, name, options)
		greedy, random := advise(t, game, agents.Greedy(), view), advise(t, game, agents.Random(), view)
		if greedy.Move != view.Greedy() || greedy.Exact {
			t.Errorf("%s: greedy advises %+v", name, greedy)
		}
		for i, a := range greedy.Actions {
			if a.Move != view.Legal()[i] || (a.Probability == 1) != (a.Move == greedy.Move) || a.Low > a.Value || a.Value > a.High || a.Low == a.High {
				t.Errorf("%s: greedy says %+v", name, a)
			}
			if r := random.Actions[i]; math.Abs(r.Probability-1/float64(len(view.Legal()))) > 0.02 || r.Value != a.Value {
				t.Errorf("%s: random says %+v, and greedy %+v", name, r, a)
			}
		}
		if first, again := advise(t, game, nil, view), advise(t, game, nil, view); !reflect.DeepEqual(first, again) {
			t.Errorf("%s: the same seed gave %+v, then %+v", name, first, again)
		}
	}
}

func TestAdviceIsExactBetweenTwoPlayers(t *testing.T) {
	game, view := opening(t, "ruler", env.Options{"players": 2, "ranks": 5})
	a := advise(t, game, nil, view)
	for _, action := range a.Actions {
		if !a.Exact || math.Abs(action.Value) != 1 || action.Low != action.High {
			t.Fatalf("got %+v", a)
		}
	}
}

func TestTheIntervalsCover(t *testing.T) {
	game, view := opening(t, "ruler", env.Options{"ranks": 5})
	adviser := advice.New(game, agents.Greedy())
	adviser.Player, adviser.Deals = agents.Greedy(), 10_000
	truth, err := adviser.Advise(t.Context(), view, 0)
	covered, all := 0.0, 0.0
	for seed := uint64(1); seed <= 200 && err == nil; seed++ {
		var rough advice.Advice
		adviser.Deals = 50
		rough, err = adviser.Advise(t.Context(), view, seed)
		for i, a := range rough.Actions {
			if all++; a.Low <= truth.Actions[i].Value && truth.Actions[i].Value <= a.High {
				covered++
			}
		}
	}
	if err != nil || covered < 0.92*all || covered > 0.99*all {
		t.Errorf("%v of %v intervals cover: %v", covered, all, err)
	}
}
