package games

import (
	"slices"
	"strings"

	"github.com/rlcard/rlcard/env/cards"
)

// Hand is a player's cards, in the order received.
type Hand []cards.Card

// DealOut deals the cards one at a time, and returns the hands by seat.
func DealOut(deck []cards.Card, seats int) []Hand {
	hands := make([]Hand, seats)
	for i, card := range deck {
		hands[i%seats] = append(hands[i%seats], card)
	}
	return hands
}

// Take removes cards of a rank: the preferred one, then the newest. A gift thus
// leaves first, and a suit never shows that another card stayed behind.
func (h *Hand) Take(rank cards.Rank, count int, preferred string) (taken Hand) {
	for range count {
		best := -1
		for i, card := range *h {
			if card.Rank() == rank && (best < 0 || (*h)[best].String() != preferred) {
				best = i
			}
		}
		taken, *h = append(taken, (*h)[best]), slices.Delete(*h, best, best+1)
	}
	slices.Sort(taken)
	return taken
}

// Spell lists cards for people: "7♠ 7♥".
func Spell(faces []Card) string {
	names := make([]string, len(faces))
	for i, card := range faces {
		names[i] = card.String()
	}
	return strings.Join(names, " ")
}
