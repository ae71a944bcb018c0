package agents

import (
	"github.com/rlcard/rlcard/agents/internal/heuristic"
	"github.com/rlcard/rlcard/env"
)

// ruleBased returns the Maker of one of the players that package heuristic has for each game.
func ruleBased(newPlayer func(env.Game) heuristic.Player) Maker {
	return func(arguments string, game env.Game, options Options) (Agent, error) {
		player := newPlayer(game)
		if player == nil {
			return nil, badName("the game %s has no heuristic: use greedy, or write a bot", game.Spec().Table.Game)
		}
		return Func(player.Choose), options.ParseArguments(arguments, player)
	}
}

// Baselines names the agents that a trained model is measured against at a game, weakest first.
func Baselines(game env.Game) []string {
	if heuristic.New(game) != nil {
		return []string{"random", "greedy", "heuristic"}
	}
	return []string{"random", "greedy"}
}
