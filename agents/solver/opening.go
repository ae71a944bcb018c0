package solver

import (
	"context"
	"errors"
	"math/big"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/cards"
	"github.com/rlcard/rlcard/env/ruler"
)

// Opening is the first round of a two-player table, with its deck yet to be dealt.
type Opening struct {
	copies, ranks int
	rules         ruler.HouseRules
}

// OpeningOf returns the opening of a table, which must be Ruler for two.
func OpeningOf(game env.Game) (Opening, error) {
	spec := game.Spec()
	if spec.Table.Game != "ruler" || spec.Players != 2 {
		return Opening{}, errors.New("only two-player Ruler can be solved, since every other table hides cards")
	}
	return Opening{spec.Table.Options.Int("decks") * cards.Suits, spec.Table.Options.Int("ranks"), game.New().View(0).(*ruler.View).HouseRules()}, nil
}

// Slow reports whether the table has house rules under which a deal takes thousands of times as long to solve.
func (o Opening) Slow() bool { return o.rules.Has(searchedRules) }

// Positions counts the deals that differ in more than suits. Tally solves each
// one, so where they are too many, solve a Sample of them instead.
func (o Opening) Positions() int64 {
	ways := make([]int64, o.handSize()+1) // to hold each number of cards, from the ranks so far
	ways[0] = 1
	for range o.ranks {
		for held := o.handSize(); held > 0; held-- {
			for _, n := range ways[max(held-o.copies, 0):held] {
				ways[held] += n
			}
		}
	}
	return ways[o.handSize()]
}

// Sample deals the cards at random, and returns the leader's position.
func (o Opening) Sample(rng *env.Rand) Position {
	p, order := o.empty(), o.rules.Order(false)
	deck := cards.Deck(o.copies/cards.Suits, o.ranks)
	env.Shuffle(deck, rng)
	for i := 0; i < len(deck); i += 2 {
		p.Hand[order.Rank(int(deck[i].Rank()))]++
		p.Other[order.Rank(int(deck[i+1].Rank()))]++
	}
	return p
}

func (o Opening) empty() Position { return Position{Rules: o.rules, Ranks: o.ranks} }

func (o Opening) handSize() int { return o.copies * o.ranks / 2 }

// Tally counts the hands that the leader can be dealt, card by card, and those that win.
type Tally struct{ Won, Deals *big.Int }

// Value is the leader's mean score: +1 for a win and -1 for a loss.
func (t Tally) Value() float64 {
	margin := new(big.Int).Lsh(t.Won, 1)
	value, _ := new(big.Rat).SetFrac(margin.Sub(margin, t.Deals), t.Deals).Float64()
	return value
}

// Tally solves every deal of an opening. It fails as Wins does, with a budget for each deal.
func (s *Solver) Tally(ctx context.Context, o Opening) (Tally, error) {
	suitings := make([]big.Int, o.copies+1) // the ways to hold each number of a rank's cards
	for n := range suitings {
		suitings[n].Binomial(int64(o.copies), int64(n))
	}
	tally := Tally{new(big.Int), new(big.Int).Binomial(int64(2*o.handSize()), int64(o.handSize()))}
	ways := make([]big.Int, o.ranks+1) // to hold the leader's cards below each rank
	ways[0].SetInt64(1)

	p, order := o.empty(), o.rules.Order(false)
	var deal func(rank, left int) error
	deal = func(rank, left int) error {
		if rank == o.ranks {
			won, err := s.Wins(ctx, p)
			if won {
				tally.Won.Add(tally.Won, &ways[rank])
			}
			return err
		}
		for n := max(left-o.copies*(o.ranks-rank-1), 0); n <= min(left, o.copies); n++ {
			p.Hand[order.Rank(rank)], p.Other[order.Rank(rank)] = uint8(n), uint8(o.copies-n)
			ways[rank+1].Mul(&ways[rank], &suitings[n])
			if err := deal(rank+1, left-n); err != nil {
				return err
			}
		}
		return nil
	}
	if err := deal(0, o.handSize()); err != nil {
		return Tally{}, err
	}
	return tally, nil
}
