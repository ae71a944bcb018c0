package export

import "github.com/rlcard/rlcard/env"

// column is one array of a data set.
type column struct {
	name, dtype string
	shape       []int // of a row
	value       func(*decision, env.View) any
}

func columns(spec env.Spec) []column {
	observation, mask := make([]float32, spec.Observation), make([]bool, spec.Actions)
	packed, features := make([]float32, spec.Actions*spec.Features), make([]float32, spec.Actions*spec.Features)
	return []column{
		{"observation", "<f4", []int{spec.Observation}, func(_ *decision, view env.View) any {
			view.Observe(observation)
			return observation
		}},
		{"action_mask", "|b1", []int{spec.Actions}, func(_ *decision, view env.View) any {
			env.Mask(mask, view.Legal())
			return mask
		}},
		{"action_features", "<f4", []int{spec.Actions, spec.Features}, func(_ *decision, view env.View) any {
			clear(features)
			view.Features(packed)
			for i, a := range view.Legal() {
				copy(features[int(a)*spec.Features:][:spec.Features], packed[i*spec.Features:])
			}
			return features
		}},
		{"action", "<i8", nil, func(d *decision, _ env.View) any { return int64(d.action) }},
		{"reward", "<f4", nil, func(d *decision, _ env.View) any { return float32(d.reward) }},
		{"return", "<f4", nil, func(d *decision, _ env.View) any { return float32(d.toGo) }},
		{"done", "|b1", nil, func(d *decision, _ env.View) any { return d.done }},
		{"game", "<i8", nil, func(d *decision, _ env.View) any { return int64(d.game) }},
		{"move", "<i8", nil, func(d *decision, _ env.View) any { return int64(d.move) }},
		{"player", "<i8", nil, func(d *decision, _ env.View) any { return int64(d.player) }},
	}
}

// cost estimates the time that a row takes, in units of writing one item.
func (c column) cost() int {
	const replay = 50
	items := 1
	for _, n := range c.shape {
		items *= n
	}
	return replay + items
}

// decision is a move that was not forced, and what came of it for its player.
type decision struct {
	game, move, player int
	action             env.Action
	reward             float64 // until their next decision
	toGo               float64 // until the end of the game
	done               bool    // it was their last
}

// ledger holds the decisions of one game.
type ledger struct {
	decisions []decision
	last      []int // by player: the index of a decision, or -1
}

// settle replays a game, and credits each reward to its player's latest decision.
func (l *ledger) settle(e env.Env, game int, played spooled) error {
	l.decisions = l.decisions[:0]
	l.forget()
	e.Reset(played.Seed)
	for move, action := range played.Moves {
		if len(e.Legal()) > 1 {
			l.last[e.Player()] = len(l.decisions)
			l.decisions = append(l.decisions, decision{game: game, move: move, player: e.Player(), action: action})
		}
		result, err := e.Step(action)
		if err != nil {
			return err
		}
		for player, i := range l.last {
			if i >= 0 {
				l.decisions[i].reward += result.Rewards[player]
			}
		}
	}
	l.forget()
	for i := len(l.decisions) - 1; i >= 0; i-- {
		d := &l.decisions[i]
		next := l.last[d.player]
		d.toGo, d.done = d.reward, next < 0
		if !d.done {
			d.toGo += l.decisions[next].toGo
		}
		l.last[d.player] = i
	}
	return nil
}

func (l *ledger) forget() {
	for player := range l.last {
		l.last[player] = -1
	}
}
