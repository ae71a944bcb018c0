package terminal

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rlcard/rlcard/cmd/internal/match"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/cards"
)

// spellings lists the moves as a person would type them.
func spellings(ask *match.Ask) []string {
	all := make([]string, len(ask.Moves))
	for i, move := range ask.Moves {
		all[i] = spelling(move)
	}
	return all
}

func spelling(move match.Move) string {
	if move.Count == 0 {
		return move.Action
	}
	_, names, _ := strings.Cut(move.Label, " ")
	return names
}

// findMove reads a move in lower case: by its name, its label, its initial or its
// cards. It also returns the first card that was typed with a suit.
func findMove(text string, ask *match.Ask, game env.Game) (move match.Move, card string, ok bool) {
	if text == "" {
		return ask.Moves[0], "", len(ask.Moves) == 1
	}
	if a, err := game.ParseAction(text); err == nil {
		text = strings.ToLower(game.ActionName(a))
	}
	rank, count, card := readCards(text)
	at := slices.IndexFunc(ask.Moves, func(m match.Move) bool {
		verb, _, _ := strings.Cut(strings.ToLower(m.Label), " ")
		if m.Count == 0 {
			return text == m.Action || text == m.Action[:1] || text == verb || strings.EqualFold(text, m.Label)
		}
		return strings.EqualFold(text, m.Action) || strings.EqualFold(text, m.Label) ||
			strings.EqualFold(text, spelling(m)) || m.Rank == rank && m.Count == count
	})
	if at < 0 {
		return match.Move{}, "", false
	}
	return ask.Moves[at], card, true
}

// readCards reads cards of one rank: "7 7", "77", "play 7s, 7♥". The count is 0 for anything else.
func readCards(text string) (rank string, count int, suited string) {
	text = strings.TrimPrefix(strings.TrimPrefix(text, "play"), "give")
	text = strings.NewReplacer("10", "t", ",", " ").Replace(text) // so that each rank is one letter
	for word := range strings.FieldsSeq(text) {
		if card, err := cards.Parse(word); err == nil {
			word, suited = word[:1], cmp.Or(suited, card.String())
		}
		for _, letter := range word {
			r, err := cards.ParseRank(string(letter))
			if err != nil || count > 0 && r.String() != rank {
				return "", 0, ""
			}
			rank, count = r.String(), count+1
		}
	}
	return rank, count, suited
}
