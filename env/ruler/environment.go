package ruler

import (
	"slices"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/cards"
	"github.com/rlcard/rlcard/env/internal/common"
)

// state is a whole position, as a plain value.
type state struct {
	public
	private [maxPlayers]private // by player
	chance  env.Chance
}

// environment is the env.Env: a state, and the buffers that let it step without allocating.
type environment struct {
	state
	game    *game
	history []move
	actions actionList
	views   []View
	cache   evidenceCache

	points, zeros [maxPlayers]float64
	places        [maxPlayers]int
	deck          [maxCopies * cards.Ranks]cards.Card
}

func (g *game) newEnvironment(s state) *environment {
	e := &environment{
		state:   s,
		game:    g,
		history: make([]move, 0, len(g.deck)*g.players), // at worst, all the others pass on each card
		views:   make([]View, g.players),
	}
	for player := range e.views {
		e.views[player] = View{g, player, &e.public, &e.private[player], &e.history, &e.actions, &e.cache}
	}
	e.listActions()
	return e
}

func (e *environment) Reset(seed uint64) { e.Start(env.Seeded(seed)) }

func (e *environment) Start(chance env.Chance) {
	var playerAt [maxPlayers]uint8
	for s := range e.game.players {
		playerAt[s] = uint8(s)
	}
	e.chance = chance
	e.deal(0, playerAt)
	e.listActions()
}

// deal starts a round, and has the tribute paid.
func (e *environment) deal(round int, playerAt [maxPlayers]uint8) {
	g := e.game
	e.begin(g, round, playerAt)
	e.history, e.cache.deal = e.history[:0], e.cache.deal+1
	deck := e.deck[:copy(e.deck[:], g.deck)]
	e.chance.Deal(deck)
	for s := range g.players {
		own := e.at(s)
		*own = private{}
		for i := s; i < len(deck); i += g.players {
			own.hand[deck[i].Rank()]++
		}
	}
	if round == 0 {
		return
	}
	for _, trade := range g.trades {
		for range trade.cards {
			e.transfer(trade.low, g.order.strongest(&e.at(trade.low).hand))
		}
	}
}

func (s *state) at(seat int) *private { return &s.private[s.playerAt[seat]] }

// transfer moves a card from a seat to its trading partner.
func (e *environment) transfer(seat int, rank cards.Rank) {
	from, to := e.at(seat), e.at(e.game.partner(seat))
	from.hand[rank]--
	from.gave[rank]++
	to.hand[rank]++
	to.got[rank]++
}

func (e *environment) Step(a env.Action) (env.Result, error) {
	g := e.game
	if e.turn == env.Nobody || g.house == 0 && !e.inventorAllows(g, &e.at(e.turn).hand, a) || g.house != 0 && !slices.Contains(e.Legal(), a) {
		return env.Result{}, common.Illegal(e.game, e, a)
	}
	result := env.Result{Rewards: e.zeros[:g.players]}
	if rank, count := Cards(a); e.trading(g) {
		e.transfer(e.turn, rank)
		e.give(g)
	} else {
		e.at(e.turn).hand[rank] -= uint8(count)
		e.history = append(e.history, move{e.playerAt[e.turn], uint8(a)})
		e.play(g, a)
		if e.turn == env.Nobody {
			result = e.endRound()
		}
	}
	e.listActions()
	return result, nil
}

// endRound pays everyone, and reseats them for the next round if there is one.
func (e *environment) endRound() env.Result {
	g := e.game
	var order [maxPlayers]uint8
	for place, seat := range e.finished[:g.players] {
		player := e.playerAt[seat]
		order[place], e.places[player] = player, place
		_, e.points[player] = g.title(place)
	}
	done := e.round == g.rounds-1
	if !done {
		e.deal(e.round+1, order)
	}
	return env.Result{Rewards: e.points[:g.players], RoundOver: true, Done: done}
}

func (e *environment) listActions() {
	e.actions.size = 0
	if e.turn != env.Nobody {
		e.actions.fill(e.game, &e.public, &e.at(e.turn).hand)
	}
}

func (p *public) mover() int {
	if p.turn == env.Nobody {
		return env.Nobody
	}
	return int(p.playerAt[p.turn])
}

func (e *environment) Player() int                       { return e.mover() }
func (e *environment) Legal() []env.Action               { return e.actions.list() }
func (e *environment) Places() []int                     { return e.places[:e.game.players] }
func (e *environment) View(player int) env.View          { return &e.views[player] }
func (e *environment) Observe(dst []float32, player int) { e.views[player].Observe(dst) }

func (e *environment) Clone() env.Env {
	clone := e.game.newEnvironment(e.state)
	clone.history = append(clone.history, e.history...)
	return clone
}

// PaysOnlyAtRoundEnd spares whoever plays many tables from reading the rewards of every step.
func (*environment) PaysOnlyAtRoundEnd() {}
