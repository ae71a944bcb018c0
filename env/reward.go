package env

import (
	"fmt"
	"strings"

	"github.com/rlcard/rlcard/internal/registry"
)

// Transition is a step that has just been made.
type Transition struct {
	Player int // who moved
	Action Action
	Result Result
	Env    Env // after the step; if a round ended, the next one is already dealt

	Round   int       // in which the move was made, from 0
	Returns []float64 // the game's own rewards to each player, before this step
}

// Reward shapes training, and never evaluation. It is called after every step,
// forced moves included, with each player's reward from the game in rewards,
// and changes them as it likes. It keeps no state, since tables share it.
//
// The nil Reward is the game's own.
type Reward func(rewards []float64, step Transition)

// Pay returns each player's reward for a step. It writes them to buffer, which
// has an entry for each player, unless they are the game's own.
func (r Reward) Pay(buffer []float64, step Transition) []float64 {
	if r == nil {
		return step.Result.Rewards
	}
	clear(buffer)
	copy(buffer, step.Result.Rewards)
	r(buffer, step)
	return buffer
}

// RewardMaker sets up a reward for a table. The arguments are what follows the
// colon in "name:arguments".
type RewardMaker func(arguments string, game Game) (Reward, error)

var rewards = registry.Registry[RewardMaker]{Kind: "reward"}

// RegisterReward adds a reward to those that [MakeReward] knows. It panics if the name is taken.
func RegisterReward(name string, maker RewardMaker) { rewards.Add(name, maker) }

// Rewards lists the names of the registered rewards.
func Rewards() []string { return rewards.Names() }

// MakeReward sets up the reward "name" or "name:arguments" for a table. The empty
// name, like "points", is the game's own reward.
func MakeReward(name string, game Game) (Reward, error) {
	if name = strings.TrimSpace(name); name == "" {
		return nil, nil
	}
	base, arguments := registry.Split(name)
	maker, err := rewards.Lookup(base)
	if err != nil {
		return nil, err
	}
	reward, err := maker(arguments, game)
	if err != nil {
		return nil, fmt.Errorf("reward %s: %w", base, err)
	}
	return reward, nil
}
