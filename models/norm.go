package models

import (
	"math"
	"slices"

	"gorgonia.org/gorgonia"

	"github.com/rlcard/rlcard/models/internal/batch"
	"github.com/rlcard/rlcard/models/nn"
)

// LayerNorm gives each row of x a mean of 0 and a variance of 1, and then each column a learned gain and bias (arXiv 1607.06450).
func (b *Builder) LayerNorm(name string, x *gorgonia.Node) *gorgonia.Node {
	rows, width := sizeOf(x)
	weights := b.layer(nn.Layer{Name: name, In: 1, Out: width, Mean: 1})
	var normal, scales []float32 // the rows before the gain, and what each was multiplied by
	row := func(m []float32, i int) []float32 { return m[i*width:][:width] }
	ones, share := slices.Repeat([]float32{1}, width), 1/float32(width)

	forward := func(out []float32, in [][]float32) {
		normal, scales = normal[:0], scales[:0]
		k, gain, bias := b.kernel, row(in[1], 0), row(in[1], 1)
		for i := range b.rows(rows) {
			x, n := row(in[0], i), batch.Extend(&normal, width)
			k.Combine(n, 1, x, ones, -share*dot(k, x, ones), ones)
			scale := float32(1 / math.Sqrt(float64(share*dot(k, n, n))+nn.NormEpsilon))
			k.Combine(n, scale, n, ones, 0, ones)
			k.Combine(row(out, i), 1, n, gain, 1, bias)
			scales = append(scales, scale)
		}
	}
	inputGradient := func(out []float32, in [][]float32) { // that of the normal row, less its mean and its part along that row
		k, gain := b.kernel, row(in[1], 0)
		for i, scale := range scales {
			dy, dx, n := row(in[0], i), row(out, i), row(normal, i)
			k.Combine(dx, 1, dy, gain, -share*dot(k, dy, gain), ones)
			k.Combine(dx, scale, dx, ones, -scale*share*dot(k, dx, n), n)
		}
	}
	weightGradient := func(out []float32, in [][]float32) {
		dGain, dBias := row(out, 0), row(out, 1)
		for i := range scales {
			b.kernel.Combine(dGain, 1, row(in[0], i), row(normal, i), 1, dGain)
			b.kernel.Combine(dBias, 1, row(in[0], i), ones, 1, dBias)
		}
	}
	return b.apply(op{kind: "LayerNorm", do: forward, diff: func(_, dy *gorgonia.Node) gorgonia.Nodes {
		return gorgonia.Nodes{
			b.apply(op{kind: "normInputGradient", do: inputGradient}, rows, width, dy, weights),
			b.apply(op{kind: "normWeightGradient", do: weightGradient, adds: true}, 2, width, dy),
		}
	}}, rows, width, x, weights)
}
