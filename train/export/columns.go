package export

import (
	"slices"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/record"
)

// column is one array of a data set.
type column struct {
	name, dtype string
	shape       []int   // of a row
	share       float64 // of the time that writing takes, roughly
	value       func(*decision, env.View) any
}

func columns(encoder env.Encoder, actions int) []column {
	size := encoder.Encoding()
	observation, mask := make([]float32, size.Observation), make([]bool, actions)
	packed, features := make([]float32, actions*size.Features), make([]float32, actions*size.Features)
	return []column{
		{"observation", "<f4", []int{size.Observation}, 0.15, func(_ *decision, view env.View) any {
			encoder.Observe(observation, view)
			return observation
		}},
		{"action_mask", "|b1", []int{actions}, 0.04, func(_ *decision, view env.View) any {
			env.Mask(mask, view.Legal())
			return mask
		}},
		{"action_features", "<f4", []int{actions, size.Features}, 0.67, func(_ *decision, view env.View) any {
			clear(features)
			encoder.Features(packed, view)
			for i, a := range view.Legal() {
				copy(features[int(a)*size.Features:][:size.Features], packed[i*size.Features:])
			}
			return features
		}},
		{"action", "<i8", nil, 0.02, func(d *decision, _ env.View) any { return int64(d.action) }},
		{"reward", "<f4", nil, 0.02, func(d *decision, _ env.View) any { return float32(d.reward) }},
		{"return", "<f4", nil, 0.02, func(d *decision, _ env.View) any { return float32(d.toGo) }},
		{"done", "|b1", nil, 0.02, func(d *decision, _ env.View) any { return d.done }},
		{"game", "<i8", nil, 0.02, func(d *decision, _ env.View) any { return int64(d.game) }},
		{"move", "<i8", nil, 0.02, func(d *decision, _ env.View) any { return int64(d.move) }},
		{"player", "<i8", nil, 0.02, func(d *decision, _ env.View) any { return int64(d.player) }},
	}
}

// decision is a move that was not forced, and what came of it for its player.
type decision struct {
	game, move, player int
	action             env.Action
	reward             float64 // until their next decision
	toGo               float64 // until the end of the game
	done               bool    // it was their last
}

// decisions replays a game, and credits each reward to its player's latest decision.
func decisions(g *record.Played, e env.Env, game int) (all []decision) {
	for d := range g.Replay(e) {
		player := d.View.Player()
		all = append(all, decision{game: game, move: d.Move, player: player, action: d.Action, toGo: g.Returns[player] - d.Returns[player]})
	}
	later := map[int]float64{} // by player: the return from their next decision on
	for i, d := range slices.Backward(all) {
		next, more := later[d.player]
		all[i].reward, all[i].done, later[d.player] = d.toGo-next, !more, d.toGo
	}
	return all
}
