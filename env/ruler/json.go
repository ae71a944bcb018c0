package ruler

import (
	"encoding/json"

	"github.com/rlcard/rlcard/env/internal/common"
)

// wireView is the "view" of the bot protocol.
type wireView struct {
	Round     int           `json:"round"`
	Seats     []int         `json:"seats"`
	Hand      []string      `json:"hand"`
	CardsLeft []int         `json:"cards_left"`
	Top       *common.Move  `json:"top"`
	Passed    []int         `json:"passed"`
	Finished  []int         `json:"finished"`
	Gave      []string      `json:"gave"`
	Got       []string      `json:"got"`
	History   []common.Move `json:"history"`
}

// MarshalJSON writes the view as the bot protocol has it.
func (v *View) MarshalJSON() ([]byte, error) { return json.Marshal(v.wire()) }

func (v *View) wire() wireView {
	w := wireView{
		Round: v.public.round + 1, Seats: v.Seats(), Passed: []int{}, Finished: v.Finished(),
		Hand: v.own.hand.Names(), Gave: v.own.gave.Names(), Got: v.own.got.Names(), History: common.Spell(v.game, v.History()),
	}
	for player := range v.game.players {
		w.CardsLeft = append(w.CardsLeft, v.CardsLeft(player))
		if v.Passed(player) {
			w.Passed = append(w.Passed, player)
		}
	}
	if top, player := v.Top(); top != Pass {
		w.Top = &common.Move{Player: player, Action: v.game.ActionName(top)}
	}
	return w
}
