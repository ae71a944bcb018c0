package algo_test

import (
	"math"
	"testing"

	"github.com/rlcard/rlcard/train/algo"
	"github.com/rlcard/rlcard/train/rollout"
)

// lossTaker is a Trainer that only keeps the loss that it is handed.
type lossTaker struct {
	algo.Trainer
	loss algo.Loss
}

func (*lossTaker) Progress() float64 { return 0 }

func (l *lossTaker) Fit(_ func(*rollout.Buffer), loss algo.Loss) error {
	l.loss = loss
	return nil
}

func lossOf(t *testing.T, name string) algo.Loss {
	t.Helper()
	var taker lossTaker
	learner, err := algo.New(name, algo.Settings{Clip: 0.2, Entropy: 0.05, ValueWeight: 2, TeacherWeight: 0.4})
	if err != nil || learner.Learn(&taker) != nil {
		t.Fatal(err)
	}
	return taker.loss
}

func TestEachLossHasTheRightDerivatives(t *testing.T) {
	for _, name := range []string{"ppo", "dmc", "bc", "reinforce"} {
		loss := lossOf(t, name)
		for _, sample := range []rollout.Sample{
			{Choice: rollout.Choice{Index: 0, LogProb: -1.2}, Advantage: 1.5, Return: 0.7},
			{Choice: rollout.Choice{Index: 1, LogProb: -3}, Advantage: 1, Return: -1}, // clipped
			{Choice: rollout.Choice{Index: 2, LogProb: -3}, Advantage: -1, Teacher: 1},
		} {
			at := func(i int, by float32) (float32, []float32) {
				x, d := []float32{0.3, 0.9, -0.4, 0.2}, make([]float32, 4) // three scores and the value
				x[i] += by
				l, dValue := loss(d[:3], &sample, x[:3], x[3], &algo.Sums{})
				return l, append(d[:3], dValue)
			}
			for i := range 4 {
				above, _ := at(i, 0.01)
				below, _ := at(i, -0.01)
				if _, d := at(i, 0); math.Abs(float64(d[i]-(above-below)/0.02)) > 1e-3 {
					t.Errorf("%s, %+v, output %d: derivative %v, difference %v", name, sample, i, d[i], (above-below)/0.02)
				}
			}
		}
	}
}

func TestClipFractionCountsEveryRatioOutsideTheRange(t *testing.T) {
	loss := lossOf(t, "ppo")
	for ratio, want := range map[float64]float64{0.7: 1, 0.9: 0, 1.1: 0, 1.3: 1} {
		for _, advantage := range []float32{-1, 1} { // whether or not the objective is clipped
			var sums algo.Sums
			sample := rollout.Sample{Choice: rollout.Choice{LogProb: float32(math.Log(0.5 / ratio))}, Advantage: advantage}
			if loss(make([]float32, 2), &sample, []float32{0, 0}, 0, &sums); sums.Clipped != want {
				t.Errorf("a ratio of %v with advantage %v counted %v", ratio, advantage, sums.Clipped)
			}
		}
	}
}
