// Package ruler is what people type and see in Peasant to Ruler.
package ruler

import (
	"fmt"

	"github.com/rlcard/rlcard/cmd/internal/games"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/ruler"
)

func init() {
	games.Register("ruler", games.Presenter{
		NewRenderer:   func(n *games.Narrator) games.Renderer { return &renderer{Narrator: n} },
		Explain:       explain,
		Undoable:      true,
		PositionFlags: []string{"cards", "top", "cards-left", "played", "passed", "title", "gave", "got", "reversed"},
		Complete:      complete,
	})
}

func complete(p *games.Position, game env.Game, rng *env.Rand) (env.View, []string, error) {
	top, err := Play(&p.Top)
	if err != nil {
		return nil, nil, err
	}
	return ruler.Position{
		Hand: p.Hand.Counts, Top: top, Played: p.Played.Counts, Gave: p.Gave.Counts, Got: p.Got.Counts,
		CardsLeft: p.CardsLeft, Passed: p.Passed, Title: p.Title, Reversed: p.Reversed,
	}.View(game, rng)
}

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
