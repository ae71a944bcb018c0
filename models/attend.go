package models

import (
	"fmt"
	"math"

	"gorgonia.org/gorgonia"

	"github.com/rlcard/rlcard/models/internal/batch"
	"github.com/rlcard/rlcard/models/internal/kernel"
	"github.com/rlcard/rlcard/models/nn"
)

// Moves splits the observation into the state, with a row for each position, and the round's last moves, with a row
// for each move, oldest first. A run whose network calls it adds the encoder "history" to its own.
func (b *Builder) Moves() (state, moves *gorgonia.Node) {
	s := b.shape
	if s.Moves == 0 {
		panic(nn.ErrNoMoves)
	}
	columns := func(kind string, from, rows, width int) *gorgonia.Node {
		return b.apply(op{kind: kind, do: func(out []float32, in [][]float32) {
			for i := range b.positions {
				copy(out[i*rows*width:][:rows*width], in[0][i*s.Inputs+from:])
			}
		}}, b.size*rows, width, b.observation)
	}
	split := s.Inputs - s.Moves*s.MoveSize
	return columns("State", 0, 1, split), columns("Moves", split, s.Moves, s.MoveSize)
}

// Attend is scaled dot-product attention (arXiv 1706.03762) in which the items are both the keys and the values.
// A position has some rows of items, and one row of queries: one or more side by side, each as wide as an item.
// The result has, in each query's place, the mean of the position's items by how well they match it.
func (b *Builder) Attend(queries, items *gorgonia.Node) *gorgonia.Node {
	rows, width := sizeOf(items)
	positions, allQueries := sizeOf(queries)
	if positions != b.size || rows%positions != 0 || allQueries%width != 0 {
		panic(fmt.Errorf("queries of %v do not fit items of %v, at %d positions", queries.Shape(), items.Shape(), b.size))
	}
	count, heads, scale := rows/positions, allQueries/width, float32(1/math.Sqrt(float64(width)))
	var shares, dMatches []float32 // for each query, one for each item
	part := func(m []float32, i, size int) []float32 { return m[i*size:][:size] }

	forward := func(out []float32, in [][]float32) {
		shares = shares[:0]
		for q := range b.positions * heads {
			items, share := part(in[1], q/heads, count*width), batch.Extend(&shares, count)
			b.kernel.Dots(share, items, part(in[0], q, width))
			for i := range share {
				share[i] *= scale
			}
			nn.Softmax(share, share)
			b.kernel.Blend(part(out, q, width), items, share)
		}
	}
	queryGradient := func(out []float32, in [][]float32) {
		dMatches = dMatches[:0]
		for q := range b.positions * heads {
			items, share, dMatch := part(in[1], q/heads, count*width), part(shares, q, count), batch.Extend(&dMatches, count)
			b.kernel.Dots(dMatch, items, part(in[0], q, width))
			mean := dot(b.kernel, dMatch, share)
			for i := range dMatch {
				dMatch[i] = scale * share[i] * (dMatch[i] - mean)
			}
			b.kernel.Blend(part(out, q, width), items, dMatch)
		}
	}
	var weights, vectors []float32
	itemGradient := func(out []float32, in [][]float32) { // an item is a value for dy and a key for the queries
		for i := range b.positions {
			weights = append(append(weights[:0], part(shares, i, heads*count)...), part(dMatches, i, heads*count)...)
			vectors = append(append(vectors[:0], part(in[0], i, allQueries)...), part(in[1], i, allQueries)...)
			b.kernel.Multiply(kernel.Product{M: count, N: width, K: 2 * heads, A: weights, ARow: 1, ACol: count, B: vectors, C: part(out, i, count*width)})
		}
	}
	return b.apply(op{kind: "Attend", do: forward, diff: func(_, dy *gorgonia.Node) gorgonia.Nodes {
		dQueries := b.apply(op{kind: "queryGradient", do: queryGradient}, positions, allQueries, dy, items)
		return gorgonia.Nodes{dQueries, b.apply(op{kind: "itemGradient", do: itemGradient}, rows, width, dy, queries, dQueries)} // which finds dMatches
	}}, positions, allQueries, queries, items)
}
