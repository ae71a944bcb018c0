package ladder

import "math/bits"

const featureCount = 24

// Features describes each legal action. One that plays no card is all zeros.
func (v *View) Features(dst []float32) {
	legal := v.Legal()
	if len(legal) == 0 {
		return
	}
	g, p, odds := v.game, v.public, v.odds()
	holding, neighbour, leader := bits.OnesCount16(p.holding), p.after(v.player), v.leader()

	for i, a := range legal {
		row := (*[featureCount]float32)(dst[i*featureCount:])
		rung, plays := Rung(a)
		if !plays {
			clear(row[:])
			continue
		}
		hand, next := v.own.hand, above(rung)
		hand[rung]--
		held := v.own.held &^ (uint16(bit(hand[rung] == 0)) << rung)
		ahead := uint16((uint32(held)<<Rungs|uint32(held))>>next) & (1<<Rungs - 1) // bit 0 is the following rung
		firstKing := g.has(doubleJeopardy) && rung == g.king && p.played[rung] == 0

		row[0] = 1
		row[1] = flag(held == 0)
		row[2] = flag(rung == lastRung)
		row[3] = flag(rung == 0)
		row[4] = float32(rung) / 8
		row[5] = float32(hand[rung]) / 2
		row[6] = float32(v.unseen(rung)) / 2
		row[7] = flag(v.unseen(rung) == 0)
		row[8] = float32(ahead & 1)
		row[9] = float32(lowest(^ahead)) / 4
		row[10] = float32(min(lowest(ahead), Rungs)) / 8
		row[11] = float32(wait(&hand, next)) / 32
		row[12] = float32(ahead >> (holding - 1) & 1)
		row[13] = flag((lastRung-rung)%holding == 0)
		row[14] = flag(hand[lastRung] > 0) * float32(rung) / 8
		row[15] = float32(bits.OnesCount16(held&p.needed&^(1<<rung))) / 2
		row[16] = odds.holds(neighbour, rung)
		row[17] = odds.anyoneHolds(rung)
		row[18] = odds.holds(neighbour, next)
		row[19] = odds.anyoneHolds(next)
		row[20] = odds.holds(leader, next) / float32(v.CardsLeft(leader))
		row[21] = flag(g.has(kingsWin) && rung == g.king)
		row[22] = flag(firstKing && hand[rung] >= 2)
		row[23] = flag(firstKing && v.unseen(rung) >= 2)
	}
}

// leader returns the opponent with the fewest cards, and of several, the first clockwise.
func (v *View) leader() int {
	leader := v.public.after(v.player)
	for player := leader; player != v.player; player = v.public.after(player) {
		if v.CardsLeft(player) < v.CardsLeft(leader) {
			leader = player
		}
	}
	return leader
}
