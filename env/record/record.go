// Package record writes, reads and referees game records: one line of JSON a game.
// docs/evaluation.md describes them.
package record

import (
	"encoding/json"
	"io"
	"slices"

	"github.com/rlcard/rlcard/env"
)

// format is the version of the records that this package writes, and the newest that it reads.
const format = 1

// Record is a whole game.
type Record struct {
	Format int `json:"format"`
	env.Table
	Seed    uint64     `json:"seed"`   // the command's, not the game's own
	Agents  []string   `json:"agents"` // a name for each player
	Deals   [][]string `json:"deals"`
	Races   [][]int    `json:"races,omitempty"`
	Moves   []Move     `json:"moves"`
	Returns []float64  `json:"returns"`
}

// Move is one step of a game.
type Move struct {
	Player int      `json:"player"`
	Action string   `json:"action"`
	Legal  []string `json:"legal"`
}

// New writes down the game that these actions make after Env.Reset(seed).
// Any races given replace the first that the seed draws. It leaves Seed and Agents to the caller.
func New(game env.Game, seed uint64, actions []env.Action, races ...[]int) (*Record, error) {
	return Deals(nil).Record(game, seed, actions, races...)
}

// Record is [New] for a game that started from d.Chance(seed).
func (d Deals) Record(game env.Game, seed uint64, actions []env.Action, races ...[]int) (*Record, error) {
	spec, e := game.Spec(), game.New()
	r := &Record{Format: format, Table: spec.Table, Moves: make([]Move, len(actions)), Returns: make([]float64, spec.Players)}
	var script env.Script
	chance := d.follow(&script, seed)
	script.Races = slices.Clip(races)
	e.Start(chance)
	for i, a := range actions {
		r.Moves[i] = Move{e.Player(), game.ActionName(a), env.Names(game, e.Legal())}
		result, err := e.Step(a)
		if err != nil {
			return nil, err
		}
		for player, reward := range result.Rewards {
			r.Returns[player] += reward
		}
	}
	for _, deck := range script.Deals {
		names := make([]string, len(deck))
		for i, card := range deck {
			names[i] = card.String()
		}
		r.Deals = append(r.Deals, names)
	}
	r.Races = script.Races
	return r, nil
}

// Write writes the record as one line.
func (r *Record) Write(w io.Writer) error { return json.NewEncoder(w).Encode(r) }
