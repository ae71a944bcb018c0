package models

import (
	"fmt"

	"gorgonia.org/gorgonia"
)

func init() { Register("residual", residual) }

// residual has a block for each hidden width. A block normalises its input, takes it through
// a ReLU layer of that width, and adds the result back. The input is as wide as the first.
func residual(b *Builder, observation *gorgonia.Node) *gorgonia.Node {
	x := b.Linear("input", observation, b.Hidden[0])
	for i, width := range b.Hidden {
		block := fmt.Sprint("blocks.", i)
		hidden := b.Dense(block+".hidden", b.LayerNorm(block+".norm", x), width)
		x = gorgonia.Must(gorgonia.Add(x, b.Linear(block+".output", hidden, b.Hidden[0])))
	}
	return b.ReLU(b.LayerNorm("norm", x))
}
