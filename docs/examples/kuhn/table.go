package kuhn

import (
	"fmt"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/cards"
)

// betting is all that is public: the moves so far.
type betting struct {
	moves [3]env.Action
	made  int
}

func (b *betting) list() []env.Action { return b.moves[:b.made] }

// player is the mover. Two moves end a hand, unless a bet follows a pass.
func (b *betting) player() int {
	if b.made < 2 || b.made == 2 && b.moves[0] == Pass && b.moves[1] == Bet {
		return b.made % 2
	}
	return env.Nobody
}

var bothActions = []env.Action{Pass, Bet}

func (b *betting) legal() []env.Action {
	if b.player() == env.Nobody {
		return nil
	}
	return bothActions
}

func (b *betting) add(a env.Action) error {
	if b.player() == env.Nobody || a != Pass && a != Bet {
		return fmt.Errorf("%w %s after %v", env.ErrIllegal, game{}.ActionName(a), env.Names(game{}, b.list()))
	}
	b.moves[b.made] = a
	b.made++
	return nil
}

// table is the env.Env. It holds no pointer, so a copy is a clone.
type table struct {
	betting betting
	deck    [3]cards.Card // player 0's card, player 1's, and the one left over

	// What Step and View return lives here, so that they allocate nothing.
	rewards [2]float64
	places  [2]int
	views   [2]view
}

var newDeck = [3]cards.Card{cards.Spade(cards.Jack), cards.Spade(cards.Queen), cards.Spade(cards.King)}

func (t *table) Reset(seed uint64) { t.Start(env.Seeded(seed)) }

func (t *table) Start(chance env.Chance) {
	*t = table{deck: newDeck}
	chance.Deal(t.deck[:])
}

func (t *table) Step(a env.Action) (env.Result, error) {
	if err := t.betting.add(a); err != nil {
		return env.Result{}, err
	}
	if t.Player() != env.Nobody {
		return env.Result{Rewards: t.rewards[:]}, nil
	}
	winner, chips := t.settle()
	t.rewards[winner], t.rewards[1-winner] = chips/MaxChips, -chips/MaxChips
	t.places[1-winner] = 1
	return env.Result{Rewards: t.rewards[:], RoundOver: true, Done: true}, nil
}

// settle returns who has won the finished hand, and how much.
func (t *table) settle() (winner int, chips float64) {
	made := t.betting.made
	before, last := t.betting.moves[made-2], t.betting.moves[made-1]
	if t.deck[1] > t.deck[0] {
		winner = 1
	}
	switch {
	case last == Bet: // a call
		return winner, 2
	case before == Bet: // a fold
		return made % 2, 1
	}
	return winner, 1
}

func (t *table) Player() int         { return t.betting.player() }
func (t *table) Legal() []env.Action { return t.betting.legal() }
func (t *table) Places() []int       { return t.places[:] }
func (t *table) Clone() env.Env      { return new(*t) }

func (t *table) View(player int) env.View {
	t.views[player] = view{player, t.deck[player].Rank(), t.betting}
	return &t.views[player]
}

func (t *table) Observe(dst []float32, player int) { t.View(player).Observe(dst) }

func (t *table) String() string {
	return fmt.Sprintf("%v against %v, after %v", t.deck[0].Rank(), t.deck[1].Rank(), env.Names(game{}, t.betting.list()))
}
