package agents

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/rlcard/rlcard/agents/internal/lookahead"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/internal/arena"
	"github.com/rlcard/rlcard/models/nn"
)

const (
	searchName = "search"

	defaultPlayouts      = 600
	positionsPerPlayout  = 512 // what a solver examines in about the same time
	maxCandidates        = 4   // the policy's favourite and its rivals
	maxLogitGap          = 16  // how far a rival's logit may be below the favourite's
	pilotDeals           = 3
	playoutsPerStageDeal = 75 // a stage of the race has one deal for so many playouts of the budget
	minStageDeals        = 4
	clearLead            = 1   // in standard errors: a candidate that far behind the leader drops out
	doubt                = 0.5 // in standard errors: the lead that a rival needs over a likelier action
	temperature          = 1.5 // of the other players in a playout, who may not be copies of the model
)

// searchSettings is what follows "search:".
type searchSettings struct {
	Model    string `help:"the policy to improve on"`
	Playouts int    `min:"32" max:"10000" help:"the most playouts that compare the actions"`
	Horizon  int    `min:"0" max:"10000" help:"the policy moves alone while its result is more decisions away than this"`
}

// defaultSearch has a horizon to suit some playouts. More of them can see through the luck of a longer round.
func defaultSearch(playouts int) searchSettings {
	return searchSettings{pretrainedName, playouts, int(7 * math.Log10(float64(playouts)))}
}

// searcher improves on a policy's move by playouts of sampled deals, and by exact
// endgames. doc.go gives the method and the reasons for it.
type searcher struct {
	searchSettings
	base   Policy
	logits scorer
	solver Endgame
}

func newSearcher(arguments string, game env.Game, options Options) (Agent, error) {
	settings := defaultSearch(defaultPlayouts)
	if err := options.ParseArguments(arguments, &settings); err != nil {
		return nil, err
	}
	settings = defaultSearch(settings.Playouts)
	_ = options.ParseArguments(arguments, &settings) // again, over the horizon for those playouts
	options.parsed = nil                             // the model's parameters are not the search's
	base, err := newPolicy(settings.Model, game, options)
	if err != nil {
		return nil, err
	}
	return &searcher{settings, base, logitsOf(base), NewEndgame(game, positionsPerPlayout*settings.Playouts)}, nil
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
	prior   float64   // its logit
	score   float64   // the same, moved by the playouts
	rewards []float64 // by deal
}

// Consider returns the improved policy's probability for each legal action.
func (s *searcher) Consider(ctx context.Context, turn Turn) ([]float32, error) {
	view, rng := turn.View, turn.Rand
	var ranked []candidate
	err := s.logits(ctx, 1, func(int) env.View { return view }, func(_ int, logits []float32) {
		for i, logit := range logits {
			ranked = append(ranked, candidate{index: i, prior: float64(logit), score: float64(logit)})
		}
	})
	if err != nil {
		return nil, err
	}
	sortByScore(ranked)
	if s.solver.Open(view) {
		if first := s.solver.FirstWin(ctx, view, actionsOf(view, ranked)); first >= 0 {
			return improved(view, []candidate{{index: ranked[first].index}}), nil
		}
	}

	candidates := slices.Clone(ranked[:min(maxCandidates, len(ranked))])
	candidates = slices.DeleteFunc(candidates, func(c candidate) bool { return c.prior < ranked[0].prior-maxLogitGap })
	if len(candidates) < 2 {
		return improved(view, ranked), ctx.Err()
	}
	belief := env.Believe(view)
	if near, err := s.nearEnd(ctx, view, belief, candidates[:1], rng); !near {
		return improved(view, ranked), err
	}
	if candidates, err = s.race(ctx, view, belief, candidates, rng); err != nil {
		return nil, err
	}
	return improved(view, candidates), nil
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

// improved shares the probability of the legal actions among the candidates, by their scores.
func improved(view env.View, candidates []candidate) []float32 {
	scores := slices.Repeat([]float32{float32(math.Inf(-1))}, len(view.Legal()))
	for _, c := range candidates {
		scores[c.index] = float32(c.score)
	}
	nn.Softmax(scores, scores)
	return scores
}

// nearEnd reports whether a few pilot playouts of the favourite end within the horizon.
func (s *searcher) nearEnd(ctx context.Context, view env.View, belief env.Belief, favourite []candidate, rng *env.Rand) (bool, error) {
	_, decisions, err := s.play(ctx, view, belief, pilotDeals, favourite, rng)
	return err == nil && decisions < s.Horizon*pilotDeals, err
}

// race plays the candidates out on the same deals, in stages, and drops those that fall clearly
// behind the leader. It returns the rest, once one is left or the playouts are spent.
func (s *searcher) race(ctx context.Context, view env.View, belief env.Belief, candidates []candidate, rng *env.Rand) ([]candidate, error) {
	pointsPerLogit := 0.1 / math.Sqrt(float64(s.Playouts)) // a larger budget relies less on the model
	lead := func(c, over candidate) (logits, standardError float64) {
		mean, standardError := lookahead.Mean(c.rewards, over.rewards)
		return c.prior - over.prior + mean/pointsPerLogit, standardError / pointsPerLogit
	}
	for spent := 0; spent < s.Playouts && len(candidates) > 1; {
		deals := max(s.Playouts/playoutsPerStageDeal, minStageDeals)
		rewards, _, err := s.play(ctx, view, belief, deals, candidates, rng)
		if err != nil {
			return nil, err
		}
		spent += deals * len(candidates)
		for i := range candidates {
			candidates[i].rewards = append(candidates[i].rewards, rewards[i]...)
		}
		leader := slices.MaxFunc(candidates, func(a, b candidate) int {
			logits, _ := lead(a, b)
			return cmp.Compare(logits, 0)
		})
		candidates = slices.DeleteFunc(candidates, func(c candidate) bool {
			logits, standardError := lead(leader, c)
			return logits > clearLead*standardError
		})
	}
	for i, c := range candidates { // the first is the favourite, unless that has dropped out
		logits, standardError := lead(c, candidates[0])
		candidates[i].score = logits - doubt*standardError
	}
	return candidates, nil
}

// play tries each candidate on each deal, and counts the decisions that the model made.
// The searching player goes on with the model's best moves, and the others draw theirs.
func (s *searcher) play(
	ctx context.Context, view env.View, belief env.Belief, deals int, candidates []candidate, rng *env.Rand,
) (rewards [][]float64, decisions int, err error) {
	var unsettled []int
	decide := func(ctx context.Context, dst []env.Action, tables []*arena.Table) error {
		mover := func(i int) env.View { return tables[i].Env.View(tables[i].Env.Player()) }
		unsettled = unsettled[:0]
		for i, t := range tables {
			if s.solver.Settled(t.Env.View(view.Player())) {
				dst[i] = mover(i).Greedy() // any move will do
			} else {
				unsettled = append(unsettled, i)
			}
		}
		decisions += len(unsettled)
		return s.logits(ctx, len(unsettled), func(i int) env.View { return mover(unsettled[i]) }, func(i int, logits []float32) {
			t, choice := tables[unsettled[i]], nn.Best(logits)
			if player := t.Env.Player(); player != view.Player() {
				scale(logits, 1/temperature)
				nn.Softmax(logits, logits)
				choice = t.Rand(player).Pick(logits)
			}
			dst[unsettled[i]] = t.Env.Legal()[choice]
		})
	}
	rewards, err = lookahead.Play(ctx, belief.Sample, deals, actionsOf(view, candidates), arena.Player{Decide: decide}, rng)
	return rewards, decisions, err
}
