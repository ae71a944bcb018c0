package ladder

import (
	"slices"

	"github.com/rlcard/rlcard/env"
)

// swapsPerCard is how long Sample stirs a guess, to even out the order in which match fills slots.
const swapsPerCard = 8

// Sample guesses the other hands, the stock and the order of a race. The game
// that it returns stands at this position, with no moves to play.
//
// Every guess agrees with what the rules forced: a player who drew or passed had
// nothing to play, one who stopped drawing in Crazy Ladder had found a playable
// card, and one who made no claim had too few kings. It assumes nothing of their choices.
func (v *View) Sample(rng *env.Rand) (env.Env, []env.Action) {
	t := v.game.newTable(&state{public: *v.public, chance: env.Seeded(rng.Uint64())})
	t.private[v.player] = *v.own
	slots, rungs := v.guess(rng)
	hands := len(slots) - t.stock
	for i, s := range slots[:hands] {
		t.private[s.owner].add(rungs[i])
	}
	copy(t.pile[:], rungs[hands:])
	t.resume(v)
	return t, nil
}

// guess returns the hidden slots, and a rung for each.
func (v *View) guess(rng *env.Rand) ([]slot, []uint8) {
	all, _ := v.evidence() // a View's history is always possible
	slots, rungs, king := v.hidden(&all), v.Unseen().list(), uint8(v.game.king)
	env.Shuffle(rungs, rng)

	// room has how many more kings each owner may take.
	room := [maxPlayers + 1]int{inStock: deckSize}
	for player, h := range all {
		room[player] = int(h.kings)
	}
	if !match(limitKings(slots, king, room), rungs) { // so someone is about to claim, or has
		match(slots, rungs)
	}
	for i, s := range slots {
		room[s.owner] -= int(bit(rungs[i] == king))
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
			if room[to] <= 0 {
				continue
			}
			room[from]++
			room[to]--
		}
		rungs[i], rungs[j] = rungs[j], rungs[i]
	}
	return slots, rungs
}

// limitKings lets only as many of each owner's slots be kings as there is room
// for. It keeps the oldest, which rules out no hand: see hint.play.
func limitKings(slots []slot, king uint8, room [maxPlayers + 1]int) []slot {
	slots = slices.Clone(slots)
	for i, s := range slots {
		room[s.owner] -= int(s.rungs >> king & 1)
		if room[s.owner] < 0 {
			slots[i].rungs &^= 1 << king
		}
	}
	return slots
}

// resume finds the mover of a guessed game: the view's player, if they are asked anything.
func (t *table) resume(v *View) {
	drawer := t.drawer(t.game)
	if drawer != env.Nobody && drawer != v.player && drawer != v.Turn() { // they must have kept their card
		t.private[drawer].passes[t.moves] = 1
	}
	switch asked := v.own.asked; {
	case t.over():
		t.end()
	case asked == onRace: // those before the player have passed
		t.lineUp()
		t.nextRacer = slices.Index(t.racers[:t.racing], v.player)
		t.askRacer()
	case asked != waiting:
		t.ask(v.player, asked)
	case t.askClaim():
	case drawer == v.Turn() && t.private[drawer].held&t.needed != 0:
		t.ask(drawer, onDrawn)
	case drawer == v.Turn(), t.moves == 0:
		t.ask(v.Turn(), onTurn)
	default:
		t.nextTurn()
	}
}
