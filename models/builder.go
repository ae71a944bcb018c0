package models

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"gorgonia.org/gorgonia"
	"gorgonia.org/tensor"

	"github.com/rlcard/rlcard/internal/fields"
	"github.com/rlcard/rlcard/internal/registry"
	"github.com/rlcard/rlcard/models/nn"
)

// Trunk builds all of a network but its head, from a Builder's layers and any Gorgonia operations on float32.
// The observation is a matrix with a row for each position, and so is the result. A row of the result must
// depend on that position alone. It is called for several numbers of rows, and may panic with an error, as gorgonia.Must does.
type Trunk func(b *Builder, observation *gorgonia.Node) *gorgonia.Node

var trunks = registry.Registry[Trunk]{Kind: "network"}

// Register adds a network to those that --net and model files can name. It panics if the name is taken.
func Register(name string, trunk Trunk) {
	trunks.Add(name, trunk)
	if name != nn.MLP { // which nn runs by itself
		nn.RegisterTrunk(name, describe)
	}
}

// Builder makes the parts of a trunk that have weights. Each has a name, which
// the model's file uses, and two with the same name share their weights.
type Builder struct {
	// Hidden is the widths that --hidden gives: at least one.
	Hidden []int

	*program
	shape     nn.Shape
	arguments string // until they are parsed
	graph     *gorgonia.ExprGraph
	ops       int

	observation, output *gorgonia.Node
	layers              []nn.Layer
	weights             gorgonia.Nodes // of each layer, with the bias as their last row
}

// building is held while a graph is made. Gorgonia's graphs share some constant nodes, and write to them.
var building sync.Mutex

// build calls a shape's Trunk for some number of positions. It allocates no matrix.
func build(shape nn.Shape, size int) (b *Builder, err error) {
	name, arguments := registry.Split(shape.Name())
	trunk, err := trunks.Lookup(name)
	if err != nil {
		return nil, err
	}
	defer recoverTo(&err)
	b = &Builder{Hidden: slices.Clone(shape.Hidden), program: &program{size: size}, shape: shape, arguments: arguments, graph: gorgonia.NewGraph()}
	b.observation = b.leaf("observation", size, shape.Inputs)
	switch b.output = trunk(b, b.observation); {
	case b.arguments != "":
		return nil, errors.New("it takes no arguments")
	case b.output.Dims() != 2 || b.output.Shape()[0] != size || b.output.Dtype() != tensor.Float32:
		return nil, fmt.Errorf("it must give a float32 matrix with a row for each position, and gave %v %v for %d positions", b.output.Dtype(), b.output.Shape(), size)
	case len(b.layers) == 0:
		return nil, errors.New("it has no weights")
	}
	return b, nil
}

// recoverTo turns a panic into an error. Gorgonia reports some faults of a graph in each way.
func recoverTo(err *error) {
	switch cause := recover().(type) {
	case nil:
	case error:
		*err = cause
	default:
		*err = fmt.Errorf("%v", cause)
	}
}

// ParseArguments lays the arguments of "NAME:KEY=VALUE,…" over a pointer to a struct that holds
// their defaults. A field's tags can name it and bound it: `json:"blocks" min:"1" max:"8"`.
func (b *Builder) ParseArguments(parameters any) {
	if err := fields.Parse(b.arguments, parameters); err != nil {
		panic(err)
	}
	b.arguments = ""
}

// Parameter is a matrix of weights, for Gorgonia's own operations. They start at random, with a variance of 1/rows.
func (b *Builder) Parameter(name string, rows, cols int) *gorgonia.Node {
	return b.layer(nn.Layer{Name: name, In: rows, Out: cols, NoBias: true, Gain: 1})
}

// layer returns the leaf that holds a layer's weights.
func (b *Builder) layer(l nn.Layer) *gorgonia.Node {
	if l.In < 1 || l.Out < 1 || l.Name == "head" {
		panic(fmt.Errorf("no layer can be %d×%d and named %q", l.In, l.Out, l.Name))
	}
	if i := slices.IndexFunc(b.layers, func(other nn.Layer) bool { return other.Name == l.Name }); i >= 0 {
		if other := b.layers[i]; other.In != l.In || other.Out != l.Out || other.NoBias != l.NoBias {
			panic(fmt.Errorf("two layers of different sizes are named %q", l.Name))
		}
		return b.weights[i]
	}
	weights := b.leaf("weights of "+l.Name, l.Size()/l.Out, l.Out)
	b.layers, b.weights = append(b.layers, l), append(b.weights, weights)
	return weights
}

func (b *Builder) leaf(name string, rows, cols int) *gorgonia.Node {
	return gorgonia.NewMatrix(b.graph, tensor.Float32, gorgonia.WithName(name), gorgonia.WithShape(rows, cols))
}

// sizeOf returns the size of a matrix that is given to a layer.
func sizeOf(x *gorgonia.Node) (rows, cols int) {
	if x.Dims() != 2 || x.Dtype() != tensor.Float32 {
		panic(fmt.Errorf("a layer takes a float32 matrix, and was given %v %v", x.Dtype(), x.Shape()))
	}
	return x.Shape()[0], x.Shape()[1]
}
