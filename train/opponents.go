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
	all   []agents.Agent // seat numbers less 1: the past selves, then the named agents
	owned []agents.Agent // those to close
	draw  []int          // a seat number for each name of the config
	share float64

	past       [pastSelves]pastSelf
	remembered int
}

// pastSelf is a place at the tables that newer snapshots take over.
type pastSelf struct{ agent agents.Agent }

func (p *pastSelf) Act(ctx context.Context, dst []env.Action, turns []agents.Turn) error {
	return p.agent.Act(ctx, dst, turns)
}

func newOpponents(config *Config, game env.Game, options Options) (*opponents, error) {
	o := &opponents{share: config.OpponentShare}
	for i := range o.past {
		o.all = append(o.all, &o.past[i])
	}
	for _, name := range config.Opponents {
		agent := options.Agents[name]
		switch {
		case agent != nil:
		case strings.EqualFold(name, "self"):
			o.draw = append(o.draw, learnerSeat)
			continue
		case strings.EqualFold(name, "past"):
			o.draw = append(o.draw, anyPast)
			continue
		default:
			var err error
			if agent, err = agents.New(name, game, options.Catalog); err != nil {
				o.close()
				if errors.Is(err, agents.ErrBadName) && !strings.Contains(name, ":") {
					err = fmt.Errorf("%w; an opponent may also be past or self", err)
				}
				return nil, err
			}
			o.owned = append(o.owned, agent)
		}
		o.all = append(o.all, agent)
		o.draw = append(o.draw, len(o.all))
	}
	return o, nil
}

func (o *opponents) close() { _ = agents.Close(o.owned...) } // their moves are all made

// remember makes a copy of a run's nth snapshot a past self, if it plays them. Call it between rollouts.
func (o *opponents) remember(n int, snapshot *nn.Network, game env.Game) (err error) {
	if slices.Contains(o.draw, anyPast) {
		o.past[n%pastSelves].agent, err = agents.Neural(snapshot.Clone(), game, true)
		o.remembered = min(n+1, pastSelves)
	}
	return err
}

// loadPastSelves remembers the latest snapshots of a resumed run.
func (r *run) loadPastSelves() error {
	for n := max(len(r.Snapshots)-pastSelves, 0); n < len(r.Snapshots) && slices.Contains(r.opponents.draw, anyPast); n++ {
		snapshot, err := nn.Load(r.folder.path(snapshotName(r.Snapshots[n])))
		if err != nil {
			return err
		}
		if err := errors.Join(snapshot.UseKernel(r.config.Kernel), r.opponents.remember(n, snapshot, r.game)); err != nil {
			return err
		}
	}
	return nil
}

// seat chooses who plays a game.
func (o *opponents) seat(dst []int, rng *env.Rand) {
	clear(dst)
	if len(o.draw) == 0 || rng.Float64() >= o.share {
		return
	}
	for player := range dst {
		if dst[player] = o.draw[rng.IntN(len(o.draw))]; dst[player] == anyPast {
			dst[player] = 1 + rng.IntN(max(o.remembered, 1))
		}
	}
	dst[rng.IntN(len(dst))] = learnerSeat
}
