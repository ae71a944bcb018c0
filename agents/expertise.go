package agents

import (
	"context"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/internal/registry"
)

// Expertise is what the built-in agents know of one game. Any part may be nil.
type Expertise struct {
	// Heuristic and Expert return the players of those names, with their default
	// parameters. Without an Expert, the Heuristic plays for both.
	Heuristic, Expert func(env.Game) RuleBased
	// Hasty and Forgetful are a beginner's habits, of which the levels make their mistakes. Neither
	// may draw on its random source. Greedy plays for one that is nil.
	Hasty, Forgetful Func
	// Absurd reports whether a move would look senseless to a person. A level below the top makes none.
	Absurd func(env.View, env.Action) bool
	// Endgame returns a solver, for search and advice, that examines up to budget positions for an answer.
	Endgame func(budget int) Endgame
}

// RuleBased is a player that follows rules. It is safe for concurrent use, and points
// to a struct whose fields are its parameters, as [Options.ParseArguments] reads them.
type RuleBased interface {
	Choose(env.View, *env.Rand) env.Action
}

// Endgame judges the positions of a game in which nothing is hidden. It is safe for concurrent use.
type Endgame interface {
	// Open reports whether nothing is hidden from a player who is to move.
	Open(env.View) bool
	// Settled reports whether a player's reward is fixed, although the round goes on.
	Settled(env.View) bool
	// FirstWin returns the index of the first of some actions that forces a win in an open
	// position. It returns -1 if none does, or the budget runs out.
	FirstWin(ctx context.Context, view env.View, actions []env.Action) int
	// Values returns the reward of perfect play after each legal action of an open
	// position, or nil if the budget runs out.
	Values(ctx context.Context, view env.View) []float64
}

var expertise = registry.Registry[Expertise]{Kind: "expertise"}

// RegisterExpertise tells the built-in agents about the game of that name. It panics if they have been told already.
func RegisterExpertise(game string, e Expertise) {
	if e.Expert == nil {
		e.Expert = e.Heuristic
	}
	expertise.Add(game, e)
}

func expertiseAt(game env.Game) Expertise {
	e, _ := expertise.Lookup(game.Spec().Table.Game) // most games have none
	return e
}

// NewEndgame returns a game's solver or, if it has none, one for which no position is open or settled.
func NewEndgame(game env.Game, budget int) Endgame {
	if newEndgame := expertiseAt(game).Endgame; newEndgame != nil {
		return newEndgame(budget)
	}
	return noEndgame{}
}

type noEndgame struct{ Endgame }

func (noEndgame) Open(env.View) bool    { return false }
func (noEndgame) Settled(env.View) bool { return false }

func newHeuristic(arguments string, game env.Game, options Options) (Agent, error) {
	return newRuleBased(expertiseAt(game).Heuristic, arguments, game, options)
}

func newExpert(arguments string, game env.Game, options Options) (Agent, error) {
	return newRuleBased(expertiseAt(game).Expert, arguments, game, options)
}

func newRuleBased(newPlayer func(env.Game) RuleBased, arguments string, game env.Game, options Options) (Agent, error) {
	if newPlayer == nil {
		return nil, badName("the game %s has no heuristic: use greedy, or write a bot", game.Spec().Table.Game)
	}
	player := newPlayer(game)
	return Func(player.Choose), options.ParseArguments(arguments, player)
}

// Baselines names the agents that a trained model is measured against at a game, weakest first.
func Baselines(game env.Game) []string {
	if expertiseAt(game).Heuristic != nil {
		return []string{"random", "greedy", "heuristic"}
	}
	return []string{"random", "greedy"}
}
