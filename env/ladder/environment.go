package ladder

import (
	"math/bits"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/cards"
	"github.com/rlcard/rlcard/env/internal/common"
)

// state is a whole position, as a plain value.
type state struct {
	public
	private [maxPlayers]private
	pile    [deckSize]uint8 // the stock's rungs, bottom first
	mover   int
	actions actionList
	chance  env.Chance

	racers            [maxPlayers]int // in the order of asking
	racing, nextRacer int             // how many there are, and how many have been asked
}

// environment is the env.Env: a state, and the buffers that let it step without allocating.
type environment struct {
	state
	game  *game
	views [maxPlayers]View

	points, zeros [maxPlayers]float64
	places        [maxPlayers]int
	deck          [deckSize]cards.Card
}

func (g *game) newEnvironment(s *state) *environment {
	e := &environment{state: *s, game: g}
	for player := range g.players {
		e.views[player] = View{g, player, &e.public, &e.private[player], &e.actions}
	}
	return e
}

func (e *environment) Reset(seed uint64) { e.Start(env.Seeded(seed)) }

func (e *environment) Start(chance env.Chance) {
	g := e.game
	e.chance = chance
	copy(e.deck[:], g.deck)
	e.chance.Deal(e.deck[:])

	clear(e.private[:g.players])
	dealt, spade, opener := g.players*g.hand, cards.Spade(g.rankOf[0]), env.Nobody
	for player := range g.players {
		own := &e.private[player]
		for i := player; i < dealt; i += g.players {
			own.add(g.rungOf[e.deck[i].Rank()])
			if e.deck[i] == spade {
				opener = player
			}
		}
		if opener == env.Nobody && own.hand[0] > 0 {
			opener = player
		}
	}
	for i, card := range e.deck[dealt:] {
		e.pile[deckSize-dealt-1-i] = g.rungOf[card.Rank()]
	}
	e.begin(g, max(opener, 0))
	if !e.askClaim() {
		e.ask(e.turn, onTurn)
	}
}

func (e *environment) Step(a env.Action) (result env.Result, err error) {
	if e.actions.set>>uint32(a)&1 == 0 {
		return result, common.Illegal(e.game, e, a)
	}
	g, player := e.game, e.mover
	own := &e.private[player]
	asked := own.asked
	own.asked = waiting
	if asked == onTurn {
		e.endTurn(player)
	}
	switch {
	case a == Draw:
		e.miss(g, player, a)
		own.add(e.pile[e.stock])
	case a == Claim:
		e.claim(player)
	case a != Pass:
		e.play(g, player, a)
		own.remove(int(a - 1))
	case asked == onTurn:
		e.miss(g, player, a)
	default:
		e.decline(own, asked)
		result.Rewards = e.zeros[:g.players]
		return result, nil
	}
	switch {
	case e.over():
		return e.end(), nil
	case g.has(kingsWin) && e.askClaim():
	case a == Draw && own.held&e.needed != 0:
		e.ask(player, onDrawn)
	case g.has(crazy) && e.drawer(g) == player:
		e.ask(player, onTurn)
	case own.canRun(g, a):
		own.raced = asked == onRace || asked == onRun && own.raced
		e.ask(player, onRun)
	case g.has(speed):
		e.nextTurn()
	default: // e.ask(e.turn, onTurn), written out because it follows most moves
		next := &e.private[e.turn]
		e.mover, next.asked = e.turn, onTurn
		e.actions.fill(next.legalOnTurn(&e.public))
	}
	result.Rewards = e.zeros[:g.players]
	return result, nil
}

// decline makes a pass that was a choice, which leaves no public trace.
func (e *environment) decline(own *private, asked question) {
	own.passes[e.moves]++
	if asked == onRace {
		e.askRacer()
	} else {
		e.nextTurn()
	}
}

// nextTurn moves on to the next ordinary turn, or to the race before it.
func (e *environment) nextTurn() {
	if !e.game.has(speed) {
		e.ask(e.turn, onTurn)
		return
	}
	e.lineUp()
	e.askRacer()
}

// lineUp draws the order of a race.
func (e *environment) lineUp() {
	e.racing, e.nextRacer = 0, 0
	for player := range e.game.players {
		e.racers[e.racing] = player
		e.racing += int(bit(e.private[player].held&e.needed != 0))
	}
	if e.racing > 1 {
		e.chance.Race(e.racers[:e.racing])
	}
}

func (e *environment) askRacer() {
	if e.nextRacer == e.racing {
		e.ask(e.turn, onTurn)
		return
	}
	e.ask(e.racers[e.nextRacer], onRace)
	e.nextRacer++
}

// askClaim gives the move to whoever holds enough kings, and reports whether
// anyone does. The deck has too few for two such hands.
func (e *environment) askClaim() bool {
	enough := e.kingsToWin(e.game)
	for player := range e.game.players {
		if e.private[player].hand[e.game.king] >= enough {
			e.ask(player, onClaim)
			return true
		}
	}
	return false
}

func (e *environment) ask(player int, q question) {
	own := &e.private[player]
	e.mover, own.asked = player, q
	e.actions.fill(own.legal(&e.public))
}

// end pays everyone.
func (e *environment) end() env.Result {
	players, winners := e.game.players, bits.OnesCount16(e.winners)
	e.mover, e.actions = env.Nobody, actionList{}
	for player := range players {
		switch {
		case winners == players:
			e.points[player], e.places[player] = 0, 0
		case e.winners>>player&1 == 1:
			e.points[player], e.places[player] = 1/float64(winners), 0
		default:
			e.points[player], e.places[player] = -1/float64(players-winners), 1
		}
	}
	return env.Result{Rewards: e.points[:players], RoundOver: true, Done: true}
}

func (e *environment) Player() int                       { return e.mover }
func (e *environment) Legal() []env.Action               { return e.actions.list() }
func (e *environment) Places() []int                     { return e.places[:e.game.players] }
func (e *environment) View(player int) env.View          { return &e.views[:e.game.players][player] }
func (e *environment) Observe(dst []float32, player int) { e.views[player].Observe(dst) }
func (e *environment) Clone() env.Env                    { return e.game.newEnvironment(&e.state) }

// PaysOnlyAtRoundEnd spares whoever plays many tables from reading the rewards of every step.
func (*environment) PaysOnlyAtRoundEnd() {}
