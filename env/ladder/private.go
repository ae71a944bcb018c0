package ladder

import "github.com/rlcard/rlcard/env"

// Counts has a number of cards for each rung.
type Counts [Rungs]uint8

// list returns one rung for each card, in order.
func (c Counts) list() []uint8 {
	rungs := make([]uint8, 0, deckSize)
	for rung, n := range c {
		for range n {
			rungs = append(rungs, uint8(rung))
		}
	}
	return rungs
}

// question is the kind of move that a player is asked to make.
type question uint8

const (
	waiting question = iota // none
	onTurn                  // take an ordinary turn
	onDrawn                 // play the card just drawn, or keep it
	onRun                   // play the following rung, or stop
	onRace                  // play out of turn, or not
	onClaim                 // win with kings
)

// private is what one player alone knows.
type private struct {
	hand  Counts
	held  uint16 // a bit for each rung in hand
	asked question
	raced bool // the run that they are asked about began in a race
	typed bool // the view is a Position's, whose history takes no turns
	// passes counts their hidden passes, by the number of visible moves before them.
	passes [maxMoves + 1]uint8
}

func (o *private) add(rung uint8) {
	o.hand[rung]++
	o.held |= 1 << rung
}

func (o *private) remove(rung int) {
	o.hand[rung]--
	o.held &^= uint16(bit(o.hand[rung] == 0)) << rung
}

// legal returns a bit for each action that answers the player's question.
func (o *private) legal(p *public) uint16 {
	switch o.asked {
	case onTurn:
		return o.legalOnTurn(p)
	case onRun:
		_, played := p.last()
		return 1<<Pass | 1<<(played+1)
	case onClaim:
		return 1 << Claim
	}
	return 1<<Pass | o.held&p.needed<<1
}

func (o *private) legalOnTurn(p *public) uint16 {
	switch playable := o.held & p.needed; {
	case playable != 0:
		return playable << 1
	case p.stock > 0:
		return 1 << Draw
	}
	return 1 << Pass
}

// canRun reports whether the player may follow their own play with the next rung of its ladder.
func (o *private) canRun(g *game, played env.Action) bool {
	rung, plays := Rung(played)
	return g.has(adjustable) && plays && o.held>>(rung+1)&1 == 1
}

// actionList holds the mover's legal actions.
type actionList struct {
	set     uint16 // a bit for each
	size    uint8
	actions [actionCount]env.Action
}

// fill takes a set that is not empty.
func (l *actionList) fill(set uint16) {
	l.set, l.size, l.actions[0] = set, 1, env.Action(lowest(set))
	for set &= set - 1; set != 0; set &= set - 1 {
		l.actions[l.size] = env.Action(lowest(set))
		l.size++
	}
}

func (l *actionList) list() []env.Action { return l.actions[:l.size] }

// bit returns 1 or 0, without a branch.
func bit(on bool) (n uint8) {
	if on {
		n = 1
	}
	return n
}
