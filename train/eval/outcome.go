package eval

import (
	"slices"

	"github.com/rlcard/rlcard/env/record"
)

// Outcome is a finished game. It is valid only during the call that receives it.
type Outcome struct {
	record.Played
	Game      int
	Seats     []int     // as Schedule.Seat wrote them
	Decisions int       // moves that were not forced
	Places    []int     // by round, then by player
	Rewards   []float64 // laid out as Places
}

// Wins returns how many rounds a player won, where k joint winners get 1/k each.
func (o *Outcome) Wins(player int) (wins float64) {
	for places := o.Places; len(places) > 0; places = places[len(o.Seats):] {
		if places[player] != 0 {
			continue
		}
		winners := 0
		for _, place := range places[:len(o.Seats)] {
			if place == 0 {
				winners++
			}
		}
		wins += 1 / float64(winners)
	}
	return wins
}

// MatchWin returns a player's share of the whole game: 1/k if they are among the k with the highest return.
func (o *Outcome) MatchWin(player int) float64 {
	least, winners := slices.Max(o.Returns)-1e-9, 0.0 // equal sums may round differently
	if o.Returns[player] < least {
		return 0
	}
	for _, total := range o.Returns {
		if total >= least {
			winners++
		}
	}
	return 1 / winners
}

// Failure is the error of an agent, and says where it came. That is in one game if the
// agent's error is an [agents.TurnError], and otherwise among the games of one batch.
type Failure struct {
	First, Last int // the numbers of the deals, as Schedule.Seat returned them: in Run, of the sets
	Err         error
}

func (f *Failure) Error() string { return f.Err.Error() }
func (f *Failure) Unwrap() error { return f.Err }
