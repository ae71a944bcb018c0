package ruler

import (
	"fmt"
	"strings"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/cards"
)

// state is a whole position, as a plain value.
type state struct {
	public
	private [maxPlayers]private // by player
	chance  env.Chance
}

// table is the env.Env: a state, and the buffers that let it step without allocating.
type table struct {
	state
	game    *game
	history []move
	actions []env.Action // the mover's
	views   []View

	points, zeros [maxPlayers]float64
	places        [maxPlayers]int
	deck          [maxCopies * cards.Ranks]cards.Card
}

func (g *game) newTable(s state) *table {
	t := &table{
		state:   s,
		game:    g,
		history: make([]move, 0, len(g.deck)*g.players), // at worst, all the others pass on each card
		actions: make([]env.Action, 0, g.actions()),
		views:   make([]View, g.players),
	}
	for player := range t.views {
		t.views[player] = View{g, player, &t.public, &t.private[player], &t.history, &t.actions}
	}
	t.listActions()
	return t
}

func (t *table) Reset(seed uint64) { t.Start(env.Seeded(seed)) }

func (t *table) Start(chance env.Chance) {
	var playerAt [maxPlayers]uint8
	for s := range t.game.players {
		playerAt[s] = uint8(s)
	}
	t.chance = chance
	t.deal(0, playerAt)
	t.listActions()
}

// deal starts a round, and has the tribute paid.
func (t *table) deal(round int, playerAt [maxPlayers]uint8) {
	g := t.game
	t.begin(g, round, playerAt)
	t.history = t.history[:0]
	deck := t.deck[:copy(t.deck[:], g.deck)]
	t.chance.Deal(deck)
	for s := range g.players {
		own := t.at(s)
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
			t.hand(trade.low, highest(t.at(trade.low).hand.AtLeast(1)))
		}
	}
}

func (s *state) at(seat int) *private { return &s.private[s.playerAt[seat]] }

// hand moves a card from a seat to its trading partner.
func (t *table) hand(seat int, rank cards.Rank) {
	from, to := t.at(seat), t.at(t.game.partner(seat))
	from.hand[rank]--
	from.gave[rank]++
	to.hand[rank]++
	to.got[rank]++
}

func (t *table) Step(a env.Action) (env.Result, error) {
	g := t.game
	if t.turn == env.Nobody || !t.allows(g, &t.at(t.turn).hand, a) {
		return env.Result{}, t.illegal(a)
	}
	result := env.Result{Rewards: t.zeros[:g.players]}
	if rank, count := Cards(a); t.trading(g) {
		t.hand(t.turn, rank)
		t.give(g)
	} else {
		t.at(t.turn).hand[rank] -= uint8(count)
		t.history = append(t.history, move{t.playerAt[t.turn], uint8(a)})
		t.play(g, a)
		if t.turn == env.Nobody {
			result = t.endRound()
		}
	}
	t.listActions()
	return result, nil
}

func (t *table) illegal(a env.Action) error {
	if t.turn == env.Nobody {
		return fmt.Errorf("%w %s: the game is over", env.ErrIllegal, t.game.ActionName(a))
	}
	return fmt.Errorf("%w %s: player %d may choose from %s", env.ErrIllegal,
		t.game.ActionName(a), t.Player(), strings.Join(env.Names(t.game, t.actions), " "))
}

// endRound pays everyone, and reseats them for the next round if there is one.
func (t *table) endRound() env.Result {
	g := t.game
	var order [maxPlayers]uint8
	for place, seat := range t.finished[:g.players] {
		player := t.playerAt[seat]
		order[place], t.places[player] = player, place
		_, t.points[player] = g.title(place)
	}
	done := t.round == g.rounds-1
	if !done {
		t.deal(t.round+1, order)
	}
	return env.Result{Rewards: t.points[:g.players], RoundOver: true, Done: done}
}

func (t *table) listActions() {
	t.actions = t.actions[:0]
	if t.turn != env.Nobody {
		t.actions = t.legal(t.actions, t.game, &t.at(t.turn).hand)
	}
}

func (p *public) mover() int {
	if p.turn == env.Nobody {
		return env.Nobody
	}
	return int(p.playerAt[p.turn])
}

func (t *table) Player() int                       { return t.mover() }
func (t *table) Legal() []env.Action               { return t.actions }
func (t *table) Places() []int                     { return t.places[:t.game.players] }
func (t *table) View(player int) env.View          { return &t.views[player] }
func (t *table) Observe(dst []float32, player int) { t.views[player].Observe(dst) }

func (t *table) Clone() env.Env {
	clone := t.game.newTable(t.state)
	clone.history = append(clone.history, t.history...)
	return clone
}
