package models

import (
	"fmt"

	"gorgonia.org/gorgonia"

	"github.com/rlcard/rlcard/models/nn"
)

func init() { Register(nn.MLP, mlp) }

// mlp is a ReLU layer of each hidden width.
func mlp(b *Builder, x *gorgonia.Node) *gorgonia.Node {
	for i, width := range b.Hidden {
		x = b.Dense(fmt.Sprint("layers.", i), x, width)
	}
	return x
}
