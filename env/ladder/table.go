package ladder

import (
	"fmt"
	"math/bits"
	"strings"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/cards"
)

// state is a whole position, as a plain value.
type state struct {
	public
	private [maxPlayers]private
	pile    [deckSize]uint8 // the stock's rungs, bottom first
	mover   int
	menu    menu
	chance  env.Chance

	racers            [maxPlayers]int // in the order of asking
	racing, nextRacer int             // how many there are, and how many have been asked
}

// table is the env.Env: a state, and the buffers that let it step without allocating.
type table struct {
	state
	game  *game
	views [maxPlayers]View

	points, zeros [maxPlayers]float64
	places        [maxPlayers]int
	deck          [deckSize]cards.Card
}

func (g *game) newTable(s *state) *table {
	t := &table{state: *s, game: g}
	for player := range g.players {
		t.views[player] = View{g, player, &t.public, &t.private[player], &t.menu}
	}
	return t
}

func (t *table) Reset(seed uint64) { t.Start(env.Seeded(seed)) }

func (t *table) Start(chance env.Chance) {
	g := t.game
	t.chance = chance
	copy(t.deck[:], g.deck)
	t.chance.Deal(t.deck[:])

	clear(t.private[:g.players])
	dealt, spade, opener := g.players*g.hand, cards.Spade(g.rankOf[0]), env.Nobody
	for player := range g.players {
		own := &t.private[player]
		for i := player; i < dealt; i += g.players {
			own.add(g.rungOf[t.deck[i].Rank()])
			if t.deck[i] == spade {
				opener = player
			}
		}
		if opener == env.Nobody && own.hand[0] > 0 {
			opener = player
		}
	}
	for i, card := range t.deck[dealt:] {
		t.pile[deckSize-dealt-1-i] = g.rungOf[card.Rank()]
	}
	t.begin(g, max(opener, 0))
	if !t.askClaim() {
		t.ask(t.turn, onTurn)
	}
}

func (t *table) Step(a env.Action) (result env.Result, err error) {
	if t.menu.set>>uint32(a)&1 == 0 {
		return result, t.illegal(a)
	}
	g, player := t.game, t.mover
	own := &t.private[player]
	asked := own.asked
	own.asked = waiting
	if asked == onTurn {
		t.endTurn(player)
	}
	switch {
	case a == Draw:
		t.miss(g, player, a)
		own.add(t.pile[t.stock])
	case a == Claim:
		t.claim(player)
	case a != Pass:
		t.play(g, player, a)
		own.remove(int(a - 1))
	case asked == onTurn:
		t.miss(g, player, a)
	default:
		t.decline(own, asked)
		result.Rewards = t.zeros[:g.players]
		return result, nil
	}
	switch {
	case t.over():
		return t.end(), nil
	case g.has(kingsWin) && t.askClaim():
	case a == Draw && own.held&t.needed != 0:
		t.ask(player, onDrawn)
	case g.has(crazy) && t.drawer(g) == player:
		t.ask(player, onTurn)
	case own.canRun(g, a):
		own.raced = asked == onRace || asked == onRun && own.raced
		t.ask(player, onRun)
	case g.has(speed):
		t.nextTurn()
	default: // t.ask(t.turn, onTurn), written out because it follows most moves
		next := &t.private[t.turn]
		t.mover, next.asked = t.turn, onTurn
		t.menu.fill(next.legalOnTurn(&t.public))
	}
	result.Rewards = t.zeros[:g.players]
	return result, nil
}

// decline makes a pass that was a choice, which leaves no public trace.
func (t *table) decline(own *private, asked question) {
	own.passes[t.moves]++
	if asked == onRace {
		t.askRacer()
	} else {
		t.nextTurn()
	}
}

// nextTurn moves on to the next ordinary turn, or to the race before it.
func (t *table) nextTurn() {
	if !t.game.has(speed) {
		t.ask(t.turn, onTurn)
		return
	}
	t.lineUp()
	t.askRacer()
}

// lineUp draws the order of a race.
func (t *table) lineUp() {
	t.racing, t.nextRacer = 0, 0
	for player := range t.game.players {
		t.racers[t.racing] = player
		t.racing += int(bit(t.private[player].held&t.needed != 0))
	}
	if t.racing > 1 {
		t.chance.Race(t.racers[:t.racing])
	}
}

func (t *table) askRacer() {
	if t.nextRacer == t.racing {
		t.ask(t.turn, onTurn)
		return
	}
	t.ask(t.racers[t.nextRacer], onRace)
	t.nextRacer++
}

// askClaim gives the move to whoever holds enough kings, and reports whether
// anyone does. The deck has too few for two such hands.
func (t *table) askClaim() bool {
	enough := t.kingsToWin(t.game)
	for player := range t.game.players {
		if t.private[player].hand[t.game.king] >= enough {
			t.ask(player, onClaim)
			return true
		}
	}
	return false
}

func (t *table) ask(player int, q question) {
	own := &t.private[player]
	t.mover, own.asked = player, q
	t.menu.fill(own.legal(&t.public))
}

// end pays everyone.
func (t *table) end() env.Result {
	players, winners := t.game.players, bits.OnesCount16(t.winners)
	t.mover, t.menu = env.Nobody, menu{}
	for player := range players {
		switch {
		case winners == players:
			t.points[player], t.places[player] = 0, 0
		case t.winners>>player&1 == 1:
			t.points[player], t.places[player] = 1/float64(winners), 0
		default:
			t.points[player], t.places[player] = -1/float64(players-winners), 1
		}
	}
	return env.Result{Rewards: t.points[:players], RoundOver: true, Done: true}
}

func (t *table) illegal(a env.Action) error {
	if t.over() {
		return fmt.Errorf("%w %s: the game is over", env.ErrIllegal, t.game.ActionName(a))
	}
	return fmt.Errorf("%w %s: player %d may choose from %s", env.ErrIllegal,
		t.game.ActionName(a), t.mover, strings.Join(env.Names(t.game, t.Legal()), " "))
}

func (t *table) Player() int                       { return t.mover }
func (t *table) Legal() []env.Action               { return t.menu.list() }
func (t *table) Places() []int                     { return t.places[:t.game.players] }
func (t *table) View(player int) env.View          { return &t.views[:t.game.players][player] }
func (t *table) Observe(dst []float32, player int) { t.views[player].Observe(dst) }
func (t *table) Clone() env.Env                    { return t.game.newTable(&t.state) }
