package advice

import (
	"context"
	"fmt"
	"slices"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
)

const (
	maxViews = 100    // that an agent is shown one by one, since it may be slow
	maxTries = 10_000 // for an agent that chooses by chance, to learn its probabilities
)

// probabilities returns how much the agent favours each legal action, on average over the views.
func (a *Adviser) probabilities(ctx context.Context, views []env.View, rng *env.Rand) ([]float64, error) {
	if len(views[0].Legal()) == 1 {
		return []float64{1}, nil
	}
	answers, err := a.ask(ctx, views, rng)
	if err != nil {
		return nil, err
	}
	mean := make([]float64, len(views[0].Legal()))
	for _, answer := range answers {
		for i, p := range answer {
			mean[i] += float64(p) / float64(len(answers))
		}
	}
	return mean, nil
}

// ask returns the agent's answers, each as a probability for every legal action.
func (a *Adviser) ask(ctx context.Context, views []env.View, rng *env.Rand) (answers [][]float32, err error) {
	if policy, ok := a.agent.(agents.Policy); ok {
		return policy.Probabilities(ctx, views)
	}
	consider, tries, unused := a.choose, maxTries, *rng
	if s, ok := a.agent.(searcher); ok {
		consider, tries = s.Consider, 0
	}
	for i := 0; i < min(len(views), maxViews) || i < tries && *rng != unused; i++ {
		answer, err := consider(ctx, agents.Turn{View: views[i%len(views)], Rand: rng})
		if err != nil {
			return nil, err
		}
		answers = append(answers, answer)
	}
	return answers, nil
}

// choose gives all the probability to the agent's move.
func (a *Adviser) choose(ctx context.Context, turn agents.Turn) ([]float32, error) {
	move, answer := make([]env.Action, 1), make([]float32, len(turn.View.Legal()))
	if err := a.agent.Act(ctx, move, []agents.Turn{turn}); err != nil {
		return nil, err
	}
	i := slices.Index(turn.View.Legal(), move[0])
	if i < 0 {
		return nil, fmt.Errorf("the agent chose an %w, %s", env.ErrIllegal, a.game.ActionName(move[0]))
	}
	answer[i] = 1
	return answer, nil
}
