package env

import (
	"fmt"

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
