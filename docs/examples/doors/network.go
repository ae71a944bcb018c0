package main

import (
	"fmt"

	"gorgonia.org/gorgonia"

	"github.com/rlcard/rlcard/models"
)

// gated is a stack of gated linear units: each layer's output is let through as far as its gate is open.
func gated(b *models.Builder, x *gorgonia.Node) *gorgonia.Node {
	for i, width := range b.Hidden {
		gate := gorgonia.Must(gorgonia.Sigmoid(b.Linear(fmt.Sprint("gate", i), x, width)))
		x = gorgonia.Must(gorgonia.HadamardProd(gate, b.Linear(fmt.Sprint("signal", i), x, width)))
	}
	return x
}
