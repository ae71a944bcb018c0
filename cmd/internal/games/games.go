// Package games holds what people type and see. Each game's own part is a [Presenter]
// in a package below this one. A game that has none is played through its text.
package games

import (
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/cards"
)

// Presenter is what a game offers to people.
type Presenter struct {
	NewRenderer func(*Narrator) Renderer
	// Explain words the rules at a table, to follow the game's own text. [Rules] marks the variants that are on.
	Explain func(env.Game) Rulebook
	// Undoable reports that the person sees new cards only at a Deal, or at their own Draw.
	Undoable bool

	// PositionFlags names the flags that describe a position, if one can be typed.
	PositionFlags []string
	// Complete draws what a typed position leaves open, and says in sentences what it assumed.
	Complete func(*Position, env.Game, *env.Rand) (env.View, []string, error)
	// Follow starts to follow a game with real cards, from as much of a position as was typed. It may be nil.
	Follow func(*Position, env.Game) (Follower, error)
	// Infer says in a sentence or two what the others probably hold, given the views that a position may be.
	Infer func(views []env.View, name func(player int) string) string
}

// Follower follows a game with real cards, as the person types what happens.
type Follower interface {
	// Ask says what the next line should tell, and lists the answers if they are the person's own moves.
	Ask() (prompt string, answers []string)
	// Enter takes a line in lower case, and says what came of it. An error names the cause, and changes nothing.
	Enter(line string) (told string, err error)
	// Choice returns the person's view if they have a choice to make, or else nil.
	Choice() env.View
}

// Renderer shows one game to the person. It follows the cards themselves, since an
// env.Env knows only their ranks.
type Renderer interface {
	// Deal tells of a new round.
	Deal(deck []cards.Card)
	// Step tells what the person saw of a move that has just been made.
	Step(Step)
	// Scene returns the table, with the seats clockwise from any one, and not yet named.
	Scene() Scene
	// Ask describes the person's choice. They are to move.
	Ask() Ask
	// Ending says why the game, which is over, came out as it did.
	Ending() string
}

// Step is a move that has been made.
type Step struct {
	Player    int
	Action    env.Action
	Card      string // one that the person would rather part with, such as "7S"
	Late      bool   // the person's time ran out, and the move was made for them
	StandIn   bool   // the person has left the rest of the game to a bot
	RoundOver bool
}

var presenters = map[string]Presenter{}

// Register gives a game its presenter. Call it from an init function.
func Register(game string, p Presenter) { presenters[game] = p }

// Lookup returns a game's presenter, or else one that shows its text.
func Lookup(game string) Presenter {
	if p, ok := presenters[game]; ok {
		return p
	}
	return Presenter{NewRenderer: newTextRenderer}
}
