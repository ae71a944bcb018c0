package train

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/internal/arena"
	"github.com/rlcard/rlcard/models/nn"
	"github.com/rlcard/rlcard/train/rollout"
)

// collector plays one worker's tables, and records the learner's decisions there.
// Their games go on from one rollout to the next.
type collector struct {
	rollout.Buffer
	run    *run
	worker int

	arena     arena.Arena
	tables    []*arena.Table
	first     int                   // the ID of the first table
	pending   [][]pendingTransition // by table and player
	teachers  []arena.Player        // by task
	batch     *nn.Batch
	byChoices [16][]*arena.Table
	closed    int // decisions of this rollout whose outcome is known
	moves     int
}

// pendingTransition is a player's latest decision, which still awaits its reward.
type pendingTransition struct {
	row    int // or rollout.CutOff for none
	earned float64
	round  int
}

// tableState is all that a checkpoint needs to rebuild a table. The zero value starts one afresh.
type tableState struct {
	Game  int // how many it has finished
	Seats []int
	Moves []env.Action
}

// newCollector sets up the run's tables from first up to end, as the last update left them.
func newCollector(r *run, worker, first, end int) (*collector, error) {
	shape := r.network.Shape()
	c := &collector{Buffer: rollout.Buffer{Positions: nn.NewBatch(shape)}, run: r, worker: worker, first: first, batch: nn.NewBatch(shape)}
	c.arena.Add(c.learner(0))
	for _, opponent := range r.opponents.all {
		c.arena.Add(arena.Agent[agents.Func](opponent))
	}
	for policy := 1; policy < len(r.policies); policy++ {
		c.arena.Add(c.learner(policy))
	}
	for _, teacher := range r.teachers {
		c.teachers = append(c.teachers, arena.Agent[agents.Func](teacher))
	}
	for i, state := range r.Tables[first:end] {
		task := &r.tasks[c.taskAt(first+i)]
		players := task.game.Spec().Players
		t := arena.NewTable(first+i, withReward(task, r.rewarding), players)
		c.tables, c.pending = append(c.tables, t), append(c.pending, make([]pendingTransition, players))
		t.Dealt = state.Game
		c.deal(t)
		if copy(t.Seats, state.Seats); slices.Max(t.Seats) >= len(r.opponents.all)+len(r.policies) {
			return nil, fmt.Errorf("the opponents in %s no longer match the checkpoint: undo the edit", r.folder.path(configFile))
		}
		for _, move := range state.Moves {
			if err := t.Step(move); err != nil {
				return nil, fmt.Errorf("restoring table %d: %w", t.ID, err)
			}
		}
	}
	return c, nil
}

// taskAt returns the index of a table's task. The tables take those of a mix in turn.
func (c *collector) taskAt(table int) int { return table % len(c.run.tasks) }

// saveTables writes the state of the collector's tables to the run's.
func (c *collector) saveTables() {
	for _, t := range c.tables {
		state := &c.run.Tables[t.ID]
		if state.Game != t.Dealt-1 {
			state.Game, state.Moves = t.Dealt-1, state.Moves[:0]
		}
		state.Seats, state.Moves = append(state.Seats[:0], t.Seats...), append(state.Moves, t.Moves[len(state.Moves):]...)
	}
}

// stream returns the seed that all the run's tables share for a purpose.
func (c *collector) stream(name string) uint64 {
	return env.Stream(env.Stream(c.run.config.Seed, "training"), name)
}

// deal starts a table's next game, and chooses who plays each seat.
func (c *collector) deal(t *arena.Table) {
	rng := env.NewRand(env.Nth(env.Nth(c.stream("seats"), t.ID), t.Dealt))
	t.DealNext(c.stream("deals"))
	c.run.opponents.seat(t.Seats, c.taskAt(t.ID), &rng)
	for player, seat := range t.Seats {
		draw := rng.Float64()
		for i, policy := range c.run.policies[1:] {
			if draw -= policy.Share; seat == learnerSeat && draw < 0 {
				t.Seats[player] = 1 + len(c.run.opponents.all) + i
				break
			}
		}
	}
}

// quota ends a rollout at the first of its limits.
type quota struct {
	decisions int // whose outcomes are known
	moves     int
	deadline  time.Time // zero for none; it waits until there is something to learn from
}

func (q quota) met(decisions, moves int) bool {
	late := decisions > 0 && !q.deadline.IsZero() && !time.Now().Before(q.deadline)
	return decisions >= q.decisions || moves >= q.moves || late
}

