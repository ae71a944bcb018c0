package ruler

import (
	"fmt"
	"strings"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/cards"
	"github.com/rlcard/rlcard/env/internal/common"
)

// HouseRules is a set of the rules that players of President add to the
// inventor's. A table takes them by name, in its option "variants".
type HouseRules uint8

// The house rules. They combine freely.
const (
	TwosHigh   HouseRules = 1 << iota // the two outranks the ace
	SameSize                          // a play has exactly as many cards as the top play
	TopClears                         // a play of the table's strongest rank ends the trick
	EqualSkips                        // a play may equal the top play, and the next player then misses a turn
	ReEnter                           // a pass does not put a player out of the trick
	Revolution                        // a play of RevolutionSize or more cards reverses the order of the ranks

	President = TwosHigh | SameSize | TopClears | EqualSkips
)

// RevolutionSize is the fewest cards that reverse the order under [Revolution].
const RevolutionSize = 4

// houseRuleNames is in the order of the constants, which is also that of records.
var houseRuleNames = strings.Fields("twos-high same-size top-clears equal-skips re-enter revolution")

// Has reports whether any of some rules is in the set.
func (h HouseRules) Has(some HouseRules) bool { return h&some != 0 }

// Order returns the order of the ranks under these rules. Only a revolution reverses it.
func (h HouseRules) Order(reversed bool) Order { return Order{h.Has(TwosHigh), reversed} }

func parseHouseRules(names []string) (HouseRules, error) {
	set, unknown := common.ParseVariants(names, houseRuleNames, map[string]HouseRules{"president": President})
	if unknown != "" {
		return 0, fmt.Errorf("ruler: unknown variant %.40q: the house rules are %s, and president for the first four",
			unknown, strings.Join(houseRuleNames, ", "))
	}
	return set, nil
}

// Effect is what the house rules made of a move.
type Effect struct {
	Skipped  int  // the player who missed their turn, or env.Nobody
	Cleared  bool // the play was of the strongest rank, and ended the trick
	Reversed bool // the play turned the order of the ranks round, or back again
}

var noEffect = Effect{Skipped: env.Nobody}

// beats reports whether one play may follow another. Any play may follow Pass.
func (p *public) beats(g *game, a, top env.Action) bool {
	rank, count := Cards(a)
	switch topRank, topCount := Cards(top); {
	case count != topCount:
		return count > topCount && (top == Pass || !g.house.Has(SameSize))
	case rank == topRank:
		return g.house.Has(EqualSkips)
	default:
		return p.order.Strength(rank) > p.order.Strength(topRank)
	}
}

// clears reports whether a play of a rank ends the trick, when it is made in an order.
func (g *game) clears(rank cards.Rank, order Order) bool {
	return g.house.Has(TopClears) && rank == order.strongest(&g.all)
}

func (g *game) reverses(count int) bool { return g.house.Has(Revolution) && count >= RevolutionSize }

// nextByHouseRules finds who moves after an action that was made on the play before.
// The others who are in the trick are asked once each, until the turn is back at the owner.
func (p *public) nextByHouseRules(g *game, a, before env.Action) {
	if g.house.Has(ReEnter) {
		p.passed = 0
	}
	seats := p.holding&^p.passed | 1<<p.owner
	p.turn, p.effect = firstFrom(seats, p.turn+1), noEffect
	if rank, count := Cards(a); a != Pass {
		if g.clears(rank, p.order) {
			p.turn, p.effect.Cleared = p.owner, true
		} else if a == before && p.turn != p.owner {
			p.turn, p.effect.Skipped = firstFrom(seats, p.turn+1), int(p.playerAt[p.turn])
		}
		if g.reverses(count) {
			p.order.reversed, p.effect.Reversed = !p.order.reversed, true
			for seat := range g.players { // what was weak no longer is
				clear(p.seats[seat].declined[:])
			}
		}
	}
	if p.turn == p.owner {
		p.endTrick()
	}
}

// Has reports whether the table plays by any of some house rules.
func (v *View) Has(some HouseRules) bool { return v.game.house.Has(some) }

// HouseRules returns all that the table plays by.
func (v *View) HouseRules() HouseRules { return v.game.house }

// Order returns the order in which ranks beat each other now.
func (v *View) Order() Order { return v.public.order }

// PlainOrder returns the order before any revolution, in which cards are traded and hands are shown.
func (v *View) PlainOrder() Order { return v.game.order }

// Reversed reports whether a revolution has the order reversed now.
func (v *View) Reversed() bool { return v.public.order.reversed }

// Beats reports whether a play may follow another, in the order now in force. Any play may follow Pass.
func (v *View) Beats(play, top env.Action) bool {
	_, count := Cards(play)
	return count > 0 && v.public.beats(v.game, play, top)
}

// Clears reports whether a play, made now, would end the trick at once.
func (v *View) Clears(play env.Action) bool {
	rank, count := Cards(play)
	return count > 0 && v.game.clears(rank, v.public.order)
}

// Skips reports whether a play equals the top play, so that the next player would miss a turn.
func (v *View) Skips(play env.Action) bool {
	return v.Has(EqualSkips) && play != Pass && play == v.public.top && !v.Clears(play)
}

// Effect returns what the house rules made of the round's latest move.
func (v *View) Effect() Effect { return v.public.effect }
