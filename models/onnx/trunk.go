package onnx

import (
	"fmt"
	"math"
	"slices"

	"github.com/rlcard/rlcard/internal/protobuf"
	"github.com/rlcard/rlcard/models/nn"
)

// trunk writes a network's operations.
type trunk struct {
	*graph
	shape  nn.Shape
	layers map[string]nn.Layer
	done   map[string]nn.Operation
}

// alike has the ONNX operator for each operation that needs nothing more.
var alike = map[string]string{
	"ReLU": "Relu", "Add": "Add", "Sub": "Sub", "HadamardProd": "Mul", "HadamardDiv": "Div", "Mul": "MatMul", "Tanh": "Tanh", "Sigmoid": "Sigmoid",
}

// writeTrunk returns the name of the trunk's result.
func writeTrunk(g *graph, network *nn.Network) (result string, err error) {
	t := trunk{g, network.Shape(), map[string]nn.Layer{}, map[string]nn.Operation{}}
	for _, l := range network.Layers() {
		t.layers[l.Name] = l
	}
	results := map[string]string{"observation": "observation"}
	for _, o := range network.Operations() {
		var inputs []string
		for _, input := range o.Inputs {
			inputs = append(inputs, results[input])
		}
		if result = t.write(o, inputs); result == "" {
			return "", fmt.Errorf("the network %s cannot be exported: it uses the operation %q, which has no ONNX form here", t.shape.Name(), o.Kind)
		}
		results[o.Name], t.done[o.Name] = result, o
	}
	return result, nil
}

// write adds an operation to the graph, and returns the name of its result, or "" if it cannot.
func (t trunk) write(o nn.Operation, in []string) string {
	l, split := t.layers[o.Layer], t.shape.Inputs-t.shape.Moves*t.shape.MoveSize
	step := func(suffix, op string, inputs ...string) string { return t.node(o.Name+"."+suffix, op, inputs...) }
	reshape := func(suffix, x string, shape ...int) string {
		return step(suffix, "Reshape", x, t.ints(o.Name+"."+suffix+".shape", shape...))
	}
	switch o.Kind {
	case "Linear":
		return t.linear(o.Name, l, in[0])
	case "Dense":
		return step("relu", "Relu", t.linear(o.Name, l, in[0]))
	case "LayerNorm":
		mean := t.floats(o.Name+".mean.weight", slices.Repeat([]float32{1 / float32(o.Width)}, o.Width), o.Width, 1)
		centred := step("centred", "Sub", in[0], step("mean", "MatMul", in[0], mean))
		variance := step("variance", "Gemm", step("square", "Mul", centred, centred), mean, t.floats(o.Name+".epsilon", []float32{nn.NormEpsilon}, 1))
		normal := step("normal", "Div", centred, step("deviation", "Sqrt", variance))
		return step("shifted", "Add", step("scaled", "Mul", normal, t.floats(o.Name+".weight", l.Weight, l.Out)), t.floats(o.Name+".bias", l.Bias, l.Out))
	case "Attend":
		items := t.done[o.Inputs[1]]
		if items.Rows == 0 { // the observation
			items.Rows, items.Width = 1, t.shape.Inputs
		}
		queries, keys := reshape("queries", in[0], -1, o.Width/items.Width, items.Width), reshape("items", in[1], -1, items.Rows, items.Width)
		matches := step("matches", "MatMul", queries, t.nodeWith(o.Name+".keys", "Transpose", attribute("perm", 0, 2, 1), keys))
		scaled := step("scaled", "Mul", matches, t.floats(o.Name+".scale", []float32{float32(1 / math.Sqrt(float64(items.Width)))}))
		return reshape("rows", step("means", "MatMul", step("shares", "Softmax", scaled), keys), -1, o.Width)
	case "State":
		return t.columns(o.Name, in[0], 0, split, t.ints(o.Name+".axis", -1))
	case "Moves":
		return reshape("rows", t.columns(o.Name, in[0], split, o.Rows*o.Width, t.ints(o.Name+".axis", -1)), -1, o.Width)
	case "Reshape":
		if o.Rows > 0 {
			return reshape("rows", in[0], -1, o.Width)
		}
	case "Concat":
		return t.nodeWith(o.Name, "Concat", attribute("axis", 1), in...)
	case "Gte":
		return t.nodeWith(o.Name, "Cast", attribute("to", typeFloat), step("holds", "GreaterOrEqual", in...))
	case "Parameter":
		return t.floats(o.Name, l.Weight, l.In, l.Out)
	case "Constant":
		return t.floats(o.Name, []float32{o.Value})
	}
	if op, ok := alike[o.Kind]; ok {
		return t.node(o.Name, op, in...)
	}
	return ""
}

func (g *graph) linear(name string, l nn.Layer, x string) string {
	weight := g.floats(name+".weight", l.Weight, l.In, l.Out)
	return g.node(name, "Gemm", x, weight, g.floats(name+".bias", l.Bias, l.Out))
}

func (g *graph) columns(name, x string, from, count int, axis string) string {
	return g.node(name, "Slice", x, g.ints(name+".from", from), g.ints(name+".to", from+count), axis)
}

// attribute is a node's field for an AttributeProto that holds an integer, or a list of several.
func attribute(name string, values ...int) protobuf.Message {
	const typeInt, typeInts = 2, 7
	a := protobuf.Message{}.Strings(1, name)
	if len(values) == 1 {
		return protobuf.Message{}.Bytes(5, a.Int(3, values[0]).Int(20, typeInt))
	}
	for _, value := range values {
		a = a.Int(8, value)
	}
	return protobuf.Message{}.Bytes(5, a.Int(20, typeInts))
}
