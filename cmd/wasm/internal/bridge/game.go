package bridge

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/rlcard/rlcard/agents/protocol"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/record"
)

// game is a game in progress.
type game struct {
	rules  env.Game
	env    env.Env
	seed   uint64 // the app's, not the game's own
	played record.Played
}

// replay builds the game that the host describes.
func (s *Session) replay() (*game, error) {
	var saved struct {
		env.Table
		Seed  uint64
		Moves []string
	}
	if err := s.read("game", &saved); err != nil {
		return nil, err
	}
	rules, err := env.Make(saved.Game, saved.Options)
	if err != nil {
		return nil, err
	}
	g := &game{rules: rules, env: rules.New(), seed: saved.Seed}
	g.played.Seed = env.Nth(env.Stream(env.Stream(saved.Seed, "evaluation"), "deals"), 0) // the first game of "rlcard simulate"
	g.played.Returns = make([]float64, rules.Spec().Players)
	g.env.Reset(g.played.Seed)
	for _, move := range saved.Moves {
		if _, err := g.move(move); err != nil {
			return nil, err
		}
	}
	return g, nil
}

// state is what the host keeps at hand.
type state struct {
	Table   env.Table `json:"table"`
	Player  int       `json:"player"`
	Returns []float64 `json:"returns"`
}

func (g *game) state() state { return state{g.rules.Spec().Table, g.env.Player(), g.played.Returns} }

var errOver = errors.New("the game is over")

func (g *game) move(name string) (env.Result, error) {
	if g.env.Player() == env.Nobody {
		return env.Result{}, errOver
	}
	action, err := g.rules.ParseAction(name)
	if err != nil {
		return env.Result{}, err
	}
	result, err := g.env.Step(action)
	if err != nil {
		return env.Result{}, err
	}
	g.played.Moves = append(g.played.Moves, action)
	for player, reward := range result.Rewards {
		g.played.Returns[player] += reward
	}
	return result, nil
}

// step is what came of a move.
type step struct {
	Player      int       `json:"player"`
	Action      string    `json:"action"`
	Description string    `json:"description"`
	Rewards     []float64 `json:"rewards"`
	Places      []int     `json:"places"` // nil unless a round ended
	State       state     `json:"state"`
}

func (g *game) step(name string) (step, error) {
	mover := g.env.Player()
	result, err := g.move(name)
	if err != nil {
		return step{}, err
	}
	action := g.played.Moves[len(g.played.Moves)-1]
	s := step{mover, g.rules.ActionName(action), g.rules.Describe(action), result.Rewards, nil, g.state()}
	if result.RoundOver {
		s.Places = g.env.Places()
	}
	return s, nil
}

func (g *game) request() (json.RawMessage, error) {
	if g.env.Player() == env.Nobody {
		return nil, errOver
	}
	return protocol.Marshal(g.rules, g.env.View(g.env.Player()))
}

func (g *game) view(player int) (env.View, error) {
	if players := g.rules.Spec().Players; player < 0 || player >= players {
		return nil, fmt.Errorf("the players are 0 to %d, and there is no player %d", players-1, player)
	}
	return g.env.View(player), nil
}

func (g *game) record(names []string) (*record.Record, error) {
	players := g.rules.Spec().Players
	if names == nil {
		names = slices.Repeat([]string{"app"}, players)
	}
	if g.env.Player() != env.Nobody {
		return nil, fmt.Errorf("a record is of a whole game, and player %d is still to move", g.env.Player())
	} else if len(names) != players {
		return nil, fmt.Errorf("a record needs a name for each of the %d players, and was given %d", players, len(names))
	}
	r, err := g.played.Record(g.rules)
	if err == nil {
		r.Seed, r.Agents = g.seed, names
	}
	return r, err
}
