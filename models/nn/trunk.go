package nn

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/rlcard/rlcard/internal/registry"
	"github.com/rlcard/rlcard/models/internal/batch"
	"github.com/rlcard/rlcard/models/internal/kernel"
)

// MLP is the name of the default network: a stack of ReLU layers.
const MLP = "mlp"

// Trunk describes all of a network but its head. Package models makes one from each network that is registered there.
type Trunk struct {
	Layers     []Layer // without their weights
	Operations []Operation
	Width      int // of its output
	NewForward func(*Network) Forward
}

// Forward gives a trunk's output for some rows of inputs. It is valid until the next call.
type Forward func(inputs []float32, rows int) []float32

// Operation is a step of a trunk, for those who write it in another language. Its result is a matrix.
type Operation struct {
	Name   string
	Kind   string   // a method of models.Builder, a function of Gorgonia, or else what Gorgonia calls it
	Inputs []string // "observation", or the names of earlier operations
	Layer  string   // the name of its weights
	Value  float32  // of a Constant
	Rows   int      // of the result, for each position
	Width  int      // of the result
}

// NormEpsilon is what a LayerNorm operation adds to the variance.
const NormEpsilon = 1e-5

// ErrNoMoves is why a network that reads the round's moves refuses a shape that has none.
var ErrNoMoves = errors.New("it reads the round's moves, so it needs the encoder history")

var trunks = registry.Registry[func(Shape) (Trunk, error)]{Kind: "network"}

func init() { RegisterTrunk(MLP, mlpTrunk) }

// RegisterTrunk is how models.Register tells this package of a network.
func RegisterTrunk(name string, describe func(Shape) (Trunk, error)) { trunks.Add(name, describe) }

// Nets lists the names of the registered networks.
func Nets() []string { return trunks.Names() }

// trunk describes a shape's trunk, and refuses one past the limits on size.
func (s Shape) trunk() (Trunk, error) {
	switch {
	case len(s.Hidden) < 1 || len(s.Hidden) > maxLayers:
		return Trunk{}, fmt.Errorf("a network has 1 to %d hidden layers, not %d", maxLayers, len(s.Hidden))
	case slices.Min(s.Hidden) < 1 || slices.Max(s.Hidden) > maxWidth:
		return Trunk{}, fmt.Errorf("a hidden layer is 1 to %d wide, not %v", maxWidth, s.Hidden)
	case s.Inputs < 1 || min(s.Actions, s.Features) < 0 || max(s.Inputs, s.Actions, s.Features) > maxWeights:
		return Trunk{}, fmt.Errorf("no network has %d inputs, %d actions and %d features", s.Inputs, s.Actions, s.Features)
	case s.Moves != 0 && (s.Moves < 0 || s.Moves > maxMoves || s.MoveSize < 1 || s.MoveSize > (s.Inputs-1)/s.Moves):
		return Trunk{}, fmt.Errorf("no network has %d moves of %d floats among %d inputs", s.Moves, s.MoveSize, s.Inputs)
	}
	name, _ := registry.Split(s.Name())
	describe, err := trunks.Lookup(name)
	if err != nil {
		return Trunk{}, fmt.Errorf("%w; any other is not registered in this program", err)
	}
	t, err := describe(s)
	if err != nil {
		return t, fmt.Errorf("network %s: %w", name, err)
	}
	size := 0.0 // which cannot overflow
	for _, l := range s.layers(t) {
		size += float64(l.rows()) * float64(l.Out)
	}
	if size > maxWeights {
		return t, fmt.Errorf("the network would have %.0f weights, and the limit is %d", size, maxWeights)
	}
	return t, nil
}

// layers lists a trunk's layers, and then the head.
func (s Shape) layers(t Trunk) []Layer {
	head := Layer{Name: "head", In: t.Width, Out: s.Actions + s.Features + 1, Gain: 0.01}
	if s.Name() == MLP {
		head.Name = fmt.Sprint("layers.", len(t.Layers))
	}
	return append(slices.Clone(t.Layers), head)
}

// mlpTrunk runs straight on the kernels, so that a program that only plays needs no Gorgonia.
func mlpTrunk(s Shape) (Trunk, error) {
	if s.Name() != MLP {
		return Trunk{}, errors.New("it takes no arguments: --hidden gives its layers")
	}
	t, input := Trunk{Width: s.Inputs, NewForward: mlpForward}, "observation"
	for i, width := range s.Hidden {
		name := fmt.Sprint("layers.", i)
		t.Layers = append(t.Layers, Layer{Name: name, In: t.Width, Out: width, Gain: math.Sqrt2})
		t.Operations = append(t.Operations, Operation{Name: name, Kind: "Dense", Inputs: []string{input}, Layer: name, Rows: 1, Width: width})
		t.Width, input = width, name
	}
	return t, nil
}

func mlpForward(n *Network) Forward {
	var in, out []float32
	var scratch kernel.Scratch
	return func(x []float32, rows int) []float32 {
		for _, l := range n.layers[:len(n.layers)-1] {
			out = out[:0]
			n.kernel.Multiply(kernel.Product{
				M: rows, N: l.Out, K: l.In, A: x, ARow: l.In, ACol: 1, B: l.Weight, C: batch.Extend(&out, rows*l.Out),
				Bias: l.Bias, ReLU: true, Sparse: &scratch,
			})
			x, in, out = out, out, in
		}
		return x
	}
}
