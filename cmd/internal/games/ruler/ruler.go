// Package ruler is what people type and see in Peasant to Ruler.
package ruler

import (
	"github.com/rlcard/rlcard/cmd/internal/games"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/ruler"
)

func init() {
	games.Register("ruler", games.Presenter{
		NewRenderer:   func(n *games.Narrator) games.Renderer { return &renderer{Narrator: n} },
		Explain:       explain,
		Undoable:      true,
		PositionFlags: []string{"cards", "top", "cards-left", "played", "passed", "title", "gave", "got", "reversed", "round", "history"},
		Complete:      complete,
		Follow:        follow,
		Infer:         infer,
	})
}

func complete(p *games.Position, game env.Game, rng *env.Rand) (env.View, []string, error) {
	position, err := positionOf(p)
	if err != nil {
		return nil, nil, err
	}
	return position.View(game, rng)
}

func positionOf(p *games.Position) (position ruler.Position, err error) {
	position = ruler.Position{
		Hand: p.Hand.Counts, Played: p.Played.Counts, Gave: p.Gave.Counts, Got: p.Got.Counts,
		CardsLeft: p.CardsLeft, Passed: p.Passed, Title: p.Title, Reversed: p.Reversed, Round: p.Round,
	}
	if position.Top, err = Play(&p.Top); err == nil && p.History != nil {
		position.History, err = readHistory(*p.History)
	}
	return position, err
}
