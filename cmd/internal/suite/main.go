// Suite writes a suite of test positions, by the method of the one in docs/examples. It takes a few CPU minutes:
//
//	go run ./cmd/internal/suite > docs/examples/positions.jsonl
//
// Each position comes from its own game between heuristic and pretrained:v1, and is kept only if one of those
// two or greedy fails it. In those named "solver", two players are left, and the expected moves are the ones
// that win against any defence. In those named "playouts", a move is to be avoided if it clearly loses to the
// best, whichever of the two plays the round out.
package main

import (
	"context"
	"log"
	"os"
	"slices"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/agents/playout"
	"github.com/rlcard/rlcard/agents/solver"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/ruler"
	"github.com/rlcard/rlcard/train/eval"
)

const (
	playouts      = 4000 // of each action, by each judge
	quickPlayouts = 200  // to pass over a position that is plainly not clear
	clearLoss     = 0.15 // in points, and three standard errors beyond it
)

// wanted is how many positions of each kind the suite has.
var wanted = map[string]int{
	"solver: lead": 60, "solver: follow": 60,
	"playouts: lead": 15, "playouts: follow": 50, "playouts: trade": 15,
}

type suite struct {
	game    env.Game
	players []agents.Agent // greedy, then the two judges
	rng     env.Rand
}

func main() {
	game, err := env.Make("ruler", nil)
	check(err)
	s := suite{game: game, rng: env.NewRand(env.Stream(1, "suite"))}
	for _, name := range []string{"greedy", "heuristic", "pretrained:v1"} {
		agent, err := agents.New(name, game, agents.Options{})
		check(err)
		s.players = append(s.players, agent)
	}
	for len(wanted) > 0 {
		views := s.play()
		env.Shuffle(views, &s.rng)
		for _, view := range views { // a game gives at most one position
			if p, ok := s.test(view); ok {
				check(p.Write(os.Stdout))
				break
			}
		}
	}
}

// play returns the decisions of a game in which the two judges take turns at random.
func (s *suite) play() (views []env.View) {
	e := s.game.New()
	for e.Reset(s.rng.Uint64()); e.Player() != env.Nobody; {
		action := e.Legal()[0]
		if view := e.Clone().View(e.Player()); len(e.Legal()) > 1 {
			views, action = append(views, view), s.ask(s.players[1+s.rng.IntN(2)], view)
		}
		_, err := e.Step(action)
		check(err)
	}
	return views
}

// test makes a test of a position, if one of its kind is wanted, its answer is sure, and one of the players fails it.
func (s *suite) test(view env.View) (eval.Position, bool) {
	var choices []env.Action
	for _, player := range s.players {
		choices = append(choices, s.ask(player, view))
	}
	p := eval.Position{Game: s.game, View: view}
	failed := func() bool { return slices.ContainsFunc(choices, func(a env.Action) bool { return !p.Passes(a) }) }

	kind, stage := view.(*ruler.View).Kind(view.Greedy()) // greedy never passes by choice
	position, solvable := solver.PositionOf(view)
	var err error
	if solvable && wanted["solver: "+kind] > 0 {
		kind = "solver: " + kind
		p.Expect, err = solver.New(solver.Options{}).Winning(context.Background(), position)
		check(err)
	} else if kind = "playouts: " + kind; !solvable && wanted[kind] > 0 && len(slices.Compact(slices.Clone(choices))) > 1 {
		if p.Avoid = s.losers(view, s.players[1], quickPlayouts); failed() {
			second := s.losers(view, s.players[2], playouts)
			p.Avoid = slices.DeleteFunc(s.losers(view, s.players[1], playouts), func(a env.Action) bool { return !slices.Contains(second, a) })
		}
	}
	if !failed() {
		return p, false
	}
	if p.Name, wanted[kind] = kind+", "+stage, wanted[kind]-1; wanted[kind] == 0 {
		delete(wanted, kind)
	}
	return p, true
}

// losers returns the actions that clearly lose to the best, when a judge plays the rest of the round.
func (s *suite) losers(view env.View, judge agents.Agent, deals int) (actions []env.Action) {
	values, err := playout.Values(context.Background(), view, judge, &s.rng, playout.Options{Deals: deals})
	check(err)
	for _, v := range values {
		if v.Loss.Mean-3*v.Loss.StandardError >= clearLoss {
			actions = append(actions, v.Action)
		}
	}
	return actions
}

func (s *suite) ask(agent agents.Agent, view env.View) env.Action {
	chosen := []env.Action{0}
	check(agent.Act(context.Background(), chosen, []agents.Turn{{View: view, Rand: &s.rng}}))
	return chosen[0]
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
