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

// Players is who plays a tournament, and how.
type Players struct {
	Agents  []agents.Agent // one for each of the plan's names
	Workers int            // 0 for every core; it changes no result
	// Progress, if set, is called at the start and after each game, with how many of the whole tournament's are done.
	Progress func(done, total int)
}

// task is what one shard lacks. Its games run by set, then by seating, then by player.
type task struct {
	shard, firstSet int
	seatings        []*seating
	start, end      int // of its games, in an agenda
}

// agenda numbers the games of some tasks from 0, so that one schedule plays them all.
type agenda struct {
	plan   Plan
	design *design
	tasks  []task
	games  int
}

func (a *agenda) add(shard int, groups []*group) {
	if len(groups) == 0 {
		return
	}
	first, end := a.plan.span(shard)
	t := task{shard: shard, firstSet: first, start: a.games, end: a.games + (end-first)*a.design.games(groups)}
	for _, g := range groups {
		for i := range g.seatings {
			t.seatings = append(t.seatings, &g.seatings[i])
		}
	}
	a.tasks, a.games = append(a.tasks, t), t.end
}

// locate splits a game's number. The player is the one to whom seat 0 has moved.
func (a *agenda) locate(game int) (t *task, s *seating, set, player int) {
	t = &a.tasks[sort.Search(len(a.tasks), func(i int) bool { return a.tasks[i].end > game })]
	at, player := (game-t.start)/a.design.players, (game-t.start)%a.design.players
	return t, t.seatings[at%len(t.seatings)], t.firstSet + at/len(t.seatings), player
}

// play plays the tasks, and hands over each one's parts as it ends.
func (a *agenda) play(ctx context.Context, game env.Game, players Players, save func(shard int, parts []*part) error) error {
	d := a.design
	schedule := eval.Schedule{
		Agents: players.Agents, Games: a.games, Seed: a.plan.Seed, Workers: players.Workers, Prompt: players.Progress != nil,
		Seat: func(dst []int, game int) int {
			_, s, set, player := a.locate(game)
			d.seat(dst, *s, set, player)
			return set
		},
		Luck: func(game int) int {
			_, s, set, player := a.locate(game)
			return (s.first+set*s.step)*d.players + player
		},
	}
	scores, total := scorer{parts: map[*group]*part{}, rounds: float64(game.Spec().Rounds)}, a.plan.Sets*d.games(d.groups)
	if players.Progress != nil {
		players.Progress(total-a.games, total)
	}
	return eval.Play(ctx, game, schedule, func(o *eval.Outcome) error {
		t, s, _, player := a.locate(o.Game)
		scores.add(o, s, player)
		if players.Progress != nil {
			players.Progress(total-a.games+o.Game+1, total)
		}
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

	seats          []int              // of this game, as its part numbers the agents
	points, played [MaxAgents]float64 // each agent's points and rounds in the sample so far
}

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
		c.points[agent], c.played[agent] = c.points[agent]+o.Returns[seat], c.played[agent]+c.rounds
	}
	for places := range slices.Chunk(o.Places, players) {
		p.addRound(c.seats, places)
	}
	// A sample is one set of deals: at a pair's seating, or at all the mixed ones together.
	if player < players-1 || g.mixed() && s != &g.seatings[len(g.seatings)-1] {
		return
	}
	for agent := range g.agents {
		if g.mixed() {
			p.Mixed[agent].Add(c.points[agent], c.played[agent])
		} else if agent == c.seats[player] || players == 2 { // it sat alone
			other := 1 - agent
			p.Cross[2*agent+other].Add(c.points[agent], c.played[agent])
		}
		c.points[agent], c.played[agent] = 0, 0
	}
}
