package models

import (
	"fmt"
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
	network   *Network
	ops       []*op
	input     *batch.Batch // the rows in hand, gathered
	losses    *gorgonia.Node
	gradients gorgonia.Nodes // by layer
	scratch   kernel.Scratch

	// What the ops work on in this run of the graph.
	kernel *kernel.Set
	rows   []int
	loss   Loss
	stale  bool // the weights may have changed since they were last transposed
}

const chunk = kernel.Chunk

var ones = slices.Repeat([]float32{1}, chunk)

// NewGraph builds the graph of a network.
func NewGraph(n *Network) (g *Graph, err error) {
	shape := n.Shape()
	g = &Graph{network: n, input: batch.New(shape.Inputs, shape.Actions, shape.Features, chunk)}
	graph := gorgonia.NewGraph()
	leaf := func(name string, rows, cols int, data []float32) *gorgonia.Node {
		return gorgonia.NewMatrix(graph, tensor.Float32, gorgonia.WithName(name),
			gorgonia.WithShape(rows, cols), gorgonia.WithValue(matrix(rows, cols, data)))
	}
	x := leaf("input", chunk, shape.Inputs, g.input.Inputs(0, chunk))
	var weights gorgonia.Nodes
	for i, l := range g.network.Layers() {
		weights = append(weights, leaf(fmt.Sprint("weights", i), l.In+1, l.Out, withBias(l)))
		x = g.dense(i, x, weights[i])
	}
	g.losses = g.objective(x)
	seed := leaf("seed", chunk, 1, slices.Clone(ones))
	if g.gradients, err = gorgonia.Backpropagate(gorgonia.Nodes{g.losses}, gorgonia.Nodes{seed}, weights); err == nil {
		g.ops, err = schedule(graph)
	}
	return g, err
}

// Gradient sums a loss over some rows of a batch, and writes the sum's gradient to
// dst, which has Network.Size entries.
func (g *Graph) Gradient(dst []float32, b *Batch, rows []int, loss Loss) (sum float64, err error) {
	clear(dst)
	g.kernel, g.loss, g.stale = kernel.Named(g.network.Kernel()), loss, true
	for g.rows = range slices.Chunk(rows, chunk) {
		g.input.Gather((*batch.Batch)(b), g.rows)
		for _, o := range g.ops {
			o.run()
		}
		g.stale = false
		for _, l := range valueOf(g.losses)[:len(g.rows)] {
			sum += float64(l)
		}
		rest := dst
		for _, node := range g.gradients {
			part := valueOf(node)
			blas32.Axpy(1, vector(part), vector(rest[:len(part)]))
			rest = rest[len(part):]
		}
	}
	return sum, nil
}

// withBias returns a layer's weights with the bias as their last row, which is how they lie in memory.
func withBias(l Layer) []float32 { return l.Weight[:(l.In+1)*l.Out] }

func vector(data []float32) blas32.Vector { return blas32.Vector{N: len(data), Inc: 1, Data: data} }

// dense is a layer in one op: the product, the bias and, below the head, the ReLU.
func (g *Graph) dense(layer int, x, weights *gorgonia.Node) *gorgonia.Node {
	l, hidden := g.network.Layers()[layer], layer < len(g.network.Layers())-1
	return op{
		name: fmt.Sprint("dense", layer),
		do: func(out []float32, in [][]float32) {
			g.kernel.Multiply(kernel.Product{M: len(g.rows), N: l.Out, K: l.In, A: in[0], ARow: l.In, ACol: 1, B: l.Weight, C: out, Bias: l.Bias, ReLU: hidden, Sparse: &g.scratch})
		},
		wrt: []bool{layer > 0, true},
		diff: func(y, dy *gorgonia.Node) gorgonia.Nodes {
			if hidden {
				dy = g.reluBackward(layer, dy, y)
			}
			if layer == 0 {
				return gorgonia.Nodes{nil, g.weightGradient(layer, dy, x)}
			}
			return gorgonia.Nodes{g.inputGradient(layer, dy, weights), g.weightGradient(layer, dy, x)}
		},
	}.apply(chunk, l.Out, x, weights)
}

// reluBackward takes a gradient back through the ReLU that gave y.
func (g *Graph) reluBackward(layer int, dy, y *gorgonia.Node) *gorgonia.Node {
	width := g.network.Layers()[layer].Out
	return op{
		name: fmt.Sprint("reluBackward", layer),
		do:   func(out []float32, in [][]float32) { g.kernel.ReLUBackward(out[:len(g.rows)*width], in[0], in[1]) },
	}.apply(chunk, width, dy, y)
}

// inputGradient is dy·Wᵀ.
func (g *Graph) inputGradient(layer int, dy, weights *gorgonia.Node) *gorgonia.Node {
	l := g.network.Layers()[layer]
	transposed := make([]float32, len(l.Weight))
	return op{
		name: fmt.Sprint("inputGradient", layer),
		do: func(out []float32, in [][]float32) {
			if g.stale {
				kernel.Transpose(transposed, in[1], l.In, l.Out)
			}
			g.kernel.Multiply(kernel.Product{M: len(g.rows), N: l.In, K: l.Out, A: in[0], ARow: l.Out, ACol: 1, B: transposed, C: out, Sparse: &g.scratch})
		},
	}.apply(chunk, l.In, dy, weights)
}

// weightGradient is xᵀ·dy, above the column sums of dy for the bias.
func (g *Graph) weightGradient(layer int, dy, x *gorgonia.Node) *gorgonia.Node {
	l := g.network.Layers()[layer]
	return op{
		name: fmt.Sprint("weightGradient", layer),
		do: func(out []float32, in [][]float32) {
			p := kernel.Product{M: l.In, N: l.Out, K: len(g.rows), A: in[1], ARow: 1, ACol: l.In, B: in[0], C: out, Sparse: &g.scratch}
			g.kernel.Multiply(p)
			p.M, p.A, p.ACol, p.C = 1, ones, 1, out[len(l.Weight):]
			g.kernel.Multiply(p)
		},
	}.apply(l.In+1, l.Out, dy, x)
}

// objective scores each row's legal actions from the head, and gives the row's loss.
func (g *Graph) objective(head *gorgonia.Node) *gorgonia.Node {
	width := head.Shape()[1]
	var scores, dScores []float32
	dValues := make([]float32, chunk)
	backward := op{name: "objectiveGradient", do: func(out []float32, in [][]float32) {
		for i := range g.rows {
			from, to := g.input.Span(i)
			d, scale := dScores[from:to], in[0][i]
			for j := range d {
				d[j] *= scale
			}
			g.input.HeadBackward(g.kernel, out[i*width:][:width], d, dValues[i]*scale, i)
		}
	}}
	return op{
		name: "objective",
		do: func(out []float32, in [][]float32) {
			dScores = dScores[:0]
			for i, row := range g.rows {
				scores = scores[:0]
				value := g.input.HeadForward(g.kernel, &scores, in[0][i*width:], i)
				out[i], dValues[i] = g.loss(batch.Extend(&dScores, len(scores)), row, scores, value)
			}
		},
		wrt: []bool{true},
		diff: func(losses, dLosses *gorgonia.Node) gorgonia.Nodes {
			return gorgonia.Nodes{backward.apply(chunk, width, dLosses, losses)} // the losses order it after the forward pass
		},
	}.apply(chunk, 1, head)
}
