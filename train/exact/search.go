package exact

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
)

// batchSize is the most views that the agent is asked about at once.
const batchSize = 128

// search finds one seat's best play in some deals that look alike to it.
type search struct {
	game  env.Game
	agent agents.Agent
	seat  int
	deals []deal
	score float64 // the result: these deals' part of the seat's expected score
}

// history is one way in which the game may have gone.
type history struct {
	env.Env
	reach  float64 // the probability of its deal and of the agent's moves
	reward float64 // the seat's, so far
}

func (s *search) run(ctx context.Context) (err error) {
	histories, scripts := make([]history, len(s.deals)), make([]*env.Script, len(s.deals))
	for i, d := range s.deals {
		histories[i] = history{Env: s.game.New(), reach: d.probability}
		scripts[i] = d.start(histories[i].Env)
	}
	s.score, err = s.value(ctx, histories)
	if slices.ContainsFunc(scripts, func(script *env.Script) bool { return script.Err() != nil }) {
		return errors.New("an exact best response needs a game in which nothing is random but the first deal")
	}
	return err
}

// value returns the seat's best return, summed over histories by their reach. The seat has
// so far seen and done the same in all of them. It uses the histories up.
func (s *search) value(ctx context.Context, histories []history) (float64, error) {
	total, deciding, err := s.advance(ctx, histories)
	if err != nil {
		return 0, err
	}
	informationSets, err := groupByView(deciding, func(h history) env.View { return h.View(s.seat) })
	if err != nil {
		return 0, err
	}
	for _, set := range informationSets {
		best, legal := math.Inf(-1), slices.Clone(set[0].Legal())
		for i, action := range legal {
			next := make([]history, len(set))
			for j, h := range set {
				if next[j], err = s.after(h, branch{action, 1}, i == len(legal)-1); err != nil {
					return 0, err
				}
			}
			value, err := s.value(ctx, next)
			if err != nil {
				return 0, err
			}
			best = max(best, value)
		}
		total += best
	}
	return total, nil
}

// advance plays the histories on, in every way that the agent may, up to the seat's next
// decision. It returns the value of those that end first, and the others.
func (s *search) advance(ctx context.Context, stack []history) (ended float64, deciding []history, err error) {
	var asking []history
	var views []env.View
	for len(stack) > 0 {
		asking, views = asking[:0], views[:0]
		for len(stack) > 0 && len(asking) < batchSize {
			h := stack[len(stack)-1]
			stack = stack[:len(stack)-1]
			for len(h.Legal()) == 1 {
				if h, err = s.after(h, branch{h.Legal()[0], 1}, true); err != nil {
					return 0, nil, err
				}
			}
			switch mover := h.Player(); mover {
			case env.Nobody:
				ended += h.reach * h.reward
			case s.seat:
				deciding = append(deciding, h)
			default:
				asking, views = append(asking, h), append(views, h.View(mover))
			}
		}
		if len(asking) == 0 || ctx.Err() != nil {
			break
		}
		all, err := branches(ctx, s.agent, views)
		if err != nil {
			return 0, nil, err
		}
		for i, h := range asking {
			for j, b := range all[i] {
				next, err := s.after(h, b, j == len(all[i])-1)
				if err != nil {
					return 0, nil, err
				}
				stack = append(stack, next)
			}
		}
	}
	return ended, deciding, ctx.Err()
}

// after returns a history with one more move. The last branch to be taken needs no clone.
func (s *search) after(h history, b branch, last bool) (history, error) {
	if !last {
		h.Env = h.Clone()
	}
	result, err := h.Step(b.action)
	if err != nil {
		return h, fmt.Errorf("the agent chose an %w", err)
	}
	h.reach *= b.probability
	h.reward += result.Rewards[s.seat]
	return h, nil
}
