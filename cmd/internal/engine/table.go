package engine

import (
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/record"
	"github.com/rlcard/rlcard/internal/arena"
)

// table is one game of a vectorEnv.
type table struct {
	*arena.Table
	tableState
	idle bool // the game was over when the client last saw it
}

// tableState is what the engine knows of a table, beyond its game. It is saved as JSON.
type tableState struct {
	Stream uint64       // decides the table's games
	Seat   *int         // the client's, unless each game draws one
	Chosen record.Deals // the decks of this game's first rounds, in place of shuffled ones

	Player int        // whose view the client has
	Paid   []float64  // by player: the part of their return that the client has had
	Steps  int        // the client's, in this game
	Done   bool       // the client has been told that this game is over, or truncated
	Source env.Rand   // of the client's random actions
	Random env.Action // the latest of them
}

// start shuffles for the table's latest game, as package batch would, and returns that game's seed.
func (t *table) start() uint64 {
	seed := env.Nth(t.Stream, t.Dealt-1)
	t.Env.Start(t.Chosen.Chance(seed))
	t.Start(t.Env)
	return seed
}

// deal starts a table's next game.
func (v *vectorEnv) deal(t *table, chosen record.Deals) {
	t.Dealt, t.Chosen, t.Steps, t.Done = t.Dealt+1, chosen, 0, false
	t.Source = env.NewRand(env.Stream(t.start(), "seats"))
	clear(t.Paid)
	for player := range t.Rands {
		t.Rands[player] = env.NewRand(t.Source.Uint64())
	}
	if t.Player = t.Source.IntN(v.Players); t.Seat != nil {
		t.Player = *t.Seat
	}
	v.seat(t)
}

// seat leaves the client its seats, and gives the opponent the rest.
func (v *vectorEnv) seat(t *table) {
	for player := range t.Seats {
		if t.Seats[player] = 0; v.selfPlay || player == t.Player {
			t.Seats[player] = arena.Caller
		}
	}
}

// allowed lists what the client may do, and sets idle. A game that is over allows action 0, which does nothing.
func (t *table) allowed() []env.Action {
	legal := t.Env.Legal()
	if t.idle = t.Stopped || len(legal) == 0; t.idle {
		return []env.Action{0}
	}
	return legal
}

// forfeit ends the game, and brings the client's return down to the worst there is.
func (t *table) forfeit(rounds int) { t.Returns[t.Player], t.Stopped = -float64(rounds), true }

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
