package ladder

import (
	"slices"

	"github.com/rlcard/rlcard/env"
)

// swapsPerCard is how long Sample shuffles a deal, to even out the order in which match fills slots.
const swapsPerCard = 8

// Sample deals the other hands, the stock and the order of a race. The game
// that it returns stands at this position, with no moves to play.
//
// Every deal agrees with what the rules forced: a player who drew or passed had
// nothing to play, one who stopped drawing in Crazy Ladder had found a playable
// card, and one who made no claim had too few kings. It assumes nothing of their choices.
func (v *View) Sample(rng *env.Rand) (env.Env, []env.Action) {
	e := v.game.newEnvironment(&state{public: *v.public, chance: env.Seeded(rng.Uint64())})
	e.private[v.player] = *v.own
	slots, rungs := v.sampleSlots(rng)
	hands := len(slots) - e.stock
	for i, s := range slots[:hands] {
		e.private[s.owner].add(rungs[i])
	}
	copy(e.pile[:], rungs[hands:])
	e.resume(v)
	return e, nil
}

// sampleSlots returns the hidden slots, and a rung for each.
func (v *View) sampleSlots(rng *env.Rand) ([]slot, []uint8) {
	all, _ := v.evidence() // a View's history is always possible
	slots, rungs, king := v.hidden(&all), v.Unseen().list(), uint8(v.game.king)
	env.Shuffle(rungs, rng)

	// quota has how many more kings each owner may take.
	quota := [maxPlayers + 1]int{inStock: deckSize}
	for player, h := range all {
		quota[player] = int(h.kings)
	}
	if !match(limitKings(slots, king, quota), rungs) { // so someone is about to claim, or has
		match(slots, rungs)
	}
	for i, s := range slots {
		quota[s.owner] -= int(bit(rungs[i] == king))
	}

	for range swapsPerCard * len(slots) {
		i, j := rng.IntN(len(slots)), rng.IntN(len(slots))
		if rungs[j] == king {
			i, j = j, i
		}
		if slots[i].rungs>>rungs[j]&(slots[j].rungs>>rungs[i])&1 == 0 {
			continue
		}
		if from, to := slots[i].owner, slots[j].owner; rungs[i] == king && rungs[j] != king && from != to {
			if quota[to] <= 0 {
				continue
			}
			quota[from]++
			quota[to]--
		}
		rungs[i], rungs[j] = rungs[j], rungs[i]
	}
	return slots, rungs
}

// limitKings lets only as many of each owner's slots be kings as its quota
// allows. It keeps the oldest, which rules out no hand: see constraint.play.
func limitKings(slots []slot, king uint8, quota [maxPlayers + 1]int) []slot {
	slots = slices.Clone(slots)
	for i, s := range slots {
		quota[s.owner] -= int(s.rungs >> king & 1)
		if quota[s.owner] < 0 {
			slots[i].rungs &^= 1 << king
		}
	}
	return slots
}

// resume finds the mover of a sampled game: the view's player, if they are asked anything.
func (e *environment) resume(v *View) {
	drawer := e.drawer(e.game)
	if drawer != env.Nobody && drawer != v.player && drawer != v.Turn() { // they must have kept their card
		e.private[drawer].passes[e.moves] = 1
	}
	switch asked := v.own.asked; {
	case e.over():
		e.end()
	case asked == onRace: // those before the player have passed
		e.lineUp()
		e.nextRacer = slices.Index(e.racers[:e.racing], v.player)
		e.askRacer()
	case asked != waiting:
		e.ask(v.player, asked)
	case e.askClaim():
	case drawer == v.Turn() && e.private[drawer].held&e.needed != 0:
		e.ask(drawer, onDrawn)
	case drawer == v.Turn(), e.moves == 0:
		e.ask(v.Turn(), onTurn)
	default:
		e.nextTurn()
	}
}
