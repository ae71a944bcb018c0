// Package record writes, reads and referees game records: one line of JSON a game.
// docs/evaluation.md describes them.
package record

import (
	"encoding/json"
	"io"
	"strings"

	"github.com/rlcard/rlcard/env"
)

// format is the version of the records that this package writes, and the newest that it reads.
const format = 1

// Person stands for a person among a record's agents. If a bot finished for them, ", then" and its name follow.
const Person = "person"

// IsPerson reports whether a name among a record's agents is a person's.
func IsPerson(name string) bool { return name == Person || strings.HasPrefix(name, Person+", ") }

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

// Record writes the game down. It leaves Seed and Agents to the caller.
func (p *Played) Record(game env.Game) (*Record, error) {
	spec, e := game.Spec(), game.New()
	r := &Record{Format: format, Table: spec.Table, Moves: make([]Move, len(p.Moves)), Returns: make([]float64, spec.Players)}
	var script env.Script
	p.start(e, &script)
	for i, a := range p.Moves {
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
