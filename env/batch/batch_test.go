package batch_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/batch"
	"github.com/rlcard/rlcard/env/ruler"
)

func TestATableOfABatchPlaysAsItWouldAlone(t *testing.T) {
	game, _ := ruler.Rules().Make(env.Options{"ranks": 4})
	const n, last = 3, 2
	spec, b, alone, games := game.Spec(), batch.New(game, n, 9), game.New(), 0
	observations, masks := make([]float32, n*spec.Observation), make([]bool, n*spec.Actions)
	features := make([]float32, n*spec.Actions*spec.Features)
	want, actions := make([]float32, spec.Actions*spec.Features), make([]env.Action, n)
	for alone.Reset(env.Nth(env.Nth(9, last), 0)); games < 3; {
		for i := range actions {
			actions[i] = b.View(i).Legal()[0]
		}
		if _, _, err := b.Step([]env.Action{actions[0], actions[1], -1}); !errors.Is(err, env.ErrIllegal) {
			t.Fatalf("an illegal action gave %v", err)
		}
		b.Observe(observations)
		b.Mask(masks)
		b.Features(features)
		if alone.Observe(want, alone.Player()); !slices.Equal(observations[last*spec.Observation:], want[:spec.Observation]) {
			t.Fatal("the observations differ")
		}
		alone.View(alone.Player()).Features(want)
		for a := range spec.Actions {
			row, i := features[(last*spec.Actions+a)*spec.Features:][:spec.Features], slices.Index(alone.Legal(), env.Action(a))
			if masks[last*spec.Actions+a] != (i >= 0) || i < 0 && slices.Max(row) > 0 || i >= 0 && !slices.Equal(row, want[i*spec.Features:][:spec.Features]) {
				t.Fatalf("action %d has the wrong mask or features", a)
			}
		}
		rewards, done, err := b.Step(actions)
		result, _ := alone.Step(actions[last])
		if err != nil || done[last] != result.Done || !slices.Equal(rewards[last*spec.Players:], result.Rewards) {
			t.Fatalf("got %v, %v, %v; want %+v", rewards, done, err, result)
		}
		if result.Done {
			games++
			alone.Reset(env.Nth(env.Nth(9, last), games))
		}
	}
}
