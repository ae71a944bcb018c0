// Package models trains the networks of package nn: Graph finds a loss's gradient with
// Gorgonia, and Optimizer follows it. It knows nothing of cards.
package models
