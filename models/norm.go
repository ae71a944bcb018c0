package models

import (
	"math"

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

	forward := func(out []float32, in [][]float32) {
		normal, scales = normal[:0], scales[:0]
		gain, bias := row(in[1], 0), row(in[1], 1)
		for i := range b.rows(rows) {
			x, y, n := row(in[0], i), row(out, i), batch.Extend(&normal, width)[:width]
			mean := sum(x) / float32(width)
			for j := range n {
				n[j] = x[j] - mean
			}
			scale := float32(1 / math.Sqrt(float64(dot(b.kernel, n, n))/float64(width)+nn.NormEpsilon))
			for j := range n {
				n[j] *= scale
				y[j] = n[j]*gain[j] + bias[j]
			}
			scales = append(scales, scale)
		}
	}
	inputGradient := func(out []float32, in [][]float32) {
		gain := row(in[1], 0)
		for i, scale := range scales {
			dy, dx, n := row(in[0], i), row(out, i), row(normal, i)
			for j := range dx {
				dx[j] = dy[j] * gain[j]
			}
			mean, along := dot(b.kernel, dy, gain)/float32(width), dot(b.kernel, dx, n)/float32(width)
			for j := range dx {
				dx[j] = scale * (dx[j] - mean - along*n[j])
			}
		}
	}
	weightGradient := func(out []float32, in [][]float32) {
		dGain, dBias := row(out, 0), row(out, 1)
		for i := range scales {
			n := row(normal, i)
			for j, dy := range row(in[0], i) {
				dGain[j] += dy * n[j]
				dBias[j] += dy
			}
		}
	}
	return b.apply(op{kind: "LayerNorm", do: forward, diff: func(_, dy *gorgonia.Node) gorgonia.Nodes {
		return gorgonia.Nodes{
			b.apply(op{kind: "normInputGradient", do: inputGradient}, rows, width, dy, weights),
			b.apply(op{kind: "normWeightGradient", do: weightGradient, adds: true}, 2, width, dy),
		}
	}}, rows, width, x, weights)
}
