package models

import (
	"fmt"
	"hash"
	"hash/crc32"
	"slices"

	"github.com/chewxy/hm"
	"gorgonia.org/gorgonia"
	"gorgonia.org/tensor"
)

// op is a fused Gorgonia operation from matrices to a matrix. It owns its output,
// so running it allocates nothing.
type op struct {
	name string // unique in its graph, which would merge nodes that hash alike
	out  []float32
	do   func(out []float32, in [][]float32)
	// diff builds the gradient of each input that has one, given the output's.
	diff func(output, gradient *gorgonia.Node) gorgonia.Nodes
	wrt  []bool

	rows, cols int
	in         [][]float32
}

// apply adds the op to its inputs' graph, as a node of the given size.
// Only a mistake in this package can make it fail.
func (o op) apply(rows, cols int, inputs ...*gorgonia.Node) *gorgonia.Node {
	if o.rows, o.cols = rows, cols; o.out == nil {
		o.out = make([]float32, rows*cols)
	}
	for _, input := range inputs {
		o.in = append(o.in, valueOf(input))
	}
	return gorgonia.Must(gorgonia.ApplyOp(&o, inputs...))
}

// run computes the output from the inputs that the op was applied to.
func (o *op) run() { o.do(o.out, o.in) }

// valueOf returns the floats that hold a leaf's value or an op's output.
func valueOf(node *gorgonia.Node) []float32 {
	if o, ok := node.Op().(*op); ok {
		return o.out
	}
	return floats(node.Value())
}

// schedule lists a graph's ops, each after its inputs.
//
// Gorgonia's tape machine would run them in such an order too, but on another
// thread for every run, and those handovers leave cores idle.
func schedule(graph *gorgonia.ExprGraph) (ops []*op, err error) {
	nodes, err := gorgonia.Sort(graph)
	for _, node := range slices.Backward(nodes) {
		if o, ok := node.Op().(*op); ok {
			ops = append(ops, o)
		} else if node.Op() != nil {
			return nil, fmt.Errorf("%v is not a fused op", node.Op())
		}
	}
	return ops, err
}

func matrix(rows, cols int, data []float32) *tensor.Dense {
	return tensor.New(tensor.WithShape(rows, cols), tensor.WithBacking(data))
}

func floats(v gorgonia.Value) []float32 { return v.(*tensor.Dense).Float32s() }

func (o *op) Do(values ...gorgonia.Value) (gorgonia.Value, error) {
	for i, v := range values {
		o.in[i] = floats(v)
	}
	o.run()
	return matrix(o.rows, o.cols, o.out), nil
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

func (o *op) DiffWRT(int) []bool    { return append(o.wrt, make([]bool, o.Arity()-len(o.wrt))...) }
func (o *op) Hashcode() uint32      { return crc32.ChecksumIEEE([]byte(o.name)) }
func (o *op) WriteHash(h hash.Hash) { _, _ = fmt.Fprint(h, o.name) }
func (o *op) Arity() int            { return len(o.in) }
func (o *op) ReturnsPtr() bool      { return false }
func (o *op) CallsExtern() bool     { return false }
func (o *op) OverwritesInput() int  { return -1 }
func (o *op) String() string        { return o.name }
