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

func product(a, b []float32) float32 { return dot(kernel.Named("portable"), a, b) }

// squares is half the sum of the squares of all the outputs.
func squares(dScores []float32, _ int, scores []float32, value float32) (loss, dValue float32) {
	copy(dScores, scores)
	return (product(scores, scores) + value*value) / 2, value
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

func compressed(n *nn.Network, b *nn.Batch) *nn.Batch {
	all := nn.NewBatch(n.Shape())
	for row := range b.Len() {
		all.CopyRow(b, row)
	}
	return all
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
		quickScores, quickValues, err := must(NewGraph(n)).Run(compressed(n, b))
		if err != nil || !slices.EqualFunc(quickScores, scores, near(1e-4)) || !slices.EqualFunc(quickValues, values, near(1e-4)) {
			t.Errorf("%s: the graph's output starts %v (%v), and the evaluator's %v", name, quickScores[:5], err, scores[:5])
		}
		direct := (product(scores, scores) + product(values, values)) / 2
		if !near(1e-4)(float32(loss), wantLoss) || !near(1e-4)(direct, wantLoss) || !slices.EqualFunc(got, want, near(2e-3)) {
			t.Errorf("%s: losses %v and %v, want %v; gradient starts %v, want %v", name, loss, direct, wantLoss, got[:5], want[:5])
		}
	}
}

// shapes has one for each way through the code.
var shapes = []nn.Shape{
	testShape,
	{Inputs: 21, Hidden: []int{40, 33}, Features: 8}, // no logits
	{Inputs: 21, Hidden: []int{16}, Actions: 30},
	{Net: "residual", Inputs: 21, Hidden: []int{24, 10}, Actions: 30, Features: 5},
	{Net: "history:width=8,heads=3", Inputs: 41, Hidden: []int{16, 12}, Actions: 30, Features: 5, Moves: 4, MoveSize: 6},
	{Net: "gated", Inputs: 21, Hidden: []int{12}, Actions: 30, Features: 5},
}

func TestGradientMatchesFiniteDifferences(t *testing.T) {
	for _, shape := range shapes {
		t.Run(shape.Name(), func(t *testing.T) { checkGradient(t, shape) })
	}
}

func TestAGradientIsTheSumOfItsParts(t *testing.T) {
	for _, shape := range shapes {
		n, b, rows := fixture(shape)
		graph, whole, part, parts := must(NewGraph(n)), make([]float32, n.Size()), make([]float32, n.Size()), make([]float32, n.Size())
		must(graph.Gradient(whole, b, rows, squares))
		for _, rows := range [][]int{rows[:1], rows[1:4], rows[4:70], rows[70:]} {
			must(graph.Gradient(part, b, rows, squares))
			add(parts, part)
		}
		if !slices.EqualFunc(parts, whole, near(5e-3)) {
			t.Errorf("%s: the parts add up to %v, and the whole is %v", shape.Name(), parts[:5], whole[:5])
		}
	}
}

func checkGradient(t *testing.T, shape nn.Shape) {
	n, b, rows := fixture(shape)
	rows = rows[:6]
	graph, gradient, scratch := must(NewGraph(n)), make([]float32, n.Size()), make([]float32, n.Size())
	must(graph.Gradient(scratch, b, rows, squares))
	n.Layers()[1].Weight[0] += 1 // the graph must not keep the old weights' transpose
	loss := must(graph.Gradient(gradient, b, rows, squares))
	const h = 1e-3
	for i := 0; i < n.Size(); i += 1 + n.Size()/1000 {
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
	var d differences
	d.start(make([]float32, 6), 1)
	rows := []float32{
		1, 1, 1, 0, 7,
		1, 1, 0, 0, 0,
		1, 1, 1, 1, 5,
		1, 1, 1, 1, 0,
	}
	sums := d.apply(&program{kernel: kernel.Available()[0], stale: true}, rows, []float32{1, 2, 4, 8, 16, 0})
	want := []float32{
		0, 0, 1, 0, 7,
		0, 1, 0, 0, 0,
		0, 0, 0, 1, 5,
		0, 0, 0, 1, 0,
	}
	if !slices.Equal(rows, want) || !slices.Equal(sums, []float32{1, 3, 7, 15, 16, 0}) {
		t.Errorf("the inputs became %v, and the weights %v", rows, sums)
	}
}
