package models

import (
	"fmt"
	"slices"
	"strings"

	"gorgonia.org/gorgonia"

	"github.com/rlcard/rlcard/models/nn"
)

// describe tells package nn what a shape's trunk consists of.
func describe(shape nn.Shape) (nn.Trunk, error) {
	building.Lock()
	defer building.Unlock()
	b, err := build(shape, fewest)
	if err != nil {
		return nn.Trunk{}, err
	}
	t := nn.Trunk{Layers: b.layers, Width: b.output.Shape()[1], NewForward: newForward}
	names, nodes := map[*gorgonia.Node]string{b.observation: "observation"}, ordered(nil, b.output)
	for i, weights := range b.weights {
		if !slices.Contains(nodes, weights) {
			return t, fmt.Errorf("its layer %q has no effect on its result", b.layers[i].Name)
		}
	}
	for _, node := range nodes {
		o := nn.Operation{Kind: "Parameter"}
		if i := slices.Index(b.weights, node); i >= 0 && b.layers[i].NoBias {
			o.Layer = b.layers[i].Name
		} else if i >= 0 || node == b.observation {
			continue
		} else {
			o.Kind, o.Value = kindOf(node)
		}
		for _, input := range inputsOf(node) {
			if i := slices.Index(b.weights, input); i >= 0 && !b.layers[i].NoBias {
				o.Layer = b.layers[i].Name
			} else {
				o.Inputs = append(o.Inputs, names[input])
			}
		}
		if node.Dims() == 2 {
			o.Rows, o.Width = node.Shape()[0]/fewest, node.Shape()[1]
		}
		o.Name = fmt.Sprint("trunk.", len(t.Operations))
		t.Operations, names[node] = append(t.Operations, o), o.Name
	}
	return t, nil
}

// functions has the Gorgonia function that makes each of some operations on matrices, by how those begin to print.
var functions = map[string]string{
	"+ ": "Add", "- ": "Sub", "⊙ ": "HadamardProd", "÷ ": "HadamardDiv", ">= true": "Gte", "A × B": "Mul", "tanh": "Tanh", "sigmoid": "Sigmoid",
	"Concat(axis=1)": "Concat", "Reshape": "Reshape", "T[": "Slice", "Aᵀ{": "Transpose",
}

// kindOf names a node's operation. A constant number also has a value.
func kindOf(node *gorgonia.Node) (kind string, value float32) {
	if number, ok := node.Value().(*gorgonia.F32); ok {
		return "Constant", float32(*number)
	} else if len(inputsOf(node)) == 0 {
		return "a constant tensor", 0
	}
	kind = node.Op().String()
	for start, function := range functions {
		if strings.HasPrefix(node.Op().String(), start) {
			kind = function
		}
	}
	if node.Dims() != 2 {
		kind = fmt.Sprintf("%s to %d dimensions", kind, node.Dims())
	}
	return kind, 0
}
