// Package models trains the networks of package nn: Graph finds a loss's gradient with
// Gorgonia, and Optimizer follows it. It knows nothing of cards.
//
// It also repeats nn's names, so that a program that trains needs one import.
// A program that only runs networks imports nn, and does not link Gorgonia.
package models

import (
	"io"

	"github.com/rlcard/rlcard/models/nn"
)

// The types of package nn.
type (
	Batch     = nn.Batch
	Evaluator = nn.Evaluator
	Label     = nn.Label
	Layer     = nn.Layer
	Network   = nn.Network
	Shape     = nn.Shape
)

// New is [nn.New].
func New(shape Shape, seed uint64) (*Network, error) { return nn.New(shape, seed) }

// Load is [nn.Load].
func Load(path string) (*Network, error) { return nn.Load(path) }

// Read is [nn.Read].
func Read(r io.Reader) (*Network, error) { return nn.Read(r) }

// Kernels is [nn.Kernels].
func Kernels() []string { return nn.Kernels() }

// NewEvaluator is [nn.NewEvaluator].
func NewEvaluator(n *Network) *Evaluator { return nn.NewEvaluator(n) }

// NewBatch is [nn.NewBatch].
func NewBatch(shape Shape) *Batch { return nn.NewBatch(shape) }

// AddRow is [nn.AddRow].
func AddRow[Action ~int32](b *Batch, legal []Action) (inputs, features []float32) {
	return nn.AddRow(b, legal)
}

// Softmax is [nn.Softmax].
func Softmax(dst, scores []float32) (logSum float32) { return nn.Softmax(dst, scores) }

// Best is [nn.Best].
func Best(scores []float32) int { return nn.Best(scores) }
