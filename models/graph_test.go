package models

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gorgonia.org/gorgonia"
	"gorgonia.org/tensor"

	"github.com/rlcard/rlcard/models/internal/batch"
	"github.com/rlcard/rlcard/models/internal/kernel"
	"github.com/rlcard/rlcard/models/nn"
)

var testShape = nn.Shape{Inputs: 70, Hidden: []int{64, 33}, Actions: 30, Features: 5}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// fixture returns a network with no small weights, and more rows than one chunk.
func fixture(shape nn.Shape) (*nn.Network, *nn.Batch, []int) {
	rng := rand.New(rand.NewPCG(1, 2))
	fill := func(floats []float32, scale float64) {
		for i := range floats {
			floats[i] = float32(scale * rng.NormFloat64())
		}
	}
	n, b := must(nn.New(shape, 1)), nn.NewBatch(shape)
	fill(n.Weights(), 0.2)
	for range chunk + 11 {
		var legal []int32
		for _, a := range rng.Perm(testShape.Actions)[:1+rng.IntN(6)] {
			legal = append(legal, int32(a))
		}
		inputs, features := nn.AddRow(b, legal)
		fill(inputs, 1)
		for i, count := 0, rng.IntN(12); i < 12; i++ { // a count as a run of ones, which the graph takes differences of
			inputs[i] = float32(min(max(count-i, 0), 1))
		}
		fill(features, 1)
	}
	return n, b, rng.Perm(b.Len())
}

func dot(a, b []float32) (sum float32) {
	for i, x := range a {
		sum += x * b[i]
	}
	return sum
}

// squares is half the sum of the squares of all the outputs.
func squares(dScores []float32, _ int, scores []float32, value float32) (loss, dValue float32) {
	copy(dScores, scores)
	return (dot(scores, scores) + value*value) / 2, value
}

func near(tolerance float64) func(a, b float32) bool {
	return func(a, b float32) bool { return math.Abs(float64(a-b)) <= tolerance*max(1, math.Abs(float64(b))) }
}

// reference computes the loss and its gradient with Gorgonia's built-in ops alone.
func reference(t *testing.T, n *nn.Network, b *nn.Batch) (loss float32, gradient []float32) {
	g := gorgonia.NewGraph()
	leaf := func(rows, cols int, data []float32) *gorgonia.Node {
		return gorgonia.NewMatrix(g, tensor.Float32, gorgonia.WithName(strings.Repeat("n", len(g.AllNodes())+1)),
			gorgonia.WithShape(rows, cols), gorgonia.WithValue(matrix(rows, cols, slices.Clone(data))))
	}
	x := leaf(b.Len(), n.Shape().Inputs, (*batch.Batch)(b).Inputs(0, b.Len()))
	var weights gorgonia.Nodes
	for i, l := range n.Layers() {
		w, bias := leaf(l.In, l.Out, l.Weight), leaf(1, l.Out, l.Bias)
		weights = append(weights, w, bias)
		if x = must(gorgonia.BroadcastAdd(must(gorgonia.Mul(x, w)), bias, nil, []byte{0})); i < len(n.Shape().Hidden) {
			x = must(gorgonia.Rectify(x))
		}
	}
	// Each score and value is one row of the head, picked out and dotted with a vector.
	var pick, vectors []float32
	width := n.Layers()[len(n.Layers())-1].Out
	for row := range b.Len() {
		_, actions, features := b.Row(row)
		for i, a := range append(slices.Clone(actions), int32(width-1)) {
			one, vector := make([]float32, b.Len()), make([]float32, width)
			one[row], vector[a] = 1, 1
			copy(vector[n.Shape().Actions:width-1], features[i*n.Shape().Features:])
			pick, vectors = append(pick, one...), append(vectors, vector...)
		}
	}
	count := len(pick) / b.Len()
	heads := must(gorgonia.Mul(leaf(count, b.Len(), pick), x))
	outputs := must(gorgonia.Sum(must(gorgonia.HadamardProd(heads, leaf(count, width, vectors))), 1))
	cost := must(gorgonia.Mul(must(gorgonia.Sum(must(gorgonia.Square(outputs)))), gorgonia.NewConstant(float32(0.5))))
	gradients := must(gorgonia.Grad(cost, weights...))
	if err := gorgonia.NewTapeMachine(g).RunAll(); err != nil {
		t.Fatal(err)
	}
	for _, node := range gradients {
		gradient = append(gradient, floats(node.Value())...)
	}
	return cost.Value().Data().(float32), gradient
}

