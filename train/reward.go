package train

import "github.com/rlcard/rlcard/env"

// rewarded is a game that pays a training reward in place of its own.
type rewarded struct {
	env.Env
	reward  env.Reward
	rewards []float64

	round   int
	returns []float64 // the game's own
}

func withReward(game env.Env, reward env.Reward, players int) env.Env {
	if reward == nil {
		return game
	}
	return &rewarded{Env: game, reward: reward, rewards: make([]float64, players), returns: make([]float64, players)}
}

func (r *rewarded) Reset(seed uint64) {
	r.Env.Reset(seed)
	r.round = 0
	clear(r.returns)
}

func (r *rewarded) Step(a env.Action) (env.Result, error) {
	player := r.Player()
	result, err := r.Env.Step(a)
	if err != nil {
		return result, err
	}
	paid := r.reward.Pay(r.rewards, env.Transition{Player: player, Action: a, Result: result, Env: r.Env, Round: r.round, Returns: r.returns})
	for player, reward := range result.Rewards {
		r.returns[player] += reward
	}
	if result.Rewards = paid; result.RoundOver {
		r.round++
	}
	return result, nil
}
