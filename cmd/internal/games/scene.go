package games

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rlcard/rlcard/env/cards"
)

// Frame is an event and the table just after it.
type Frame struct {
	Event Event `json:"event"`
	Scene Scene `json:"scene"`
}

// Event is something that the person sees happen.
type Event struct {
	Kind   Kind   `json:"kind"`
	Text   string `json:"text"`
	Player int    `json:"player"`          // who did it, or env.Nobody
	To     int    `json:"to"`              // who receives a gift
	Cards  []Card `json:"cards,omitempty"` // those that moved, if the person sees their faces
	Sheet  *Sheet `json:"-"`               // for the result of a round or the game
}

// Kind is a kind of event.
type Kind string

// The kinds of event.
const (
	Deal    Kind = "deal"
	Give    Kind = "give"
	Play    Kind = "play"
	Draw    Kind = "draw"
	Pass    Kind = "pass"
	Skip    Kind = "skip"    // the player misses a turn
	Reverse Kind = "reverse" // the order of the ranks turns round
	Rule    Kind = "rule"    // a variant comes into force
	Clear   Kind = "clear"   // a trick or a ladder leaves the table
	Result  Kind = "result"  // of a player, a round or the game
)

// Scene is the table as the person sees it.
type Scene struct {
	Heading string   `json:"heading"` // "Round 2 of 3"
	Seats   []Seat   `json:"seats"`   // clockwise, the person first
	Hand    []Card   `json:"hand"`
	Trick   []Pile   `json:"trick,omitempty"` // the top play last; or cards that a player has shown
	Ladders *Ladders `json:"ladders,omitempty"`
	Text    string   `json:"text,omitempty"`    // the whole table, for a game that has no picture
	Sheet   *Sheet   `json:"sheet,omitempty"`   // between rounds, and at the end
	Banner  string   `json:"banner,omitempty"`  // a change to the rules that is in force
	Note    string   `json:"note,omitempty"`    // what the person may want to remember
	Verdict string   `json:"verdict,omitempty"` // who won, once the game is over
}

// Seat is what everyone knows of a player.
type Seat struct {
	Player int    `json:"player"`
	Name   string `json:"name"`
	Agent  string `json:"agent,omitempty"`
	Cards  int    `json:"cards"`
	Title  string `json:"title,omitempty"`
	Former bool   `json:"former,omitempty"` // the title is last round's
	Status string `json:"status,omitempty"` // "passed"
	Score  string `json:"score,omitempty"`  // "+1.5", "2 ladders"
	Turn   bool   `json:"turn,omitempty"`   // the event is about them, or they are asked to move
	Winner bool   `json:"winner,omitempty"`
}

// Sheet is the table of points by round.
type Sheet struct {
	Rounds []string `json:"rounds"` // "3", or "1–8" for the earlier ones together
	Rows   []Row    `json:"rows"`   // the most points first
}

// Row is one player's points.
type Row struct {
	Name   string   `json:"name"`
	Points []string `json:"points"` // by round
	Total  string   `json:"total"`
	Leads  bool     `json:"leads,omitempty"`
}

// Pile is one play of a trick.
type Pile struct {
	Name  string `json:"name"`
	Cards []Card `json:"cards"`
}

// Ladders is the middle of a Ladder table.
type Ladders struct {
	Rungs  []string `json:"rungs"` // their names, bottom first
	Open   [][]Card `json:"open"`
	Needed []string `json:"needed"`
	Stock  int      `json:"stock"`
	Heaven bool     `json:"heaven,omitempty"`
}

// Card is a card whose face the person sees.
type Card struct {
	Rank string `json:"rank"`
	Suit string `json:"suit"` // S, H, D or C
	Name string `json:"name"` // the rank, or what this table calls it
}

func (c Card) String() string { return c.Name + suitSymbols[c.Suit] }

var suitSymbols = map[string]string{"S": "♠", "H": "♥", "D": "♦", "C": "♣"}

// RankWord names a rank within a sentence: "7" or "king".
func RankWord(name string) string {
	return cmp.Or(map[string]string{"J": "jack", "Q": "queen", "K": "king", "A": "ace"}[name], name)
}

// Several counts cards in words, since "1 7" cannot be read: "one 7", "two kings".
func Several(count int, name string) string {
	numbers := strings.Fields("no one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen")
	if count != 1 {
		name += "s"
	}
	return numbers[count] + " " + name
}

// Face shows a card under a name.
func Face(card cards.Card, name string) Card {
	rank := card.Rank().String()
	return Card{Rank: rank, Suit: card.String()[len(rank):], Name: name}
}

// Ask is a choice put to the person.
type Ask struct {
	Prompt string `json:"prompt"`
	Moves  []Move `json:"moves"`
	Race   bool   `json:"race,omitempty"` // the others may be quicker
	// Barred says why, for each rank in the hand that no move takes.
	Barred map[string]string `json:"barred,omitempty"`
}

// Bar gives a reason for each card of the hand that no move takes.
func (a *Ask) Bar(hand []Card, why func(Card) string) {
	a.Barred = map[string]string{}
	for _, card := range hand {
		if !slices.ContainsFunc(a.Moves, func(m Move) bool { return m.Rank == card.Rank }) {
			a.Barred[card.Rank] = why(card)
		}
	}
}

// Move is a legal action.
type Move struct {
	Action string `json:"action"`
	Label  string `json:"label"`           // "Play 7 7"
	Rank   string `json:"rank,omitempty"`  // of the cards that it takes from the hand
	Count  int    `json:"count,omitempty"` // and how many
}
