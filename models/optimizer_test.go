package models

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/rlcard/rlcard/models/internal/kernel"
	"github.com/rlcard/rlcard/models/nn"
)

// With a constant gradient, Adam's corrected moments are g and g², so each weight moves by the rate.
func TestAdamMovesEachWeightByTheRate(t *testing.T) {
	n := must(nn.New(nn.Shape{Inputs: 1, Hidden: []int{1}}, 1))
	clear(n.Weights())
	o := Optimizer{Beta1: 0.9, Beta2: 0.99, Epsilon: 1e-8, MaxNorm: 1}
	for range 3 {
		if norm := must(o.Step(n, []float32{3, -4, 12, 0}, 0.1, nil)); norm != 13 {
			t.Errorf("the norm is %v, want 13", norm)
		}
	}
	if want := []float32{-0.3, 0.3, -0.3, 0}; !slices.EqualFunc(n.Weights(), want, near(1e-5)) {
		t.Errorf("the weights are %v, want %v", n.Weights(), want)
	}
}

func TestSOAPBeatsAdamOnCorrelatedInputs(t *testing.T) {
	lossAfter := func(refresh int) (loss float64) {
		shape, rng := nn.Shape{Inputs: 16, Hidden: []int{16}}, rand.New(rand.NewPCG(1, 1))
		n, b := must(nn.New(shape, 1)), nn.NewBatch(shape)
		var targets []float32
		for range 1024 { // each input is nearly the one before, and the target lies in their differences
			inputs, _ := nn.AddRow(b, []int32{})
			x := rng.NormFloat64()
			for i := range inputs {
				x += 0.1 * rng.NormFloat64()
				inputs[i] = float32(x)
			}
			targets = append(targets, 10*(inputs[8]-inputs[9]))
		}
		squaredError := func(_ []float32, row int, _ []float32, value float32) (loss, dValue float32) {
			return (value - targets[row]) * (value - targets[row]), 2 * (value - targets[row])
		}
		o := Optimizer{Beta1: 0.9, Beta2: 0.99, Epsilon: 1e-5, MaxNorm: 1, Refresh: refresh}
		graph, gradient, rows := must(NewGraph(n)), make([]float32, n.Size()), rng.Perm(b.Len())
		for step := range 80 {
			loss = must(graph.Gradient(gradient, b, rows, squaredError))
			must(o.Step(n, gradient, 0.05*(1-float64(step)/80), nil))
		}
		return loss / float64(b.Len())
	}
	if adam, soap := lossAfter(0), lossAfter(8); !(adam < 0.8 && soap < adam/5) {
		t.Errorf("from a loss near 1, Adam came to %v and SOAP to %v", adam, soap)
	}
}

func TestAGradientThatIsNotFiniteChangesNothing(t *testing.T) {
	for _, refresh := range []int{0, 8} {
		n := must(nn.New(testShape, 1))
		o := Optimizer{Beta1: 0.9, Beta2: 0.99, Epsilon: 1e-5, MaxNorm: 1, Refresh: refresh}
		before, gradient := slices.Clone(n.Weights()), make([]float32, n.Size())
		gradient[3] = float32(math.NaN())
		if _, err := o.Step(n, gradient, 0.01, nil); err == nil || !slices.Equal(n.Weights(), before) || o.Steps != 0 {
			t.Errorf("refresh %d: a NaN gave %v, or took a step", refresh, err)
		}
	}
}

func TestABasisFindsTheEigenvectors(t *testing.T) {
	var b basis
	k := kernel.Available()[0]
	b.start(3)
	b.observe(k, span{0, 3}, []float32{6, -0.8, 8, 0.6, 0, 0}, []float32{6, 8, 0, -0.8, 0.6, 0}, 1) // nothing along the third axis
	for range 10 {
		refreshBases(k, inOrder, []*basis{&b})
	}
	if want := []float32{0.6, 0.8, 0, -0.8, 0.6, 0, 0, 0, 1}; !slices.EqualFunc(b.Vectors, want, near(1e-3)) {
		t.Errorf("got %v, want %v", b.Vectors, want)
	}
}

func TestTheOrderOfAStepsJobsChangesNoBit(t *testing.T) {
	backwards := func(n int, job func(int)) { inOrder(n, func(i int) { job(n - 1 - i) }) }
	var weights [][]float32
	for _, each := range []parallel{inOrder, backwards} {
		n, b, rows := fixture(testShape)
		o := Optimizer{Beta1: 0.9, Beta2: 0.99, Epsilon: 1e-5, MaxNorm: 1, Refresh: 8}
		graph, gradient := must(NewGraph(n)), make([]float32, n.Size())
		for range 10 {
			must(graph.Gradient(gradient, b, rows, squares))
			must(o.Step(n, gradient, 0.01, each))
		}
		weights = append(weights, n.Weights())
		for _, basis := range o.bases() {
			for at := range basis.Vectors {
				i, j := at/basis.n, at%basis.n
				if product := product(basis.vector(i).Data, basis.vector(j).Data); !near(1e-3)(product, float32(count(i == j))) || basis.Vectors[at] != basis.Columns[j*basis.n+i] {
					t.Fatalf("vectors %d and %d of %d have the product %v, or differ from the columns", i, j, basis.n, product)
				}
			}
		}
	}
	if !slices.Equal(weights[0], weights[1]) {
		t.Error("the weights differ")
	}
}
