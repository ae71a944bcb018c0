package ruler

import (
	"errors"
	"fmt"
	"slices"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/cards"
	"github.com/rlcard/rlcard/env/internal/common"
)

// viewBuilder turns a checked Position into a View, for a player in one seat.
type viewBuilder struct {
	Position
	game *game
	me   int // the seat
	rng  *env.Rand

	view    *View
	assumed []string
}

func (b *viewBuilder) assume(format string, args ...any) {
	b.assumed = append(b.assumed, fmt.Sprintf(format, args...))
}

func (b *viewBuilder) seatOf(player int) int { return (b.me + player) % b.game.players }
func (b *viewBuilder) dealt(player int) int  { return b.game.dealt(b.seatOf(player)) }
func (b *viewBuilder) tradeKnown() bool      { return b.Gave.Len()+b.Got.Len() > 0 }

func (b *viewBuilder) complete() error {
	b.view = b.game.newView(0, private{b.Hand, b.Gave, b.Got})
	g, p := b.game, b.view.public
	p.begin(g, b.Round-1, g.seatedAt(b.me))
	for p.trading(g) && (p.turn != b.me || b.view.CardsLeft(0) != b.Hand.Len()) {
		p.give(g)
	}
	fill := b.fillPlay
	if p.trading(g) {
		fill = b.fillTrade
	}
	if err := fill(); err != nil {
		return err
	}
	b.view.actions.fill(g, p, &b.Hand)
	return nil
}

func (b *viewBuilder) fillTrade() error {
	if b.Played.Len() > 0 || b.CardsLeft != nil || b.Reversed {
		return fmt.Errorf("a hand of %d cards has yet to give one back, so no card can have been played", b.Hand.Len())
	}
	b.assume("You are giving a card back, since you hold more than the %d that you were dealt.", b.dealt(0))
	return b.view.checkTrade()
}

func (b *viewBuilder) fillPlay() error {
	g, p := b.game, b.view.public
	if b.Hand.Len() > b.dealt(0) {
		return fmt.Errorf("the hand has %d cards, and %d players with %d cards are dealt %d",
			b.Hand.Len(), g.players, len(g.deck), b.dealt(0))
	}
	left, err := b.cardsLeft()
	if err != nil {
		return err
	}
	p.turn, p.order.reversed = b.me, b.Reversed
	if g.house.Has(Revolution) && !b.Reversed {
		b.assume("The order of the ranks is not reversed.")
	}
	for player, n := range left {
		p.seats[b.seatOf(player)].left = uint8(n)
		if n == 0 {
			p.finish(b.seatOf(player))
		}
	}
	if b.Top != Pass {
		if err := b.fillTrick(left); err != nil {
			return err
		}
	}
	// Only some ways to share out the played cards fit a known trade.
	for tries := 10_000; ; tries-- {
		b.sharePlayed(left)
		if !b.tradeKnown() {
			break
		}
		if err := b.view.checkCards(); err == nil {
			break
		} else if tries == 0 {
			return err
		}
	}
	if err := b.view.checkHand(b.Got.Minus(b.Hand)); err != nil { // what the hand lacks may have been played
		return err
	}
	p.origin = new(*p)
	if drawn := p.played.Minus(b.Played); drawn.Len() > 0 {
		b.assume("Cards played that you did not list: %d. Which they were is drawn at random.", drawn.Len())
	}
	return nil
}

// spentByPartner returns the trading partner, and the cards given to them that they must have played, if these are played in all.
func (b *viewBuilder) spentByPartner(played cards.Counts) (partner int, spent cards.Counts) {
	b.view.withPartner(&spent)
	return int(b.view.public.playerAt[b.game.partner(b.me)]), spent.Minus(b.game.all.Minus(b.Hand).Minus(played))
}

// mayOwnTop reports whether the passes and the trade allow a player to have made the top play.
func (b *viewBuilder) mayOwnTop(player int) bool {
	partner, spent := b.spentByPartner(b.topCards())
	if slices.Contains(b.Passed, player) || player != partner && spent.Len() > 0 {
		return false
	}
	var given cards.Counts
	b.view.withPartner(&given)
	kept := b.topCards().Minus(given) // from the deal
	return player != partner || kept == b.game.order.between(kept, 0, b.view.ceiling()) && kept.Len()+given.Len() <= b.dealt(player)
}

func (b *viewBuilder) topCards() (top cards.Counts) {
	rank, count := Cards(b.Top)
	top[rank] = uint8(count)
	return top
}

