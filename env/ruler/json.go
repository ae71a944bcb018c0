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
	Reversed  *bool         `json:"reversed,omitempty"` // only under Revolution
}

// MarshalJSON writes the view as the bot protocol has it.
// For that of a [Position], it makes up a history.
func (v *View) MarshalJSON() (data []byte, err error) {
	if v.typed() {
		if v, err = v.withHistory(); err != nil {
			return nil, err
		}
	}
	return json.Marshal(v.wire())
}

func (v *View) wire() wireView {
	order := v.game.order
	w := wireView{
		Round: v.public.round + 1, Seats: v.Seats(), Passed: []int{}, Finished: v.Finished(),
		Hand: order.names(v.own.hand), Gave: order.names(v.own.gave), Got: order.names(v.own.got),
		History: common.Spell(v.game, v.History()),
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
	if v.Has(Revolution) {
		w.Reversed = new(v.Reversed())
	}
	return w
}
