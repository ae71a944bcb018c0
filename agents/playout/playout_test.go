package playout_test

import (
	"context"
	"errors"
	"math"
	"reflect"
	"testing"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/agents/playout"
	"github.com/rlcard/rlcard/env"
)

// position plays greedily from a seed, to the first choice after some moves.
func position(t *testing.T, name string, options env.Options, seed uint64, moves int) env.Env {
	t.Helper()
	game, err := env.Make(name, options)
	if err != nil {
		t.Fatal(err)
	}
	e := game.New()
	e.Reset(seed)
	for ; moves > 0 || len(e.Legal()) == 1; moves-- {
		if result, err := e.Step(e.View(e.Player()).Greedy()); err != nil || result.Done {
			return position(t, name, options, seed+1000, max(moves, 0))
		}
	}
	return e
}

// truth is the mover's reward for an action when everyone then plays greedily.
func truth(e env.Env, action env.Action) float64 {
	player := e.Player()
	for e = e.Clone(); ; action = e.View(e.Player()).Greedy() {
		if result, _ := e.Step(action); result.RoundOver {
			return result.Rewards[player]
		}
	}
}

func values(t *testing.T, e env.Env, agent agents.Agent, options playout.Options) []playout.Value {
	t.Helper()
	rng := env.NewRand(1)
	all, err := playout.Values(t.Context(), e.View(e.Player()), agent, &rng, options)
	if err != nil {
		t.Fatal(err)
	}
	return all
}

func TestValuesAreExactWhereNothingIsHidden(t *testing.T) {
	for seed := range uint64(20) {
		e := position(t, "ruler", env.Options{"players": 2, "ranks": 6}, seed, int(seed))
		all, best := values(t, e, agents.Greedy(), playout.Options{Deals: 4}), -1.0
		for _, v := range all {
			best = max(best, v.Reward.Mean)
		}
		for i, v := range all {
			want := truth(e, e.Legal()[i])
			if v != (playout.Value{Action: e.Legal()[i], Reward: playout.Estimate{Mean: want}, Loss: playout.Estimate{Mean: best - want}}) {
				t.Fatalf("seed %d: got %+v, want a reward of %v", seed, v, want)
			}
		}
	}
}

func TestValuesRepeatAndHaveHonestErrors(t *testing.T) {
	for name, options := range map[string]env.Options{"ruler": nil, "ladder": {"variants": []string{"multi", "speed"}}} {
		e := position(t, name, options, 3, 6)
		first := values(t, e, agents.Random(), playout.Options{})
		if again := values(t, e, agents.Random(), playout.Options{}); !reflect.DeepEqual(first, again) {
			t.Errorf("%s: the same source gave %v, then %v", name, first, again)
		}
		for i, v := range values(t, e, agents.Random(), playout.Options{Deals: 1800}) {
			rough := first[i].Reward
			if ratio := rough.StandardError / v.Reward.StandardError; math.Abs(rough.Mean-v.Reward.Mean) > 4*rough.StandardError || ratio < 2 || ratio > 4 {
				t.Errorf("%s: 200 deals gave %+v, and 1,800 gave %+v", name, rough, v.Reward)
			}
		}
	}
}

func TestValuesRefuses(t *testing.T) {
	e, rng := position(t, "ruler", nil, 1, 0), env.NewRand(1)
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := playout.Values(cancelled, e.View(0), agents.Greedy(), &rng, playout.Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("after cancelling: %v", err)
	}
	passer := agents.Func(func(env.View, *env.Rand) env.Action { return 0 })
	if _, err := playout.Values(t.Context(), e.View(0), passer, &rng, playout.Options{}); !errors.Is(err, env.ErrIllegal) {
		t.Errorf("with an agent that passes at a lead: %v", err)
	}
	if _, err := playout.Values(t.Context(), e.View(1), agents.Greedy(), &rng, playout.Options{}); err == nil {
		t.Error("a player who is not to move got values")
	}
	if _, err := playout.Values(t.Context(), e.View(0), agents.Greedy(), &rng, playout.Options{Deals: playout.MaxDeals + 1}); err == nil {
		t.Error("too many deals were accepted")
	}
}
