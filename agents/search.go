package agents

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/rlcard/rlcard/agents/internal/lookahead"
	"github.com/rlcard/rlcard/agents/internal/search"
	"github.com/rlcard/rlcard/env"
)

// searcher is the agent called search: a policy, improved by looking ahead.
type searcher struct {
	base   Policy
	search *search.Search
}

// searchSettings is what follows "search:".
type searchSettings struct {
	model string
	search.Limits
}

func parseSearch(arguments string) (s searchSettings, err error) {
	s = searchSettings{pretrainedName, search.Limits{Playouts: 200, Horizon: 18}}
	for setting := range strings.SplitSeq(arguments, ",") {
		key, value, _ := strings.Cut(setting, "=")
		switch key, value = strings.ToLower(strings.TrimSpace(key)), strings.TrimSpace(value); {
		case key == "" && value == "":
		case key == "model" && value != "":
			s.model = value
		case key == "playouts":
			s.Playouts, err = parseLimit(value, search.MinPlayouts, search.MaxPlayouts)
		case key == "horizon":
			s.Horizon, err = parseLimit(value, 0, 10_000)
		default:
			err = errors.New("is not one of model=PATH, playouts=N and horizon=N")
		}
		if err != nil {
			return s, badName("%.40q %w", setting, err)
		}
	}
	return s, nil
}

// parseLimit reads a count such as 2000, 2k, 2e3 or 2_000.
func parseLimit(text string, least, most int) (int, error) {
	n, err := strconv.ParseFloat(strings.NewReplacer("_", "", "k", "e3", "K", "e3").Replace(text), 64)
	if err != nil || n < float64(least) || n > float64(most) || n != float64(int(n)) {
		return 0, fmt.Errorf("needs a whole number from %d to %d", least, most)
	}
	return int(n), nil
}

func newSearcher(arguments string, game env.Game, options Options) (Agent, error) {
	settings, err := parseSearch(arguments)
	if err != nil {
		return nil, err
	}
	agent, err := New(settings.model, game, options)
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
