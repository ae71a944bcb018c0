package train

import "github.com/rlcard/rlcard/env"

// rewarding reports whether the schedule has come to where Config.Reward and RoundGamma apply.
func (r *run) rewarding() bool { return r.trainer.progress >= r.config.RewardFrom }

func (r *run) roundGamma() float64 {
	if !r.rewarding() {
		return 0
	}
	return r.config.RoundGamma
}

// rewarded is a game that pays a training reward in place of its own.
type rewarded struct {
	env.Env
	reward  env.Reward
	applies func() bool
	rewards []float64

	round   int
	returns []float64 // the game's own
}

func withReward(t *task, applies func() bool) env.Env {
	if t.reward == nil {
		return t.game.New()
	}
	players := t.game.Spec().Players
	return &rewarded{Env: t.game.New(), reward: t.reward, applies: applies, rewards: make([]float64, players), returns: make([]float64, players)}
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
	paid := result.Rewards
	if r.applies() {
		paid = r.reward.Pay(r.rewards, env.Transition{Player: player, Action: a, Result: result, Env: r.Env, Round: r.round, Returns: r.returns})
	}
	for player, reward := range result.Rewards {
		r.returns[player] += reward
	}
	if result.Rewards = paid; result.RoundOver {
		r.round++
	}
	return result, nil
}
