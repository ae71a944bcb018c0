package agents

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/rlcard/rlcard/agents/internal/endgame"
	"github.com/rlcard/rlcard/agents/internal/lookahead"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/internal/arena"
	"github.com/rlcard/rlcard/models/nn"
)

const (
	searchName = "search"

	maxCandidates  = 5    // the policy's favourite and its rivals
	minProbability = 1e-4 // of a rival

	minPlayouts         = 32
	samplesPerPlayout   = 2
	playoutsPerSpread   = 8   // the belief is worth at least one equal sample for this many playouts
	positionsPerPlayout = 512 // what a solver examines in about the same time

	// A rival's lead, less doubt times its standard error, must make up for
	// its lower log probability at the rate of trust.
	doubt = 0.5
	trust = 0.008
)

// searchSettings is what follows "search:".
type searchSettings struct {
	Model    string `help:"the policy to improve on"`
	Playouts int    `min:"32" max:"10000" help:"playouts that compare the actions"`
	Horizon  int    `min:"0" max:"10000" help:"the policy moves alone while the round has more decisions than this to go"`
}

func defaultSearch() searchSettings { return searchSettings{pretrainedName, 200, 18} }

// searcher improves on a policy's move by playouts of sampled deals, and by exact
// endgames. docs/agents.md gives the method and the reasons for it.
type searcher struct {
	searchSettings
	base   Policy
	solver endgame.Solver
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
	return &searcher{settings, base, endgame.New(game, positionsPerPlayout*settings.Playouts)}, nil
}

// Base returns the policy that the search improves on.
func (s *searcher) Base() Policy { return s.base }

// Close releases what that policy holds.
func (s *searcher) Close() error { return Close(s.base) }

func (s *searcher) Act(ctx context.Context, dst []env.Action, turns []Turn) error {
	for i, turn := range turns {
		probabilities, err := s.Consider(ctx, turn)
		if err != nil {
			return err
		}
		dst[i] = turn.View.Legal()[nn.Best(probabilities)]
	}
	return nil
}

// candidate is an action under comparison.
type candidate struct {
	index   int       // among the legal actions
	prior   float64   // its log probability
	score   float64   // the same, moved by the evidence
	rewards []float64 // on each deal so far
}

// Consider returns the improved policy's probability for each legal action.
func (s *searcher) Consider(ctx context.Context, turn Turn) ([]float32, error) {
	view, rng := turn.View, turn.Rand
	all, err := s.base.Probabilities(ctx, []env.View{view})
	if err != nil {
		return nil, err
	}
	policy, ranked := all[0], byProbability(all[0])
	model, playouts := s.base.Probabilities, s.Playouts
	if s.solver.Open(view) {
		if first := s.solver.FirstWin(ctx, view, actionsOf(view, ranked)); first >= 0 {
			return improved(len(policy), []candidate{{index: ranked[first].index}}), nil
		}
		model, playouts = nil, minPlayouts // every sample is the same
	}

	candidates := slices.DeleteFunc(ranked[:min(maxCandidates, len(ranked))], func(c candidate) bool { return c.prior < math.Log(minProbability) })
	if worth, err := s.pilot(ctx, view, candidates, rng); !worth {
		return policy, cmp.Or(err, ctx.Err())
	}
	belief, err := lookahead.Believe(ctx, view, model, samplesPerPlayout*playouts, float64(playouts)/playoutsPerSpread, rng)
	if err != nil {
		return nil, err
	}
	candidates, err = s.halve(ctx, view, belief, candidates, playouts, rng)
	if err != nil {
		return nil, err
	}
	return improved(len(policy), candidates), nil
}

// byProbability lists the actions, likeliest first.
func byProbability(policy []float32) []candidate {
	ranked := make([]candidate, len(policy))
	for i, p := range policy {
		prior := math.Log(float64(p))
		ranked[i] = candidate{index: i, prior: prior, score: prior}
	}
	sortByScore(ranked)
	return ranked
}

func sortByScore(candidates []candidate) {
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.score, a.score) })
}

