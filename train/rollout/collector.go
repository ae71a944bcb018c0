// Package rollout plays the learner's games, and turns them into samples.
package rollout

import (
	"context"
	"fmt"
	"time"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/internal/arena"
	"github.com/rlcard/rlcard/models"
)

// Learner is the seat number of the network in training. Opponents count from 1.
const Learner = 0

// Chooser picks an action from the network's output. It may overwrite the scores.
type Chooser func(scores []float32, value float32, rng *env.Rand) Choice

// Setup is what all the collectors of a run share.
type Setup struct {
	Game      env.Game
	Network   *models.Network
	Seed      uint64
	Opponents []agents.Agent
	Seat      func(dst []int, seed uint64) // chooses who plays a new game
}

// TableState is all that a checkpoint needs to rebuild a table.
type TableState struct {
	Game  int // how many it has finished
	Seats []int
	Moves []env.Action
}

// Collector is one worker's tables. Their games go on from one rollout to the next.
type Collector struct {
	Buffer

	setup     Setup
	arena     arena.Arena
	tables    []*arena.Table
	first     int // the first table's number in the whole run
	games     []int
	open      [][]opening // by table and player
	batch     *models.Batch
	evaluator *models.Evaluator
	choose    Chooser
	closed    int // decisions of this rollout whose outcome is known
}

// opening is a player's latest decision, which still awaits its reward.
type opening struct {
	row    int // or cutOff for none
	earned float64
	places int // how many the table had recorded
}

// New sets up the tables of a run that are numbered from first. A zero state starts a table afresh.
func New(setup Setup, first int, states []TableState) (*Collector, error) {
	shape, players := setup.Network.Shape(), setup.Game.Spec().Players
	c := &Collector{
		Buffer: Buffer{Positions: models.NewBatch(shape)}, setup: setup, first: first,
		batch: models.NewBatch(shape), evaluator: models.NewEvaluator(setup.Network),
	}
	c.arena.Add(arena.Player{Decide: c.decide})
	for _, opponent := range setup.Opponents {
		c.arena.Add(arena.Agent[agents.Func](opponent))
	}
	for i, state := range states {
		t := arena.NewTable(i, setup.Game.New(), players)
		c.tables, c.games, c.open = append(c.tables, t), append(c.games, state.Game), append(c.open, make([]opening, players))
		c.deal(t)
		copy(t.Seats, state.Seats)
		for _, move := range state.Moves {
			if err := t.Step(move); err != nil {
				return nil, fmt.Errorf("restoring table %d: %w", first+i, err)
			}
		}
	}
	return c, nil
}

// Save writes the state of this collector's tables to their places in the run's list.
func (c *Collector) Save(all []TableState) {
	for i, t := range c.tables {
		state := &all[c.first+i]
		*state = TableState{c.games[i], append(state.Seats[:0], t.Seats...), append(state.Moves[:0], t.Moves...)}
	}
}

// seed derives the seed of the nth use of a stream at a table.
func (c *Collector) seed(stream string, t *arena.Table, n int) uint64 {
	return env.Nth(env.Nth(env.Stream(c.setup.Seed, stream), c.first+t.ID), n)
}

func (c *Collector) deal(t *arena.Table) {
	t.Deal(c.seed("deals", t, c.games[t.ID]))
	c.setup.Seat(t.Seats, c.seed("seats", t, c.games[t.ID]))
}

// Quota ends a rollout at the first of its limits.
type Quota struct {
	Decisions int // whose outcomes are known
	Moves     int
	Deadline  time.Time // zero for none; it waits until there is something to learn from
}

func (q Quota) met(decisions, moves int) bool {
	late := decisions > 0 && !q.Deadline.IsZero() && !time.Now().Before(q.Deadline)
	return decisions >= q.Decisions || moves >= q.Moves || late
}

// Collect refills the buffer for an update, and returns the moves made.
func (c *Collector) Collect(ctx context.Context, update int, choose Chooser, quota Quota) (moves int, err error) {
	c.reset()
	c.choose = choose
	for _, t := range c.tables {
		t.SeedAgents(c.seed("agents", t, update))
		for player := range c.open[t.ID] {
			c.open[t.ID][player].row = cutOff
		}
	}
	for c.closed = 0; !quota.met(c.closed, moves); {
		made, err := c.arena.Tick(ctx, c.tables)
		if err != nil {
			return 0, err
		}
		moves += made
		for _, t := range c.tables {
			if t.Over() {
				for player := range t.Seats {
					c.close(t, player, gameOver)
				}
				c.games[t.ID]++
				c.deal(t)
			}
		}
	}
	return moves, nil
}

// decide is the learner's turn at some tables.
func (c *Collector) decide(_ context.Context, dst []env.Action, tables []*arena.Table) error {
	c.batch.Reset()
	for _, t := range tables {
		view := t.Env.View(t.Env.Player())
		observation, features := models.AddRow(c.batch, view.Legal())
		view.Observe(observation)
		view.Features(features)
	}
	scores, values := c.evaluator.Run(c.batch)
	for i, t := range tables {
		player, row := t.Env.Player(), len(c.Samples)
		from, to := c.batch.Span(i)
		choice := c.choose(scores[from:to], values[i], &t.Rands[player])
		dst[i] = t.Env.Legal()[choice.Index]
		c.close(t, player, row)
		c.open[t.ID][player] = opening{row, t.Returns[player], len(t.Places)}
		c.Samples = append(c.Samples, Sample{Choice: choice, next: cutOff})
		c.Positions.CopyRow(c.batch, i)
	}
	return nil
}

// close pays a player's open decision, if they have one, and links it to what came next.
func (c *Collector) close(t *arena.Table, player, next int) {
	if open := &c.open[t.ID][player]; open.row != cutOff {
		s := &c.Samples[open.row]
		s.reward, s.next, s.newRound = float32(t.Returns[player]-open.earned), int32(next), len(t.Places) > open.places
		open.row = cutOff
		c.closed++
	}
}
