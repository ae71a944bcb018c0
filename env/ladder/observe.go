package ladder

import (
	"fmt"
	"math/bits"

	"github.com/rlcard/rlcard/env"
)

// encodingVersion covers the action numbers, Observe and Features. Stored models
// depend on all three: docs/ladder.md describes them, and a test pins them.
const encodingVersion = 1

const (
	tableSize    = 8 + maxPlayers - minPlayers + 1
	positionSize = 18
	seatSize     = 8

	observationSize = tableSize + positionSize + 4*Rungs + maxPlayers*seatSize
)

// Encoder makes the game an [env.Encodable], so that its blocks have names.
func (g *game) Encoder(version int) (env.Encoder, error) {
	if version != encodingVersion {
		return nil, fmt.Errorf("ladder has only encoding %d, which fits every table", encodingVersion)
	}
	return encoder{}, nil
}

type encoder struct{}

func (encoder) Observe(dst []float32, view env.View)  { view.Observe(dst) }
func (encoder) Features(dst []float32, view env.View) { view.Features(dst) }

func (encoder) Encoding() env.Encoding {
	var blocks []env.Block
	add := func(name string, size int, high float32) {
		blocks = append(blocks, env.Block{Name: name, Size: size, High: high})
	}
	add("table", tableSize, 1)
	add("phase", 5, 1)
	add("stock", 1, (deckSize-minPlayers)/16.0)
	add("stock", 3, 1)
	add("progress", 3, 2)
	add("shape", 1, 2.5) // four open ladders, and a first rung
	add("shape", 1, deckSize/32.0)
	add("kings", 4, 2)
	add("hand", Rungs, 2)
	add("unseen", Rungs, 1)
	add("needed", 2*Rungs, 1)
	for range maxPlayers {
		add("seats", 1, 1)
		add("seats", 1, deckSize/8.0)
		add("seats", 4, 2)
		add("odds", 2, 1)
	}
	return env.Encoding{
		Version: encodingVersion, Observation: observationSize, Features: featureCount, Actions: actionCount,
		Blocks: blocks, FeatureHigh: Rungs / 4.0,
	}
}

// Observe writes the player's observation, which has the same shape at every table.
func (v *View) Observe(dst []float32) {
	dst = dst[:observationSize]
	clear(dst)
	next := bits.Len16(v.public.needed) - 1 // the rung that the tallest ladder needs
	dst = v.game.putTable(dst)
	dst = v.putPosition(dst, next)
	dst = v.putRungs(dst, next)
	v.putSeats(dst, next)
}

// putTable writes the rules in force. Like the other put functions, it takes dst
// to be zeros and returns the rest of it.
func (g *game) putTable(dst []float32) []float32 {
	observed := [...]variants{multi, speed, scored, adjustable, crazy, oldMaid, wiseMen, doubleJeopardy}
	for i, variant := range observed {
		dst[i] = flag(g.has(variant))
	}
	dst[len(observed)+g.players-minPlayers] = 1
	return dst[tableSize:]
}

func (v *View) putPosition(dst []float32, next int) []float32 {
	g, p, own := v.game, v.public, v.own
	row, holding := (*[positionSize]float32)(dst), bits.OnesCount16(p.holding)
	row[0] = flag(phases[own.asked] == PhaseTurn)
	row[1] = flag(own.asked == onDrawn)
	row[2] = flag(own.asked == onRun)
	row[3] = flag(own.asked == onRace)
	row[4] = flag(own.asked == onRace || own.asked == onRun && own.raced)
	row[5] = float32(p.stock) / 16
	row[6] = flag(p.stock == 0)
	row[7] = flag(p.stock < holding)
	row[8] = flag(p.stock < 2*holding)
	row[9] = float32(holding) / 4
	row[10] = float32(p.played[lastRung]) / 2
	row[11] = float32(p.played[0]-p.played[lastRung]) / 2
	row[12] = float32(bits.OnesCount16(own.held&p.needed)) / 2
	row[13] = float32(wait(&own.hand, next)) / 32
	if g.has(kingsWin) {
		row[14] = float32(own.hand[g.king]) / 2
		row[15] = float32(v.unseen(g.king)) / 4
		row[16] = flag(p.kingsToWin(g) == 2)
		row[17] = float32((g.king-next+Rungs)%Rungs) / 8
	}
	return dst[positionSize:]
}

// putRungs writes the cards in the order in which the tallest ladder will need them.
func (v *View) putRungs(dst []float32, next int) []float32 {
	rows := (*[4 * Rungs]float32)(dst)
	for i, rung := 0, next; i < Rungs; i, rung = i+1, above(rung) {
		rows[i] = float32(v.own.hand[rung]) / 2
		rows[Rungs+i] = float32(v.unseen(rung)) / 4
		rows[2*Rungs+i] = flag(v.Needed(rung))
	}
	rows[3*Rungs+next] = 1
	return dst[len(rows):]
}

// putSeats writes the players who have cards, clockwise from this one.
func (v *View) putSeats(dst []float32, next int) {
	p, odds, turn := v.public, v.odds(), v.Turn()
	for i, player := 0, v.player; i < bits.OnesCount16(p.holding|1<<v.player); i, player = i+1, p.after(player) {
		s, row := &p.seats[player], (*[seatSize]float32)(dst[i*seatSize:])
		row[0] = flag(s.left > 0)
		row[1] = float32(s.left) / 8
		row[2] = flag(s.left == 1)
		row[3] = flag(s.left == 2)
		row[4] = float32(s.taken) / 2
		row[5] = flag(player == turn)
		row[6] = odds.holds(player, next)
		row[7] = odds.holds(player, above(next))
	}
}

// wait returns how many cards one ladder after another must take, starting with
// the rung next, before a hand can be empty.
func wait(hand *Counts, next int) (longest int) {
	for i, rung := 1, next; i <= Rungs; i, rung = i+1, above(rung) {
		longest = max(longest, i+Rungs*(int(hand[rung])-1))
	}
	return longest
}

// above returns the rung that follows, which after the last is the first.
func above(rung int) int {
	if rung == lastRung {
		return 0
	}
	return rung + 1
}

func flag(on bool) float32 { return float32(bit(on)) }
