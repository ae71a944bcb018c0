package solver

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/cards"
	"github.com/rlcard/rlcard/env/ruler"
)

var effort = flag.Int("effort", 1, "multiplies the random positions that are held against plain minimax")

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func counts(text string) (hand cards.Counts) {
	for name := range strings.FieldsSeq(text) {
		hand[must(cards.ParseRank(name))]++
	}
	return hand
}

func opening(decks, ranks int) Opening {
	return must(OpeningOf(must(ruler.Rules().Make(env.Options{"players": 2, "decks": decks, "ranks": ranks}))))
}

// eachPair visits every two hands that one deck of some ranks can give, however many cards are gone.
func eachPair(ranks int, p Position, visit func(Position)) {
	if ranks == 0 {
		if p.Hand.Len() > 0 && p.Other.Len() > 0 {
			visit(p)
		}
		return
	}
	for mine := range uint8(cards.Suits + 1) {
		for theirs := range cards.Suits + 1 - mine {
			p.Hand[ranks-1], p.Other[ranks-1] = mine, theirs
			eachPair(ranks-1, p, visit)
		}
	}
}

func checkWins(t *testing.T, s *Solver, memo plain, p Position) bool {
	want := memo.wins(p.Hand, p.Other, p.Top)
	if got := must(s.Wins(t.Context(), p)); got != want {
		t.Fatalf("%v against %v, over action %d: wins is %t, and minimax says %t", p.Hand, p.Other, p.Top, got, want)
	}
	return want
}

func TestEveryPositionOfFourRanks(t *testing.T) {
	s, memo := New(Options{}), plain{}
	eachPair(4, Position{}, func(p Position) {
		checkWins(t, s, memo, p)
		for rank := range cards.Rank(4) {
			for count := 1; count <= cards.Suits-int(p.Hand[rank]+p.Other[rank]); count++ {
				p.Top = ruler.Play(rank, count)
				checkWins(t, s, memo, p)
			}
		}
	})
}

// Bounds settle most random positions, so this test also checks every position
// on minimax's way from those that they leave open.
func TestRandomPositions(t *testing.T) {
	for _, table := range []struct{ decks, ranks, cards, positions int }{
		{1, 13, 9, 20}, {1, 7, 12, 20}, {2, 5, 14, 20}, {3, 4, 16, 20}, {4, 3, 22, 10},
	} {
		t.Run(fmt.Sprint(table), func(t *testing.T) {
			rng, checked := env.NewRand(1), 0
			solvers := []*Solver{New(Options{}), New(Options{Memory: 1 << 10})}
			deck := cards.Deck(table.decks, table.ranks)
			for found := 0; found < table.positions**effort; {
				var p Position
				env.Shuffle(deck, &rng)
				for i := range table.cards {
					p.Hand[deck[i].Rank()]++
				}
				for i := range table.cards - rng.IntN(4) {
					p.Other[deck[len(deck)-1-i].Rank()]++
				}
				if rng.IntN(2) == 0 {
					p.Top = ruler.Play(cards.Rank(rng.IntN(table.ranks)), 1+rng.IntN(2*table.decks))
				}
				if !isOpen(p) {
					continue
				}
				found++
				memo := plain{}
				memo.wins(p.Hand, p.Other, p.Top)
				for seen := range memo {
					checkWins(t, solvers[found%2], memo, Position{Hand: seen.hand, Other: seen.other, Top: seen.top})
				}
				checked += len(memo)
			}
			t.Log(checked, "positions")
		})
	}
}

func isOpen(p Position) bool {
	mover, other := newHand(p.Hand), newHand(p.Other)
	o := boundsOf(&mover, &other, p.Top)
	return !o.won() && !o.lost()
}

func TestSixteenOfAKind(t *testing.T) {
	s, memo := New(Options{}), plain{}
	for top := range 17 {
		p := Position{Hand: cards.Counts{16, 1, 0, 2}, Other: cards.Counts{0, 1, 16}}
		if top > 0 {
			p.Top = ruler.Play(cards.Ace, top)
		}
		checkWins(t, s, memo, p)
		p.Hand, p.Other = p.Other, p.Hand
		checkWins(t, s, memo, p)
	}
}

