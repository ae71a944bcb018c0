package games

import (
	"bytes"
	"fmt"
	"strconv"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/cards"
)

// textRenderer shows any game through the text of the person's view, and its actions' names.
type textRenderer struct {
	*Narrator
	known []byte // the person's view before the latest move, as JSON
}

func newTextRenderer(n *Narrator) Renderer { return &textRenderer{Narrator: n} }

func (r *textRenderer) Deal([]cards.Card) {
	r.known, _ = r.Env.View(r.Person).MarshalJSON() // a view that cannot be written names no move
	r.Tell(Event{Kind: Deal, Player: env.Nobody, Text: "The cards are dealt."})
}

// Step describes another's move only if the person's view now names it, since it may be a secret.
func (r *textRenderer) Step(s Step) {
	name, before := r.Game.ActionName(s.Action), r.known
	r.known, _ = r.Env.View(r.Person).MarshalJSON()
	text := r.Name(s.Player) + " moves."
	if quoted := []byte(strconv.Quote(name)); s.Player == r.Person && !r.StandIn {
		text = fmt.Sprintf("You choose “%s”.", name)
	} else if bytes.Count(r.known, quoted) > bytes.Count(before, quoted) {
		text = fmt.Sprintf("%s %s.", r.Name(s.Player), r.Game.Describe(s.Action))
	}
	r.Tell(Event{Kind: Play, Player: s.Player, Text: text})
}

func (r *textRenderer) Scene() Scene {
	scene := Scene{Heading: fmt.Sprintf("Round %d of %d", r.Round, r.Spec.Rounds), Hand: []Card{}, Text: r.Env.View(r.Person).String()}
	for player, score := range r.Scores {
		scene.Seats = append(scene.Seats, Seat{Player: player, Title: fmt.Sprint("player ", player), Score: Points(score)})
	}
	return scene
}

func (r *textRenderer) Ask() Ask {
	ask := Ask{Prompt: "Your turn: choose a move."}
	for _, name := range env.Names(r.Game, r.Env.Legal()) {
		ask.Moves = append(ask.Moves, Move{Action: name, Label: name})
	}
	return ask
}

func (r *textRenderer) Ending() string { return r.Standing() }
