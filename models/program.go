package models

import (
	"errors"
	"fmt"
	"math/bits"
	"slices"

	"gorgonia.org/gorgonia"

	"github.com/rlcard/rlcard/models/internal/kernel"
	"github.com/rlcard/rlcard/models/nn"
)

// program is a trunk's graph for a fixed number of positions, as steps to run in order.
type program struct {
	size  int  // the number of positions
	fused bool // all its operations are, so it can run on fewer positions

	forward, backward []*step
	input, result     *step
	seed              *step     // the gradient of the result
	gradient          []float32 // of all the weights, summed over the runs since it was cleared
	addends           []addend  // the parts of it that no step adds in place
	differences       []*differences

	// What the ops work with in this run.
	kernel    *kernel.Set
	scratch   kernel.Scratch
	positions int
	stale     bool // the weights may have changed since the last
}

// step is a node with its value.
type step struct {
	node   *gorgonia.Node
	inputs []*step
	value  gorgonia.Value
	data   []float32 // the same numbers, unless the operation is Gorgonia's own
	total  bool      // data is a part of the program's gradient

	in     [][]float32
	values []gorgonia.Value
}

type addend struct {
	from *step
	to   []float32
}

// compile builds a network's trunk for a number of positions. For training it also has the gradient, and takes differences.
func compile(n *nn.Network, size int, training bool) (p *program, err error) {
	building.Lock()
	defer building.Unlock()
	b, err := build(n.Shape(), size)
	if err != nil {
		return nil, err
	}
	defer recoverTo(&err)
	layers := n.Layers()
	if !slices.EqualFunc(b.layers, layers[:len(layers)-1], func(a, b nn.Layer) bool { return a.Name == b.Name && a.Size() == b.Size() }) {
		return nil, errors.New("its weights depend on the number of positions")
	}
	p, steps := b.program, map[*gorgonia.Node]*step{}
	hold := func(node *gorgonia.Node, data []float32) *step {
		steps[node] = &step{node: node, data: data, value: matrix(node.Shape()[0], node.Shape()[1], data)}
		return steps[node]
	}
	p.input = hold(b.observation, make([]float32, b.observation.DataSize()))
	for i, node := range b.weights {
		hold(node, withBias(layers[i]))
	}
	forward := ordered(nil, b.output)
	all, gradients := forward, gorgonia.Nodes(nil)
	if training {
		seed := b.leaf("seed", size, b.output.Shape()[1])
		if gradients, err = gorgonia.Backpropagate(gorgonia.Nodes{b.output}, gorgonia.Nodes{seed}, b.weights); err != nil {
			return nil, fmt.Errorf("finding its gradient: %w", err)
		}
		all, p.seed, p.gradient = ordered(forward, gradients...), hold(seed, make([]float32, seed.DataSize())), make([]float32, n.Size())
	}
	readers := func(node *gorgonia.Node, among gorgonia.Nodes) (count int) {
		for _, other := range among {
			count += len(slices.DeleteFunc(inputsOf(other), func(input *gorgonia.Node) bool { return input != node }))
		}
		return count
	}
	totals, rest := map[*gorgonia.Node][]float32{}, p.gradient
	for i, node := range gradients {
		if o, ok := node.Op().(*op); ok && o.adds && readers(node, all) == 0 {
			hold(node, rest[:layers[i].Size()]).total = true
		}
		totals[b.weights[i]], rest = rest[:layers[i].Size()], rest[layers[i].Size():]
	}

	p.fused = true
	for i, node := range all {
		inputs := inputsOf(node)
		o, fused := node.Op().(*op)
		switch {
		case steps[node] != nil:
		case fused && o.inPlace && steps[inputs[0]].data != nil && i >= len(forward) && readers(inputs[0], all) == 1 && !slices.Contains(gradients, inputs[0]):
			hold(node, steps[inputs[0]].data)
		case fused:
			hold(node, make([]float32, node.DataSize()))
		case len(inputs) == 0 && node.Value() == nil:
			return nil, fmt.Errorf("%v has no value: make weights with Builder.Parameter", node.Name())
		default:
			steps[node], p.fused = &step{node: node, value: node.Value()}, false
		}
		s := steps[node]
		for _, input := range inputs {
			s.inputs = append(s.inputs, steps[input])
		}
		if fused && training && o.differences != nil && readers(inputs[0], forward) == 1 && readers(inputs[1], forward) == 1 {
			o.differences.start(totals[inputs[1]], o.cols)
			p.differences = append(p.differences, o.differences)
		}
		switch {
		case len(inputs) == 0:
		case i < len(forward):
			p.forward = append(p.forward, s)
		default:
			p.backward = append(p.backward, s)
		}
	}
	for i, node := range gradients {
		if !steps[node].total {
			p.addends = append(p.addends, addend{steps[node], totals[b.weights[i]]})
		}
	}
	p.result, p.stale = steps[b.output], true
	return p, nil
}

