package env

import (
	"fmt"
	"math"
	"slices"

	"github.com/rlcard/rlcard/internal/fields"
)

// Shedding is a Game whose players race to get rid of their cards. The reward "shed" needs one.
type Shedding interface {
	// Shed returns how many cards an action plays out of the mover's hand.
	Shed(Action) int
}

func init() {
	RegisterReward("points", func(arguments string, _ Game) (Reward, error) { return nil, fields.Parse(arguments, &struct{}{}) })
	RegisterReward("win", func(arguments string, _ Game) (Reward, error) { return winning, fields.Parse(arguments, &struct{}{}) })
	RegisterReward("match", winningMatch)
	RegisterReward("shed", shedding)
}

// winning pays for first place alone. A round's winners share +1, and the others share -1.
func winning(rewards []float64, step Transition) {
	clear(rewards)
	if !step.Result.RoundOver {
		return
	}
	places, winners := step.Env.Places(), 0
	for _, place := range places {
		winners += 1 - min(place, 1)
	}
	for player, place := range places {
		if place > 0 {
			rewards[player] = -1 / float64(len(places)-winners)
		} else if winners < len(places) {
			rewards[player] = 1 / float64(winners)
		}
	}
}

// winningMatch pays for the highest total of a whole game: +1 in all to its winner, who shares that
// in a tie, and -1 among the others. A view does not hold the totals, so a value could not carry that
// back to an early round. Each round therefore pays at once for how it changed the chances.
func winningMatch(arguments string, game Game) (Reward, error) {
	spec := game.Spec()
	worth := float64(spec.Players) / float64(max(spec.Players-1, 1))
	return func(rewards []float64, step Transition) {
		if !slices.ContainsFunc(rewards, func(reward float64) bool { return reward != 0 }) && !step.Result.RoundOver {
			return
		}
		left := spec.Rounds - step.Round
		leftAfter := left
		if step.Result.Done {
			leftAfter = 0
		} else if step.Result.RoundOver {
			leftAfter--
		}
		after := make([]float64, len(rewards))
		for player, reward := range rewards {
			after[player] = step.Returns[player] + reward
		}
		for player := range rewards {
			rewards[player] = worth * (matchChance(after, player, leftAfter) - matchChance(step.Returns, player, left))
		}
	}, fields.Parse(arguments, &struct{}{})
}

// matchChance is a rough chance that a player ends with the highest total, among equals. With no round left it is exact.
func matchChance(totals []float64, player, roundsLeft int) float64 {
	const spread, tie = 0.7, 1e-6 // the luck of one round, and the least lead that counts
	sum := 0.0
	for _, total := range totals {
		switch lead := total - totals[player]; {
		case roundsLeft > 0:
			sum += math.Exp(lead / (spread * math.Sqrt(float64(roundsLeft))))
		case lead > tie:
			return 0
		case lead >= -tie:
			sum++
		}
	}
	return 1 / sum
}

// shedding adds to the game's points a bonus for each card that the mover plays.
func shedding(arguments string, game Game) (Reward, error) {
	settings := struct {
		Bonus float64 `min:"-1" max:"1"`
	}{0.02}
	rules, ok := game.(Shedding)
	if !ok {
		return nil, fmt.Errorf("%s is not a game of shedding cards", game.Spec().Table.Game)
	}
	err := fields.Parse(arguments, &settings)
	return func(rewards []float64, step Transition) {
		rewards[step.Player] += float64(settings.Bonus * float64(rules.Shed(step.Action)))
	}, err
}