func actionsOf(view env.View, candidates []candidate) []env.Action {
	actions := make([]env.Action, len(candidates))
	for i, c := range candidates {
		actions[i] = view.Legal()[c.index]
	}
	return actions
}

// improved shares the probability of some actions among the candidates, by their scores.
func improved(actions int, candidates []candidate) []float32 {
	scores := slices.Repeat([]float32{float32(math.Inf(-1))}, actions)
	for _, c := range candidates {
		scores[c.index] = float32(c.score)
	}
	nn.Softmax(scores, scores)
	return scores
}

// pilot reports whether a search can pay: the round is near its end, and some
// rival beats the favourite on some deal. It weighs no deals, and so is cheap.
func (s *searcher) pilot(ctx context.Context, view env.View, candidates []candidate, rng *env.Rand) (bool, error) {
	const deals, tries = 6, 4
	if len(candidates) < 2 {
		return false, nil
	}
	for try := range tries {
		belief, err := lookahead.Believe(ctx, view, nil, deals, 0, rng)
		if err != nil {
			return false, err
		}
		rewards, decisions, err := s.play(ctx, view, belief, candidates, rng)
		if err != nil || try == 0 && decisions > s.Horizon*deals*len(candidates) {
			return false, err
		}
		for _, rival := range rewards[1:] {
			for deal, reward := range rival {
				if reward > rewards[0][deal] {
					return true, nil
				}
			}
		}
	}
	return false, nil
}

// halve scores the rivals against the favourite, on the same deals. This is successive halving:
// the worse half drop out after each stage. It returns the favourite and the last rival.
func (s *searcher) halve(
	ctx context.Context, view env.View, belief lookahead.Belief, candidates []candidate, playouts int, rng *env.Rand,
) ([]candidate, error) {
	var stages []int // how many candidates each has
	for rivals := len(candidates) - 1; rivals > 0; rivals /= 2 {
		stages = append(stages, 1+rivals)
	}
	deals, perStage := 0, playouts/len(stages)
	for _, size := range stages {
		deals += perStage / size
	}
	belief = belief.Thin(deals, rng)
	slices.SortStableFunc(belief, func(a, b lookahead.Deal) int { return cmp.Compare(b.Weight, a.Weight) })

	played := 0
	for _, size := range stages {
		sortByScore(candidates[1:])
		candidates = candidates[:size]
		stage := belief[played:min(played+perStage/size, len(belief))]
		rewards, _, err := s.play(ctx, view, stage, candidates, rng)
		if err != nil {
			return nil, err
		}
		played += len(stage)
		for i := range candidates {
			c := &candidates[i]
			c.rewards = append(c.rewards, rewards[i]...)
			if i > 0 {
				lead, standardError := belief.Mean(c.rewards, candidates[0].rewards)
				c.score = c.prior + (lead-doubt*standardError)/trust
			}
		}
	}
	return candidates, nil
}

// play tries each candidate on each deal, and counts the decisions that this took.
func (s *searcher) play(
	ctx context.Context, view env.View, belief lookahead.Belief, candidates []candidate, rng *env.Rand,
) (rewards [][]float64, decisions int, err error) {
	policy := arena.Agent[Func](s.base)
	var unsettled []*arena.Table
	var moves []env.Action
	decide := func(ctx context.Context, dst []env.Action, tables []*arena.Table) error {
		unsettled = slices.DeleteFunc(append(unsettled[:0], tables...), func(t *arena.Table) bool { return s.solver.Settled(t.Env.View(view.Player())) })
		decisions += len(unsettled)
		moves = slices.Grow(moves[:0], len(unsettled))[:len(unsettled)]
		err := policy.Decide(ctx, moves, unsettled)
		for i, next := 0, 0; i < len(tables); i++ {
			if t := tables[i]; next < len(unsettled) && unsettled[next] == t {
				dst[i], next = moves[next], next+1
			} else { // any move will do
				dst[i] = t.Env.View(t.Env.Player()).Greedy()
			}
		}
		return err
	}
	rewards, err = belief.Play(ctx, actionsOf(view, candidates), arena.Player{Decide: decide}, rng)
	return rewards, decisions, err
}
