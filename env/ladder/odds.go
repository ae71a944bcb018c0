package ladder

// odds estimates who holds a rung. It takes each unseen card of that rung to lie
// with a player independently, by the number of their cards that could be it.
type odds struct {
	view    *View
	perCard float32 // one over the number of unseen cards
}

func (v *View) odds() odds {
	unseen := v.public.stock - v.CardsLeft(v.player)
	for player := range v.game.players {
		unseen += v.CardsLeft(player)
	}
	return odds{v, 1 / float32(max(unseen, 1))}
}

// holds returns the chance that a player holds a rung. It is exact for the view's own.
func (o odds) holds(player, rung int) float32 {
	if player == o.view.player {
		return flag(o.view.own.hand[rung] > 0)
	}
	return o.among(o.candidates(player, rung), rung)
}

// anyoneHolds returns the chance that any other player holds a rung.
func (o odds) anyoneHolds(rung int) float32 {
	candidates := uint8(0)
	for player := range o.view.game.players {
		if player != o.view.player {
			candidates += o.candidates(player, rung)
		}
	}
	return o.among(candidates, rung)
}

// candidates counts the cards in a player's hand that could be of a rung.
func (o odds) candidates(player, rung int) uint8 {
	s := &o.view.public.seats[player]
	return min(s.left, s.received-s.ruledOut[rung])
}

// among returns the chance that a rung is among a number of unseen cards.
func (o odds) among(candidates uint8, rung int) float32 {
	miss := max(1-float32(candidates)*o.perCard, 0)
	none := float32(1)
	for range o.view.unseen(rung) {
		none *= miss
	}
	return 1 - none
}
