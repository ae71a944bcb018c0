package ruler

import (
	"encoding/json"

	"github.com/rlcard/rlcard/env"
)

// wireView is the "view" of the bot protocol.
type wireView struct {
	Round     int        `json:"round"`
	Seats     []int      `json:"seats"`
	Hand      []string   `json:"hand"`
	CardsLeft []int      `json:"cards_left"`
	Top       *wireMove  `json:"top"`
	Passed    []int      `json:"passed"`
	Finished  []int      `json:"finished"`
	Gave      []string   `json:"gave"`
	Got       []string   `json:"got"`
	History   []wireMove `json:"history"`
}

type wireMove struct {
	Player int    `json:"player"`
	Action string `json:"action"`
}

// MarshalJSON writes the view as the bot protocol has it.
func (v *View) MarshalJSON() ([]byte, error) { return json.Marshal(v.wire()) }

func (v *View) wire() wireView {
	g, p := v.game, v.public
	w := wireView{
		Round: p.round + 1, Hand: v.own.hand.Names(), Gave: v.own.gave.Names(), Got: v.own.got.Names(),
		Passed: []int{}, Finished: []int{}, History: make([]wireMove, len(*v.history)),
	}
	for i := range g.players {
		w.Seats, w.CardsLeft = append(w.Seats, int(p.playerAt[i])), append(w.CardsLeft, v.CardsLeft(i))
		if v.Passed(i) {
			w.Passed = append(w.Passed, i)
		}
	}
	if top, player := v.Top(); top != Pass {
		w.Top = &wireMove{player, g.ActionName(top)}
	}
	for _, seat := range p.finished[:p.out] {
		w.Finished = append(w.Finished, int(p.playerAt[seat]))
	}
	for i, m := range *v.history {
		w.History[i] = wireMove{int(m.player), g.ActionName(env.Action(m.action))}
	}
	return w
}
