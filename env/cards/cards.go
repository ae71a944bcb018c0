// Package cards holds the standard deck: ranks, cards, and hands as counts of ranks.
package cards

import (
	"fmt"
	"slices"
	"strings"
)

// Rank is a card's rank, from 0 for a two to 12 for an ace.
type Rank uint8

// The ranks, and the number of ranks and suits.
const (
	Two Rank = iota
	Three
	Four
	Five
	Six
	Seven
	Eight
	Nine
	Ten
	Jack
	Queen
	King
	Ace

	Ranks = 13
	Suits = 4
)

var rankNames = strings.Fields("2 3 4 5 6 7 8 9 10 J Q K A")

const suitLetters = "SHDC"

func (r Rank) String() string { return rankNames[r] }

// ParseRank reads "7", "10", "T" or "k".
func ParseRank(text string) (Rank, error) {
	name := strings.ToUpper(strings.TrimSpace(text))
	if name == "T" {
		name = "10"
	}
	i := slices.Index(rankNames, name)
	if i < 0 {
		return 0, fmt.Errorf("%.20q is not a rank: use 2 to 10, J, Q, K or A", text)
	}
	return Rank(i), nil
}

// Card is Suits × rank + suit. The suits run spades, hearts, diamonds, clubs.
type Card uint8

// Spade returns the spade of a rank.
func Spade(r Rank) Card { return Card(r * Suits) }

// Rank returns the card's rank.
func (c Card) Rank() Rank { return Rank(c / Suits) }

func (c Card) String() string { return c.Rank().String() + string(suitLetters[c%Suits]) }

var suitSymbols = strings.NewReplacer("♠", "S", "♥", "H", "♦", "D", "♣", "C",
	"♤", "S", "♡", "H", "♢", "D", "♧", "C", "\ufe0f", "", "\ufe0e", "")

// Parse reads a card such as "7S", "10h", "TD" or "Q♣".
func Parse(text string) (Card, error) {
	if name := suitSymbols.Replace(strings.ToUpper(strings.TrimSpace(text))); name != "" {
		rank, err := ParseRank(name[:len(name)-1])
		if suit := strings.IndexByte(suitLetters, name[len(name)-1]); err == nil && suit >= 0 {
			return Spade(rank) + Card(suit), nil
		}
	}
	return 0, fmt.Errorf("%.20q is not a card: write its rank and suit, as in 7S, 10H, QD or AC", text)
}

// Deck returns some decks of the lowest ranks, in order.
func Deck(decks, ranks int) []Card {
	deck := make([]Card, decks*ranks*Suits)
	for i := range deck {
		deck[i] = Card(i % (ranks * Suits))
	}
	return deck
}
