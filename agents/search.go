package agents

import (
	"context"
	"slices"

	"github.com/rlcard/rlcard/agents/internal/lookahead"
	"github.com/rlcard/rlcard/agents/internal/search"
	"github.com/rlcard/rlcard/env"
)

// searcher is the agent called search: a policy, improved by looking ahead.
type searcher struct {
	base   Policy
	search *search.Search
}

const searchName = "search"

// searchSettings is what follows "search:".
type searchSettings struct {
	Model string `help:"the policy to improve on"`
	search.Limits
}

func defaultSearch() searchSettings {
	return searchSettings{pretrainedName, search.Limits{Playouts: 200, Horizon: 18}}
}

func newSearcher(arguments string, game env.Game, options Options) (Agent, error) {
	settings := defaultSearch()
	if err := options.ParseArguments(arguments, &settings); err != nil {
		return nil, err
	}
	options.parsed = nil // the model's parameters are not the search's
	agent, err := New(settings.Model, game, options)
	if err != nil {
		return nil, err
	}
	base, ok := agent.(Policy)
	if !ok {
		_ = Close(agent) // it has made no move
		return nil, badName("its model must be pretrained, a model file or a run's folder")
	}
	return &searcher{base, search.New(base.Probabilities, lookahead.Acting(base.Act), settings.Limits)}, nil
}

// Base returns the policy that the search improves on.
func (s *searcher) Base() Policy { return s.base }

// Consider returns the improved policy's probability for each legal action.
func (s *searcher) Consider(ctx context.Context, turn Turn) ([]float32, error) {
	return s.search.Consider(ctx, turn.View, turn.Rand)
}

func (s *searcher) Act(ctx context.Context, dst []env.Action, turns []Turn) error {
	for i, turn := range turns {
		probabilities, err := s.Consider(ctx, turn)
		if err != nil {
			return err
		}
		dst[i] = turn.View.Legal()[slices.Index(probabilities, slices.Max(probabilities))]
	}
	return nil
}
