package advice

import "github.com/rlcard/rlcard/env"

// Belief is what another player probably holds.
type Belief struct {
	Player int `json:"player"`
	// Cards has the expected number of cards of each rank, and Ranks lists those, weakest first.
	Cards map[string]float64 `json:"cards"`
	Ranks []string           `json:"-"`
}

// beliefs returns one for each other player, on average over the views, or none if the game gives no odds.
func beliefs(views []env.View, players int) (all []Belief) {
	sums := make([]Belief, players)
	for _, view := range views {
		belief := env.Believe(view)
		for player := range sums {
			if player == view.Player() {
				continue
			}
			for _, odds := range belief.Odds(player) {
				sums[player].add(odds.Rank, odds.Expected())
			}
		}
	}
	for player, sum := range sums {
		for rank, cards := range sum.Cards {
			sum.Cards[rank] = round(cards / float64(len(views)))
		}
		if sum.Player = player; sum.Cards != nil {
			all = append(all, sum)
		}
	}
	return all
}

func (b *Belief) add(rank string, cards float64) {
	if b.Cards == nil {
		b.Cards = map[string]float64{}
	}
	if _, listed := b.Cards[rank]; !listed {
		b.Ranks = append(b.Ranks, rank)
	}
	b.Cards[rank] += cards
}