func TestFusedOpsMatchGorgoniasOwn(t *testing.T) {
	n, b, rows := fixture(testShape)
	wantLoss, want := reference(t, n, b)
	for _, name := range nn.Kernels() {
		if err := n.UseKernel(name); err != nil {
			t.Fatal(err)
		}
		got := make([]float32, n.Size())
		loss := must(must(NewGraph(n)).Gradient(got, b, rows, squares))
		scores, values := nn.NewEvaluator(n).Run(b)
		direct := (dot(scores, scores) + dot(values, values)) / 2
		if !near(1e-4)(float32(loss), wantLoss) || !near(1e-4)(direct, wantLoss) || !slices.EqualFunc(got, want, near(2e-3)) {
			t.Errorf("%s: losses %v and %v, want %v; gradient starts %v, want %v", name, loss, direct, wantLoss, got[:5], want[:5])
		}
	}
}

func TestGradientMatchesFiniteDifferences(t *testing.T) {
	checkGradient(t, testShape)
	checkGradient(t, nn.Shape{Inputs: 21, Hidden: []int{40, 33}, Features: 8}) // no logits
}

func checkGradient(t *testing.T, shape nn.Shape) {
	n, b, rows := fixture(shape)
	rows = rows[:6]
	graph, gradient, scratch := must(NewGraph(n)), make([]float32, n.Size()), make([]float32, n.Size())
	must(graph.Gradient(scratch, b, rows, squares))
	n.Layers()[1].Weight[0] += 1 // the graph must not keep the old weights' transpose
	loss := must(graph.Gradient(gradient, b, rows, squares))
	const h = 1e-3
	for i := 0; i < n.Size(); i += 7 {
		w := n.Weights()[i]
		n.Weights()[i] = w + h
		above := must(graph.Gradient(scratch, b, rows, squares))
		n.Weights()[i] = w - h
		below := must(graph.Gradient(scratch, b, rows, squares))
		n.Weights()[i] = w
		// Where a ReLU's kink lies on one side, only the other gives the slope.
		slopes := []float32{float32((above - below) / (2 * h)), float32((above - loss) / h), float32((loss - below) / h)}
		if !slices.ContainsFunc(slopes, func(slope float32) bool { return near(0.05)(gradient[i], slope) }) {
			t.Errorf("weight %d: gradient %v, differences %v", i, gradient[i], slopes)
		}
	}
}

func TestDifferencesLeaveOneInputOfARun(t *testing.T) {
	l := nn.Layer{In: 5, Out: 1, Weight: []float32{1, 2, 4, 8, 16, 0}[:5]}
	d, rows := newDifferences(l), []float32{
		1, 1, 1, 0, 7,
		1, 1, 0, 0, 0,
		1, 1, 1, 1, 5,
		1, 1, 1, 1, 0,
	}
	d.fit(l, rows, 1)
	d.take(kernel.Available()[0], rows)
	want := []float32{
		0, 0, 1, 0, 7,
		0, 1, 0, 0, 0,
		0, 0, 0, 1, 5,
		0, 0, 0, 1, 0,
	}
	if !slices.Equal(rows, want) || !slices.Equal(d.sums.Weight, []float32{1, 3, 7, 15, 16}) {
		t.Errorf("the inputs became %v, and the weights %v", rows, d.sums.Weight)
	}
}