// cardsLeft returns the size of each player's hand.
func (b *viewBuilder) cardsLeft() ([]int, error) {
	left, unseen := append([]int{b.Hand.Len()}, b.CardsLeft...), len(b.game.deck)-b.Hand.Len()-b.Played.Len()
	if b.CardsLeft == nil {
		return b.assumeCardsLeft(unseen)
	}
	for player, n := range left {
		if n > b.dealt(player) {
			return nil, fmt.Errorf("player %d cannot hold %d cards, having been dealt %d", player, n, b.dealt(player))
		}
	}
	if held := common.Sum(b.CardsLeft); held > unseen {
		return nil, fmt.Errorf("the others hold %d cards, but only %d are neither in the hand nor played", held, unseen)
	}
	return left, nil
}

// assumeCardsLeft shares the unseen cards evenly. If they are more than the others
// can hold, some played cards went unlisted, and all hands are taken to be alike.
func (b *viewBuilder) assumeCardsLeft(unseen int) ([]int, error) {
	left, owner := make([]int, b.game.players), b.game.players-1
	for owner > 1 && !b.mayOwnTop(owner) {
		owner--
	}
	for player := range left {
		left[player] = b.dealt(player)
	}
	_, count := Cards(b.Top)
	left[0], left[owner] = b.Hand.Len(), max(left[owner]-count, 0)
	partner, spent := b.spentByPartner(b.Played)
	if partner == owner {
		spent = spent.Minus(b.topCards())
	}
	left[partner] = max(left[partner]-spent.Len(), 0)
	others := left[1:]
	if common.Sum(others) < unseen && b.Hand.Len() < b.dealt(0) {
		for i := range others {
			others[i] = min(others[i], b.Hand.Len())
		}
	}
	for common.Sum(others) > unseen {
		others[slices.Index(others, slices.Max(others))]--
	}
	if common.Sum(others) == 0 {
		return nil, errors.New("the others have played all their cards, so the round is over")
	}
	if len(others) > 1 || others[0] < unseen {
		b.assume("Cards left, from your left: %s.", common.Join(others))
	}
	return left, nil
}

// fillTrick gives the top play to the nearest player on the right who can have made it.
func (b *viewBuilder) fillTrick(left []int) error {
	p, owner := b.view.public, 0
	rank, count := Cards(b.Top)
	for player := 1; player < len(left); player++ {
		possible := b.mayOwnTop(player) && b.dealt(player)-left[player] >= count
		preferred := left[player] > 0 || owner == 0 || left[owner] == 0 // one who is out of cards is the last resort
		if possible && preferred {
			owner = player
		}
	}
	if owner == 0 {
		return fmt.Errorf("nobody can have played %s: the others have all passed, or hold too many cards, or your trade rules it out", b.game.ActionName(b.Top))
	}
	p.top, p.owner = b.Top, b.seatOf(owner)
	var passed []int
	for player := 1; player < len(left); player++ {
		if left[player] > 0 && (player > owner || slices.Contains(b.Passed, player)) {
			passed, p.passed = append(passed, player), p.passed|1<<b.seatOf(player)
		}
		if declined := p.seats[b.seatOf(player)].declined[:]; left[player] > 0 && player > owner && count <= len(declined) {
			declined[count-1] = uint8(cards.Ranks - p.order.Strength(rank))
		}
	}
	if b.game.house.Has(ReEnter) {
		p.passed = 0
	}
	switch name := b.game.ActionName(b.Top); {
	case len(left) == 2:
	case passed == nil:
		b.assume("Player %d, counting from your left, played %s, and nobody has passed.", owner, name)
	default:
		b.assume("Player %d, counting from your left, played %s. Passed: %s.", owner, name, common.Join(passed))
	}
	return nil
}

// sharePlayed decides at random who played which cards, and which went unlisted.
func (b *viewBuilder) sharePlayed(left []int) {
	p, top := b.view.public, b.topCards()
	unlisted := b.game.all.Minus(b.Hand).Minus(b.Played).List()
	env.Shuffle(unlisted, b.rng)
	pool := append(b.Played.Minus(top).List(), unlisted[common.Sum(left[1:]):]...)
	env.Shuffle(pool, b.rng)

	p.played = cards.Counts{}
	for player, n := range left {
		var played cards.Counts
		if b.seatOf(player) == p.owner {
			played = top
		}
		for ; played.Len() < b.dealt(player)-n; pool = pool[1:] {
			played[pool[0]]++
		}
		p.seats[b.seatOf(player)].played, p.played = played, p.played.Plus(played)
	}
}
