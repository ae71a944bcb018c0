package report

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/train/eval"
)

// schedule is the games that a report plays, and who plays them.
type schedule struct {
	Options
	rivals     []rival
	matchGames int // for each match between two rivals

	notes        []string // on who could not play
	fault        error
	played, most int
}

// rival is an agent, or the models of a group's seeds.
type rival struct {
	name       string
	game       env.Game
	agents     []agents.Agent
	games      int  // to watch the first for
	unfinished bool // it plays no matches
}

// Unless it is told how many games to play, a report reckons them by work and not by the clock, so that it repeats.
// The unit of work is one weight multiplied.
const (
	workPerMove, workPerDecision = 4e3, 4e4
	workToWatch                  = 4e9 // about 0.15 s

	fewestGames, mostGames = 16, 4000
	matchesWorth           = 20 // a match gets this many times the work of watching, and all of a report's four times that
)

// newSchedule sets up the models of some groups. One that cannot play costs the report only its own games.
func newSchedule(ctx context.Context, options Options, all groups) (*schedule, error) {
	s := &schedule{Options: options, matchGames: mostGames}
	for _, g := range all {
		r, err := g.rival(ctx)
		switch {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case errors.Is(err, errNoModel):
			s.notes = append(s.notes, err.Error()+".")
		case err != nil:
			s.notes, s.fault = append(s.notes, fmt.Sprintf("The play of %s cannot be shown: %v.", g.name, err)), errors.Join(s.fault, err)
		case options.Games == 0 && 3*r.games < fewestGames:
			s.notes = append(s.notes, fmt.Sprintf("The games of %s take too long to play unasked: add --games 100 to the command report.", g.name))
		default:
			s.matchGames = min(s.matchGames, matchesWorth*r.games)
			r.games = cmp.Or(options.Games, min(max(r.games, fewestGames), mostGames))
			s.rivals, s.most = append(s.rivals, r), s.most+r.games
		}
	}
	if matches := matchesAmong(len(s.contenders())); matches > 0 && all.shareTables() {
		s.matchGames = cmp.Or(options.Games, min(s.matchGames, max(4*s.matchGames/matches, fewestGames)))
		s.most += matches * s.matchGames
	}
	return s, nil
}

// contenders lists the rivals that have finished their training.
func (s *schedule) contenders() []rival {
	return slices.DeleteFunc(slices.Clone(s.rivals), func(r rival) bool { return r.unfinished })
}

// rival sets the group's models up at their first table, in games of a few rounds at most.
func (g group) rival(ctx context.Context) (r rival, err error) {
	const mostRounds = 3
	table := g.runs[0].Config.Table
	if tables, err := g.runs[0].Config.MixTables(); err == nil {
		table = tables[0]
	}
	if table.Options = maps.Clone(table.Options); table.Options.Int("rounds") > mostRounds {
		table.Options["rounds"] = mostRounds
	}
	if r.game, err = env.Make(table.Game, table.Options); err != nil {
		return r, err
	}
	r.name, r.unfinished = g.name, !g.runs[0].finished()
	weights := 0.0
	for _, run := range g.runs {
		network, err := run.network()
		if err != nil {
			return r, err
		}
		agent, err := agents.Neural(network, r.game, false)
		if err != nil {
			return r, fmt.Errorf("%s: %w", run.Name, err)
		}
		r.agents, weights = append(r.agents, agent), float64(network.Size())
	}
	return r, new(schedule).selfPlay(ctx, rival{game: r.game, agents: []agents.Agent{agents.Random()}, games: 1}, func(o *eval.Outcome) {
		r.games = int(workToWatch / (workPerMove*float64(len(o.Moves)) + float64(o.Decisions)*(workPerDecision+weights)))
	})
}

// selfPlay has a rival's first agent play every seat.
func (s *schedule) selfPlay(ctx context.Context, r rival, each func(*eval.Outcome)) error {
	games := eval.Schedule{Agents: r.agents[:1], Games: r.games, Seat: func(_ []int, game int) int { return game }}
	return s.play(ctx, r.game, games, "report", each)
}

// play plays some games on a named stream of deals.
func (s *schedule) play(ctx context.Context, game env.Game, games eval.Schedule, deals string, each func(*eval.Outcome)) error {
	games.Seed, games.Workers = env.Stream(s.Seed, deals), s.Workers
	s.report()
	return eval.Play(ctx, game, games, func(o *eval.Outcome) error {
		each(o)
		s.played++
		s.report()
		return nil
	})
}

func (s *schedule) report() {
	if s.Progress != nil {
		s.Progress("playing", float64(s.played)/float64(max(s.played, s.most, 1))) // matches are rounded up to whole sets
	}
}
