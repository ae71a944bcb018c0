package tournament

import (
	"context"
	"slices"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/train/eval"
)

// shard is all that a Result needs from some sets of deals. Its size is bounded
// by the tables, however many sets it holds.
type shard struct {
	Format int    `json:"format"`
	Plan   string `json:"plan"` // the digest of the plan
	Number int    `json:"shard"`

	Cross []eval.Tally `json:"cross"` // by agent, then by the agent in the other seats
	Mixed []eval.Tally `json:"mixed"` // by agent
	evidence
}

// fits reports whether the shard's lists are those of so many agents.
func (s *shard) fits(agents int) bool {
	return len(s.Cross) == agents*agents && len(s.Mixed) == agents && len(s.Wins) == agents &&
		!slices.ContainsFunc(s.Wins, func(wins float64) bool { return wins < 0 }) &&
		len(s.Times) == len(s.Fields) && !slices.ContainsFunc(s.Times, func(times float64) bool { return times < 0 }) &&
		!slices.ContainsFunc(s.Fields, func(field []int) bool {
			return len(field) < 2 || slices.Min(field) < 0 || slices.Max(field) >= agents
		})
}

// scorer sums games, given in order, into a shard.
type scorer struct {
	shard
	design *design
	rounds float64

	points        float64   // of the lone agent at this table, so far
	mixed, seated []float64 // each agent's points and rounds at this set's mixed tables
}

func newScorer(d *design, agents, rounds int) *scorer {
	return &scorer{
		shard:  shard{Cross: make([]eval.Tally, agents*agents), Mixed: make([]eval.Tally, agents), evidence: evidence{Wins: make([]float64, agents)}},
		design: d, rounds: float64(rounds), mixed: make([]float64, agents), seated: make([]float64, agents),
	}
}

func (s *scorer) add(o *eval.Outcome) {
	d, agents := s.design, len(s.Mixed)
	for places := range slices.Chunk(o.Places, d.players) {
		s.addRound(o.Seats, places)
	}
	_, table, rotation := d.locate(o.Game)
	if table >= d.pairs {
		for player, agent := range o.Seats {
			s.mixed[agent] += o.Returns[player]
			s.seated[agent] += s.rounds
		}
	} else if s.points += o.Returns[rotation]; rotation == d.players-1 {
		a, b, rounds := d.tables[table][0], d.tables[table][1], float64(d.players)*s.rounds
		s.Cross[a*agents+b].Add(s.points, rounds)
		if d.players == 2 {
			s.Cross[b*agents+a].Add(-s.points, rounds) // what one wins, the other loses
		}
		s.points = 0
	}
	if (o.Game+1)%d.gamesPerSet() == 0 {
		for agent := range s.Mixed {
			s.Mixed[agent].Add(s.mixed[agent], s.seated[agent])
		}
		clear(s.mixed)
		clear(s.seated)
	}
}

// Players is who plays a tournament, and how.
type Players struct {
	Agents  []agents.Agent // one for each of the plan's names
	Workers int            // 0 for every core; it changes no result
	// Progress, if set, is called after each game with how many of the whole tournament's are done.
	Progress func(done, total int)
}

// counter returns what to call after each game.
func (p Players) counter(done, total int) func() {
	return func() {
		if done++; p.Progress != nil {
			p.Progress(done, total)
		}
	}
}

func playShard(ctx context.Context, game env.Game, plan Plan, d *design, number int, players Players, played func()) (*shard, error) {
	first, end := plan.span(number)
	s := newScorer(d, len(plan.Agents), game.Spec().Rounds)
	err := eval.Play(ctx, game, eval.Schedule{
		Agents: players.Agents, Seat: d.seat, Seed: plan.Seed, Workers: players.Workers,
		First: first * d.gamesPerSet(), Games: (end - first) * d.gamesPerSet(),
	}, func(o *eval.Outcome) error {
		s.add(o)
		played()
		return nil
	})
	return &s.shard, err
}
