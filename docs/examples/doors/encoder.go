package main

import (
	"errors"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/cards"
	"github.com/rlcard/rlcard/env/ruler"
)

// handEncoder shows a network its own hand, and nothing of the other players.
type handEncoder struct{ actions int }

func newHandEncoder(_ string, game env.Game) (env.Encoder, error) {
	if game.Spec().Table.Game != "ruler" {
		return nil, errors.New("it encodes only Ruler")
	}
	return handEncoder{game.Spec().Actions}, nil
}

func (h handEncoder) Encoding() env.Encoding {
	return env.Encoding{Version: 1, Observation: cards.Ranks, Features: 1, Actions: h.actions}
}

// Observe writes how many cards of each rank the player holds.
func (handEncoder) Observe(dst []float32, view env.View) {
	hand := view.(*ruler.View).Hand()
	for rank := range cards.Ranks {
		dst[rank] = float32(hand[rank])
	}
}

// Features writes, for each legal action, how many cards of its rank it leaves in the hand.
func (handEncoder) Features(dst []float32, view env.View) {
	hand := view.(*ruler.View).Hand()
	for i, action := range view.Legal() {
		dst[i] = 0
		if rank, count := ruler.Cards(action); count > 0 {
			dst[i] = float32(int(hand[rank]) - count)
		}
	}
}
