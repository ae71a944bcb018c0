package main

import (
	"errors"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/cards"
	"github.com/rlcard/rlcard/env/ruler"
)

// saver plays its lowest whole set, and saves its kings and aces while its hand is long.
type saver struct {
	Long int `help:"a hand with more cards than this is long" tune:"0:13"`
}

func newSaver(arguments string, game env.Game, options agents.Options) (agents.Agent, error) {
	if game.Spec().Table.Game != "ruler" {
		return nil, errors.New("it plays only Ruler")
	}
	s := &saver{Long: 9}
	return agents.Func(s.choose), options.ParseArguments(arguments, s)
}

func (s *saver) choose(view env.View, _ *env.Rand) env.Action {
	hand := view.(*ruler.View).Hand()
	for _, action := range view.Legal() { // the weakest come first
		rank, count := ruler.Cards(action)
		saved := rank >= cards.King && hand.Len() > s.Long
		if count > 0 && count == int(hand[rank]) && !saved {
			return action
		}
	}
	return view.Legal()[0] // a pass, or else the lowest card
}