// referee is a memoised minimax over the real environment.
type referee map[string]bool

// winning lists the mover's actions after which they go out before their one opponent.
func (memo referee) winning(e env.Env, most int) (actions []env.Action) {
	for _, a := range e.Legal() {
		next := e.Clone()
		if must(next.Step(a)).RoundOver || memo.wins(next) == (next.Player() == e.Player()) {
			if actions = append(actions, a); len(actions) == most {
				break
			}
		}
	}
	return actions
}

func (memo referee) wins(e env.Env) bool {
	view := e.View(e.Player()).(*ruler.View)
	top, owner := view.Top()
	hand, unseen := view.Hand(), view.Unseen()
	key := slices.Concat(hand[:], unseen[:], []byte{byte(top), byte(owner), byte(e.Player()), byte(view.Order().Strength(0))})
	for player := range view.Players() {
		if view.Passed(player) {
			key = append(key, byte(player))
		}
	}
	if view.Trading() {
		key = append(key, 'T')
	}
	won, known := memo[string(key)]
	if !known {
		won = memo.winning(e, 1) != nil
		memo[string(key)] = won
	}
	return won
}

func TestWinningAgreesWithTheEnvironment(t *testing.T) {
	t.Parallel()
	s, met := New(Options{}), map[string]int{}
	for _, table := range [][3]int{{2, 1, 3}, {3, 1, 4}, {4, 1, 5}, {6, 2, 3}} {
		agreeWithTheEnvironment(t, s, table, nil, 15**effort, met)
	}
	if len(met) < 6 {
		t.Errorf("the games missed a kind of trade or third player's trick: %v", met)
	}
}

func TestWinningAgreesUnderEveryMixOfHouseRules(t *testing.T) {
	t.Parallel()
	s, met := New(Options{Memory: 1 << 16}), map[string]int{}
	for mix := 1; mix < 64; mix++ {
		var variants []string
		for i, name := range strings.Fields("twos-high same-size top-clears equal-skips re-enter revolution") {
			if mix>>i&1 == 1 {
				variants = append(variants, name)
			}
		}
		for _, table := range [][3]int{{2, 1, 3}, {2, 2, 2}, {3, 1, 5}, {4, 2, 3}} {
			agreeWithTheEnvironment(t, s, table, variants, *effort, met)
		}
	}
	if len(met) < 7 {
		t.Errorf("the games missed a kind of trade or third player's trick: %v", met)
	}
}

// agreeWithTheEnvironment plays random games at a table of players, decks and ranks, and counts the kinds of position met.
func agreeWithTheEnvironment(t *testing.T, s *Solver, table [3]int, variants []string, games int, met map[string]int) {
	e := must(ruler.Rules().Make(env.Options{"players": table[0], "decks": table[1], "ranks": table[2], "rounds": 2, "variants": variants})).New()
	rng := env.NewRand(env.Stream(1, fmt.Sprint(variants)))
	for range games {
		e.Reset(rng.Uint64())
		for memo := (referee{}); e.Player() != env.Nobody; {
			view, holders := e.View(e.Player()).(*ruler.View), 0
			for player := range view.Players() {
				holders += min(view.CardsLeft(player), 1)
				if _, ok := PositionOf(e.View(player)); ok && player != e.Player() {
					t.Fatalf("player %d has a position out of turn:\n%v", player, e)
				}
			}
			p, ok := PositionOf(view)
			if ok != (holders == 2) {
				t.Fatalf("PositionOf reports %t:\n%v", ok, e)
			}
			if ok {
				want := memo.winning(e, -1)
				if got := must(s.Winning(t.Context(), p)); !slices.Equal(got, want) {
					t.Fatalf("%v: winning actions are %v, want %v:\n%v", variants, got, want, e)
				}
				met[fmt.Sprint(p.Gifts, p.orphan, p.otherPassed, p.inherits)]++
			}
			if must(e.Step(e.Legal()[rng.IntN(len(e.Legal()))])).RoundOver {
				clear(memo) // the seats change
			}
		}
	}
}

