package eval

import (
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/record"
)

// Outcome is a finished game. It is valid only during the call that receives it.
type Outcome struct {
	Game      int
	Seed      uint64       // for Env.Reset or record.New, unless there are Deals
	Deals     record.Deals // nil unless they were chosen; the game began with Deals.Chance(Seed)
	Seats     []int        // as Schedule.Seat wrote them
	Moves     []env.Action
	Decisions int       // moves that were not forced
	Returns   []float64 // by player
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

// Failure is the error of an agent, and says where it came. That is in one game if the
// agent's error is an [agents.TurnError], and otherwise among the games of one batch.
type Failure struct {
	First, Last int // the numbers of the deals, as Schedule.Seat returned them: in Run, of the sets
	Err         error
}

func (f *Failure) Error() string { return f.Err.Error() }
func (f *Failure) Unwrap() error { return f.Err }
