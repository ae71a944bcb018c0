package eval

import (
	"slices"

	"github.com/rlcard/rlcard/env"
)

// Breakdown shows where an agent's score comes from.
type Breakdown struct {
	Seats  []SeatResult  `json:"by_seat"`
	Titles []TitleResult `json:"by_title,omitempty"` // best first, in a game that has titles
}

// SeatResult is how an agent fared as one player. Player 0 starts on the dealer's left.
type SeatResult struct {
	Seat         int      `json:"seat"`
	Score        Interval `json:"score"`
	MatchWinRate Interval `json:"match_win_rate"`
}

// TitleResult is how often an agent earned a title, and how it then fared.
type TitleResult struct {
	Title string   `json:"title"`
	Share Interval `json:"share"` // of the rounds, those that ended with the title
	// Score is over the rounds that began with the title, and nil if none did.
	Score *Interval `json:"score,omitempty"`
}

// breakdown gathers a Breakdown.
type breakdown struct {
	spec             env.Spec
	titles           []string   // each once
	titleOf          []int      // by place
	seats, matchWins []setTally // by player
	shares, scores   []setTally // by title
}

func newBreakdown(spec env.Spec) *breakdown {
	b := &breakdown{spec: spec, titles: slices.Compact(slices.Clone(spec.Titles))}
	b.seats, b.matchWins = make([]setTally, spec.Players), make([]setTally, spec.Players)
	for _, name := range spec.Titles {
		b.titleOf = append(b.titleOf, slices.Index(b.titles, name))
	}
	b.shares, b.scores = make([]setTally, len(b.titles)), make([]setTally, len(b.titles))
	return b
}

func (b *breakdown) add(o *Outcome, player int) {
	b.seats[player].note(o.Returns[player], b.spec.Rounds)
	b.matchWins[player].note(o.MatchWin(player), 1)
	for title := range b.shares {
		b.shares[title].note(0, b.spec.Rounds)
	}
	for i := player; i < len(o.Places) && b.titleOf != nil; i += b.spec.Players {
		title := b.titleOf[o.Places[i]]
		b.shares[title].sum++
		if next := i + b.spec.Players; next < len(o.Places) {
			b.scores[title].note(o.Rewards[next], 1)
		}
	}
}

func (b *breakdown) result() *Breakdown {
	r := new(Breakdown)
	for i, seat := range b.seats {
		r.Seats = append(r.Seats, SeatResult{i, seat.Interval(-1, 1), b.matchWins[i].Interval(0, 1)})
	}
	for i, name := range b.titles {
		r.Titles = append(r.Titles, TitleResult{Title: name, Share: b.shares[i].Interval(0, 1)})
		if b.scores[i].Samples() > 0 {
			r.Titles[i].Score = new(b.scores[i].Interval(-1, 1))
		}
	}
	return r
}
