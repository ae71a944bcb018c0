package terminal

import (
	"slices"
	"strings"

	"github.com/rlcard/rlcard/cmd/internal/games"
	"github.com/rlcard/rlcard/env"
)

// spellings lists the moves as a person would type them.
func spellings(ask *games.Ask) []string {
	all := make([]string, len(ask.Moves))
	for i, move := range ask.Moves {
		all[i] = spelling(move)
	}
	return all
}

func spelling(move games.Move) string {
	if move.Count == 0 {
		return move.Action
	}
	_, names, _ := strings.Cut(move.Label, " ")
	return names
}

// findMove reads a move in lower case: by its name, its label, its initial or its
// cards. It also returns the first card that was typed with a suit.
func findMove(text string, ask *games.Ask, game env.Game) (move games.Move, card string, ok bool) {
	if text == "" {
		return ask.Moves[0], "", len(ask.Moves) == 1
	}
	if a, err := game.ParseAction(text); err == nil {
		text = strings.ToLower(game.ActionName(a))
	}
	rank, count, card := readCards(text)
	at := slices.IndexFunc(ask.Moves, func(m games.Move) bool {
		verb, _, _ := strings.Cut(strings.ToLower(m.Label), " ")
		if m.Count == 0 {
			return strings.EqualFold(text, m.Action) || text == initial(m, ask) || text == verb || strings.EqualFold(text, m.Label)
		}
		return strings.EqualFold(text, m.Action) || strings.EqualFold(text, m.Label) ||
			strings.EqualFold(text, spelling(m)) || m.Rank == rank && m.Count == count
	})
	if at < 0 {
		return games.Move{}, "", false
	}
	return ask.Moves[at], card, true
}

// initial returns the first letter of a move's name, unless another move shares it.
func initial(move games.Move, ask *games.Ask) string {
	if slices.ContainsFunc(ask.Moves, func(m games.Move) bool { return m != move && m.Count == 0 && m.Action[0] == move.Action[0] }) {
		return ""
	}
	return move.Action[:1]
}

// readCards reads cards of one rank: "7 7", "77", "queen", "play 7s, 7♥". The count is 0 for anything else.
func readCards(text string) (rank string, count int, suited string) {
	var typed games.Cards
	if typed.Set(strings.TrimPrefix(strings.TrimPrefix(text, "play"), "give")) != nil {
		return "", 0, ""
	}
	if len(typed.Suited) > 0 {
		suited = typed.Suited[0].String()
	}
	r, count := typed.OneRank()
	return r.String(), count, suited
}
