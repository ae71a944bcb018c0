package tournament

import (
	"context"
	"maps"
	"slices"
	"sort"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/train/eval"
)

// players is who plays a tournament, and how.
type players struct {
	agents   []agents.Agent // one for each of the plan's names
	workers  int
	progress func(stage string, fraction float64) // may be nil
}

// task is what one shard lacks. Its games run by set, then by seating, then by player.
type task struct {
	shard, firstSet int
	seatings        []*seating
	start, end      int // of its games, in a queue
}

// queue numbers the games of some tasks from 0, so that one schedule plays them all.
type queue struct {
	plan   Plan
	design *design
	tasks  []task
	games  int
}

func (q *queue) add(shard int, groups []*group) {
	if len(groups) == 0 {
		return
	}
	bounds := q.plan.bounds()
	first, end := bounds[shard], bounds[shard+1]
	t := task{shard: shard, firstSet: first, start: q.games, end: q.games + (end-first)*q.design.games(groups)}
	for _, g := range groups {
		for i := range g.seatings {
			t.seatings = append(t.seatings, &g.seatings[i])
		}
	}
	q.tasks, q.games = append(q.tasks, t), t.end
}

// locate splits a game's number. The player is the one to whom seat 0 has moved.
func (q *queue) locate(game int) (t *task, s *seating, set, player int) {
	t = &q.tasks[sort.Search(len(q.tasks), func(i int) bool { return q.tasks[i].end > game })]
	at, player := (game-t.start)/q.design.players, (game-t.start)%q.design.players
	return t, t.seatings[at%len(t.seatings)], t.firstSet + at/len(t.seatings), player
}

// play plays the tasks, and hands over each one's parts as it ends.
func (q *queue) play(ctx context.Context, game env.Game, p players, save func(shard int, parts []*part) error) error {
	if q.games == 0 {
		return nil
	}
	d := q.design
	schedule := eval.Schedule{
		Agents: p.agents, Games: q.games, Seed: q.plan.Seed, Workers: p.workers, Prompt: p.progress != nil,
		Seat: func(dst []int, game int) int {
			_, s, set, player := q.locate(game)
			d.seat(dst, *s, set, player)
			return set
		},
		Luck: func(game int) int {
			_, s, set, player := q.locate(game)
			return (s.first+set*s.step)*d.players + player
		},
	}
	scores, total := scorer{parts: map[*group]*part{}, rounds: float64(game.Spec().Rounds)}, q.plan.Sets*d.games(d.groups)
	report := func(played int) { // all other games count as done
		if p.progress != nil {
			p.progress("playing", float64(total-q.games+played)/float64(total))
		}
	}
	report(0)
	return eval.Play(ctx, game, schedule, func(o *eval.Outcome) error {
		t, s, _, player := q.locate(o.Game)
		scores.add(o, s, player)
		report(o.Game + 1)
		if o.Game+1 < t.end {
			return nil
		}
		parts := slices.Collect(maps.Values(scores.parts))
		clear(scores.parts)
		return save(t.shard, parts)
	})
}

// scorer sums games, given in order, into a part for each group.
type scorer struct {
	parts  map[*group]*part
	rounds float64

	seats  []int             // of this game, as its part numbers the agents
	sample [maxAgents]sample // by agent
}

// sample is an agent's sums over one set of deals: at a pair's seating, or at all the mixed ones together.
type sample struct{ points, matches, seats float64 }

func (c *scorer) add(o *eval.Outcome, s *seating, player int) {
	g, players := s.group, len(o.Seats)
	if c.parts[g] == nil {
		c.parts[g] = newPart(g)
	}
	p := c.parts[g]
	c.seats = c.seats[:0]
	for seat, agent := range o.Seats {
		agent, _ = slices.BinarySearch(g.agents, agent)
		c.seats = append(c.seats, agent)
		c.sample[agent].points += o.Returns[seat]
		c.sample[agent].matches += o.MatchWin(seat)
		c.sample[agent].seats++
	}
	for places := range slices.Chunk(o.Places, players) {
		p.addRound(c.seats, places)
	}
	if player < players-1 || g.mixed() && s != &g.seatings[len(g.seatings)-1] {
		return
	}
	for agent := range g.agents {
		sums, cell := c.sample[agent], 2*agent+(1-agent)
		if g.mixed() {
			p.Mixed[agent].Add(sums.points, sums.seats*c.rounds)
			p.Matches[agent].Add(sums.matches, sums.seats)
		} else if agent == c.seats[player] || players == 2 { // it sat alone
			p.Cross[cell].Add(sums.points, sums.seats*c.rounds)
			p.Matches[cell].Add(sums.matches, sums.seats)
		}
		c.sample[agent] = sample{}
	}
}
