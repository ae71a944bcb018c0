// Package search improves on a policy's move by playouts of guessed deals, and by
// exact endgames. docs/search.md gives the method and the reasons for it.
package search

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sync"

	"github.com/rlcard/rlcard/agents/internal/lookahead"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/models"
)

// MinPlayouts is the least of Limits.Playouts.
const MinPlayouts = 32

const (
	maxActions = 5    // that are compared: the policy's favourite and its rivals
	plausible  = 1e-4 // the least probability of a rival

	guessesPerPlayout = 2
	playoutsPerSpread = 8 // the belief is worth at least one equal guess for this many playouts

	// A rival's lead, less doubt times its standard error, must make up for
	// its lower log probability at the rate of trust.
	doubt = 0.5
	trust = 0.008
)

// Limits bounds the work on a move.
type Limits struct {
	Playouts int `min:"32" max:"10000" help:"playouts that compare the actions"`
	Horizon  int `min:"0" max:"10000" help:"the policy moves alone while the round has more decisions than this to go"`
}

// Search is safe for concurrent use if its model and player are.
type Search struct {
	model   lookahead.Model
	player  lookahead.Chooser
	limits  Limits
	solvers sync.Pool
}

// New returns a Search that improves on a model, whose moves in playouts the player makes.
func New(model lookahead.Model, player lookahead.Chooser, limits Limits) *Search {
	return &Search{model: model, player: player, limits: limits}
}

// candidate is an action under comparison.
type candidate struct {
	index   int       // among the legal actions
	prior   float64   // its log probability
	score   float64   // the same, moved by the evidence
	rewards []float64 // on each deal so far
}

// Consider returns the improved policy's probability for each of a view's legal actions.
func (s *Search) Consider(ctx context.Context, view env.View, rng *env.Rand) ([]float32, error) {
	all, err := s.model(ctx, []env.View{view})
	if err != nil {
		return nil, err
	}
	policy, ranked := all[0], rank(all[0])
	win, open, err := s.solve(ctx, view, ranked)
	if err != nil {
		return nil, err
	} else if win != nil {
		return improved(len(policy), []candidate{*win}), nil
	}

	candidates := slices.DeleteFunc(ranked[:min(maxActions, len(ranked))], func(c candidate) bool { return c.prior < math.Log(plausible) })
	if worth, err := s.scout(ctx, view, candidates, rng); !worth {
		return policy, err
	}
	model, playouts := s.model, s.limits.Playouts
	if open { // every guess is the same
		model, playouts = nil, MinPlayouts
	}
	belief, err := lookahead.Believe(ctx, view, model, guessesPerPlayout*playouts, float64(playouts)/playoutsPerSpread, rng)
	if err != nil {
		return nil, err
	}
	if candidates, err = s.race(ctx, view, belief, candidates, playouts, rng); err != nil {
		return nil, err
	}
	return improved(len(policy), candidates), nil
}

// rank lists the actions, likeliest first.
func rank(policy []float32) []candidate {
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
	models.Softmax(scores, scores)
	return scores
}

// scout reports whether a search can pay: the round is near its end, and some
// rival beats the favourite on some deal. It weighs no deals, and so is cheap.
func (s *Search) scout(ctx context.Context, view env.View, candidates []candidate, rng *env.Rand) (bool, error) {
	const deals, tries = 6, 4
	if len(candidates) < 2 {
		return false, nil
	}
	for try := range tries {
		belief, err := lookahead.Believe(ctx, view, nil, deals, 0, rng)
		if err != nil {
			return false, err
		}
		rewards, decisions, err := s.play(ctx, view, belief.Games, candidates, rng)
		if err != nil || try == 0 && decisions > s.limits.Horizon*deals*len(candidates) {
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

// race scores the rivals against the favourite, on the same deals. The worse half
// drop out after each stage, and it returns the favourite and the last rival.
func (s *Search) race(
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
	belief = belief.Thin(deals, rng).HeaviestFirst()

	played := 0
	for _, size := range stages {
		sortByScore(candidates[1:])
		candidates = candidates[:size]
		games := belief.Games[played:min(played+perStage/size, len(belief.Games))]
		rewards, _, err := s.play(ctx, view, games, candidates, rng)
		if err != nil {
			return nil, err
		}
		played += len(games)
		for i := range candidates {
			c := &candidates[i]
			c.rewards = append(c.rewards, rewards[i]...)
			if i > 0 {
				lead, standardError := lookahead.Mean(c.rewards, candidates[0].rewards, belief.Weights[:played])
				c.score = c.prior + (lead-doubt*standardError)/trust
			}
		}
	}
	return candidates, nil
}

// play tries each candidate in each game, and counts the decisions that this took.
func (s *Search) play(
	ctx context.Context, view env.View, games []env.Env, candidates []candidate, rng *env.Rand,
) (rewards [][]float64, decisions int, err error) {
	var undecided []*lookahead.Playout
	rewards, err = lookahead.Play(ctx, games, actionsOf(view, candidates), func(ctx context.Context, playouts []*lookahead.Playout) error {
		undecided = undecided[:0]
		for _, p := range playouts {
			if finished(p.Game.View(view.Player())) { // any moves will do
				p.Next = p.Game.View(p.Game.Player()).Greedy()
			} else {
				undecided = append(undecided, p)
			}
		}
		decisions += len(undecided)
		return s.player(ctx, undecided)
	}, rng)
	return rewards, decisions, err
}
