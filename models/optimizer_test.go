package models

import (
	"math"
	"slices"
	"testing"

	"github.com/rlcard/rlcard/models/internal/kernel"
)

func TestBothOptimizersDescend(t *testing.T) {
	for _, refresh := range []int{0, 8} {
		n, b, rows := fixture(testShape)
		o := Optimizer{Beta1: 0.9, Beta2: 0.99, Epsilon: 1e-5, MaxNorm: 1, Refresh: refresh}
		graph, gradient := must(NewGraph(n)), make([]float32, n.Size())
		var losses []float64
		for range 60 {
			losses = append(losses, must(graph.Gradient(gradient, b, rows, squares)))
			must(o.Step(n, gradient, 0.01, nil))
		}
		if last := losses[len(losses)-1]; !(last < losses[0]/50) {
			t.Errorf("refresh %d: the loss went from %v to %v", refresh, losses[0], last)
		}
		before := slices.Clone(n.Weights())
		gradient[3] = float32(math.NaN())
		if _, err := o.Step(n, gradient, 0.01, nil); err == nil || !slices.Equal(n.Weights(), before) {
			t.Errorf("refresh %d: a NaN gave %v, or changed the weights", refresh, err)
		}
	}
}

func TestABasisFindsTheEigenvectors(t *testing.T) {
	var b basis
	k := kernel.Available()[0]
	b.observe(k, []float32{6, 8, 0, -0.8, 0.6, 0}, 2, 3, 1) // nothing along the third axis
	for range 10 {
		b.refresh(k, 3)
	}
	if want := []float32{0.6, 0.8, 0, -0.8, 0.6, 0, 0, 0, 1}; !slices.EqualFunc(b.Vectors, want, near(1e-3)) {
		t.Errorf("got %v, want %v", b.Vectors, want)
	}
}
