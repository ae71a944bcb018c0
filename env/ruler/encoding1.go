package ruler

import (
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/cards"
	"github.com/rlcard/rlcard/env/internal/common"
)

// encoding1 describes every seat and every deck, so its sizes follow the table. It knows no house rules.
type encoding1 struct{ game *game }

const (
	seatSize     = 12
	declinedSize = len(seat{}.declined)
)

func (e encoding1) Encoding() env.Encoding {
	g := e.game
	fullest := float32(g.dealt(0)+g.trades[0].cards) * (float32(g.players) / float32(len(g.deck)))
	seat := []env.Block{flags("seats", 8), {Name: "seats", Size: 1, High: fullest}, flags("seats", 3)}
	blocks := append([]env.Block{flags("hand", cards.Ranks*g.copies), flags("unseen", cards.Ranks*g.copies)}, shapeBlocks...)
	blocks = append(blocks, flags("top", cards.Ranks+g.copies), flags("phase", phaseSize), flags("title", g.players),
		env.Block{Name: "trade", Size: 2 * cards.Ranks, High: 2})
	blocks = append(blocks, seat...)
	for range g.players - 1 {
		blocks = append(append(blocks, seat...), env.Block{Name: "played", Size: cards.Ranks, High: 2}, flags("declined", declinedSize))
	}
	return env.Encoding{
		Version: 1, Observation: common.Size(blocks), Features: sharedFeatures, Actions: g.actions(),
		Blocks: blocks, FeatureHigh: mostFeature,
	}
}

func (encoding1) Observe(dst []float32, view env.View) { view.(*View).observe1(dst) }
func (encoding1) Features(dst []float32, view env.View) {
	view.(*View).describe(dst, sharedFeatures, byRank)
}

func (v *View) observe1(dst []float32) {
	g, p, me := v.game, v.public, v.seat()
	hand := &v.own.hand
	var unseen, known cards.Counts
	v.unseen(&unseen)
	v.withPartner(&known)

	for deck := range g.decks {
		dst = putCards(dst, hand, &quads[deck])
	}
	for deck := range g.decks {
		dst = putCards(dst, &unseen, &quads[deck])
	}
	dst = g.putShape(dst, hand, &unseen)

	rank, count := Cards(p.top)
	dst = putSteps(dst, cards.Ranks, (int(rank)+1)*min(count, 1))
	dst = putSteps(dst, g.copies, count)

	dst = p.putPhase(dst, g)
	clear(dst[:g.players])
	dst[me] = 1
	dst = dst[g.players:]

	dst = putCounts(dst, &known, &wholes)
	dst = putCounts(dst, &v.own.got, &wholes)

	perCard, owners := float32(g.players)/float32(len(g.deck)), uint32(min(count, 1))<<p.owner
	for i, s := 0, me; i < g.players; i, s = i+1, s+1 {
		if s == g.players {
			s = 0
		}
		seat, out := &p.seats[s], (*[seatSize]float32)(dst)
		*(*quad)(out[:]), *(*quad)(out[4:]) = quads[0][seat.left], quads[1][seat.left]
		out[8], out[9], out[10], out[11] = wholes[seat.left]*perCard, wholes[p.passed>>s&1], wholes[owners>>s&1], flag(p.turn == s)
		dst = dst[seatSize:]
		if i > 0 {
			dst = putCounts(dst, &seat.played, &halves[g.decks-1])
			dst = seat.putDeclined(dst)
		}
	}
}
