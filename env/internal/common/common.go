// Package common holds what the built-in games would otherwise each write.
package common

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/rlcard/rlcard/env"
)

// Move is an entry of a history, as the bot protocol has it.
type Move struct {
	Player int    `json:"player"`
	Action string `json:"action"`
}

// Spell returns a history for the bot protocol. It is never nil.
func Spell(game env.Game, history []env.Move) []Move {
	moves := make([]Move, len(history))
	for i, m := range history {
		moves[i] = Move{m.Player, game.ActionName(m.Action)}
	}
	return moves
}

// ParseView decodes a player's view into wire, and then takes the steps that rebuild and check it.
func ParseView(title string, player, players int, data []byte, wire any, steps ...func() error) error {
	if err := json.Unmarshal(data, wire); err != nil {
		return fmt.Errorf("the view is not %s's: %w", title, err)
	}
	if player < 0 || player >= players {
		return fmt.Errorf("player must be from 0 to %d, not %d", players-1, player)
	}
	for _, step := range steps {
		if err := step(); err != nil {
			return fmt.Errorf("impossible view: %w", err)
		}
	}
	return nil
}

// Illegal returns the error of a step that the rules forbid.
func Illegal(game env.Game, e env.Env, a env.Action) error {
	if e.Player() == env.Nobody {
		return fmt.Errorf("%w %s: the game is over", env.ErrIllegal, game.ActionName(a))
	}
	return fmt.Errorf("%w %s: player %d may choose from %s", env.ErrIllegal,
		game.ActionName(a), e.Player(), strings.Join(env.Names(game, e.Legal()), " "))
}
