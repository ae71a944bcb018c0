package models

import (
	"math"
	"slices"

	"gorgonia.org/gorgonia"

	"github.com/rlcard/rlcard/models/internal/batch"
	"github.com/rlcard/rlcard/models/internal/kernel"
	"github.com/rlcard/rlcard/models/nn"
)

// Linear is x·W + bias, with width columns. It skips the zeros of x.
func (b *Builder) Linear(name string, x *gorgonia.Node, width int) *gorgonia.Node {
	return b.linear(name, x, width, false)
}

// Dense is the ReLU of a Linear layer, in one operation.
func (b *Builder) Dense(name string, x *gorgonia.Node, width int) *gorgonia.Node {
	return b.linear(name, x, width, true)
}

func (b *Builder) linear(name string, x *gorgonia.Node, width int, relu bool) *gorgonia.Node {
	rows, depth := sizeOf(x)
	o, gain := op{kind: "Linear"}, 1.0
	if relu {
		o.kind, gain = "Dense", math.Sqrt2
	}
	if from, ok := x.Op().(*op); x == b.observation || ok && from.kind == "State" {
		o.differences = &differences{}
	}
	weights := b.layer(nn.Layer{Name: name, In: depth, Out: width, Gain: gain})
	o.do = func(out []float32, in [][]float32) {
		w := o.differences.apply(b.program, in[0][:b.rows(rows)*depth], in[1])
		b.multiply(kernel.Product{M: b.rows(rows), N: width, K: depth, A: in[0], ARow: depth, ACol: 1, B: w, C: out, Bias: w[depth*width:], ReLU: relu})
	}
	o.diff = func(y, dy *gorgonia.Node) gorgonia.Nodes {
		if relu {
			dy = b.reluGradient(dy, y)
		}
		return gorgonia.Nodes{b.inputGradient(dy, weights), b.weightGradient(dy, x)}
	}
	return b.apply(o, rows, width, x, weights)
}

// inputGradient is dy·Wᵀ.
func (b *Builder) inputGradient(dy, weights *gorgonia.Node) *gorgonia.Node {
	rows, width := sizeOf(dy)
	depth := weights.Shape()[0] - 1
	var transposed []float32
	return b.apply(op{kind: "inputGradient", do: func(out []float32, in [][]float32) {
		if b.stale {
			transposed = transposed[:0]
			b.kernel.Transpose(batch.Extend(&transposed, depth*width), depth, in[1], depth, width)
		}
		b.multiply(kernel.Product{M: b.rows(rows), N: depth, K: width, A: in[0], ARow: width, ACol: 1, B: transposed, C: out})
	}}, rows, depth, dy, weights)
}

// weightGradient adds up xᵀ·dy, above the column sums of dy for the bias.
func (b *Builder) weightGradient(dy, x *gorgonia.Node) *gorgonia.Node {
	rows, width := sizeOf(dy)
	depth, ones := x.Shape()[1], slices.Repeat([]float32{1}, rows)
	return b.apply(op{kind: "weightGradient", adds: true, do: func(out []float32, in [][]float32) {
		b.multiply(kernel.Product{M: depth, N: width, K: b.rows(rows), A: in[1], ARow: 1, ACol: depth, B: in[0], C: out, Add: true})
		b.multiply(kernel.Product{M: 1, N: width, K: b.rows(rows), A: ones, ACol: 1, B: in[0], C: out[depth*width:], Add: true})
	}}, depth+1, width, dy, x)
}

// ReLU is max(x, 0).
func (b *Builder) ReLU(x *gorgonia.Node) *gorgonia.Node {
	rows, width := sizeOf(x)
	return b.apply(op{
		kind: "ReLU", inPlace: true,
		do:   func(out []float32, _ [][]float32) { b.kernel.ReLUBackward(out[:b.rows(rows)*width], out) },
		diff: func(y, dy *gorgonia.Node) gorgonia.Nodes { return gorgonia.Nodes{b.reluGradient(dy, y)} },
	}, rows, width, x)
}

// reluGradient takes a gradient back through the ReLU that gave y.
func (b *Builder) reluGradient(dy, y *gorgonia.Node) *gorgonia.Node {
	rows, width := sizeOf(y)
	return b.apply(op{kind: "reluGradient", inPlace: true, do: func(out []float32, in [][]float32) {
		b.kernel.ReLUBackward(out[:b.rows(rows)*width], in[1])
	}}, rows, width, dy, y)
}
