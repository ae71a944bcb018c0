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
	"github.com/rlcard/rlcard/models/nn"
)

// Loss judges a network's output for one row of a batch. It returns the loss and
// its derivative by the value, and writes its derivative by each score to dScores.
type Loss func(dScores []float32, row int, scores []float32, value float32) (loss, dValue float32)

// Graph is a network as a Gorgonia graph of fused ops, which Gorgonia has
// differentiated. It follows the network's weights as they change, and serves one goroutine.
type Graph struct {
	network     *nn.Network
	differences *differences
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
func NewGraph(n *nn.Network) (g *Graph, err error) {
	shape, layers := n.Shape(), slices.Clone(n.Layers())
	g = &Graph{network: n, differences: newDifferences(layers[0]), input: batch.New(shape.Inputs, shape.Features, chunk)}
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
		x = g.dense(i, l, x, weights[i])
	}
	g.losses = g.objective(x)
	seed := leaf("seed", chunk, 1, ones)
	if g.gradients, err = gorgonia.Backpropagate(gorgonia.Nodes{g.losses}, gorgonia.Nodes{seed}, weights); err == nil {
		g.ops, err = schedule(graph)
	}
	return g, err
}

// Gradient sums a loss over some rows of a batch, and writes the sum's gradient to
// dst, which has Network.Size entries.
func (g *Graph) Gradient(dst []float32, b *nn.Batch, rows []int, loss Loss) (sum float64, err error) {
	if len(rows) == 0 {
		clear(dst)
		return 0, nil
	}
	g.kernel, g.loss = kernel.Named(g.network.Kernel()), loss
	rows, rest := g.sort(b, rows), dst
	for _, node := range g.gradients[:len(g.gradients)-1] { // the hidden layers add up theirs in place
		o := node.Op().(*op)
		o.out, rest = rest[:len(o.out)], rest[len(o.out):]
	}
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
	head := g.network.Layers()[len(g.gradients)-1]
	transposed := valueOf(g.gradients[len(g.gradients)-1])
	g.kernel.Transpose(rest, head.Out, transposed, head.Out, head.In)
	copy(rest[len(head.Weight):], transposed[len(head.Weight):])
	g.differences.backward(dst)
	return sum, nil
}

// sort returns the rows roughly in the order in which the batch holds them, which is the quickest to fetch.
func (g *Graph) sort(b *nn.Batch, rows []int) []int {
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
func withBias(l nn.Layer) []float32 { return l.Weight[:(l.In+1)*l.Out] }

func vector(data []float32) blas32.Vector { return blas32.Vector{N: len(data), Inc: 1, Data: data} }

func (g *Graph) multiply(p kernel.Product) {
	p.Sparse = &g.scratch
	g.kernel.Multiply(p)
}

// dense is a layer in one op: the product, the bias and, below the head, the ReLU.
func (g *Graph) dense(layer int, l nn.Layer, x, weights *gorgonia.Node) *gorgonia.Node {
	hidden := layer < len(g.network.Layers())-1
	return op{
		name: fmt.Sprint("dense", layer),
		do: func(out []float32, in [][]float32) {
			g.multiply(kernel.Product{M: len(g.rows), N: l.Out, K: l.In, A: in[0], ARow: l.In, ACol: 1, B: l.Weight, C: out, Bias: l.Bias, ReLU: hidden})
		},
		wrt: []bool{layer > 0, true},
		diff: func(y, dy *gorgonia.Node) gorgonia.Nodes {
			if hidden {
				dy = g.reluBackward(layer, l, dy, y)
			}
			gradients := gorgonia.Nodes{nil, g.weightGradient(layer, l, dy, x, !hidden)}
			if layer > 0 {
				gradients[0] = g.inputGradient(layer, l, dy, weights)
			}
			return gradients
		},
	}.apply(chunk, l.Out, x, weights)
}

// reluBackward takes a gradient back through the ReLU that gave y. It works in place, since nothing else reads dy.
func (g *Graph) reluBackward(layer int, l nn.Layer, dy, y *gorgonia.Node) *gorgonia.Node {
	return op{
		name: fmt.Sprint("reluBackward", layer),
		out:  valueOf(dy),
		do:   func(out []float32, in [][]float32) { g.kernel.ReLUBackward(out[:len(g.rows)*l.Out], in[1]) },
	}.apply(chunk, l.Out, dy, y)
}

// inputGradient is dy·Wᵀ.
func (g *Graph) inputGradient(layer int, l nn.Layer, dy, weights *gorgonia.Node) *gorgonia.Node {
	transposed := make([]float32, len(l.Weight))
	return op{
		name: fmt.Sprint("inputGradient", layer),
		do: func(out []float32, in [][]float32) {
			if g.first {
				g.kernel.Transpose(transposed, l.In, in[1], l.In, l.Out)
			}
			g.multiply(kernel.Product{M: len(g.rows), N: l.In, K: l.Out, A: in[0], ARow: l.Out, ACol: 1, B: transposed, C: out})
		},
	}.apply(chunk, l.In, dy, weights)
}

// weightGradient adds up xᵀ·dy, above the column sums of dy for the bias. A product skips the zeros
// of its left side, so for the head, whose dy is 0 at every illegal action, it takes the transpose: dyᵀ·x.
func (g *Graph) weightGradient(layer int, l nn.Layer, dy, x *gorgonia.Node, transpose bool) *gorgonia.Node {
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

// objective scores each row's legal actions from the head, and gives the row's loss.
// Its derivative is that of the losses' sum.
func (g *Graph) objective(head *gorgonia.Node) *gorgonia.Node {
	width := head.Shape()[1]
	var scores, dScores []float32
	values := make([]float32, chunk) // and then their derivatives
	backward := op{name: "objectiveGradient", do: func(out []float32, _ [][]float32) {
		clear(out)
		for i := range g.rows {
			from, to := g.input.Span(i)
			g.input.HeadBackward(g.kernel, out[i*width:][:width], dScores[from:to], values[i], i)
		}
	}}
	return op{
		name: "objective",
		do: func(out []float32, in [][]float32) {
			scores, dScores = scores[:0], dScores[:0]
			for i := range g.rows {
				values[i] = g.input.HeadForward(g.kernel, &scores, in[0][i*width:][:width], i)
			}
			batch.Extend(&dScores, len(scores))
			for i, row := range g.rows {
				from, to := g.input.Span(i)
				out[i], values[i] = g.loss(dScores[from:to], row, scores[from:to], values[i])
			}
		},
		wrt: []bool{true},
		diff: func(losses, dLosses *gorgonia.Node) gorgonia.Nodes {
			return gorgonia.Nodes{backward.apply(chunk, width, dLosses, losses)} // the losses order it after the forward pass
		},
	}.apply(chunk, 1, head)
}
