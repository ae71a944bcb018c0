package models

import (
	"fmt"
	"math/bits"
	"slices"

	"gonum.org/v1/gonum/blas/blas32"
	"gorgonia.org/gorgonia"
	"gorgonia.org/tensor"

	"github.com/rlcard/rlcard/models/internal/batch"
	"github.com/rlcard/rlcard/models/internal/kernel"
)

// Loss judges a network's output for one row of a batch. It returns the loss and
// its derivative by the value, and writes its derivative by each score to dScores.
type Loss func(dScores []float32, row int, scores []float32, value float32) (loss, dValue float32)

// Graph is a network as a Gorgonia graph of fused ops, which Gorgonia has
// differentiated. It follows the network's weights as they change, and serves one goroutine.
type Graph struct {
	network     *Network
	differences *differences
	head        *batch.Head
	ops         []*op
	input       *batch.Batch // the rows in hand, gathered
	losses      *gorgonia.Node
	gradients   gorgonia.Nodes // by layer, summed over the chunks so far
	scratch     kernel.Scratch
	sorted      []int

	// What the ops work on in this run of the graph.
	kernel *kernel.Set
	rows   []int
	loss   Loss
	first  bool // this is a gradient's first chunk, so the weights may have changed
}

const chunk = kernel.Chunk

var ones = slices.Repeat([]float32{1}, chunk)

// NewGraph builds the graph of a network.
func NewGraph(n *Network) (g *Graph, err error) {
	shape, layers := n.Shape(), slices.Clone(n.Layers())
	head := layers[len(layers)-1]
	g = &Graph{
		network: n, differences: newDifferences(layers[0]), head: batch.NewHead(head.Weight, head.Bias, shape.Actions),
		input: batch.New(shape.Inputs, shape.Features, chunk),
	}
	layers[0] = g.differences.sums

	graph := gorgonia.NewGraph()
	leaf := func(name string, rows, cols int, data []float32) *gorgonia.Node {
		return gorgonia.NewMatrix(graph, tensor.Float32, gorgonia.WithName(name),
			gorgonia.WithShape(rows, cols), gorgonia.WithValue(matrix(rows, cols, data)))
	}
	x := leaf("input", chunk, shape.Inputs, g.input.Inputs(0, chunk))
	var weights gorgonia.Nodes
	for i, l := range layers {
		weights = append(weights, leaf(fmt.Sprint("weights", i), l.In+1, l.Out, withBias(l)))
		if i < len(shape.Hidden) {
			x = g.hidden(i, l, x, weights[i])
		} else {
			g.losses = g.objective(i, l, x, weights[i])
		}
	}
	seed := leaf("seed", chunk, 1, ones)
	if g.gradients, err = gorgonia.Backpropagate(gorgonia.Nodes{g.losses}, gorgonia.Nodes{seed}, weights); err == nil {
		g.ops, err = schedule(graph)
	}
	return g, err
}

// Gradient sums a loss over some rows of a batch, and writes the sum's gradient to
// dst, which has Network.Size entries.
func (g *Graph) Gradient(dst []float32, b *Batch, rows []int, loss Loss) (sum float64, err error) {
	if len(rows) == 0 {
		clear(dst)
		return 0, nil
	}
	g.kernel, g.loss = kernel.Named(g.network.Kernel()), loss
	g.head.Forget()
	rows = g.sort(b, rows)
	chunks := (len(rows) + chunk - 1) / chunk
	for i := range chunks {
		g.first, g.rows = i == 0, rows[len(rows)*i/chunks:len(rows)*(i+1)/chunks]
		g.input.Gather((*batch.Batch)(b), g.rows)
		inputs := g.input.Inputs(0, len(g.rows))
		if g.first {
			g.differences.fit(g.network.Layers()[0], inputs, max(3, 16/chunks))
		}
		g.differences.take(g.kernel, inputs)
		for _, o := range g.ops {
			o.run()
		}
		for _, l := range valueOf(g.losses)[:len(g.rows)] {
			sum += float64(l)
		}
	}
	rest := dst
	for _, node := range g.gradients {
		rest = rest[copy(rest, valueOf(node)):]
	}
	head, transposed := g.network.Layers()[len(g.gradients)-1], valueOf(g.gradients[len(g.gradients)-1])
	kernel.Transpose(dst[g.network.Size()-len(transposed):], head.Out, transposed, head.Out, head.In)
	g.differences.backward(dst)
	return sum, nil
}

// sort returns the rows roughly in the order in which the batch holds them, which is the quickest to fetch.
func (g *Graph) sort(b *Batch, rows []int) []int {
	var starts [257]int32
	shift := max(bits.Len(uint(b.Len()))-8, 0)
	for _, row := range rows {
		starts[row>>shift+1]++
	}
	for i := range starts[1:] {
		starts[i+1] += starts[i]
	}
	g.sorted = append(g.sorted[:0], rows...)
	for _, row := range rows {
		g.sorted[starts[row>>shift]] = row
		starts[row>>shift]++
	}
	return g.sorted
}

