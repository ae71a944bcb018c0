// Package onnx writes a network as an ONNX model, for runtimes in other languages.
//
// The graph takes a batch of "observation", "action_features" and "action_mask",
// and gives "probabilities" and "values". docs/python.md has their shapes.
package onnx

import (
	"encoding/binary"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/rlcard/rlcard/internal/protobuf"
	"github.com/rlcard/rlcard/models/nn"
)

const (
	format    = 1 // the version of the graph's inputs and outputs
	irVersion = 7 // with opset, old enough for any runtime since 2021
	opset     = 13
)

// The element types of onnx.proto. The numbers of the fields below are from there too.
const (
	typeFloat = 1
	typeInt64 = 7
	typeBool  = 9
)

// Check refuses a network that has an operation which Marshal cannot write, and names that. Every built-in network passes.
func Check(network *nn.Network) error {
	_, err := writeTrunk(&graph{}, network)
	return err
}

// Marshal returns a network as an ONNX model. The same network gives the same bytes. It panics for one that Check refuses.
func Marshal(network *nn.Network) []byte {
	shape, label := network.Shape(), network.Label
	g := &graph{protobuf.Message{}.Strings(2, "rlcard")}
	g.input("observation", typeFloat, shape.Inputs)
	var actions any = shape.Actions
	if shape.Actions == 0 { // a network without logits takes any number
		actions = "actions"
	}
	features := g.input("action_features", typeFloat, actions, shape.Features)
	mask := g.input("action_mask", typeBool, actions)

	x, err := writeTrunk(g, network)
	if err != nil {
		panic(err)
	}
	head := network.Layers()[len(network.Layers())-1]
	x = g.linear(head.Name, head, x)
	lastAxis := g.ints("last_axis", -1)
	columns := func(name string, from, count int) string { return g.columns(name, x, from, count, lastAxis) }
	var logits string
	if shape.Actions > 0 {
		logits = columns("logits", 0, shape.Actions)
	}
	weights := g.node("feature_weights.column", "Unsqueeze", columns("feature_weights", shape.Actions, shape.Features), lastAxis)
	scores := g.node("bonus", "Squeeze", g.node("bonus.column", "MatMul", features, weights), lastAxis)
	if shape.Actions > 0 {
		scores = g.node("scores", "Add", logits, scores)
	}
	scores = g.node("legal_scores", "Where", mask, scores, g.floats("lowest", []float32{-math.MaxFloat32}))
	policy := "Softmax"
	if label.Scores == nn.ActionValues {
		policy = "Hardmax"
	}
	// Masked again, so that a row with no legal action gives zeros.
	g.output(g.node("probabilities", "Where", mask, g.node(strings.ToLower(policy), policy, scores), g.floats("zero", []float32{0})), actions)
	g.output(g.node("values", "Squeeze", columns("values.column", shape.Actions+shape.Features, 1), lastAxis))

	model := protobuf.Message{}.Int(1, irVersion).Strings(2, "rlcard").Bytes(7, g.Message).Bytes(8, protobuf.Message{}.Int(2, opset))
	metadata := [][2]string{
		{"rlcard_format", strconv.Itoa(format)},
		{"game", label.Game}, {"options", string(label.Options)}, {"encoding", strconv.Itoa(label.Encoding)}, {"algo", label.Algo},
	}
	if label.Encoder != "" {
		metadata = append(metadata, [2]string{"encoder", label.Encoder})
	}
	for _, entry := range metadata {
		model = model.Bytes(14, protobuf.Message{}.Strings(1, entry[0]).Strings(2, entry[1]))
	}
	return model
}

// graph is a GraphProto. Its methods return the name of the value that they add.
type graph struct{ protobuf.Message }

func (g *graph) node(name, op string, inputs ...string) string {
	return g.nodeWith(name, op, nil, inputs...)
}

func (g *graph) nodeWith(name, op string, attribute protobuf.Message, inputs ...string) string {
	g.Message = g.Bytes(1, append(protobuf.Message{}.Strings(1, inputs...).Strings(2, name).Strings(3, name).Strings(4, op), attribute...))
	return name
}

func (g *graph) floats(name string, values []float32, shape ...int) string {
	return g.constant(name, typeFloat, values, shape...)
}

func (g *graph) ints(name string, values ...int) string {
	wide := make([]int64, len(values))
	for i, value := range values {
		wide[i] = int64(value)
	}
	return g.constant(name, typeInt64, wide, len(values))
}

func (g *graph) constant(name string, kind int, values any, shape ...int) string {
	data, _ := binary.Append(nil, binary.LittleEndian, values) // numbers cannot fail
	var tensor protobuf.Message
	for _, n := range shape {
		tensor = tensor.Int(1, n)
	}
	g.Message = g.Bytes(5, tensor.Int(2, kind).Strings(8, name).Bytes(9, data))
	return name
}

func (g *graph) input(name string, kind int, row ...any) string {
	g.Message = g.Bytes(11, batchOf(name, kind, row))
	return name
}

func (g *graph) output(name string, row ...any) {
	g.Message = g.Bytes(12, batchOf(name, typeFloat, row))
}

// batchOf is the ValueInfoProto of any number of rows of a shape. A size is a number, or a name for one that is free.
func batchOf(name string, kind int, row []any) protobuf.Message {
	var shape protobuf.Message
	for _, size := range append([]any{"batch"}, row...) {
		if n, fixed := size.(int); fixed {
			shape = shape.Bytes(1, protobuf.Message{}.Int(1, n))
		} else {
			shape = shape.Bytes(1, protobuf.Message{}.Strings(2, fmt.Sprint(size)))
		}
	}
	return protobuf.Message{}.Strings(1, name).Bytes(2, protobuf.Message{}.Bytes(1, protobuf.Message{}.Int(1, kind).Bytes(2, shape)))
}
