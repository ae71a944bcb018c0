package engine

import (
	"encoding/json"
	"errors"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/internal/store"
)

const stateFormat = 1

// state is the position of every table. Python copies and pickles an environment by it.
type state struct {
	Format int
	Tables []savedTable // none before a reset
}

// savedTable holds a game as its moves, so that any game can be saved.
type savedTable struct {
	tableState
	Dealt     int
	Moves     []env.Action
	Rands     []env.Rand
	Forfeited bool
}

func (v *vectorEnv) save() (reply, error) {
	s := state{Format: stateFormat}
	for _, t := range v.all {
		if v.dealt {
			s.Tables = append(s.Tables, savedTable{t.tableState, t.Dealt, t.Moves, t.Rands, t.Stopped})
		}
	}
	text, err := json.Marshal(s)
	return reply{State: string(text)}, err
}

var errOtherTables = usagef("the saved state is not one of these tables")

// restore takes up a state that was saved at tables which were opened as these were.
func (v *vectorEnv) restore(text string) error {
	var s state
	err := json.Unmarshal([]byte(text), &s)
	if err := errors.Join(store.CheckFormat("the saved state", s.Format, stateFormat), err); err != nil {
		return usageError{err}
	}
	if v.dealt = false; len(s.Tables) == 0 {
		return nil
	} else if len(s.Tables) != len(v.all) {
		return errOtherTables
	}
	for i, saved := range s.Tables {
		if len(saved.Paid) != v.Players || len(saved.Rands) != v.Players || uint(saved.Player) >= uint(v.Players) || v.checkSeat(saved.Seat) != nil {
			return errOtherTables
		}
		t := v.all[i]
		t.tableState, t.Dealt, t.Rands = saved.tableState, saved.Dealt, saved.Rands
		t.start()
		for _, move := range saved.Moves {
			if t.Step(move) != nil {
				return errOtherTables
			}
		}
		if t.Player = saved.Player; saved.Forfeited {
			t.forfeit(v.Rounds)
		}
		v.seat(t)
		v.show(t, t.allowed())
	}
	v.dealt = true
	return nil
}
