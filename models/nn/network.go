// Package nn holds policy and value networks, runs them, and reads and writes their files.
// It knows nothing of cards. Package models trains them.
//
// A network is a stack of ReLU layers under one linear head. The head gives a
// logit for each action, a weight for each action feature, and a value. A legal
// action's score is its logit plus the dot product of its features with those
// weights. Illegal actions are never scored, so there is no mask to get wrong.
// A network may have no logits, and then fits any number of actions.
package nn

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/rlcard/rlcard/models/internal/kernel"
)

// The limits on a network's size.
const (
	maxLayers  = 8
	maxWidth   = 4096
	maxWeights = 1 << 24
)

// MLP is the name of the default network: a stack of ReLU layers.
const MLP = "mlp"

// Shape is a network's architecture.
type Shape struct {
	Net      string `json:"-"` // the network's name, with any arguments; empty for MLP
	Inputs   int    `json:"inputs"`
	Hidden   []int  `json:"hidden"`
	Actions  int    `json:"actions"`  // that have a logit: 0 scores actions by their features alone
	Features int    `json:"features"` // of each action
}

// widths lists the sizes of the input, the hidden layers and the head.
func (s Shape) widths() []int {
	return slices.Concat([]int{s.Inputs}, s.Hidden, []int{s.outputs()})
}

func (s Shape) outputs() int { return s.Actions + s.Features + 1 }

func (s Shape) size() (weights int) {
	widths := s.widths()
	for i, out := range widths[1:] {
		weights += (widths[i] + 1) * out
	}
	return weights
}

// Check refuses a shape past the limits on size.
func (s Shape) Check() error {
	switch {
	case s.Net != "":
		return fmt.Errorf("the network %.40q is not registered: use the program that trained it", s.Net)
	case len(s.Hidden) < 1 || len(s.Hidden) > maxLayers:
		return fmt.Errorf("a network has 1 to %d hidden layers, not %d", maxLayers, len(s.Hidden))
	case slices.Min(s.Hidden) < 1 || slices.Max(s.Hidden) > maxWidth:
		return fmt.Errorf("a hidden layer is 1 to %d wide, not %v", maxWidth, s.Hidden)
	case s.Inputs < 1 || min(s.Actions, s.Features) < 0 || max(s.Inputs, s.Actions, s.Features) > maxWeights:
		return fmt.Errorf("no network has %d inputs, %d actions and %d features", s.Inputs, s.Actions, s.Features)
	case s.size() > maxWeights:
		return fmt.Errorf("the network would have %d weights, and the limit is %d", s.size(), maxWeights)
	}
	return nil
}

// Label says what a network was trained for.
type Label struct {
	Game     string
	Options  json.RawMessage
	Encoder  string // the name of what writes its inputs, with any arguments; empty for the game's own
	Encoding int    // the version of its inputs
	Algo     string // what trained it
	Scores   Scores
}

// Network is a shape and its weights. Many goroutines may use one, each through
// its own Evaluator or Graph, while none changes the weights.
type Network struct {
	Label Label

	shape   Shape
	weights []float32
	layers  []Layer
	kernel  *kernel.Set
}

// Layer is one layer's part of a network's weights: it computes x·Weight + Bias.
type Layer struct {
	In, Out      int
	Weight, Bias []float32 // In×Out, and Out
}

// split lays the layers over a slice of the shape's size.
func (s Shape) split(weights []float32) []Layer {
	widths := s.widths()
	layers := make([]Layer, len(widths)-1)
	for i := range layers {
		in, out := widths[i], widths[i+1]
		layers[i] = Layer{in, out, weights[:in*out], weights[in*out:][:out]}
		weights = weights[(in+1)*out:]
	}
	return layers
}

// blank returns a network of a checked shape, with all its weights 0.
func blank(shape Shape) *Network {
	shape.Hidden = slices.Clone(shape.Hidden)
	weights := make([]float32, shape.size())
	return &Network{shape: shape, weights: weights, layers: shape.split(weights), kernel: kernel.Available()[0]}
}

// New returns a network with random weights, whose policy is close to uniform.
func New(shape Shape, seed uint64) (*Network, error) {
	if err := shape.Check(); err != nil {
		return nil, err
	}
	n, rng := blank(shape), rand.New(rand.NewPCG(seed, 0))
	for i, layer := range n.layers {
		gain := math.Sqrt2
		if i == len(shape.Hidden) {
			gain = 0.01
		}
		for j := range layer.Weight {
			layer.Weight[j] = float32(rng.NormFloat64() * gain / math.Sqrt(float64(layer.In)))
		}
	}
	return n, nil
}

// Shape returns a copy of the architecture.
func (n *Network) Shape() Shape {
	shape := n.shape
	shape.Hidden = slices.Clone(shape.Hidden)
	return shape
}

// Layers returns the layers, head last. They share the network's weights.
func (n *Network) Layers() []Layer { return n.layers }

// Weights returns every layer's weights and then its bias, in a gradient's order.
// To change them is to change the network.
func (n *Network) Weights() []float32 { return n.weights }

// Clone returns a copy that shares no weights, such as a target network.
func (n *Network) Clone() *Network {
	clone := blank(n.shape)
	clone.Label, clone.kernel = n.Label, n.kernel
	copy(clone.weights, n.weights)
	return clone
}

// Size returns the number of weights, which is also the length of a gradient.
func (n *Network) Size() int { return len(n.weights) }

// Kernels names the arithmetic routines that this CPU can run, fastest first:
// some of "avx512", "avx2", "neon" and "portable". A network uses the first.
func Kernels() (names []string) {
	for _, set := range kernel.Available() {
		names = append(names, set.Name)
	}
	return names
}

// Kernel returns which of Kernels the network uses.
func (n *Network) Kernel() string { return n.kernel.Name }

// UseKernel switches the network to one of Kernels.
func (n *Network) UseKernel(name string) error {
	set := kernel.Named(name)
	if set == nil {
		return fmt.Errorf("this CPU has no kernel %q: it has %v", name, Kernels())
	}
	n.kernel = set
	return nil
}
