package ruler

import (
	"fmt"
	"strings"

	"github.com/rlcard/rlcard/cmd/internal/games"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/ruler"
	"github.com/rlcard/rlcard/internal/fields"
)

// Play reads typed cards as one play. No cards are a pass.
func Play(c *games.Cards) (env.Action, error) {
	switch rank, count := c.OneRank(); {
	case count > 0:
		return ruler.Play(rank, count), nil
	case c.Counts.Len() > 0:
		return 0, fmt.Errorf("a play is cards of one rank, such as 7x2, not %v", c.Counts)
	}
	return ruler.Pass, nil
}

// readMove reads a pass, or the cards of one play.
func readMove(text string) (env.Action, error) {
	text = strings.ToLower(strings.Join(fields.Words(text), " "))
	if text == "p" || text == "pass" {
		return ruler.Pass, nil
	}
	var typed games.Cards
	if err := typed.Set(strings.TrimPrefix(text, "play")); err != nil || typed.Counts.Len() == 0 {
		return 0, fmt.Errorf("%.20q is not a move: write pass, or cards such as 7, 77 or 7x2", text)
	}
	return Play(&typed)
}

// readHistory reads a list of moves: "5x1 pass 7x2", "5 p 77" or "5, pass, 7 7". The result is never nil.
func readHistory(text string) ([]env.Action, error) {
	history := []env.Action{}
	for _, part := range strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(",;\r\n", r) }) {
		if move, err := readMove(part); err == nil && !strings.ContainsAny(part, "xX×") {
			history = append(history, move)
			continue
		}
		for _, word := range fields.Words(part) {
			move, err := readMove(word)
			if err != nil {
				return nil, fmt.Errorf("move %d of the history: %w", len(history)+1, err)
			}
			history = append(history, move)
		}
	}
	return history, nil
}
