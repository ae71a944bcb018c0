// Package arena is the loop that plays many tables at once. It makes the forced
// moves itself, and asks each player for its decisions in batches.
package arena

import (
	"context"
	"slices"

	"github.com/rlcard/rlcard/env"
)

// Caller, in Table.Seats, is a seat whose moves the Arena's caller makes, with Table.Step.
const Caller = -1

// Player makes the decisions of the seats that it is given.
type Player struct {
	// Decide writes an action to dst for the mover at each table. It may first reorder the tables.
	Decide func(ctx context.Context, dst []env.Action, tables []*Table) error
	// Instant, if set, is called on the spot instead, since it gains nothing from a batch.
	Instant func(env.View, *env.Rand) env.Action
}

// turn is agents.Turn. Agents play tables themselves, so this package cannot import theirs.
type turn = struct {
	View env.View
	Rand *env.Rand
}

// Agent returns the Player, for one Arena, that hands an agent its views alone.
// Call it as Agent[agents.Func](agent).
func Agent[Func ~func(env.View, *env.Rand) env.Action, Turn ~turn](agent interface {
	Act(context.Context, []env.Action, []Turn) error
},
) Player {
	instant, _ := agent.(Func)
	var turns []Turn
	return Player{Instant: instant, Decide: func(ctx context.Context, dst []env.Action, tables []*Table) error {
		turns = turns[:0]
		for _, t := range tables {
			player := t.Env.Player()
			turns = append(turns, Turn(turn{t.Env.View(player), t.Rand(player)}))
		}
		return agent.Act(ctx, dst, turns)
	}}
}

// Arena is a list of players. It serves one goroutine, and its zero value has none.
type Arena struct {
	// LeaveForced leaves the Caller's forced moves to the caller too.
	LeaveForced bool

	players []Player
	waiting [][]*Table // by player
	asked   []*Table   // all that waited in the last Tick, in order
	actions []env.Action
}

// Add appends a player.
func (a *Arena) Add(p Player) { a.players, a.waiting = append(a.players, p), append(a.waiting, nil) }

// Play plays each table until it is over, or waits for the Caller.
func (a *Arena) Play(ctx context.Context, tables []*Table) error {
	for ; len(tables) > 0; tables = a.asked {
		if _, err := a.Tick(ctx, tables); err != nil {
			return err
		}
	}
	return nil
}

// Tick takes each table through one batched decision, unless it is over or waits
// for the Caller first. It returns how many moves it made in all.
func (a *Arena) Tick(ctx context.Context, tables []*Table) (moves int, err error) {
	a.asked = a.asked[:0] // may be tables, which is then filtered in place
	for i := range a.waiting {
		a.waiting[i] = a.waiting[i][:0]
	}
	for _, t := range tables {
		if err := ctx.Err(); err != nil { // an Instant player may be slow too
			return 0, err
		}
		before := len(t.Moves)
		if err := a.advance(t); err != nil {
			return 0, err
		}
		moves += len(t.Moves) - before
	}
	for i, waiting := range a.waiting {
		if len(waiting) == 0 {
			continue
		}
		a.actions = slices.Grow(a.actions[:0], len(waiting))[:len(waiting)]
		if err := a.players[i].Decide(ctx, a.actions, waiting); err != nil {
			return 0, err
		}
		for j, t := range waiting {
			if err := t.Step(a.actions[j]); err != nil {
				return 0, err
			}
		}
	}
	return moves + len(a.asked), nil
}

// advance makes forced and instant moves, then queues the table for whoever plays its mover.
func (a *Arena) advance(t *Table) error {
	for !t.Stopped {
		legal := t.Env.Legal()
		if len(legal) == 0 {
			break
		}
		action := legal[0]
		if len(legal) > 1 {
			player := t.Env.Player()
			seat := t.Seats[player]
			if seat == Caller {
				break
			}
			t.Decisions++
			instant := a.players[seat].Instant
			if instant == nil {
				a.waiting[seat], a.asked = append(a.waiting[seat], t), append(a.asked, t)
				break
			}
			action = instant(t.Env.View(player), t.Rand(player))
		} else if a.LeaveForced && t.Seats[t.Env.Player()] == Caller {
			break
		}
		if err := t.Step(action); err != nil {
			return err
		}
	}
	return nil
}
