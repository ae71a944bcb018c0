// Package env is the Gym-style interface to every game: [Make] a [Game], take an
// [Env] from it, then Reset, Observe and Step.
//
// Games join through [Register]. Import package env/games for the built-in ones.
package env

import (
	"encoding/json"
	"errors"
)

// Action is a move's index, from 0 to Spec.Actions-1.
type Action int32

// Move is an entry of a game's history.
type Move struct {
	Player int
	Action Action
}

// Nobody is the player to move once a game is over.
const Nobody = -1

// ErrIllegal is wrapped by the error of a Step that the rules forbid.
var ErrIllegal = errors.New("illegal action")

// Spec holds the fixed facts of a game at one table.
type Spec struct {
	Table   Table // with every option written out
	Players int
	Rounds  int // a player's score is their return divided by this

	Encoding    int // version of the observation, the features and the action numbers
	Actions     int
	Observation int // floats in an observation
	Features    int // floats that describe each legal action; may be 0

	Titles []string // what each finishing place is called, or nil
}

// Game is a set of rules at one table. It is safe for concurrent use.
type Game interface {
	Spec() Spec
	// New returns an environment, reset with seed 0.
	New() Env
	// ActionName is the action as records and the bot protocol spell it: "7x2".
	ActionName(Action) string
	// ParseAction reads an ActionName in any letter case.
	ParseAction(name string) (Action, error)
	// Describe words an action for people, to follow a player's name: "plays 7 7".
	Describe(Action) string
	// ParseView reads the JSON of a player's View, and refuses an impossible one.
	ParseView(player int, view []byte) (View, error)
}

// Env is one game in progress. It knows every card, so agents get a [View] instead.
// The slices and views that it returns are read-only, and valid until it next changes.
type Env interface {
	// Reset starts the game that the seed decides, at the same table.
	Reset(seed uint64)
	// Start is Reset with the random events taken from chance.
	Start(chance Chance)
	// Step makes the mover's move. Every move is a step, even a forced one. It
	// allocates nothing. An illegal action wraps ErrIllegal and changes nothing.
	Step(Action) (Result, error)
	// Observe writes the player's Spec.Observation floats to dst.
	Observe(dst []float32, player int)

	// Player is the mover, or Nobody once the game is over.
	Player() int
	// Legal lists the mover's actions in the order of the rules.
	Legal() []Action
	// Places has each player's finishing place, after a step that ended a round:
	// 0 for the winners, and the same number for players who tie.
	Places() []int
	// View is what the player knows. It allocates nothing.
	View(player int) View
	// Clone returns an independent copy, which will see the same future deals.
	Clone() Env
	// String shows the whole table, hidden cards included.
	String() string
}

// Result is what came of a step. It is no larger than four words, so that Go keeps it in registers.
type Result struct {
	// Rewards has each player's reward, whoever moved. Most games pay only when a round ends.
	Rewards []float64
	// RoundOver reports that a round ended. [Env.Places] then says how.
	RoundOver bool
	// Done reports that the last round ended.
	Done bool
}

// View is all that one player knows. Cards hidden from them affect none of its methods.
type View interface {
	Player() int
	// Legal lists the player's actions. It is empty unless they are to move.
	Legal() []Action
	// Greedy is the move of the game's baseline, for a player who is to move.
	Greedy() Action

	// Observe writes all Spec.Observation floats of dst.
	Observe(dst []float32)
	// Features writes Spec.Features floats to dst for each legal action, in order.
	Features(dst []float32)

	// Sample deals the hidden cards at random, in keeping with all that the player knows.
	// Playing the moves from start leads to this position. There may be none. [Believe] makes them for its caller.
	Sample(rng *Rand) (start Env, moves []Action)

	// String shows the view to a person.
	String() string
	// MarshalJSON gives the "view" of the bot protocol.
	json.Marshaler
}

// Mask sets dst, of Spec.Actions entries, to true at the legal actions alone.
func Mask(dst []bool, legal []Action) {
	clear(dst)
	for _, a := range legal {
		dst[a] = true
	}
}

// Names spells out a list of actions. The result is never nil.
func Names(game Game, actions []Action) []string {
	names := make([]string, len(actions))
	for i, a := range actions {
		names[i] = game.ActionName(a)
	}
	return names
}