// collect refills the buffer with a rollout. After an error, it holds what was played until then.
func (c *collector) collect(ctx context.Context, q quota) (err error) {
	c.clear()
	defer c.listRows()
	for _, policy := range c.run.policies {
		c.run.trainer.workspace(policy.Network, c.worker).reload()
	}
	for i, t := range c.tables {
		t.SeedAgents(env.Nth(env.Nth(c.stream("agents"), t.ID), c.run.Updates))
		for player := range c.pending[i] {
			c.pending[i][player].row = rollout.CutOff
		}
	}
	for err == nil && !q.met(c.closed, c.moves) {
		var moves int
		moves, err = c.arena.Tick(ctx, c.tables)
		c.moves += moves
		for _, t := range c.tables {
			if t.Over() {
				for player := range t.Seats {
					c.close(&c.pending[t.ID-c.first][player], rollout.GameOver, t.Returns[player], 0)
				}
				c.deal(t)
			}
		}
	}
	return err
}

func (c *collector) clear() {
	c.Positions.Reset()
	c.Samples, c.Rows, c.closed, c.moves = c.Samples[:0], c.Rows[:0], 0, 0
}

func (c *collector) listRows() {
	for row, s := range c.Samples {
		if s.Next != rollout.CutOff {
			c.Rows = append(c.Rows, row)
		}
	}
}

// learner returns the player that follows one of the learner's policies. It encodes each
// mover's view, runs the network on them all, has the policy choose, and records the decision.
func (c *collector) learner(index int) arena.Player {
	return arena.Player{Decide: func(ctx context.Context, dst []env.Action, tables []*arena.Table) error {
		policy, first := c.run.policies[index], len(c.Samples)
		c.sortByChoices(tables)
		c.batch.Reset()
		for i, t := range tables {
			player := t.Env.Player()
			c.encode(c.run.tasks[c.taskAt(t.ID)].encoder, t.Env.View(player))
			c.keep(i, rollout.Sample{Policy: int32(index)}, &c.pending[t.ID-c.first][player], t.Returns[player], len(t.Places)/len(t.Seats))
		}
		scores, values, err := c.run.trainer.workspace(policy.Network, c.worker).run(c.batch)
		if err != nil {
			return err
		}
		for i, t := range tables {
			from, to := c.batch.Span(i)
			choice := policy.Choose(scores[from:to], values[i], t.Rand(t.Env.Player()))
			c.Samples[first+i].Choice, dst[i] = choice, t.Env.Legal()[choice.Index]
		}
		return c.askTeachers(ctx, c.Samples[first:], tables)
	}}
}

// sortByChoices orders the tables by how many actions are legal there. Each loop over
// a decision's actions is then as long as the last, here and in learning, so the CPU predicts it.
func (c *collector) sortByChoices(tables []*arena.Table) {
	for _, t := range tables {
		group := &c.byChoices[min(len(t.Env.Legal()), len(c.byChoices)-1)]
		*group = append(*group, t)
	}
	for i, group := range c.byChoices {
		tables, c.byChoices[i] = tables[copy(tables, group):], group[:0]
	}
}

// encode adds a view to the batch.
func (c *collector) encode(encoder env.Encoder, view env.View) {
	observation, features := nn.AddRow(c.batch, view.Legal())
	encoder.Observe(observation, view)
	encoder.Features(features, view)
}

// keep records the decision at a row of the batch, as its player's next.
func (c *collector) keep(row int, s rollout.Sample, pending *pendingTransition, earned float64, round int) {
	c.close(pending, len(c.Samples), earned, round)
	*pending, c.Samples = pendingTransition{len(c.Samples), earned, round}, append(c.Samples, s)
	c.Samples[pending.row].Next = rollout.CutOff
	c.Positions.CopyRow(c.batch, row)
}

// close pays a player's pending decision, if they have one, and links it to what came next.
func (c *collector) close(pending *pendingTransition, next int, earned float64, round int) {
	if pending.row == rollout.CutOff {
		return
	}
	s := &c.Samples[pending.row]
	s.Reward, s.Next = float32(earned-pending.earned), int32(next)
	if next != rollout.GameOver {
		s.Discount = float32(c.run.config.Gamma)
	}
	if round > pending.round {
		s.Discount *= float32(c.run.roundGamma())
	}
	pending.row = rollout.CutOff
	c.closed++
}

// askTeachers gives the sample of each table the move that the teacher would make there.
func (c *collector) askTeachers(ctx context.Context, samples []rollout.Sample, tables []*arena.Table) error {
	for task, teacher := range c.teachers {
		asked := slices.DeleteFunc(slices.Clone(tables), func(t *arena.Table) bool { return c.taskAt(t.ID) != task })
		moves := make([]env.Action, len(asked))
		if err := teacher.Decide(ctx, moves, asked); err != nil {
			return err
		}
		for i, t := range tables {
			if c.taskAt(t.ID) != task {
				continue
			}
			index := slices.Index(t.Env.Legal(), moves[0])
			if index < 0 {
				return fmt.Errorf("the teacher chose an %w", env.ErrIllegal)
			}
			samples[i].Teacher, moves = int32(index), moves[1:]
		}
	}
	return nil
}
