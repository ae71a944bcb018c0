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

	arena   arena.Arena
	tables  []*arena.Table
	first   int                   // the ID of the first table
	pending [][]pendingTransition // by table and player
	batch   *nn.Batch
	closed  int // decisions of this rollout whose outcome is known
	moves   int
}

// pendingTransition is a player's latest decision, which still awaits its reward.
type pendingTransition struct {
	row    int // or rollout.CutOff for none
	earned float64
	places int // how many the table had recorded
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
	for i, state := range r.Tables[first:end] {
		task := &r.tasks[c.taskAt(first+i)]
		players := task.game.Spec().Players
		t := arena.NewTable(first+i, withReward(task.game.New(), task.reward, players), players)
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
	c.Positions.Reset()
	c.Samples, c.Rows, c.closed, c.moves = c.Samples[:0], c.Rows[:0], 0, 0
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
					c.close(t, player, rollout.GameOver)
				}
				c.deal(t)
			}
		}
	}
	for row, s := range slices.Backward(c.Samples) {
		if s.Next != rollout.CutOff {
			c.Rows = append(c.Rows, row)
		}
	}
	return err
}

// learner returns the player that follows one of the learner's policies. It encodes each
// mover's view, runs the network on them all, has the policy choose, and records the decision.
func (c *collector) learner(index int) arena.Player {
	return arena.Player{Decide: func(_ context.Context, dst []env.Action, tables []*arena.Table) error {
		c.batch.Reset()
		for _, t := range tables {
			view, encoder := t.Env.View(t.Env.Player()), c.run.tasks[c.taskAt(t.ID)].encoder
			observation, features := nn.AddRow(c.batch, view.Legal())
			encoder.Observe(observation, view)
			encoder.Features(features, view)
		}
		policy := c.run.policies[index]
		scores, values := c.run.trainer.workspace(policy.Network, c.worker).evaluator.Run(c.batch)
		for i, t := range tables {
			player, row := t.Env.Player(), len(c.Samples)
			from, to := c.batch.Span(i)
			choice := policy.Choose(scores[from:to], values[i], t.Rand(player))
			dst[i] = t.Env.Legal()[choice.Index]
			c.close(t, player, row)
			c.pending[t.ID-c.first][player] = pendingTransition{row, t.Returns[player], len(t.Places)}
			c.Samples = append(c.Samples, rollout.Sample{Choice: choice, Policy: int32(index), Next: rollout.CutOff})
			c.Positions.CopyRow(c.batch, i)
		}
		return nil
	}}
}

// close pays a player's pending decision, if they have one, and links it to what came next.
func (c *collector) close(t *arena.Table, player, next int) {
	pending := &c.pending[t.ID-c.first][player]
	if pending.row == rollout.CutOff {
		return
	}
	s := &c.Samples[pending.row]
	s.Reward, s.Next = float32(t.Returns[player]-pending.earned), int32(next)
	if next != rollout.GameOver {
		s.Discount = float32(c.run.config.Gamma)
	}
	if len(t.Places) > pending.places {
		s.Discount *= float32(c.run.config.RoundGamma)
	}
	pending.row = rollout.CutOff
	c.closed++
}

// rewarded is a game that pays a training reward in place of its own.
type rewarded struct {
	env.Env
	reward  env.Reward
	rewards []float64
}

func withReward(game env.Env, reward env.Reward, players int) env.Env {
	if reward == nil {
		return game
	}
	return &rewarded{game, reward, make([]float64, players)}
}

func (r *rewarded) Step(a env.Action) (env.Result, error) {
	player := r.Player()
	result, err := r.Env.Step(a)
	if err == nil {
		result.Rewards = r.reward.Pay(r.rewards, env.Transition{Player: player, Action: a, Result: result, Env: r.Env})
	}
	return result, err
}
