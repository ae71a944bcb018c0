package export

import (
	"fmt"
	"math"
	"strconv"

	"github.com/rlcard/rlcard/models"
)

const (
	onnxFormat = 1 // the version of the graph's inputs and outputs
	irVersion  = 7 // with opset, old enough for any runtime since 2021
	opset      = 13
)

// The element types of onnx.proto. The numbers of the fields below are from there too.
const (
	typeFloat = 1
	typeInt64 = 7
	typeBool  = 9
)

// ONNX returns a network as an ONNX model. The same network gives the same bytes.
func ONNX(network *models.Network) []byte {
	shape, label := network.Shape(), network.Label
	g := &graph{message{}.strings(2, "rlcard")}
	x := g.input("observation", typeFloat, shape.Inputs)
	features := g.input("action_features", typeFloat, shape.Actions, shape.Features)
	mask := g.input("action_mask", typeBool, shape.Actions)

	for i, layer := range network.Layers() {
		name := fmt.Sprint("layers.", i)
		weight := g.floats(name+".weight", layer.Weight, layer.In, layer.Out)
		bias := g.floats(name+".bias", layer.Bias, layer.Out)
		x = g.node(name, "Gemm", x, weight, bias)
		if i < len(shape.Hidden) {
			x = g.node(name+".relu", "Relu", x)
		}
	}
	lastAxis := g.ints("last_axis", -1)
	columns := func(name string, from, count int) string {
		return g.node(name, "Slice", x, g.ints(name+".from", from), g.ints(name+".to", from+count), lastAxis)
	}
	logits := columns("logits", 0, shape.Actions)
	weights := g.node("feature_weights.column", "Unsqueeze", columns("feature_weights", shape.Actions, shape.Features), lastAxis)
	bonus := g.node("bonus", "Squeeze", g.node("bonus.column", "MatMul", features, weights), lastAxis)
	scores := g.node("legal_scores", "Where", mask, g.node("scores", "Add", logits, bonus), g.floats("lowest", []float32{-math.MaxFloat32}))
	// Masked again, so that a row with no legal action gives zeros.
	g.output(g.node("probabilities", "Where", mask, g.node("softmax", "Softmax", scores), g.floats("zero", []float32{0})), shape.Actions)
	g.output(g.node("values", "Squeeze", columns("values.column", shape.Actions+shape.Features, 1), lastAxis))

	model := message{}.int(1, irVersion).strings(2, "rlcard").bytes(7, g.message).bytes(8, message{}.int(2, opset))
	for _, entry := range [][2]string{
		{"rlcard_format", strconv.Itoa(onnxFormat)},
		{"game", label.Game}, {"options", string(label.Options)}, {"encoding", strconv.Itoa(label.Encoding)}, {"algo", label.Algo},
	} {
		model = model.bytes(14, message{}.strings(1, entry[0]).strings(2, entry[1]))
	}
	return model
}

// graph is a GraphProto. Its methods return the name of the value that they add.
type graph struct{ message }

func (g *graph) node(name, op string, inputs ...string) string {
	g.message = g.bytes(1, message{}.strings(1, inputs...).strings(2, name).strings(3, name).strings(4, op))
	return name
}

func (g *graph) floats(name string, values []float32, shape ...int) string {
	return g.constant(name, typeFloat, littleEndian(nil, values), shape...)
}

func (g *graph) ints(name string, value int) string {
	return g.constant(name, typeInt64, littleEndian(nil, int64(value)), 1)
}

func (g *graph) constant(name string, kind int, data []byte, shape ...int) string {
	var tensor message
	for _, n := range shape {
		tensor = tensor.int(1, n)
	}
	g.message = g.bytes(5, tensor.int(2, kind).strings(8, name).bytes(9, data))
	return name
}

func (g *graph) input(name string, kind int, row ...int) string {
	g.message = g.bytes(11, batchOf(name, kind, row))
	return name
}

func (g *graph) output(name string, row ...int) {
	g.message = g.bytes(12, batchOf(name, typeFloat, row))
}

// batchOf is the ValueInfoProto of any number of rows of a shape.
func batchOf(name string, kind int, row []int) message {
	shape := message{}.bytes(1, message{}.strings(2, "batch"))
	for _, n := range row {
		shape = shape.bytes(1, message{}.int(1, n))
	}
	return message{}.strings(1, name).bytes(2, message{}.bytes(1, message{}.int(1, kind).bytes(2, shape)))
}
