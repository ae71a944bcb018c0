package arena

import (
	"fmt"

	"github.com/rlcard/rlcard/env"
)

// Table is a game in progress, who plays it, and all that has happened in it.
type Table struct {
	ID    int // the caller's
	Env   env.Env
	Seats []int      // who plays each player: an index into the Arena's, or Caller
	Rands []env.Rand // by player, or a single one that all share

	OneRound bool // play stops when a round ends
	Stopped  bool // before the end of the game: by OneRound, or by the caller

	Dealt     int // games that DealNext has started
	Moves     []env.Action
	Decisions int       // moves that an Arena made, and that were not forced
	Returns   []float64 // by player: all the rewards so far
	Places    []int     // by finished round, then by player
	Rewards   []float64 // laid out as Places: all that was paid during each round

	thisRound          []float64
	paysOnlyAtRoundEnd bool // as an Env may say, with a method of that name
}

// NewTable returns a table at which an Arena's first Player plays every seat.
// The game may be nil until Start.
func NewTable(id int, game env.Env, players int) *Table {
	return &Table{
		ID: id, Env: game, Seats: make([]int, players), Rands: make([]env.Rand, players),
		Returns: make([]float64, players), thisRound: make([]float64, players),
	}
}

// Start takes up a game wherever it stands, and clears the accounts.
func (t *Table) Start(game env.Env) {
	t.Env, t.Stopped, t.Decisions = game, false, 0
	_, t.paysOnlyAtRoundEnd = game.(interface{ PaysOnlyAtRoundEnd() })
	t.Moves, t.Places, t.Rewards = t.Moves[:0], t.Places[:0], t.Rewards[:0]
	clear(t.Returns)
	clear(t.thisRound)
}

// Deal starts the game that the seed decides.
func (t *Table) Deal(seed uint64) {
	t.Env.Reset(seed)
	t.Start(t.Env)
}

// DealNext starts the table's next game, among tables that share a seed, and returns that game's own seed.
func (t *Table) DealNext(seed uint64) uint64 {
	seed = env.Nth(env.Nth(seed, t.ID), t.Dealt)
	t.Deal(seed)
	t.Dealt++
	return seed
}

// SeedAgents gives each player a random source of their own.
func (t *Table) SeedAgents(seed uint64) {
	for player := range t.Rands {
		t.Rands[player] = env.NewRand(env.Nth(seed, player))
	}
}

// Rand returns a player's random source.
func (t *Table) Rand(player int) *env.Rand { return &t.Rands[min(player, len(t.Rands)-1)] }

// Over reports whether play has ended.
func (t *Table) Over() bool { return t.Stopped || t.Env.Player() == env.Nobody }

// Step makes a move, and keeps the accounts.
func (t *Table) Step(a env.Action) error {
	result, err := t.Env.Step(a)
	if err != nil {
		return fmt.Errorf("an agent chose an %w", err)
	}
	t.Moves = append(t.Moves, a)
	if result.RoundOver || !t.paysOnlyAtRoundEnd {
		for player, reward := range result.Rewards {
			t.Returns[player] += reward
			t.thisRound[player] += reward
		}
	}
	if result.RoundOver {
		t.Places, t.Rewards = append(t.Places, t.Env.Places()...), append(t.Rewards, t.thisRound...)
		clear(t.thisRound)
		t.Stopped = t.OneRound
	}
	return nil
}
