package train

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/models/nn"
)

const (
	learnerSeat = 0  // the seat number of the learner; opponents count from 1
	pastSelves  = 8  // how many of the latest snapshots "past" draws from
	anyPast     = -1 // stands for one of them in a draw
)

// opponents is who may sit at the learner's tables.
type opponents struct {
	all   []agents.Agent // by seat number less 1: for each task, the past selves and then the named agents
	draw  []int          // for each name of the config, its seat number at the first task
	share float64

	tasks      []task
	past       [][pastSelves]pastSelf // by task
	remembered int
}

// pastSelf is a place at the tables that newer snapshots take over.
type pastSelf struct{ agent agents.Agent }

func (p *pastSelf) Act(ctx context.Context, dst []env.Action, turns []agents.Turn) error {
	return p.agent.Act(ctx, dst, turns)
}

func newOpponents(c *Config, tasks []task, roster *roster) (*opponents, error) {
	o := &opponents{share: c.OpponentShare, tasks: tasks, past: make([][pastSelves]pastSelf, len(tasks))}
	for i, task := range tasks {
		for j := range pastSelves {
			o.all = append(o.all, &o.past[i][j])
		}
		for _, name := range c.Opponents {
			seat, special := map[string]int{"self": learnerSeat, "past": anyPast}[strings.ToLower(name)]
			if !special || roster.Agents[name] != nil {
				agent, err := roster.find(name, task.game)
				if errors.Is(err, agents.ErrBadName) && !strings.Contains(name, ":") {
					return nil, fmt.Errorf("%w; an opponent may also be past or self", err)
				} else if err != nil {
					return nil, err
				}
				o.all = append(o.all, agent)
				seat = len(o.all)
			}
			if i == 0 {
				o.draw = append(o.draw, seat)
			}
		}
	}
	return o, nil
}

// seat chooses who plays a game of a task.
func (o *opponents) seat(dst []int, task int, rng *env.Rand) {
	clear(dst)
	if len(o.draw) == 0 || rng.Float64() >= o.share {
		return
	}
	for player := range dst {
		if dst[player] = o.draw[rng.IntN(len(o.draw))]; dst[player] == anyPast {
			dst[player] = 1 + rng.IntN(max(o.remembered, 1))
		}
		if dst[player] != learnerSeat {
			dst[player] += task * len(o.all) / len(o.past)
		}
	}
	dst[rng.IntN(len(dst))] = learnerSeat
}

// remember makes a copy of the run's nth snapshot a past self, if it plays them. Call it between rollouts.
func (o *opponents) remember(n int, snapshot *nn.Network) (err error) {
	if !slices.Contains(o.draw, anyPast) {
		return nil
	}
	snapshot, o.remembered = snapshot.Clone(), min(n+1, pastSelves)
	for i := 0; i < len(o.tasks) && err == nil; i++ {
		o.past[i][n%pastSelves].agent, err = agents.Neural(snapshot, o.tasks[i].game, true)
	}
	return err
}

// recall remembers the latest snapshots of a resumed run.
func (o *opponents) recall(snapshots []int, load func(decisions int) (*nn.Network, error)) error {
	for n := max(len(snapshots)-pastSelves, 0); n < len(snapshots) && slices.Contains(o.draw, anyPast); n++ {
		snapshot, err := load(snapshots[n])
		if err == nil {
			err = o.remember(n, snapshot)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
