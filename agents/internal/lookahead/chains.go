package lookahead

import (
	"context"
	"slices"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/cards"
	"github.com/rlcard/rlcard/env/ruler"
)

// chains samples deals of Ruler by the Metropolis algorithm: a chain swaps two hidden cards, and keeps
// the swap more often the better it explains the moves so far. A player's moves depend on their own
// hand alone, so each hand is judged once, whatever deals it turns up in.
type chains struct {
	hidden
	model     Scorer
	rng       *env.Rand
	now       supposable
	decisions [][]decision                 // by player, latest first
	evidence  []map[cards.Counts]*evidence // by player, then by hand
	all       []chain
}

// decision is a move that another player made.
type decision struct {
	before supposable
	played cards.Counts // by them, until then
	action env.Action
}

// evidence is the likelihood of a player's decisions, given a hand. Most hands are
// rejected after a decision or two, so it is worked out only as far as is needed.
type evidence struct {
	holding
	player     int
	likelihood float64    // so far, and so an upper bound
	left       []decision // that are yet to count
	asked      bool       // the next of them is in the model's batch
}

// chain is a deal, and the proposal that may replace it.
type chain struct {
	deal, proposal []holding   // by player
	likelihoods    []float64   // of the deal, by player
	changed        []*evidence // for the hands in which the proposal differs, until it is judged
	bar            float64     // the likelihood that they need
	swaps          int         // still to propose before the deal is used
}

// newChains takes a game and its moves from view.Sample.
func newChains(view *ruler.View, game supposable, moves []env.Action, model Scorer, width, burnIn int, rng *env.Rand) (*chains, error) {
	players := view.Players()
	s := &chains{hidden: newHidden(view, holdings(game)), model: model, rng: rng, now: game, decisions: make([][]decision, players)}
	for _, move := range moves {
		if p := game.Player(); p != view.Player() && view.CardsLeft(p) > 0 {
			s.decisions[p] = slices.Insert(s.decisions[p], 0, decision{game.Clone().(supposable), game.View(p).(*ruler.View).Played(p), move})
		}
		if _, err := game.Step(move); err != nil {
			return nil, err
		}
	}
	for range players {
		s.evidence = append(s.evidence, map[cards.Counts]*evidence{})
	}
	for range width {
		start, _ := view.Sample(rng)
		c := chain{deal: make([]holding, players), proposal: holdings(start), likelihoods: make([]float64, players), swaps: burnIn * len(s.owners)}
		s.explain(c.proposal)
		for player := range players {
			c.changed = append(c.changed, s.evidenceFor(player, c.proposal))
		}
		s.all = append(s.all, c)
	}
	return s, nil
}

// next moves each chain on, and returns their deals.
func (s *chains) next(ctx context.Context) (Belief, error) {
	for asked := []*evidence{}; ; asked = asked[:0] {
		for i := range s.all {
			for _, e := range s.advance(&s.all[i]) {
				if len(e.left) > 0 && !e.asked {
					e.asked, asked = true, append(asked, e)
				}
			}
		}
		if len(asked) == 0 {
			break
		}
		if err := s.ask(ctx, asked); err != nil {
			return nil, err
		}
	}
	belief := make(Belief, len(s.all))
	for i, c := range s.all {
		game := s.now.Clone().(supposable)
		for player, p := range c.deal {
			game.Suppose(player, p.hand.Minus(s.played[player]), p.gave, p.got)
		}
		belief[i], s.all[i].swaps = Deal{Game: game, Weight: 1 / float64(len(belief))}, len(s.owners)
	}
	return belief, nil
}

// advance makes a chain's swaps until it needs the model, and returns the evidence that it waits for.
func (s *chains) advance(c *chain) []*evidence {
	for {
		likelihood, complete := 1.0, true
		for _, e := range c.changed {
			likelihood, complete = likelihood*e.likelihood, complete && len(e.left) == 0
		}
		if len(c.changed) > 0 && likelihood >= c.bar {
			if !complete {
				return c.changed
			}
			copy(c.deal, c.proposal)
			for _, e := range c.changed {
				c.likelihoods[e.player] = e.likelihood
			}
		}
		if c.changed = c.changed[:0]; c.swaps == 0 {
			return nil
		}
		c.swaps--
		copy(c.proposal, c.deal)
		if a, b, ok := s.swap(c.proposal, s.rng); ok {
			s.explain(c.proposal)
			c.bar = s.rng.Float64() * c.likelihoods[a] * c.likelihoods[b] * s.plausibility(c.deal) / s.plausibility(c.proposal)
			c.changed = append(c.changed, s.evidenceFor(a, c.proposal), s.evidenceFor(b, c.proposal))
		}
	}
}

// ask has the model judge the next decision of each piece of evidence.
func (s *chains) ask(ctx context.Context, asked []*evidence) error {
	made := make([]int, len(asked))
	return s.model(ctx, len(asked), func(i int) env.View {
		view := asked[i].view()
		made[i] = slices.Index(view.Legal(), asked[i].left[0].action)
		return view
	}, func(i int, probabilities []float32) {
		e := asked[i]
		e.likelihood *= slip + (1-slip)*float64(probabilities[made[i]])
		e.left, e.asked = e.left[1:], false
		e.skipForced()
	})
}

func (s *chains) evidenceFor(player int, deal []holding) *evidence {
	e := s.evidence[player][deal[player].hand]
	if e == nil {
		e = &evidence{holding: deal[player], player: player, likelihood: 1, left: s.decisions[player]}
		e.skipForced()
		s.evidence[player][e.hand] = e
	}
	return e
}

// view returns what the player would have seen at the next decision that is left.
func (e *evidence) view() env.View {
	d := &e.left[0]
	d.before.Suppose(e.player, e.hand.Minus(d.played), e.gave, e.got)
	return d.before.View(e.player)
}

func (e *evidence) skipForced() {
	for len(e.left) > 0 && len(e.view().Legal()) == 1 {
		e.left = e.left[1:]
	}
}
