package agents

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/internal/fields"
)

const (
	levelName = "level"
	topLevel  = 10
)

// mistakeRates has, from level 1 up, the share of its decisions that a level leaves to a beginner's
// habits. They are chosen to give even steps at the default Ruler table.
var mistakeRates = [topLevel]float32{0.95, 0.78, 0.65, 0.54, 0.44, 0.355, 0.265, 0.175, 0.09, 0}

// levelSettings is what follows "level:".
type levelSettings struct {
	number int
	Model  string `help:"the policy to weaken"`
}

// parseLevel reads arguments such as "4,model=runs/mine".
func parseLevel(arguments string) (levelSettings, error) {
	settings, named := levelSettings{Model: pretrainedName}, fields.Split(arguments)
	if len(named) > 0 {
		settings.number, _ = strconv.Atoi(named[0]) // anything else is out of range
	}
	if settings.number < 1 || settings.number > topLevel {
		return settings, badName("give a level from 1 to %d, as in level:4 or level:4,model=PATH", topLevel)
	}
	if err := fields.Parse(strings.Join(named[1:], ","), &settings); err != nil {
		return settings, nameError{err}
	}
	return settings, nil
}

// level is a policy that now and then plays as a beginner would.
type level struct {
	base   Policy
	habits []Func    // the beginner's, of which the first also replaces an absurd move
	rates  []float32 // how often each habit chooses the move, and last how often the policy does
	absurd func(env.View, env.Action) bool
}

func newLevel(arguments string, game env.Game, options Options) (Agent, error) {
	settings, err := parseLevel(arguments)
	if err != nil {
		return nil, err
	}
	base, err := newPolicy(settings.Model, game, options)
	if err != nil || settings.number == topLevel {
		return base, err
	}
	// Haste costs more than forgetting, so it is more of a weaker level's mistakes.
	e, rate := expertiseAt(game), mistakeRates[settings.number-1]
	hasty := rate * (1 + rate) / 2
	return &level{base, []Func{orGreedy(e.Hasty), orGreedy(e.Forgetful)}, []float32{hasty, rate - hasty, 1 - rate}, e.Absurd}, nil
}

// newPolicy returns the agent that a level weakens, or a search improves on.
func newPolicy(name string, game env.Game, options Options) (Policy, error) {
	agent, err := New(name, game, options)
	if err != nil {
		return nil, err
	}
	policy, ok := agent.(Policy)
	if !ok {
		_ = Close(agent) // it has made no move
		return nil, badName("its model must be pretrained, a model file or a run's folder")
	}
	return policy, nil
}

func orGreedy(habit Func) Func {
	if habit == nil {
		return Greedy().(Func)
	}
	return habit
}

// Close releases what the policy holds.
func (l *level) Close() error { return Close(l.base) }

func (l *level) Act(ctx context.Context, dst []env.Action, turns []Turn) error {
	if err := l.base.Act(ctx, dst, turns); err != nil {
		return err
	}
	for i, turn := range turns {
		if choice := turn.Rand.Pick(l.rates); choice < len(l.habits) {
			dst[i] = l.habits[choice](turn.View, turn.Rand)
		} else {
			dst[i] = l.plausible(turn.View, dst[i])
		}
	}
	return nil
}

// plausible returns the policy's move, or a beginner's in place of one that looks absurd.
func (l *level) plausible(view env.View, action env.Action) env.Action {
	if l.absurd != nil && l.absurd(view, action) {
		return l.habits[0](view, nil)
	}
	return action
}

// Probabilities returns how often Act takes each action.
func (l *level) Probabilities(ctx context.Context, views []env.View) ([][]float32, error) {
	all, err := l.base.Probabilities(ctx, views)
	if err != nil {
		return nil, err
	}
	for i, view := range views {
		legal, policy := view.Legal(), all[i]
		if len(legal) < 2 {
			continue
		}
		var rng env.Rand
		move := make([]env.Action, 1)
		if err := l.base.Act(ctx, move, []Turn{{view, &rng}}); err != nil {
			return nil, err
		}
		if rng == (env.Rand{}) { // the policy draws nothing, and takes its favourite
			clear(policy)
			policy[slices.Index(legal, move[0])] = 1
		}
		all[i] = make([]float32, len(legal))
		for j, p := range policy {
			all[i][slices.Index(legal, l.plausible(view, legal[j]))] += p * l.rates[len(l.habits)]
		}
		for j, habit := range l.habits {
			all[i][slices.Index(legal, habit(view, nil))] += l.rates[j]
		}
	}
	return all, nil
}
