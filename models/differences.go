package models

import (
	"gonum.org/v1/gonum/blas/blas32"

	"github.com/rlcard/rlcard/models/internal/kernel"
	"github.com/rlcard/rlcard/models/nn"
)

// differences makes the first layer's inputs sparser, and leaves its output as it was.
//
// A count is often written as a run of ones, such as 1 1 1 0. Taking from each input the one after
// it leaves 0 0 1 0, and the layer gives the same if its weights are replaced by their running sums.
type differences struct {
	links []float32 // 1 for each input from which the next is taken, and 0 for the others
	sums  nn.Layer
	gains []int32
}

func newDifferences(l nn.Layer) *differences {
	sums := make([]float32, len(withBias(l)))
	l.Weight, l.Bias = sums[:len(l.Weight)], sums[len(l.Weight):]
	return &differences{links: make([]float32, l.In-1), gains: make([]int32, l.In-1), sums: l}
}

// fit links each input to the next if that leaves more zeros in some of the rows, and sums the layer's weights to match.
func (d *differences) fit(l nn.Layer, rows []float32, every int) {
	clear(d.gains)
	for at := 0; at < len(rows); at += every * l.In {
		row := rows[at:][:len(d.gains)+1]
		for i := range d.gains {
			d.gains[i] += count(row[i] == row[i+1]) - count(row[i] == 0)
		}
	}
	copy(withBias(d.sums), withBias(l))
	for i, gain := range d.gains {
		if d.links[i] = float32(count(gain > 0)); gain > 0 {
			addRow(d.sums.Weight, l.Out, i+1, i)
		}
	}
}

// take replaces rows of inputs with their differences.
func (d *differences) take(k *kernel.Set, rows []float32) {
	for ; len(rows) > 0; rows = rows[d.sums.In:] {
		k.SubtractNext(rows, d.links)
	}
}

// backward turns the gradient of the sums into that of the weights.
func (d *differences) backward(gradient []float32) {
	for i := len(d.links) - 1; i >= 0; i-- {
		if d.links[i] != 0 {
			addRow(gradient, d.sums.Out, i, i+1)
		}
	}
}

func addRow(matrix []float32, width, to, from int) {
	blas32.Axpy(1, vector(matrix[from*width:][:width]), vector(matrix[to*width:][:width]))
}

func count(yes bool) int32 {
	if yes {
		return 1
	}
	return 0
}
