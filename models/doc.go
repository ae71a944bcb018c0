// Package models is the registry of networks, and trains them. It knows nothing of cards.
//
// A network is a [Trunk] under the head that package nn describes. [Graph] finds a loss's
// gradient, and [Optimizer] follows it. A program that only plays the default network imports
// nn alone, and does not link Gorgonia. One that plays any other imports this package too.
//
// Gorgonia builds a trunk's graph and differentiates it. The layers of a [Builder] are fused operations
// on our kernels, because Gorgonia's own cost more than the matrix products do. We call the nodes in
// order ourselves, since its tape machine changes threads on every run, which leaves cores idle.
package models
