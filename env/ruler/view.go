package ruler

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
	history *[]move
	actions *actionList // the mover's; read only when that is this player
	cache   *evidenceCache
}

// newView returns a view that belongs to no environment.
func (g *game) newView(player int, own private) *View {
	return &View{g, player, new(public), &own, new([]move), new(actionList), new(evidenceCache)}
}

// Player returns whose view this is.
func (v *View) Player() int { return v.player }

// Players returns how many players there are.
func (v *View) Players() int { return v.game.players }

// Ranks returns how many ranks the table plays with.
func (v *View) Ranks() int { return v.game.ranks }

// Round returns the round in progress, from 1, and how many the game has.
func (v *View) Round() (round, rounds int) { return v.public.round + 1, v.game.rounds }

// Seats lists the players clockwise from the dealer's left.
func (v *View) Seats() []int {
	players := make([]int, v.game.players)
	for seat := range players {
		players[seat] = int(v.public.playerAt[seat])
	}
	return players
}

// Finished lists the players who are out of cards, in finishing order.
func (v *View) Finished() []int {
	players := make([]int, v.public.out)
	for place := range players {
		players[place] = int(v.public.playerAt[v.public.finished[place]])
	}
	return players
}

// History lists this round's plays and passes. It leaves out the trades.
func (v *View) History() []env.Move {
	moves := make([]env.Move, len(*v.history))
	for i, m := range *v.history {
		moves[i] = env.Move{Player: int(m.player), Action: env.Action(m.action)}
	}
	return moves
}

// Played returns the cards that a player has played in this round.
func (v *View) Played(player int) cards.Counts { return v.public.seats[v.Seat(player)].played }

// Gave returns the cards that the player has handed over in this round, tribute included.
func (v *View) Gave() cards.Counts { return v.own.gave }

// Got returns the cards that the player has received in this round, tribute included.
func (v *View) Got() cards.Counts { return v.own.got }

// Legal lists the player's actions, weakest first, if they are to move.
func (v *View) Legal() []env.Action {
	if v.public.turn != v.seat() {
		return nil
	}
	return v.actions.list()
}

// Hand returns the player's cards.
func (v *View) Hand() cards.Counts { return v.own.hand }

// Unseen returns the cards in all the other hands together.
func (v *View) Unseen() (unseen cards.Counts) {
	v.unseen(&unseen)
	return unseen
}

func (v *View) unseen(dst *cards.Counts) {
	*dst = v.game.all
	dst.Remove(&v.public.played)
	dst.Remove(&v.own.hand)
}

// CardsLeft returns the size of a player's hand.
func (v *View) CardsLeft(player int) int { return int(v.public.seats[v.public.seatOf[player]].left) }

// Passed reports whether a pass has put a player out of this trick.
func (v *View) Passed(player int) bool { return v.public.passed>>v.public.seatOf[player]&1 == 1 }

// Seat returns where a player sits, counting clockwise from 0 on the dealer's left.
func (v *View) Seat(player int) int { return int(v.public.seatOf[player]) }

// Trading reports whether cards are still to be given back before the first lead.
func (v *View) Trading() bool { return v.public.trading(v.game) }

// Top returns the play to beat and who made it, or Pass and env.Nobody if there is none.
func (v *View) Top() (play env.Action, player int) {
	if v.public.top == Pass {
		return Pass, env.Nobody
	}
	return v.public.top, int(v.public.playerAt[v.public.owner])
}

// Points returns what a finishing place scores, counting from 0 for the Ruler.
func (v *View) Points(place int) float64 {
	_, points := v.game.title(place)
	return points
}

// Greedy leads all of its weakest rank, follows with its weakest play, and gives its weakest card.
func (v *View) Greedy() env.Action {
	legal := v.Legal()
	switch {
	case legal[0] == Pass:
		return legal[min(1, len(legal)-1)]
	case v.Trading():
		return legal[0]
	}
	rank, _ := Cards(legal[0])
	return Play(rank, int(v.own.hand[rank]))
}

func (v *View) seat() int { return v.Seat(v.player) }

// withPartner writes the cards that the player's trading partner is known to hold.
func (v *View) withPartner(dst *cards.Counts) {
	partner := v.game.partner(v.seat())
	*dst = v.own.gave
	if partner < v.seat() { // the gifts came after the tribute, and may have been the same cards
		dst.Remove(&v.own.got)
	}
	dst.Remove(&v.public.seats[partner].played)
}
