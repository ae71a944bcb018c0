package ruler

import (
	"math"
	"slices"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/cards"
	"github.com/rlcard/rlcard/env/ruler/internal/vector"
)

// BeliefFit fits the table of the belief to the true hands of rounds, by Adagrad on the log loss of the hidden counts.
// Package cmd/internal/fitbelief uses it to make the built-in table.
type BeliefFit struct {
	table                   beliefTable
	logs, gradient, squares [tableRows]vector.Terms
}

// NewBeliefFit starts from a table that reads nothing into any move.
func NewBeliefFit() *BeliefFit {
	f := new(BeliefFit)
	f.Step(0)
	return f
}

// countGradient is the gradient by the logarithms of a hand's weights: by level, for counts from 0 to 4 or more.
type countGradient [16][5]float32

// fitMove is what a move needs to pass the gradient back.
type fitMove struct {
	seat, level, count int
	reverses           bool
	rows               [2]rows
	before             []countGradient // by seat, from the loss of the mover's belief before it, or nil
}

// Add adds the gradient of a game of Ruler, which it plays by the given moves from its start. It scores
// the mover's belief at a share of the decisions, and returns the log loss and the number of counts scored.
func (f *BeliefFit) Add(game env.Env, actions []env.Action, share float64, rng *env.Rand) (loss float64, counts int, err error) {
	e := game.(*environment)
	g := e.game
	read, m := newEvidence(g, &f.table), newMarginals(g)
	var moves []fitMove
	for _, a := range actions {
		if view := &e.views[e.Player()]; !view.Trading() {
			if len(moves) == 0 {
				read.begin(g, &e.public)
			}
			play, order := view.levels().plays[uint8(a)], e.order
			move := fitMove{seat: e.turn, level: int(play.level), count: g.Shed(a)}
			if len(e.Legal()) > 1 && rng.Float64() < share {
				m.weigh(view, &read)
				m.solve(quickPasses)
				move.before = make([]countGradient, g.players)
				for i := range m.hands {
					h := &m.hands[i]
					loss += f.score(&move.before[h.seat], view, &m, h, e.at(h.seat).hand)
					counts += int(ones(m.free.AtLeast(1)))
				}
			}
			read.read(g, a)
			move.rows, move.reverses = read.latest, read.public.order != order
			moves = append(moves, move)
		}
		result, err := e.Step(a)
		if err != nil {
			return 0, 0, err
		} else if result.RoundOver {
			f.propagate(g, &read.public, moves)
			moves = moves[:0]
		}
	}
	return loss, counts, nil
}

// score writes the gradient of a hand's log loss, which is its odds less the truth, and returns that loss.
func (f *BeliefFit) score(dst *countGradient, v *View, m *marginals, h *hiddenHand, truth cards.Counts) (loss float64) {
	v.levels().sort(&truth)
	for left := m.free.AtLeast(1); left != 0; left &= left - 1 {
		level := int(lowest(left))
		for count := range int(m.free[level]+h.known[level]) + 1 {
			dst[level][min(count, 4)] += h.odds(level, count)
		}
		dst[level][min(truth[level], 4)]--
		f.add(v.rowOfViewer(h.seat)+int(m.viewer.offsets[level]), &dst[level])
		loss -= math.Log(float64(h.odds(level, int(truth[level]))) + 1e-7)
	}
	return loss
}

func (f *BeliefFit) add(row int, gradient *[5]float32) {
	for i, x := range gradient[1:] {
		f.gradient[row][i] += x
	}
}

func (f *BeliefFit) addRows(r *rows, gradient *countGradient) {
	for level := range cards.Ranks {
		f.add(r.first+int(r.offsets[level]), &gradient[level])
	}
}

// propagate passes the gradient of each loss back to the rows of the moves before it, and of the titles.
func (f *BeliefFit) propagate(g *game, round *public, moves []fitMove) {
	seats := make([]countGradient, g.players)
	for i := range slices.Backward(moves) {
		move := &moves[i]
		if move.reverses {
			for seat := range seats {
				slices.Reverse(seats[seat][cards.Ranks-g.ranks : cards.Ranks])
			}
		}
		hand := &seats[move.seat]
		for i := range move.rows {
			f.addRows(&move.rows[i], hand)
		}
		var earlier [5]float32
		for count, x := range hand[move.level] {
			earlier[min(count+move.count, 4)] += x
		}
		hand[move.level] = earlier
		for seat := range move.before {
			for level := range cards.Ranks {
				for count, x := range move.before[seat][level] {
					seats[seat][level][count] += x
				}
			}
		}
	}
	for seat := range seats {
		f.addRows(new(round.rowsOfTitle(g, seat)), &seats[seat])
	}
}

// Step descends the gradient that has been added since the last step.
func (f *BeliefFit) Step(rate float64) {
	const damping, most = 4, math.MaxInt8 * logStep
	for row := range f.logs {
		if f.gradient[row] == (vector.Terms{}) && rate > 0 {
			continue
		}
		for i, gradient := range f.gradient[row] {
			f.squares[row][i] += gradient * gradient
			log := float64(f.logs[row][i]) - rate*float64(gradient)/math.Sqrt(float64(f.squares[row][i])+damping)
			f.logs[row][i] = float32(min(max(log, -most), most))
			f.table[row][i], f.gradient[row][i] = float32(math.Exp(float64(f.logs[row][i]))), 0
		}
	}
}

// File returns the table as belief.bin holds it.
func (f *BeliefFit) File() (data []byte) {
	for _, logs := range &f.logs {
		for _, log := range logs {
			data = append(data, byte(int8(math.Round(float64(log)/logStep))))
		}
	}
	return data
}