// withBias returns a layer's weights with the bias as their last row, which is how they lie in memory.
func withBias(l Layer) []float32 { return l.Weight[:(l.In+1)*l.Out] }

func vector(data []float32) blas32.Vector { return blas32.Vector{N: len(data), Inc: 1, Data: data} }

func (g *Graph) multiply(p kernel.Product) {
	p.Sparse = &g.scratch
	g.kernel.Multiply(p)
}

// hidden is a hidden layer in one op: the product, the bias and the ReLU.
func (g *Graph) hidden(layer int, l Layer, x, weights *gorgonia.Node) *gorgonia.Node {
	return op{
		name: fmt.Sprint("hidden", layer),
		do: func(out []float32, in [][]float32) {
			g.multiply(kernel.Product{M: len(g.rows), N: l.Out, K: l.In, A: in[0], ARow: l.In, ACol: 1, B: l.Weight, C: out, Bias: l.Bias, ReLU: true})
		},
		wrt: []bool{layer > 0, true},
		diff: func(y, dy *gorgonia.Node) gorgonia.Nodes {
			dy = op{
				name: fmt.Sprint("reluBackward", layer),
				out:  matrix(chunk, l.Out, valueOf(dy)), // in place, since nothing else reads dy
				do:   func(out []float32, in [][]float32) { g.kernel.ReLUBackward(out[:len(g.rows)*l.Out], in[1]) },
			}.apply(chunk, l.Out, dy, y)
			if layer == 0 {
				return gorgonia.Nodes{nil, g.weightGradient(layer, l, dy, x, false)}
			}
			return gorgonia.Nodes{g.inputGradient(layer, l, dy, weights), g.weightGradient(layer, l, dy, x, false)}
		},
	}.apply(chunk, l.Out, x, weights)
}

// objective is the head and the loss in one op. It gives each row's loss, and its derivative is that of their sum.
func (g *Graph) objective(layer int, l Layer, x, weights *gorgonia.Node) *gorgonia.Node {
	var scores, dScores []float32
	dValues := make([]float32, chunk)
	return op{
		name: "objective",
		do: func(out []float32, in [][]float32) {
			scores, dScores = scores[:0], dScores[:0]
			values := dValues[:len(g.rows)]
			g.head.Forward(g.kernel, &scores, values, in[0], g.input, 0, &g.scratch)
			batch.Extend(&dScores, len(scores))
			for i, row := range g.rows {
				from, to := g.input.Span(i)
				out[i], dValues[i] = g.loss(dScores[from:to], row, scores[from:to], values[i])
			}
		},
		wrt: []bool{true, true},
		diff: func(losses, dLosses *gorgonia.Node) gorgonia.Nodes {
			dy := op{
				name: "headBackward",
				do:   func(out []float32, _ [][]float32) { g.head.Backward(g.kernel, out, dScores, dValues, g.input) },
			}.apply(chunk, l.Out, dLosses, losses) // the losses order it after the forward pass
			return gorgonia.Nodes{g.inputGradient(layer, l, dy, weights), g.weightGradient(layer, l, dy, x, true)}
		},
	}.apply(chunk, 1, x, weights)
}

// inputGradient is dy·Wᵀ.
func (g *Graph) inputGradient(layer int, l Layer, dy, weights *gorgonia.Node) *gorgonia.Node {
	transposed := make([]float32, len(l.Weight))
	return op{
		name: fmt.Sprint("inputGradient", layer),
		do: func(out []float32, in [][]float32) {
			if g.first {
				kernel.Transpose(transposed, l.In, in[1], l.In, l.Out)
			}
			g.multiply(kernel.Product{M: len(g.rows), N: l.In, K: l.Out, A: in[0], ARow: l.Out, ACol: 1, B: transposed, C: out})
		},
	}.apply(chunk, l.In, dy, weights)
}

// weightGradient adds up xᵀ·dy, above the column sums of dy for the bias. A product skips the zeros
// of its left side, so it can take the transpose, dyᵀ·x, for a layer whose dy has the more.
func (g *Graph) weightGradient(layer int, l Layer, dy, x *gorgonia.Node, transpose bool) *gorgonia.Node {
	return op{
		name: fmt.Sprint("weightGradient", layer),
		do: func(out []float32, in [][]float32) {
			p := kernel.Product{M: l.In, N: l.Out, K: len(g.rows), A: in[1], ARow: 1, ACol: l.In, B: in[0], C: out, Add: !g.first}
			if transpose {
				p.M, p.N, p.A, p.ACol, p.B = l.Out, l.In, in[0], l.Out, in[1]
			}
			g.multiply(p)
			g.multiply(kernel.Product{M: 1, N: l.Out, K: len(g.rows), A: ones, ACol: 1, B: in[0], C: out[len(l.Weight):], Add: !g.first})
		},
	}.apply(l.In+1, l.Out, dy, x)
}
