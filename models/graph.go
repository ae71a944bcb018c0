package models

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/rlcard/rlcard/models/internal/batch"
	"github.com/rlcard/rlcard/models/internal/kernel"
	"github.com/rlcard/rlcard/models/nn"
)

// Loss judges a network's output for one row of a batch. It returns the loss and
// its derivative by the value, and writes its derivative by each score to dScores.
type Loss func(dScores []float32, row int, scores []float32, value float32) (loss, dValue float32)

// Graph runs a network in training, and finds its gradients. It serves one goroutine.
type Graph struct {
	programs
	head   *head
	kernel *kernel.Set
	input  batch.Batch // the rows in hand, gathered

	scores, dScores, values []float32
}

const chunk = kernel.Chunk

// NewGraph builds the graph of a network. It refuses a trunk that has no gradient, or that mixes up positions.
func NewGraph(n *nn.Network) (*Graph, error) {
	g := &Graph{programs: programs{network: n, training: true}, head: newHead(n)}
	p, err := g.holding(chunk)
	if err != nil {
		return nil, err
	}
	if !p.fused {
		if err := checkRowsAreApart(n); err != nil {
			return nil, fmt.Errorf("network %s: %w", n.Shape().Name(), err)
		}
	}
	g.Reload()
	return g, nil
}

// checkRowsAreApart runs a trunk on one position beside two others. In play those
// are other players' views, so a trunk that let them matter would see hidden cards.
func checkRowsAreApart(n *nn.Network) (err error) {
	defer recoverTo(&err)
	forward, rng := newForward(n), rand.New(rand.NewPCG(0, 0))
	inputs, width := make([]float32, 3*n.Shape().Inputs), n.Layers()[len(n.Layers())-1].In
	for i := range inputs {
		inputs[i] = rng.Float32()
	}
	third := len(inputs) / 3
	alone := slices.Clone(forward(inputs[:2*third], 2)[:width])
	beside := forward(slices.Concat(inputs[:third], inputs[2*third:]), 2)[:width]
	if slices.Compare(alone, beside) != 0 {
		return errors.New("its result for a position must depend on that position alone, and not on chance or on the rest of the batch")
	}
	return nil
}

// Reload takes up the network's weights. Call it before Run whenever they may have changed.
func (g *Graph) Reload() {
	g.kernel = kernel.Named(g.network.Kernel())
	g.head.reload(g.kernel)
	for _, p := range g.all {
		p.stale = true
	}
}

// Run is a quicker [nn.Evaluator.Run], for rollouts. It may overwrite the batch's inputs, and its
// rounding depends on the first batch since Reload.
func (g *Graph) Run(b *nn.Batch) (scores, values []float32, err error) {
	plain := (*batch.Batch)(b).Plain(&g.input)
	g.resize(plain)
	for first := 0; first < b.Len(); first += chunk {
		rows := min(chunk, b.Len()-first)
		p, err := g.holding(rows)
		if err != nil {
			return nil, nil, err
		}
		x, err := p.runForward(g.kernel, plain.Inputs(first, rows), rows)
		if err != nil {
			return nil, nil, err
		}
		g.head.forward(g.kernel, g.scores, g.values[first:first+rows], x, plain, first)
		p.stale = false
	}
	return g.scores, g.values, nil
}

// resize makes room for a batch's scores and values.
func (g *Graph) resize(b *batch.Batch) {
	g.scores, g.dScores, g.values = g.scores[:0], g.dScores[:0], g.values[:0]
	batch.Extend(&g.scores, b.Actions())
	batch.Extend(&g.dScores, b.Actions())
	batch.Extend(&g.values, b.Len())
}

// Gradient sums a loss over some rows of a batch, and writes the sum's gradient to dst, which has
// Network.Size entries. It is quickest where the rows come in runs, as the batch holds them.
func (g *Graph) Gradient(dst []float32, b *nn.Batch, rows []int, loss Loss) (sum float64, err error) {
	if len(rows) == 0 {
		clear(dst)
		return 0, nil
	}
	chunks := (len(rows) + chunk - 1) / chunk
	p, err := g.holding((len(rows) + chunks - 1) / chunks)
	if err != nil {
		return 0, err
	}
	g.Reload()
	clear(p.gradient)
	clear(g.head.gradient)
	for i := range chunks {
		rows := rows[len(rows)*i/chunks : len(rows)*(i+1)/chunks]
		g.input.Gather((*batch.Batch)(b), rows)
		g.resize(&g.input)
		x, err := p.runForward(g.kernel, g.input.Inputs(0, len(rows)), len(rows))
		if err != nil {
			return 0, err
		}
		g.head.forward(g.kernel, g.scores, g.values, x, &g.input, 0)
		for i, row := range rows {
			from, to := g.input.Span(i)
			rowLoss, dValue := loss(g.dScores[from:to], row, g.scores[from:to], g.values[i])
			sum, g.values[i] = sum+float64(rowLoss), dValue
		}
		g.head.backward(p, p.seed.data, g.dScores, g.values, x, &g.input)
		if err := p.runBackward(); err != nil {
			return 0, err
		}
		p.stale = false
	}
	for _, d := range p.differences {
		d.backward()
	}
	g.head.writeGradient(g.kernel, dst[copy(dst, p.gradient[:len(p.gradient)-g.head.Size()]):])
	return sum, nil
}
