package rollout_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/models/nn"
	"github.com/rlcard/rlcard/train/rollout"
)

// Two players decide in turn. The first wins. The second's last decision was cut off, so its value stands in for the rest.
func ExampleBuffer_GAE() {
	b := rollout.Buffer{Samples: []rollout.Sample{
		{Choice: rollout.Choice{Value: 0.25}, Next: 2, Discount: 1},
		{Choice: rollout.Choice{Value: 0}, Reward: -1, Next: 3, Discount: 0.5},
		{Choice: rollout.Choice{Value: 0.5}, Reward: 1, Next: rollout.GameOver},
		{Choice: rollout.Choice{Value: -0.5}, Next: rollout.CutOff},
	}}
	b.GAE(0.5)
	fmt.Println(b.Samples[0].Return, b.Samples[1].Return, b.Samples[2].Return)
	// Output: 0.75 -1.25 1
}

func TestATransitionKeepsItsPositionsExactly(t *testing.T) {
	shape, rng := nn.Shape{Inputs: 21, Actions: 100, Features: 3}, env.NewRand(1)
	b := rollout.Buffer{Positions: nn.NewBatch(shape), Rows: []int{1, 0}, Samples: []rollout.Sample{
		{Next: 2, Discount: 1}, {Next: rollout.GameOver}, {Next: rollout.CutOff},
	}}
	for _, count := range []int{2, 3, 90} {
		legal := make([]int32, count)
		for i := range legal {
			legal[i] = int32(i + 5)
		}
		inputs, features := nn.AddRow(b.Positions, legal)
		for _, floats := range [][]float32{inputs, features} {
			for i := range floats {
				floats[i] = float32(rng.IntN(3)-1) * float32(rng.Float64())
			}
		}
	}
	all, unpacked := b.Transitions(), nn.NewBatch(shape)
	if len(all) != 2 || all[0].NextPosition != nil {
		t.Fatalf("got %v", all)
	}
	for row, position := range []rollout.Position{all[1].Position, all[0].Position, all[1].NextPosition} {
		position.AddTo(unpacked)
		inputs, actions, features := unpacked.Row(row)
		wantInputs, wantActions, wantFeatures := b.Positions.Row(row)
		if !slices.Equal(inputs, wantInputs) || !slices.Equal(actions, wantActions) || !slices.Equal(features, wantFeatures) {
			t.Errorf("row %d came back as %v, %v, %v", row, inputs, actions, features)
		}
	}
}
