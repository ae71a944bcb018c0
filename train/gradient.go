package train

import (
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/blas/blas32"

	"github.com/rlcard/rlcard/models"
	"github.com/rlcard/rlcard/models/nn"
	"github.com/rlcard/rlcard/train/algo"
	"github.com/rlcard/rlcard/train/rollout"
)

var errDiverged = errors.New("training diverged")

func diverged(cause error) error {
	return fmt.Errorf("%w: %w. The last good checkpoint stays: start a new run from it, with --init and a lower learning rate", errDiverged, cause)
}

// step learns from one minibatch. Each worker finds the gradient of its own rows,
// those are added in a fixed order, and the optimiser follows their mean.
func (t *trainer) step(n *network, loss algo.Loss, rowsOf func(worker int) (*rollout.Buffer, []int)) error {
	if err := t.interrupted(); err != nil {
		return err
	}
	err := t.pool.do(func(worker int) error {
		b, rows := rowsOf(worker)
		return n.workspaces[worker].differentiate(b, rows, loss)
	})
	if err != nil {
		return err
	}
	samples := 0
	for _, w := range n.workspaces {
		samples += w.samples
	}
	if samples == 0 {
		return nil
	}
	mean := n.workspaces[0].gradient
	t.pool.each(t.pool.size, func(part int) {
		from, to := share(len(mean), part, t.pool.size)
		for _, w := range n.workspaces[1:] {
			blas32.Axpy(1, vector(w.gradient[from:to]), vector(mean[from:to]))
		}
		blas32.Scal(1/float32(samples), vector(mean[from:to]))
	})
	norm, err := n.optimizer.Step(n.Network, mean, t.rate, t.pool.each)
	if err != nil {
		return diverged(err)
	}
	n.steps, n.samples, n.gradientNorms = n.steps+1, n.samples+samples, n.gradientNorms+norm
	return nil
}

func (w *workspace) prepare() (err error) {
	if w.graph == nil {
		w.gradient = make([]float32, w.network.Size())
		w.graph, err = models.NewGraph(w.network)
	}
	return err
}

// reload must come before run, whenever the weights may have changed.
func (w *workspace) reload() {
	if w.graph != nil {
		w.graph.Reload()
	}
}

// run scores the positions of a rollout, and may overwrite them.
func (w *workspace) run(b *nn.Batch) (scores, values []float32, err error) {
	if err := w.prepare(); err != nil {
		return nil, nil, err
	}
	return w.graph.Run(b)
}

// differentiate sets the workspace's gradient to that of the loss, summed over some rows.
func (w *workspace) differentiate(b *rollout.Buffer, rows []int, loss algo.Loss) error {
	if err := w.prepare(); err != nil {
		return err
	}
	w.samples = len(rows)
	sum, err := w.graph.Gradient(w.gradient, b.Positions, rows, func(dScores []float32, row int, scores []float32, value float32) (float32, float32) {
		return loss(dScores, &b.Samples[row], scores, value, &w.sums)
	})
	if math.IsNaN(sum) || math.IsInf(sum, 0) {
		return diverged(errors.New("the loss is NaN or infinite"))
	}
	return err
}

func vector(data []float32) blas32.Vector { return blas32.Vector{N: len(data), Inc: 1, Data: data} }
