package ladder

import (
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/cards"
)

// View is the env.View of this game. It reaches the public facts and its own
// player's cards, and nothing else. Assert an env.View to *View to write an agent.
type View struct {
	game    *game
	player  int
	public  *public
	own     *private
	actions *actionList // the mover's; read only when that is this player
}

// Phase is the kind of move that a player is asked for, as the bot protocol spells it.
type Phase string

// The phases. A player who is not to move always sees PhaseTurn or PhaseOver.
const (
	PhaseTurn  Phase = "turn"  // an ordinary turn, or a claim
	PhaseDrawn Phase = "drawn" // play the card just drawn, or keep it
	PhaseRun   Phase = "run"   // play the following rung, or stop
	PhaseRace  Phase = "race"  // play out of turn, or not
	PhaseOver  Phase = "over"
)

var phases = [...]Phase{waiting: PhaseTurn, onTurn: PhaseTurn, onDrawn: PhaseDrawn, onRun: PhaseRun, onRace: PhaseRace, onClaim: PhaseTurn}

// Player returns whose view this is.
func (v *View) Player() int { return v.player }

// Players returns how many players there are.
func (v *View) Players() int { return v.game.players }

// Variants lists the table's variants.
func (v *View) Variants() []string { return v.game.names() }

// Legal lists the player's actions, Pass first and then in rung order, if they are to move.
func (v *View) Legal() []env.Action {
	if v.own.asked == waiting {
		return nil
	}
	return v.actions.list()
}

// Greedy takes the first action that is not a pass.
func (v *View) Greedy() env.Action {
	legal := v.Legal()
	if legal[0] == Pass {
		return legal[min(1, len(legal)-1)]
	}
	return legal[0]
}

// Phase returns what the player is asked.
func (v *View) Phase() Phase {
	if v.public.over() {
		return PhaseOver
	}
	return phases[v.own.asked]
}

// Turn returns whose ordinary turn it is or is next, as far as the player can
// tell, or env.Nobody once the game is over. Someone else may be choosing first.
func (v *View) Turn() int {
	p, asked := v.public, v.own.asked
	switch {
	case p.over():
		return env.Nobody
	case asked == onTurn, asked == onDrawn, asked == onRun && !v.own.raced:
		return v.player
	}
	if drawer := p.drawer(v.game); drawer != env.Nobody && asked != onRace && v.own.passes[p.moves] == 0 {
		return drawer
	}
	return p.turn
}

// Rank returns the rank of a rung at this table.
func (v *View) Rank(rung int) cards.Rank { return v.game.rankOf[rung] }

// CardName returns what people call a rung at this table: "7", "Q" or "Mary".
func (v *View) CardName(rung int) string { return v.game.cardName(rung) }

// Hand returns the player's cards.
func (v *View) Hand() Counts { return v.own.hand }

// Unseen returns the cards in the stock and all the other hands together.
func (v *View) Unseen() (unseen Counts) {
	for rung := range unseen {
		unseen[rung] = v.unseen(rung)
	}
	return unseen
}

func (v *View) unseen(rung int) uint8 { return cards.Suits - v.public.played[rung] - v.own.hand[rung] }

// Needed reports whether a rung can be played.
func (v *View) Needed(rung int) bool { return v.public.needed>>rung&1 == 1 }

// Ladders returns the height of each open ladder, tallest first.
func (v *View) Ladders() []int { return v.public.ladders() }

// Stock returns how many cards are left to draw.
func (v *View) Stock() int { return v.public.stock }

// CardsLeft returns the size of a player's hand.
func (v *View) CardsLeft(player int) int { return int(v.public.seats[player].left) }

// Taken returns how many ladders a player has finished.
func (v *View) Taken(player int) int { return int(v.public.seats[player].taken) }

// OutOfTurn reports whether the player is asked about a run that began in a race.
func (v *View) OutOfTurn() bool { return v.own.asked == onRun && v.own.raced }

// History lists the visible moves, and the player's own passes by choice.
func (v *View) History() []env.Move {
	moves := make([]env.Move, 0, v.public.moves)
	for i, m := range v.public.history[:v.public.moves] {
		moves = append(moves, env.Move{Player: int(m.player), Action: env.Action(m.action)})
		for range v.own.passes[i+1] {
			moves = append(moves, env.Move{Player: v.player, Action: Pass})
		}
	}
	return moves
}
