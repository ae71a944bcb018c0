package train

import (
	"math"
	"testing"

	"github.com/rlcard/rlcard/train/rollout"
)

func TestEachLossHasTheRightDerivatives(t *testing.T) {
	b := &rollout.Buffer{Samples: []rollout.Sample{
		{Choice: rollout.Choice{Index: 0, LogProb: -1.2}, Advantage: 1.5, Return: 0.7},
		{Choice: rollout.Choice{Index: 1, LogProb: -3}, Advantage: 1, Return: -1}, // clipped
		{Choice: rollout.Choice{Index: 2, LogProb: -3}, Advantage: -1},
	}}
	for _, algo := range Algorithms() {
		config := Defaults()
		config.Algo = algo
		loss := config.algorithm(0).Loss(b, &rollout.Losses{})
		for row := range b.Samples {
			at := func(i int, by float32) (float32, []float32) {
				x, d := []float32{0.3, 0.9, -0.4, 0.2}, make([]float32, 4) // three scores and the value
				x[i] += by
				l, dValue := loss(d[:3], row, x[:3], x[3])
				return l, append(d[:3], dValue)
			}
			for i := range 4 {
				above, _ := at(i, 0.01)
				below, _ := at(i, -0.01)
				if _, d := at(i, 0); math.Abs(float64(d[i]-(above-below)/0.02)) > 1e-3 {
					t.Errorf("%s, row %d, output %d: derivative %v, difference %v", algo, row, i, d[i], (above-below)/0.02)
				}
			}
		}
	}
}
