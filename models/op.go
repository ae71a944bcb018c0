package models

import (
	"fmt"
	"hash"
	"slices"

	"github.com/chewxy/hm"
	"gorgonia.org/gorgonia"
	"gorgonia.org/tensor"
)

// op is a fused Gorgonia operation from matrices to a matrix. Running it allocates nothing.
type op struct {
	kind string
	do   func(out []float32, in [][]float32)
	// diff builds the gradient of each input, given the output's. Only those that lead to some weights are run.
	diff func(output, gradient *gorgonia.Node) gorgonia.Nodes

	adds    bool // it adds to out, which starts as zeros or as the sum so far
	inPlace bool // out starts as its first input, and is that very memory if nothing else reads it
	// differences is set where its first input is a part of the observation. The program may take that up.
	differences *differences

	id                int // Gorgonia would merge nodes that hash alike
	arity, rows, cols int
}

// apply adds an op to the graph, as a node of the given size.
func (b *Builder) apply(o op, rows, cols int, inputs ...*gorgonia.Node) *gorgonia.Node {
	b.ops++
	o.id, o.arity, o.rows, o.cols = b.ops, len(inputs), rows, cols
	return gorgonia.Must(gorgonia.ApplyOp(&o, inputs...))
}

// inputsOf returns the nodes that a node's operation is applied to.
func inputsOf(node *gorgonia.Node) (inputs gorgonia.Nodes) {
	if node.Op() != nil && node.Op().Arity() != 0 {
		for all := node.Graph().From(node.ID()); all.Next(); {
			inputs = append(inputs, all.Node().(*gorgonia.Node))
		}
	}
	return inputs
}

// ordered adds to a list some nodes and all that they depend on, each once, and after its inputs.
func ordered(list gorgonia.Nodes, nodes ...*gorgonia.Node) gorgonia.Nodes {
	for _, node := range nodes {
		if !slices.Contains(list, node) {
			list = append(ordered(list, inputsOf(node)...), node)
		}
	}
	return list
}

func matrix(rows, cols int, data []float32) *tensor.Dense {
	return tensor.New(tensor.WithShape(rows, cols), tensor.WithBacking(data))
}

// floats returns a matrix's numbers, by rows.
func floats(v gorgonia.Value) []float32 {
	return v.(*tensor.Dense).Materialize().(*tensor.Dense).Float32s()
}

func (o *op) Do(values ...gorgonia.Value) (gorgonia.Value, error) {
	in, out := make([][]float32, len(values)), make([]float32, o.rows*o.cols)
	for i, v := range values {
		in[i] = floats(v)
	}
	if o.inPlace {
		copy(out, in[0])
	}
	o.do(out, in)
	return matrix(o.rows, o.cols, out), nil
}

func (o *op) Type() hm.Type {
	types := make([]hm.Type, o.Arity()+1)
	for i := range types {
		types[i] = gorgonia.TensorType{Dims: 2, Of: tensor.Float32}
	}
	return hm.NewFnType(types...)
}

func (o *op) SymDiff(_ gorgonia.Nodes, output, gradient *gorgonia.Node) (gorgonia.Nodes, error) {
	return o.diff(output, gradient), nil
}

func (o *op) InferShape(...gorgonia.DimSizer) (tensor.Shape, error) {
	return tensor.Shape{o.rows, o.cols}, nil
}

func (o *op) DiffWRT(int) []bool    { return slices.Repeat([]bool{o.diff != nil}, o.arity) }
func (o *op) Hashcode() uint32      { return uint32(o.id) }
func (o *op) WriteHash(h hash.Hash) { _, _ = fmt.Fprint(h, o.kind, o.id) }
func (o *op) Arity() int            { return o.arity }
func (o *op) ReturnsPtr() bool      { return false }
func (o *op) CallsExtern() bool     { return false }
func (o *op) OverwritesInput() int  { return -1 }
func (o *op) String() string        { return o.kind }
