package train

import (
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/models"
	"github.com/rlcard/rlcard/train/algo/dmc"
	"github.com/rlcard/rlcard/train/algo/ppo"
	"github.com/rlcard/rlcard/train/rollout"
)

// algorithm is what sets one learner apart from another, for one update.
type algorithm interface {
	Choose(scores []float32, value float32, rng *env.Rand) rollout.Choice
	// Prepare turns a rollout's rewards into targets.
	Prepare(*rollout.Buffer)
	// Loss judges the rows of a prepared rollout, and adds what it finds to sums.
	Loss(b *rollout.Buffer, sums *rollout.Losses) models.Loss
}

// Algorithms lists the values of Config.Algo.
func Algorithms() []string { return []string{"ppo", "dmc"} }

// algorithm returns the learner when the schedules have come a fraction of their way.
func (c *Config) algorithm(fraction float64) algorithm {
	discount := rollout.Discount{Gamma: float32(c.Gamma), Round: float32(c.RoundGamma)}
	if c.Algo == "dmc" {
		return dmc.DMC{Discount: discount, Explore: float32(c.Explore)}
	}
	return ppo.PPO{
		Discount: discount, Lambda: float32(c.Lambda), Clip: float32(c.Clip),
		Entropy: float32(between(c.Entropy, c.FinalEntropy, fraction)), ValueWeight: float32(c.ValueWeight),
	}
}

func between(from, to, fraction float64) float64 { return from + (to-from)*fraction }
