package report

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
)

// Watching is paid for in work, and not in time, so that the pictures repeat.
// The unit is one weight multiplied.
const (
	workBudget = 4e9  // no more games are begun after it: about 0.15 s
	workLimit  = 1e10 // the games in progress are given up at it

	workPerMove, workPerDecision = 4e3, 4e4
	rowsPerCall                  = 12 // fetching the weights costs as much as using them this often

	gamesAtOnce, mostGames = 16, 4000
)

var errTooMuchWork = errors.New("its games take too long to watch unasked; add --games 100 to rlcard report")

// portrait is what came of watching a model play.
type portrait struct {
	games, decisions int
	habits           []Fact
	figures          []Figure
}

// watch has a run's model play itself: for some games or, given 0, for a fixed amount of work.
func watch(ctx context.Context, r run, games int) (p portrait, err error) {
	network, err := agents.LoadModel(r.dir)
	if err != nil {
		return p, err
	}
	game, err := env.Make(r.config.Game, shortGames(r.config.Options))
	if err != nil {
		return p, err
	}
	s := selfPlay{game: game, weights: float64(network.Size()), limited: games == 0}
	if s.agent, err = agents.Neural(network, game, false); err != nil {
		return p, err
	}
	var n notebook
	observer, table, seed := newObserver(game, &n), game.New(), env.Stream(r.config.Seed, "report")
	for p.games < games || s.limited && p.games < mostGames && s.work < workBudget {
		seeds := make([]uint64, gamesAtOnce)
		for i := range seeds {
			seeds[i] = env.Nth(seed, p.games+i)
		}
		played, err := s.play(ctx, seeds)
		if errors.Is(err, errTooMuchWork) && p.games > 0 {
			break
		} else if err != nil {
			return portrait{}, err
		}
		for i, moves := range played { // again, one at a time, since each is a sample
			table.Reset(seeds[i])
			for _, move := range moves {
				if len(table.Legal()) > 1 {
					observer.see(table.View(table.Player()), move)
					p.decisions++
				}
				_, _ = table.Step(move) // play has just made it
			}
			n.endGame()
			p.games++
		}
	}
	for _, h := range observer.habits() {
		if known(h.share) {
			p.habits = append(p.habits, Fact{h.name, Share(h.share)})
		}
	}
	p.figures = observer.figures()
	return p, nil
}

// shortGames cuts a long match down, which changes no shape.
func shortGames(options env.Options) env.Options {
	const mostRounds = 3
	options = maps.Clone(options)
	if options.Int("rounds") > mostRounds {
		options["rounds"] = mostRounds
	}
	return options
}

// selfPlay counts its work move by move, as eval.Play cannot: one game of a large network can take seconds.
type selfPlay struct {
	game          env.Game
	agent         agents.Agent
	weights, work float64
	limited       bool
}

// play plays a game for each seed, all together, and returns their moves.
func (s *selfPlay) play(ctx context.Context, seeds []uint64) ([][]env.Action, error) {
	tables, moves, chosen := make([]env.Env, len(seeds)), make([][]env.Action, len(seeds)), make([]env.Action, len(seeds))
	var waiting []int
	for i, seed := range seeds {
		tables[i], waiting = s.game.New(), append(waiting, i)
		tables[i].Reset(seed)
	}
	step := func(i int, move env.Action) {
		_, _ = tables[i].Step(move) // a network chooses among the legal actions alone
		moves[i], s.work = append(moves[i], move), s.work+workPerMove
	}
	for turns := []agents.Turn{}; ctx.Err() == nil; turns = turns[:0] {
		for _, i := range waiting {
			for len(tables[i].Legal()) == 1 {
				step(i, tables[i].Legal()[0])
			}
		}
		waiting = slices.DeleteFunc(waiting, func(i int) bool { return tables[i].Player() == env.Nobody })
		if len(waiting) == 0 {
			return moves, nil
		}
		s.work += float64(len(waiting))*(workPerDecision+s.weights) + rowsPerCall*s.weights
		if s.limited && s.work > workLimit {
			return nil, errTooMuchWork
		}
		for _, i := range waiting {
			turns = append(turns, agents.Turn{View: tables[i].View(tables[i].Player())})
		}
		if err := s.agent.Act(ctx, chosen[:len(turns)], turns); err != nil {
			return nil, err
		}
		for at, i := range waiting {
			step(i, chosen[at])
		}
	}
	return nil, ctx.Err()
}
