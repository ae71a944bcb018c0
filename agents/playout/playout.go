// Package playout values the actions of a position in any game: it samples the hidden
// cards from the player's [env.Belief], and has an agent play the round out after each action.
package playout

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/agents/internal/lookahead"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/internal/arena"
)

const (
	// DefaultDeals gives standard errors of about 0.05 or less.
	DefaultDeals = 200
	// MaxDeals bounds the time that one position takes.
	MaxDeals = 20_000
)

// Options adjusts Values. The zero value is ready to use.
type Options struct {
	// Deals is how many sampled deals every action is played on. 0 means DefaultDeals.
	Deals int
	// Actions, if set, are the only legal actions to value.
	Actions []env.Action
}

// Estimate is a mean over deals. With a single deal its standard error is infinite.
type Estimate struct{ Mean, StandardError float64 }

// Value is what an action is worth to its player.
type Value struct {
	Action env.Action
	// Reward is the player's reward from here to the end of the round.
	Reward Estimate
	// Loss is how much more the best action earns, paired deal by deal. It is 0
	// for the best, which is chosen on the same deals, so noise tends to raise it.
	Loss Estimate
}

// Values returns the value of each of the view's legal actions, in their order.
// The agent plays every seat after the first move, and is shown the sampled
// hands of them all. The result depends on rng and on nothing hidden from the view.
func Values(ctx context.Context, view env.View, agent agents.Agent, rng *env.Rand, options Options) ([]Value, error) {
	return ValuesAmong(ctx, []env.View{view}, agent, rng, options)
}

// ValuesAmong is Values for a position that may be any of several views, which have
// the same player and legal actions. The deals are sampled from each in turn.
func ValuesAmong(ctx context.Context, views []env.View, agent agents.Agent, rng *env.Rand, options Options) ([]Value, error) {
	if len(views) == 0 || len(views[0].Legal()) == 0 {
		return nil, errors.New("the player is not to move")
	}
	legal, deals := views[0].Legal(), cmp.Or(options.Deals, DefaultDeals)
	if options.Actions != nil {
		legal = options.Actions
	}
	if deals < 1 || deals > MaxDeals {
		return nil, fmt.Errorf("deals must be from 1 to %d, not %d", MaxDeals, deals)
	}
	beliefs, sampled := make([]env.Belief, min(len(views), deals)), 0
	for i := range beliefs {
		beliefs[i] = env.Believe(views[i])
	}
	sample := func(rng *env.Rand) env.Env {
		sampled++
		return beliefs[sampled%len(beliefs)].Sample(rng)
	}
	rewards, err := lookahead.Play(ctx, sample, deals, legal, arena.Agent[agents.Func](agent), rng)
	if err != nil {
		return nil, err
	}

	values, best := make([]Value, len(legal)), 0
	for i := range values {
		v := &values[i]
		v.Action = legal[i]
		v.Reward.Mean, v.Reward.StandardError = lookahead.Mean(rewards[i], nil)
		if v.Reward.Mean > values[best].Reward.Mean {
			best = i
		}
	}
	for i := range values {
		if loss := &values[i].Loss; i != best {
			loss.Mean, loss.StandardError = lookahead.Mean(rewards[best], rewards[i])
		}
	}
	return values, nil
}
