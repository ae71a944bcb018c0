package engine

import (
	"fmt"

	"github.com/rlcard/rlcard/env"
)

// table is one of a room's games, and its accounts with the client.
type table struct {
	env.Env
	index  int
	games  int // dealt since the reset
	player int // whose view the client has

	rng       env.Rand   // for the client's random actions
	rands     []env.Rand // by player, for the opponents
	owed      []float64  // by player: rewards that the client has not had yet
	returns   []float64
	forfeited bool
}

// deal starts the next game, with the same cards as package batch would.
func (t *table) deal(seed uint64, seat *int) {
	seed = env.Nth(env.Nth(seed, t.index), t.games)
	t.Reset(seed)
	t.games++
	t.forfeited = false
	clear(t.owed)
	clear(t.returns)
	t.rng = env.NewRand(env.Stream(seed, "seats"))
	for player := range t.rands {
		t.rands[player] = env.NewRand(t.rng.Uint64())
	}
	t.player = t.rng.IntN(len(t.rands))
	if seat != nil {
		t.player = *seat
	}
}

func (t *table) over() bool { return t.forfeited || t.Player() == env.Nobody }

func (t *table) move(a env.Action) error {
	result, err := t.Step(a)
	if err != nil {
		return fmt.Errorf("an agent chose an %w", err)
	}
	if result.RoundOver {
		for player, reward := range result.Rewards {
			t.owed[player] += reward
			t.returns[player] += reward
		}
	}
	return nil
}

// forfeit ends the game, and brings the client's return down to the worst there is.
func (t *table) forfeit(rounds int) {
	t.owed[t.player] -= float64(rounds) + t.returns[t.player]
	t.forfeited = true
}
