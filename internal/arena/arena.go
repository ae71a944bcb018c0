// Package arena plays many tables at once, and asks each agent for its moves in batches.
package arena

import (
	"context"
	"fmt"
	"slices"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
)

// Table is a game in progress, and all that has happened in it.
type Table struct {
	ID    int // the caller's
	Env   env.Env
	Seats []int // each player's agent, as an index into the Arena's
	Rands []env.Rand

	Moves     []env.Action
	Decisions int       // moves that were not forced
	Returns   []float64 // by player
	Places    []int     // by round, then by player
	Rewards   []float64 // laid out as Places
}

// NewTable returns a table with everyone played by agent 0.
func NewTable(id int, game env.Game, players int) *Table {
	return &Table{ID: id, Env: game.New(), Seats: make([]int, players), Rands: make([]env.Rand, players), Returns: make([]float64, players)}
}

// Deal starts a game.
func (t *Table) Deal(seed uint64) {
	t.Env.Reset(seed)
	t.Moves, t.Places, t.Rewards, t.Decisions = t.Moves[:0], t.Places[:0], t.Rewards[:0], 0
	clear(t.Returns)
}

// SeedAgents gives each seat a random source of its own.
func (t *Table) SeedAgents(seed uint64) {
	for player := range t.Rands {
		t.Rands[player] = env.NewRand(env.Nth(seed, player))
	}
}

// Over reports whether the game has ended.
func (t *Table) Over() bool { return t.Env.Player() == env.Nobody }

// Step makes a move, and keeps the accounts.
func (t *Table) Step(a env.Action) error {
	result, err := t.Env.Step(a)
	if err != nil {
		return fmt.Errorf("an agent chose an %w", err)
	}
	t.Moves = append(t.Moves, a)
	if result.RoundOver {
		t.Places, t.Rewards = append(t.Places, t.Env.Places()...), append(t.Rewards, result.Rewards...)
		for player, reward := range result.Rewards {
			t.Returns[player] += reward
		}
	}
	return nil
}

// Decider writes an action to dst for the mover at each table.
type Decider func(ctx context.Context, dst []env.Action, tables []*Table) error

// Arena is a list of agents. It serves one goroutine.
type Arena struct {
	seats   []seat
	turns   []agents.Turn
	actions []env.Action
}

type seat struct {
	instant agents.Func // needs no batch, so is called on the spot
	decide  Decider
	waiting []*Table
}

// Add appends a player that is handed whole tables: the learner, which needs their accounts.
func (a *Arena) Add(decide Decider) { a.seats = append(a.seats, seat{decide: decide}) }

// AddAgent appends an agent, which is handed its views alone.
func (a *Arena) AddAgent(agent agents.Agent) {
	instant, _ := agent.(agents.Func)
	a.seats = append(a.seats, seat{instant: instant, decide: func(ctx context.Context, dst []env.Action, tables []*Table) error {
		a.turns = a.turns[:0]
		for _, t := range tables {
			player := t.Env.Player()
			a.turns = append(a.turns, agents.Turn{View: t.Env.View(player), Rand: &t.Rands[player]})
		}
		return agent.Act(ctx, dst, a.turns)
	}})
}

// Tick takes each table through one batched decision, or to the end of its game.
// It returns how many moves it made in all.
func (a *Arena) Tick(ctx context.Context, tables []*Table) (moves int, err error) {
	if err := ctx.Err(); err != nil {
		return 0, err
	}
	for i := range a.seats {
		a.seats[i].waiting = a.seats[i].waiting[:0]
	}
	for _, t := range tables {
		before := len(t.Moves)
		if err := a.advance(t); err != nil {
			return 0, err
		}
		moves += len(t.Moves) - before
	}
	for _, s := range a.seats {
		if len(s.waiting) == 0 {
			continue
		}
		a.actions = slices.Grow(a.actions[:0], len(s.waiting))[:len(s.waiting)]
		if err := s.decide(ctx, a.actions, s.waiting); err != nil {
			return 0, err
		}
		for i, t := range s.waiting {
			if err := t.Step(a.actions[i]); err != nil {
				return 0, err
			}
		}
		moves += len(s.waiting)
	}
	return moves, nil
}

// advance makes forced and instant moves, then queues the table for its mover's agent.
func (a *Arena) advance(t *Table) error {
	for legal := t.Env.Legal(); len(legal) > 0; legal = t.Env.Legal() {
		action := legal[0]
		if len(legal) > 1 {
			t.Decisions++
			player := t.Env.Player()
			s := &a.seats[t.Seats[player]]
			if s.instant == nil {
				s.waiting = append(s.waiting, t)
				return nil
			}
			action = s.instant(t.Env.View(player), &t.Rands[player])
		}
		if err := t.Step(action); err != nil {
			return err
		}
	}
	return nil
}
