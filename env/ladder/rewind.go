package ladder

import (
	"slices"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/cards"
	"github.com/rlcard/rlcard/env/internal/common"
)

// rewinds is how often invent tries to get back to a deal.
const rewinds = 5000

// snapshot is a game with no history, which can be played backwards to find one.
type snapshot struct {
	game   *game
	hands  [maxPlayers]Counts
	left   [maxPlayers]int
	played Counts
	taken  []int  // by player, or nil if anyone may have finished a ladder
	undone []move // latest first
}

// invent returns player 0's view with a history that leads to the snapshot, or nil if it
// finds none. Unless last is Pass, the history ends with that move of theirs.
func (m *snapshot) invent(asked question, last env.Action, rng *env.Rand) *View {
	for range rewinds {
		past := *m
		past.taken = slices.Clone(m.taken)
		past.dealOthers(rng)
		if !past.rewind(last, rng) {
			continue
		}
		if view := m.view(past.undone, asked); (&reader{View: view}).checkCards() == nil {
			return view
		}
	}
	return nil
}

func (m *snapshot) view(undone []move, asked question) *View {
	g, p, own := m.game, new(public), new(private)
	p.begin(g, 0)
	for _, move := range slices.Backward(undone) {
		p.record(g, int(move.player), env.Action(move.action))
	}
	for _, rung := range m.hands[0].list() {
		own.add(rung)
	}
	own.asked, own.typed = asked, true
	if own.hand[g.king] >= p.kingsToWin(g) {
		own.asked = onClaim
	}
	p.turn = 0
	if asked != onTurn || own.asked == onClaim && own.hand[0] == 0 { // another may be about to open
		p.endTurn(0)
	}
	view := &View{g, 0, p, own, new(actionList)}
	view.actions.fill(own.legal(p))
	return view
}

func (m *snapshot) dealOthers(rng *env.Rand) {
	var unseen Counts
	for rung := range unseen {
		unseen[rung] = cards.Suits - m.played[rung] - m.hands[0][rung]
	}
	pile := unseen.list()
	env.Shuffle(pile, rng)
	for player := 1; player < m.game.players; player++ {
		for _, rung := range pile[:m.left[player]] {
			m.hands[player][rung]++
		}
		pile = pile[m.left[player]:]
	}
}

// rewind takes back moves at random, and reports whether it got back to the deal.
func (m *snapshot) rewind(last env.Action, rng *env.Rand) bool {
	if rung, plays := Rung(last); plays && !m.unplay(0, rung) || last == Draw && !m.undraw(0, rng) {
		return false
	}
	players := []int{0, 1, 2, 3, 4, 5, 6}[:m.game.players]
	undraw := func() bool {
		return slices.ContainsFunc(players, func(player int) bool { return m.undraw(player, rng) })
	}
	for {
		plays, draws := common.Sum(m.played[:]), m.draws()
		if plays+draws == 0 {
			return true
		}
		if m.game.has(crazy) && m.undrawRun(rng) {
			continue
		}
		env.Shuffle(players, rng)
		if rng.IntN(plays+draws) < draws && undraw() {
			continue
		}
		tops := m.tops()
		if len(tops) == 0 {
			return false
		}
		top := tops[rng.IntN(len(tops))]
		if !slices.ContainsFunc(players, func(player int) bool { return m.unplay(player, top) }) {
			return false
		}
	}
}

// unplay gives a ladder's top card back to a player, if they can have played it.
func (m *snapshot) unplay(player, rung int) bool {
	counted := rung == lastRung && m.taken != nil
	if m.left[player] >= m.game.hand && m.spare() == 0 || counted && m.taken[player] == 0 {
		return false
	}
	if counted {
		m.taken[player]--
	}
	m.played[rung]--
	m.hands[player][rung]++
	m.left[player]++
	m.undone = append(m.undone, move{uint8(player), uint8(Play(rung))})
	return true
}

// undraw puts a card back on the stock, if that leaves the player with nothing to play.
func (m *snapshot) undraw(player int, rng *env.Rand) bool {
	g, choices := m.game, m.playable(player)
	mustFit := g.has(crazy) && player != m.drawing() && m.stock() > 0
	if m.left[player] < 2 || m.left[player] <= g.hand && m.spare() == 0 || len(choices) > 1 || len(choices) == 0 && mustFit {
		return false
	}
	if len(choices) == 0 {
		choices = m.hands[player].list()
	}
	m.hands[player][choices[rng.IntN(len(choices))]]--
	m.left[player]--
	m.undone = append(m.undone, move{uint8(player), uint8(Draw)})
	return true
}

// undrawRun takes back one more of a run of draws: in Crazy Ladder a hand grows in no other way.
// Player 0 need not be in one now, since another player's may have emptied the stock.
func (m *snapshot) undrawRun(rng *env.Rand) bool {
	player := m.drawing()
	if player == env.Nobody || len(m.undone) == 0 && m.stock() == 0 && rng.IntN(2) == 0 {
		return false
	}
	return m.left[player] > m.game.hand && m.undraw(player, rng)
}

// drawing returns who draws next, or may yet: player 0, before any move is taken back.
func (m *snapshot) drawing() int {
	if len(m.undone) == 0 {
		return 0
	}
	if next := m.undone[len(m.undone)-1]; env.Action(next.action) == Draw {
		return int(next.player)
	}
	return env.Nobody
}

func (m *snapshot) stock() int {
	return deckSize - common.Sum(m.left[:]) - common.Sum(m.played[:])
}

// draws returns how many cards have left the stock.
func (m *snapshot) draws() int {
	return deckSize - m.game.players*m.game.hand - m.stock()
}

// spare returns how many played cards are not needed to fill the hands up again.
func (m *snapshot) spare() int {
	return common.Sum(m.played[:]) - shortfall(m.left[:m.game.players], m.game.hand)
}

// tops lists the rungs that may have been played last.
func (m *snapshot) tops() (rungs []int) {
	for rung := range lastRung {
		if m.played[rung] > m.played[rung+1] {
			rungs = append(rungs, rung)
		}
	}
	if m.played[lastRung] > 0 && (rungs == nil || m.game.has(multi)) {
		rungs = append(rungs, lastRung)
	}
	return rungs
}

// playable lists a player's cards that a ladder needs.
func (m *snapshot) playable(player int) []uint8 {
	return slices.DeleteFunc(m.hands[player].list(), func(rung uint8) bool {
		if rung == 0 {
			return !m.game.has(multi) && m.played[0] > m.played[lastRung]
		}
		return m.played[rung-1] == m.played[rung]
	})
}