// rows returns how many of a matrix's rows belong to the positions in hand.
func (p *program) rows(all int) int { return all * p.positions / p.size }

func (p *program) multiply(product kernel.Product) {
	product.Sparse = &p.scratch
	p.kernel.Multiply(product)
}

// runForward returns the trunk's output for some positions. A program for training may overwrite their inputs.
func (p *program) runForward(k *kernel.Set, inputs []float32, positions int) ([]float32, error) {
	if p.kernel, p.positions = k, positions; p.fused {
		p.input.data = inputs
	} else { // Gorgonia's own operations take every row, so the spare ones repeat real ones
		p.positions = p.size
		for rest := p.input.data; len(rest) > 0; {
			rest = rest[copy(rest, inputs):]
		}
	}
	if err := run(p.forward); err != nil {
		return nil, err
	}
	return p.result.floats(), nil
}

// runBackward adds to the gradient, once the seed holds that of the last output.
func (p *program) runBackward() error {
	if err := run(p.backward); err != nil {
		return err
	}
	for _, a := range p.addends {
		add(a.to, a.from.floats())
	}
	return nil
}

func (s *step) floats() []float32 {
	if s.data != nil {
		return s.data
	}
	return floats(s.value)
}

func run(steps []*step) (err error) {
	for _, s := range steps {
		s.in, s.values = s.in[:0], s.values[:0]
		o, fused := s.node.Op().(*op)
		if !fused {
			for _, input := range s.inputs {
				s.values = append(s.values, input.value)
			}
			if s.value, err = s.node.Op().Do(s.values...); err != nil {
				return fmt.Errorf("the operation %v: %w", s.node.Op(), err)
			}
			continue
		}
		for _, input := range s.inputs {
			s.in = append(s.in, input.floats())
		}
		if o.adds && !s.total {
			clear(s.data)
		} else if o.inPlace && &s.data[0] != &s.in[0][0] {
			copy(s.data, s.in[0])
		}
		o.do(s.data, s.in)
	}
	return nil
}

// programs holds a network's programs of each size that has been needed.
type programs struct {
	network  *nn.Network
	training bool
	all      []*program
}

// fewest is the least size of a program. Gorgonia takes a matrix of one row for a vector.
const fewest = 2

// holding returns a program for up to a chunk of positions.
func (ps *programs) holding(positions int) (*program, error) {
	size := min(max(1<<bits.Len(uint(positions-1)), fewest), chunk)
	for _, p := range ps.all {
		if p.size == size || p.size > size && p.fused {
			return p, nil
		}
	}
	p, err := compile(ps.network, size, ps.training)
	if err != nil {
		return nil, fmt.Errorf("network %s: %w", ps.network.Shape().Name(), err)
	}
	ps.all = append(ps.all, p)
	return p, nil
}

// newForward runs a trunk for play. It was tried before it was trained, so only a program whose Trunk has changed can make it panic.
func newForward(n *nn.Network) nn.Forward {
	ps := programs{network: n}
	return func(inputs []float32, rows int) (output []float32) {
		p, err := ps.holding(rows)
		if err == nil {
			output, err = p.runForward(kernel.Named(n.Kernel()), inputs, rows)
		}
		if err != nil {
			panic(err)
		}
		return output
	}
}
