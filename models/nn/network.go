// Package nn holds policy and value networks, runs them, and reads and writes their files.
// It knows nothing of cards. Package models trains them.
//
// A network is a trunk, by default a stack of ReLU layers, under one linear head. The head gives a
// logit for each action, a weight for each action feature, and a value. A legal
// action's score is its logit plus the dot product of its features with those
// weights. Illegal actions are never scored, so there is no mask to get wrong.
// A network may have no logits, and then fits any number of actions.
package nn

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/rlcard/rlcard/internal/registry"
	"github.com/rlcard/rlcard/models/internal/kernel"
)

// The limits on a network's size.
const (
	maxLayers  = 8
	maxWidth   = 4096
	maxMoves   = 1024
	maxWeights = 1 << 24
)

// Shape is a network's architecture.
type Shape struct {
	Net      string `json:"-"` // the network's name, with any arguments; empty for MLP
	Inputs   int    `json:"inputs"`
	Hidden   []int  `json:"hidden"`
	Actions  int    `json:"actions"`  // that have a logit: 0 scores actions by their features alone
	Features int    `json:"features"` // of each action

	// The inputs may end with the round's last moves, of some floats each.
	Moves    int `json:"moves,omitempty"`
	MoveSize int `json:"move_size,omitempty"`
}

// Name returns the network's name in lower case, with any arguments.
func (s Shape) Name() string {
	name, arguments := registry.Split(cmp.Or(strings.TrimSpace(s.Net), MLP))
	return strings.TrimSuffix(name+":"+arguments, ":")
}

// Layers returns the layers that a network of this shape has, head last, without their weights.
// It refuses a shape that its network cannot have, or that is past the limits on size.
func (s Shape) Layers() ([]Layer, error) {
	t, err := s.trunk()
	if err != nil {
		return nil, err
	}
	return s.layers(t), nil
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
	trunk   Trunk
	weights []float32
	layers  []Layer
	kernel  *kernel.Set
}

// Layer is a named part of a network's weights. Most compute x·Weight + Bias.
type Layer struct {
	Name         string
	In, Out      int
	NoBias       bool
	Mean, Gain   float64   // at the start, the weights are normal with this mean and a deviation of Gain/√In
	Weight, Bias []float32 // In×Out, and Out
}

// rows counts the bias as a last row of the weights, which is how they lie in memory.
func (l Layer) rows() int {
	if l.NoBias {
		return l.In
	}
	return l.In + 1
}

// Size returns the number of weights, with the bias.
func (l Layer) Size() int { return l.rows() * l.Out }

// blank returns a network with all its weights 0.
func blank(shape Shape, trunk Trunk) *Network {
	if shape.Hidden, shape.Net = slices.Clone(shape.Hidden), shape.Name(); shape.Net == MLP {
		shape.Net = ""
	}
	n, size := &Network{shape: shape, trunk: trunk, layers: shape.layers(trunk), kernel: kernel.Available()[0]}, 0
	for _, l := range n.layers {
		size += l.Size()
	}
	n.weights = make([]float32, size)
	rest := n.weights
	for i := range n.layers {
		l := &n.layers[i]
		l.Weight, l.Bias, rest = rest[:l.In*l.Out], rest[l.In*l.Out:l.Size()], rest[l.Size():]
	}
	return n
}

// New returns a network with random weights, whose policy is close to uniform.
func New(shape Shape, seed uint64) (*Network, error) {
	trunk, err := shape.trunk()
	if err != nil {
		return nil, err
	}
	n, rng := blank(shape, trunk), rand.New(rand.NewPCG(seed, 0))
	for _, l := range n.layers {
		for j := range l.Weight {
			l.Weight[j] = float32(l.Mean + rng.NormFloat64()*l.Gain/math.Sqrt(float64(l.In)))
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

// Operations returns the steps of the trunk, each after its inputs. The head reads the last.
func (n *Network) Operations() []Operation { return n.trunk.Operations }

// Weights returns every layer's weights and then its bias, in a gradient's order.
// To change them is to change the network.
func (n *Network) Weights() []float32 { return n.weights }

// Clone returns a copy that shares no weights, such as a target network.
func (n *Network) Clone() *Network {
	clone := blank(n.shape, n.trunk)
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
