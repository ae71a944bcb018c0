package ladder

import (
	"encoding/json"

	"github.com/rlcard/rlcard/env/internal/common"
)

// wireView is the "view" of the bot protocol.
type wireView struct {
	Phase Phase `json:"phase"`
	Turn  int   `json:"turn"`
	// OutOfTurn marks a run that began in a race. Without it, a run before the
	// player's own turn would look like one during it.
	OutOfTurn bool          `json:"out_of_turn,omitempty"`
	Hand      []string      `json:"hand"`
	CardsLeft []int         `json:"cards_left"`
	Needed    []string      `json:"needed"`
	Ladders   []int         `json:"ladders"`
	Stock     int           `json:"stock"`
	Taken     []int         `json:"taken"`
	History   []common.Move `json:"history"`
}

// MarshalJSON writes the view as the bot protocol has it.
func (v *View) MarshalJSON() (data []byte, err error) {
	w := v.position()
	if w.History = common.Spell(v.game, v.History()); v.own.typed {
		if w.History, err = v.historyInTurns(); err != nil {
			return nil, err
		}
	}
	return json.Marshal(w)
}

// position returns the view without its history.
func (v *View) position() wireView {
	g, p := v.game, v.public
	w := wireView{
		Phase: v.Phase(), Turn: v.Turn(), OutOfTurn: v.OutOfTurn(), Ladders: p.ladders(), Stock: p.stock,
		Hand: spell(v.own.hand.list(), g.rankName), Needed: spell(p.neededRungs(), g.rankName),
	}
	for player := range g.players {
		w.CardsLeft, w.Taken = append(w.CardsLeft, v.CardsLeft(player)), append(w.Taken, v.Taken(player))
	}
	return w
}
