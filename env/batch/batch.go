// Package batch steps many tables of one game together, and writes their
// observations as flat arrays with a row for each table.
package batch

import (
	"fmt"
	"slices"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/internal/arena"
)

// Batch is a set of tables. One whose game ends starts its next game at once.
type Batch struct {
	spec     env.Spec
	seed     uint64
	tables   []*arena.Table
	rewards  []float64
	done     []bool
	features []float32
}

// New returns n tables, reset with the seed.
func New(game env.Game, n int, seed uint64) *Batch {
	spec := game.Spec()
	b := &Batch{
		spec: spec, tables: make([]*arena.Table, n), done: make([]bool, n),
		rewards: make([]float64, n*spec.Players), features: make([]float32, spec.Actions*spec.Features),
	}
	for i := range b.tables {
		b.tables[i] = arena.NewTable(i, game.New(), spec.Players)
	}
	b.Reset(seed)
	return b
}

// Reset starts afresh. Game g at table i has the seed env.Nth(env.Nth(seed, i), g).
func (b *Batch) Reset(seed uint64) {
	b.seed = seed
	for _, table := range b.tables {
		table.Dealt = 0
		table.DealNext(seed)
	}
}

// Len returns the number of tables.
func (b *Batch) Len() int { return len(b.tables) }

// View returns the view of the mover at table i.
func (b *Batch) View(i int) env.View { return b.tables[i].Env.View(b.tables[i].Env.Player()) }

// Step makes a move at every table. It returns the rewards, tables × players, and
// which games ended; both are valid until the next step. If any action is
// illegal, no table changes.
func (b *Batch) Step(actions []env.Action) (rewards []float64, done []bool, err error) {
	if len(actions) != len(b.tables) {
		return nil, nil, fmt.Errorf("got %d actions for %d tables", len(actions), len(b.tables))
	}
	for i, table := range b.tables {
		if !slices.Contains(table.Env.Legal(), actions[i]) {
			_, err := table.Env.Step(actions[i]) // for its error, which changes nothing
			return nil, nil, fmt.Errorf("table %d: %w", i, err)
		}
	}
	for i, table := range b.tables {
		result, err := table.Env.Step(actions[i])
		if err != nil {
			return nil, nil, fmt.Errorf("table %d: %w", i, err)
		}
		copy(b.rewards[i*b.spec.Players:], result.Rewards)
		b.done[i] = result.Done
		if result.Done {
			table.DealNext(b.seed)
		}
	}
	return b.rewards, b.done, nil
}

// Observe writes the movers' observations: tables × Spec.Observation.
func (b *Batch) Observe(dst []float32) {
	for i, table := range b.tables {
		table.Env.Observe(dst[i*b.spec.Observation:][:b.spec.Observation], table.Env.Player())
	}
}

// Mask writes the movers' legal actions: tables × Spec.Actions.
func (b *Batch) Mask(dst []bool) {
	for i, table := range b.tables {
		env.Mask(dst[i*b.spec.Actions:][:b.spec.Actions], table.Env.Legal())
	}
}

// Features writes the action features: tables × Spec.Actions × Spec.Features,
// with zeros for the illegal actions.
func (b *Batch) Features(dst []float32) {
	width := b.spec.Features
	for i, table := range b.tables {
		rows := dst[i*len(b.features):][:len(b.features)]
		clear(rows)
		b.View(i).Features(b.features)
		for j, a := range table.Env.Legal() {
			copy(rows[int(a)*width:][:width], b.features[j*width:])
		}
	}
}
