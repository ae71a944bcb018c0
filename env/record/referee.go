package record

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/cards"
)

const returnTolerance = 1e-4

// Step is a position of a replayed game, and the move that led to it.
type Step struct {
	Game   env.Game
	Env    env.Env // as it stands after the move
	Number int     // of the move, from 1; 0 for the opening position, which has no move
	Player int
	Action env.Action
	Result env.Result
}

// Replay referees the record, and stops at the first wrong player, action, legal
// list or return. Unless visit is nil, it is shown each position on the way.
func (r *Record) Replay(visit func(Step)) error {
	game, err := env.Make(r.Game, r.Options)
	if err != nil {
		return err
	}
	players := game.Spec().Players
	if len(r.Agents) != 0 && len(r.Agents) != players {
		return fmt.Errorf("agents needs a name for each of the %d players, and has %d", players, len(r.Agents))
	}
	script, err := r.script()
	if err != nil {
		return err
	}
	e, returns := game.New(), make([]float64, players)
	e.Start(script.Replay())
	if script.Err() != nil {
		return script.Err()
	}
	if visit == nil {
		visit = func(Step) {}
	}
	visit(Step{Game: game, Env: e, Player: env.Nobody})
	for i, move := range r.Moves {
		step := Step{Game: game, Env: e, Number: i + 1, Player: move.Player}
		if step.Action, err = move.check(game, e); err == nil {
			step.Result, err = e.Step(step.Action)
		}
		if err == nil {
			err = script.Err()
		}
		if err != nil {
			return fmt.Errorf("move %d: %w", step.Number, err)
		}
		for player, reward := range step.Result.Rewards {
			returns[player] += reward
		}
		visit(step)
	}
	if e.Player() != env.Nobody {
		return fmt.Errorf("the record ends after move %d, but player %d is still to move", len(r.Moves), e.Player())
	}
	if deals, races := script.Unused(); deals+races > 0 {
		return fmt.Errorf("the game is over, but the record holds more (unused deals: %d, unused races: %d)", deals, races)
	}
	if !slices.EqualFunc(r.Returns, returns, func(a, b float64) bool { return math.Abs(a-b) <= returnTolerance }) {
		return fmt.Errorf("after move %d: the returns are %.6g, not %.6g", len(r.Moves), returns, r.Returns)
	}
	return nil
}

func (r *Record) script() (*env.Script, error) {
	script := &env.Script{Races: slices.Clip(r.Races)}
	for i, names := range r.Deals {
		deck := make([]cards.Card, len(names))
		for j, name := range names {
			var err error
			if deck[j], err = cards.Parse(name); err != nil {
				return nil, fmt.Errorf("deal %d: %w", i+1, err)
			}
		}
		script.Deals = append(script.Deals, deck)
	}
	return script, nil
}

// check holds the move's player and legal list against the game, and reads its action.
func (m Move) check(game env.Game, e env.Env) (env.Action, error) {
	if e.Player() == env.Nobody {
		return 0, fmt.Errorf("the game is already over")
	}
	if m.Player != e.Player() {
		return 0, fmt.Errorf("player %d is to move, not player %d", e.Player(), m.Player)
	}
	same := func(name string, want env.Action) bool {
		a, err := game.ParseAction(name)
		return err == nil && a == want
	}
	if m.Legal != nil && !slices.EqualFunc(m.Legal, e.Legal(), same) {
		return 0, fmt.Errorf("the legal actions are %q, not %.200q",
			strings.Join(env.Names(game, e.Legal()), " "), strings.Join(m.Legal, " "))
	}
	return game.ParseAction(m.Action)
}
