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

// SeatResult is the score as one player. Player 0 starts on the dealer's left.
type SeatResult struct {
	Seat  int      `json:"seat"`
	Score Interval `json:"score"`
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
	spec    env.Spec
	seats   []seatAccount
	titles  []titleAccount
	titleOf []int // by place
}

type seatAccount struct {
	score  Tally
	points float64 // in this set
}

type titleAccount struct {
	name                 string
	share, score         Tally
	earned, held, points float64 // in this set
}

func newBreakdown(spec env.Spec) *breakdown {
	b := &breakdown{spec: spec, seats: make([]seatAccount, spec.Players)}
	names := slices.Compact(slices.Clone(spec.Titles))
	for _, name := range names {
		b.titles = append(b.titles, titleAccount{name: name})
	}
	for _, name := range spec.Titles {
		b.titleOf = append(b.titleOf, slices.Index(names, name))
	}
	return b
}

func (b *breakdown) add(o *Outcome, player int) {
	b.seats[player].points = o.Returns[player]
	if b.titles == nil {
		return
	}
	var held *titleAccount
	for i := player; i < len(o.Places); i += b.spec.Players {
		if held != nil {
			held.held, held.points = held.held+1, held.points+o.Rewards[i]
		}
		held = &b.titles[b.titleOf[o.Places[i]]]
		held.earned++
	}
}

func (b *breakdown) endSet() {
	for i := range b.seats {
		b.seats[i].score.Add(b.seats[i].points, float64(b.spec.Rounds))
	}
	for i := range b.titles {
		t := &b.titles[i]
		t.share.Add(t.earned, float64(b.spec.Players*b.spec.Rounds))
		t.score.Add(t.points, t.held)
		t.earned, t.held, t.points = 0, 0, 0
	}
}

func (b *breakdown) result() *Breakdown {
	r := new(Breakdown)
	for i, seat := range b.seats {
		r.Seats = append(r.Seats, SeatResult{i, seat.score.Interval(-1, 1)})
	}
	for _, t := range b.titles {
		title := TitleResult{Title: t.name, Share: t.share.Interval(0, 1)}
		if t.score.Samples() > 0 {
			title.Score = new(t.score.Interval(-1, 1))
		}
		r.Titles = append(r.Titles, title)
	}
	return r
}