func TestTally(t *testing.T) {
	s := New(Options{})
	for ranks, want := range map[int]string{2: "54/70 0.542857 5", 3: "906/924 0.961039 19", 4: "11363/12870 0.765812 85"} {
		o := opening(1, ranks)
		tally := must(s.Tally(t.Context(), o))
		if got := fmt.Sprintf("%v/%v %.6f %d", tally.Won, tally.Deals, tally.Value(), o.Positions()); got != want {
			t.Errorf("%d ranks: got %s, want %s", ranks, got, want)
		}
	}
}

func TestSamplesAgreeWithTheTally(t *testing.T) {
	const samples = 4000
	s, rng := New(Options{}), env.NewRand(1)
	for _, o := range []Opening{opening(1, 7), opening(2, 4), opening(3, 3), opening(4, 3)} {
		score := 0.0
		for range samples {
			if score--; must(s.Wins(t.Context(), o.Sample(&rng))) {
				score += 2
			}
		}
		want := must(s.Tally(t.Context(), o)).Value()
		if got := score / samples; math.Abs(got-want) > 4*math.Sqrt((1-want*want)/samples) {
			t.Errorf("%+v: samples give %.3f, and the tally %.3f", o, got, want)
		}
	}
}

func TestBudgetRepeats(t *testing.T) {
	options := Options{Memory: 1 << 12, Budget: 300}
	used, unlimited, rng, o := New(options), New(Options{}), env.NewRand(1), opening(1, 9)
	gaveUp := 0
	for range 300 { // enough for the cache's age to wrap
		p := o.Sample(&rng)
		fresh := New(options)
		_, want := fresh.Wins(t.Context(), p)
		for range 2 {
			won, err := used.Wins(t.Context(), p)
			if !errors.Is(err, want) || used.examined != fresh.examined {
				t.Fatalf("a used solver examined %d (%v), and a fresh one %d (%v)", used.examined, err, fresh.examined, want)
			}
			if errors.Is(err, ErrBudget) {
				gaveUp++
			} else if won != must(unlimited.Wins(t.Context(), p)) {
				t.Fatalf("the budget changed the answer for %v", p.Hand)
			}
		}
	}
	if gaveUp == 0 {
		t.Error("the budget never ran out")
	}
}

// fuse is a context that ends after it has been consulted a number of times.
type fuse struct {
	context.Context
	left int
}

func (f *fuse) Err() error {
	if f.left--; f.left < 0 {
		return context.Canceled
	}
	return nil
}

func TestCancellingLeavesTheSolverSound(t *testing.T) {
	s, reference, rng, o := New(Options{}), New(Options{}), env.NewRand(1), opening(1, 12)
	for cancelled := 0; cancelled < 5; {
		p := o.Sample(&rng)
		if _, err := s.Wins(&fuse{t.Context(), 1}, p); errors.Is(err, context.Canceled) {
			cancelled++
			if must(s.Wins(t.Context(), p)) != must(reference.Wins(t.Context(), p)) {
				t.Fatalf("cancelling changed the answer for %v", p.Hand)
			}
		}
	}
	if _, err := s.Tally(&fuse{t.Context(), 100}, opening(4, 13)); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled tally gave error %v", err)
	}
}

func TestRefusals(t *testing.T) {
	two, three := counts("2 2"), counts("3")
	for want, p := range map[string]Position{
		"round is over":       {Hand: two},
		"above the ace":       {Hand: cards.Counts{13: 1}, Other: three},
		"17 cards of rank 2":  {Hand: two, Other: cards.Counts{15}},
		"play to beat":        {Hand: two, Other: three, Top: ruler.Play(cards.Ace, 0)},
		"1 to 16 cards":       {Hand: two, Other: three, Top: ruler.Play(0, 17)},
		"up to 2 gifts":       {Hand: two, Other: three, Gifts: 3},
		"leave a card":        {Hand: two, Other: three, Gifts: 2},
		"before the first le": {Hand: two, Other: three, Gifts: 1, Top: ruler.Play(0, 1)},
	} {
		if _, err := New(Options{Memory: 1}).Winning(t.Context(), p); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got error %v, want one with %q", err, want)
		}
	}
	if _, err := OpeningOf(must(ruler.Rules().Make(nil))); err == nil {
		t.Error("a table of four has an opening")
	}
}
