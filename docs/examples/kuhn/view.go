package kuhn

import (
	"encoding/json"
	"fmt"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/cards"
)

// view is the env.View. It has no way to reach the other card, so it cannot leak it.
type view struct {
	player  int
	card    cards.Rank
	betting betting
}

func (v *view) Player() int { return v.player }

func (v *view) Legal() []env.Action {
	if v.betting.player() != v.player {
		return nil
	}
	return v.betting.legal()
}

// Greedy bets and calls with the king alone.
func (v *view) Greedy() env.Action {
	if v.card == cards.King {
		return Bet
	}
	return Pass
}

// An observation marks the card, and then each move as a pass or a bet.
const observationSize = len(newDeck) + 2*len(betting{}.moves)

func (v *view) Observe(dst []float32) {
	clear(dst)
	dst[v.card-cards.Jack] = 1
	for i, a := range v.betting.list() {
		dst[len(newDeck)+2*i+int(a)] = 1
	}
}

// Features writes nothing: the Spec declares none.
func (v *view) Features([]float32) {}

// Sample deals the opponent either of the other two cards.
func (v *view) Sample(rng *env.Rand) (start env.Env, moves []env.Action) {
	own, ahead := int(v.card-cards.Jack), 1+rng.IntN(2)
	t := new(table)
	t.deck[v.player], t.deck[1-v.player], t.deck[2] = newDeck[own], newDeck[(own+ahead)%3], newDeck[(own+3-ahead)%3]
	return t, append(moves, v.betting.list()...)
}

func (v *view) String() string {
	return fmt.Sprintf("Player %d holds %v, after %v", v.player, v.card, env.Names(game{}, v.betting.list()))
}

// viewJSON is the "view" of the bot protocol.
type viewJSON struct {
	Card    string   `json:"card"`
	History []string `json:"history"`
}

func (v *view) MarshalJSON() ([]byte, error) {
	return json.Marshal(viewJSON{v.card.String(), env.Names(game{}, v.betting.list())})
}

func (g game) ParseView(player int, data []byte) (env.View, error) {
	var written viewJSON
	if err := json.Unmarshal(data, &written); err != nil {
		return nil, err
	}
	card, err := cards.ParseRank(written.Card)
	if err != nil || card < cards.Jack || card > cards.King {
		return nil, fmt.Errorf("the card must be J, Q or K, not %.20q", written.Card)
	}
	if player != 0 && player != 1 {
		return nil, fmt.Errorf("the player must be 0 or 1, not %d", player)
	}
	v := &view{player: player, card: card}
	for _, name := range written.History {
		a, err := g.ParseAction(name)
		if err == nil {
			err = v.betting.add(a)
		}
		if err != nil {
			return nil, fmt.Errorf("history: %w", err)
		}
	}
	return v, nil
}
