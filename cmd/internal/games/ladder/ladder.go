// Package ladder is what people type and see in Alan's Ladder.
package ladder

import (
	"github.com/rlcard/rlcard/cmd/internal/games"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/ladder"
)

func init() {
	games.Register("ladder", games.Presenter{
		NewRenderer:   func(n *games.Narrator) games.Renderer { return &renderer{Narrator: n} },
		Explain:       explain,
		Undoable:      true,
		PositionFlags: []string{"cards", "top", "cards-left", "phase", "taken"},
		Complete:      complete,
	})
}

func complete(p *games.Position, game env.Game, rng *env.Rand) (env.View, []string, error) {
	return ladder.Position{
		Hand: p.Hand.Counts, Tops: p.Top.Counts, CardsLeft: p.CardsLeft, Taken: p.Taken, Phase: ladder.Phase(p.Phase),
	}.View(game, rng)
}
