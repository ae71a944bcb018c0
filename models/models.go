// Package models trains the networks of package nn: Graph finds a loss's gradient with
// Gorgonia, and Optimizer follows it. It knows nothing of cards.
//
// It also repeats nn's names, so that a program that trains needs one import.
// A program that only runs networks imports nn, and does not link Gorgonia.
package models

import "github.com/rlcard/rlcard/models/nn"

// The types of package nn.
type (
	Batch     = nn.Batch
	Evaluator = nn.Evaluator
	Label     = nn.Label
	Layer     = nn.Layer
	Network   = nn.Network
	Shape     = nn.Shape
)

// The functions of package nn.
var (
	Best         = nn.Best
	Kernels      = nn.Kernels
	Load         = nn.Load
	New          = nn.New
	NewBatch     = nn.NewBatch
	NewEvaluator = nn.NewEvaluator
	Read         = nn.Read
	Softmax      = nn.Softmax
)

// AddRow is [nn.AddRow].
func AddRow[Action ~int32](b *Batch, legal []Action) (inputs, features []float32) {
	return nn.AddRow(b, legal)
}
