package games

import (
	"fmt"
	"math"
	"strings"

	"github.com/rlcard/rlcard/agents/advice"
	"github.com/rlcard/rlcard/env"
)

// Reading is what the others probably hold, in words and as a chart.
type Reading struct {
	Text  string       `json:"text"`  // a sentence or two
	Ranks []string     `json:"ranks"` // weakest first
	Hands []LikelyHand `json:"hands"` // of those who hold cards, from the person's left
	Scale float64      `json:"scale"` // how many cards a full bar stands for
}

// LikelyHand is a row of the chart.
type LikelyHand struct {
	Name  string    `json:"name"`
	Cards []float64 `json:"cards"` // the expected number of each of the Ranks
}

// Read shows the beliefs of some advice, given the views that it was for. It returns nil if there are none.
func Read(game env.Game, views []env.View, beliefs []advice.Belief, name func(player int) string) *Reading {
	if len(beliefs) == 0 {
		return nil
	}
	r := &Reading{Ranks: beliefs[0].Ranks, Scale: 1}
	for i := range beliefs {
		belief, held := beliefs[(views[0].Player()+i)%len(beliefs)], 0.0 // the list lacks the person
		hand := LikelyHand{Name: name(belief.Player)}
		for _, rank := range r.Ranks {
			cards := belief.Cards[rank]
			hand.Cards, held, r.Scale = append(hand.Cards, cards), held+cards, max(r.Scale, math.Ceil(cards-0.01))
		}
		if held > 0 {
			r.Hands = append(r.Hands, hand)
		}
	}
	if infer := Lookup(game.Spec().Table.Game).Infer; infer != nil {
		r.Text = infer(views, name)
	}
	return r
}

// Chart draws the hands as lines of text.
func (r *Reading) Chart() []string {
	bars, width := []rune("·▁▂▃▄▅▆▇█"), 0
	for _, hand := range r.Hands {
		width = max(width, len(hand.Name))
	}
	var lines []string
	for _, hand := range r.Hands {
		line := fmt.Sprintf("  %-*s", width, hand.Name)
		for _, cards := range hand.Cards {
			line += fmt.Sprintf("%3c", bars[int(math.Round(cards/r.Scale*float64(len(bars)-1)))])
		}
		lines = append(lines, line)
	}
	axis := strings.Repeat(" ", 2+width)
	for _, rank := range r.Ranks {
		axis += fmt.Sprintf("%3s", rank)
	}
	return append(lines, fmt.Sprintf("%s   (cards to expect; █ is %g)", axis, r.Scale))
}

// Numbered names a player by their number, at the start of a sentence.
func Numbered(player int) string { return fmt.Sprint("Player ", player) }
