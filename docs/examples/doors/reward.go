package main

import "github.com/rlcard/rlcard/env"

// newImpatientReward charges a player a little for each pass, on top of the game's own reward.
func newImpatientReward(_ string, game env.Game) (env.Reward, error) {
	pass, err := game.ParseAction("pass")
	return func(rewards []float64, step env.Transition) {
		if step.Action == pass {
			rewards[step.Player] -= 0.02
		}
	}, err
}
