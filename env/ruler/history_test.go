package ruler_test

import (
	"slices"
	"testing"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/cards"
	"github.com/rlcard/rlcard/env/ruler"
)

// typeOut describes a real view as a person would: their hand, the top play, their title and the cards left.
func typeOut(game env.Game, v *ruler.View) ruler.Position {
	p := ruler.Position{Hand: v.Hand(), Reversed: v.Reversed()}
	p.Top, _ = v.Top()
	if round, _ := v.Round(); round > 1 {
		p.Title = game.Spec().Titles[v.Seat(v.Player())]
	}
	var played cards.Counts
	for i, seats := 0, v.Seats(); i < v.Players() && !v.Trading(); i++ {
		player := seats[(v.Seat(v.Player())+i)%v.Players()]
		if played = played.Plus(v.Played(player)); i > 0 {
			p.CardsLeft = append(p.CardsLeft, v.CardsLeft(player))
		}
	}
	p.Played = played
	return p
}

func TestATypedPositionsJSONReadsBack(t *testing.T) {
	t.Parallel()
	for _, options := range []env.Options{
		nil, {"players": 2}, {"players": 7}, {"players": 12},
		{"variants": []string{"president"}}, {"variants": []string{"revolution", "re-enter"}, "players": 6},
	} {
		game, err := ruler.Rules().Make(options)
		if err != nil {
			t.Fatal(err)
		}
		e, rng, tried, failed := game.New(), env.NewRand(1), 0, 0
		for ; tried < 60; _, _ = e.Step(e.View(e.Player()).Greedy()) {
			if e.Player() == env.Nobody {
				e.Reset(rng.Uint64())
			}
			if len(e.Legal()) == 1 || rng.IntN(8) > 0 {
				continue
			}
			typed, _, err := typeOut(game, e.View(e.Player()).(*ruler.View)).View(game, &rng)
			if err != nil {
				t.Fatal(err)
			}
			tried++
			data, err := typed.MarshalJSON()
			if err != nil {
				failed++
				continue
			}
			read, err := game.ParseView(0, data)
			if err != nil {
				t.Fatalf("%v in %s", err, data)
			}
			if v := read.(*ruler.View); v.Hand() != typed.Hand() || v.Unseen() != typed.Unseen() || !slices.Equal(v.Legal(), typed.Legal()) {
				t.Fatalf("%v became %v", typed, v)
			}
		}
		if failed > 2 { // the top play goes to the nearest player who can have made it, which is sometimes impossible
			t.Errorf("%v: no history for %d of %d positions", game.Spec().Table, failed, tried)
		}
	}
}
