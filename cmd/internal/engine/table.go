package engine

import (
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/internal/arena"
)

// table is one game of a vectorEnv, and its accounts with the client.
type table struct {
	*arena.Table
	player int       // whose view the client has
	rng    env.Rand  // for the client's random actions
	paid   []float64 // by player: the part of their return that the client has had
}

// deal starts a table's next game, with the same cards as package batch would.
func (v *vectorEnv) deal(t *table) {
	t.rng = env.NewRand(env.Stream(t.DealNext(v.seed), "seats"))
	clear(t.paid)
	for player := range t.Rands {
		t.Rands[player] = env.NewRand(t.rng.Uint64())
	}
	t.player = t.rng.IntN(v.Players)
	if v.options.Seat != nil {
		t.player = *v.options.Seat
	}
	for player := range t.Seats {
		if t.Seats[player] = 0; v.selfPlay || player == t.player {
			t.Seats[player] = arena.Caller
		}
	}
}

// forfeit ends the game, and brings the client's return down to the worst there is.
func (t *table) forfeit(rounds int) { t.Returns[t.player], t.Stopped = -float64(rounds), true }

// lastMover notes who makes each move. In self-play, a game's final observation is
// its last mover's, even if the engine made that move for them.
type lastMover struct {
	env.Env
	player *int
}

func (l lastMover) Step(a env.Action) (env.Result, error) {
	*l.player = l.Player()
	return l.Env.Step(a)
}
