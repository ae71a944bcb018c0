package ruler_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/cards"
	"github.com/rlcard/rlcard/env/ruler"
)

// typed describes a real position, leaving out each optional part by chance.
func typed(spec env.Spec, view *ruler.View, played cards.Counts, round int, rng *env.Rand) ruler.Position {
	p := ruler.Position{Hand: view.Hand(), Reversed: view.Reversed()}
	p.Top, _ = view.Top()
	if round > 0 && (view.Trading() || rng.IntN(2) == 0) {
		p.Title = spec.Titles[view.Seat(view.Player())]
	}
	if p.Title != "" && view.Ranks() > 3 && rng.IntN(2) == 0 { // with fewer ranks, a trade can rule out the guess at who made the top play
		p.Gave, p.Got = view.Gave(), view.Got()
	}
	if rng.IntN(2) == 0 {
		p.Played = played
	}
	if rng.IntN(2) == 0 && !view.Trading() {
		p.CardsLeft = make([]int, spec.Players-1)
		for player := range spec.Players {
			if away := (view.Seat(player) - view.Seat(view.Player()) + spec.Players) % spec.Players; away > 0 {
				if p.CardsLeft[away-1] = view.CardsLeft(player); view.Passed(player) {
					p.Passed = append(p.Passed, away)
				}
			}
		}
	}
	return p
}

func TestEveryRealPositionCanBeTypedAndPlayedOut(t *testing.T) {
	rng := env.NewRand(1)
	for _, options := range []env.Options{
		{"players": 2}, {"players": 3, "ranks": 4}, {}, {"players": 5}, {"players": 7}, {"players": 4, "ranks": 3},
		{"variants": []string{"president"}}, {"decks": 2, "ranks": 5, "variants": []string{"president", "re-enter", "revolution"}},
	} {
		game, err := ruler.Rules().Make(options)
		if err != nil {
			t.Fatal(err)
		}
		for seed := range uint64(2) {
			e, round, played := game.New(), 0, cards.Counts{}
			for e.Reset(seed); e.Player() != env.Nobody; {
				actual := e.View(e.Player()).(*ruler.View)
				p := typed(game.Spec(), actual, played, round, &rng)
				view, _, err := p.View(game, &rng)
				if err != nil {
					t.Fatalf("%+v: %v\n%v", p, err, actual)
				}
				if !slices.Equal(view.Legal(), actual.Legal()) || p.Played == played && p.CardsLeft != nil && view.Unseen() != actual.Unseen() {
					t.Fatalf("%+v became\n%v\nand was\n%v", p, view, actual)
				}
				playOutTyped(t, game, view, &rng)

				move := e.Legal()[rng.IntN(len(e.Legal()))]
				rank, count := ruler.Cards(move)
				played[rank] += uint8(count)
				if result, _ := e.Step(move); result.RoundOver {
					round, played = round+1, cards.Counts{}
				}
			}
		}
	}
}

func playOutTyped(t *testing.T, game env.Game, view *ruler.View, rng *env.Rand) {
	t.Helper()
	e := view.Belief().Sample(rng)
	for player := range view.Players() {
		if hand := e.View(player).(*ruler.View).Hand(); hand.Len() != view.CardsLeft(player) {
			t.Fatalf("a guess at\n%v\nis\n%v", view, e)
		}
	}
	encoder, err := env.MakeEncoder("v3", game)
	if err != nil {
		t.Fatal(err)
	}
	observation := make([]float32, encoder.Encoding().Observation)
	for result := (env.Result{}); !result.RoundOver; {
		encoder.Observe(observation, e.View(e.Player()))
		if slices.ContainsFunc(observation, func(x float32) bool { return math.IsNaN(float64(x)) }) {
			t.Fatalf("a guess at\n%v\nleads to a NaN at\n%v", view, e)
		}
		if result, err = e.Step(e.View(e.Player()).Greedy()); err != nil {
			t.Fatal(err)
		}
	}
}

// The Ruler must have played the aces, but the played cards are drawn without regard to that.
func TestATradeIsPlayedOutWhenItsCardsAreGone(t *testing.T) {
	game, rng := makeGame(t, nil), env.NewRand(1)
	p := ruler.Position{Hand: cards.Counts{cards.Five: 1, cards.Six: 1}, Title: "Ruler", Got: cards.Counts{cards.Ace: 2}, Gave: cards.Counts{1, 1}}
	for range 50 {
		view, _, err := p.View(game, &rng)
		if err != nil {
			t.Fatal(err)
		}
		playOutTyped(t, game, view, &rng)
	}
}

// A request is not held to the tribute's rule, since a saved test may have a made-up trade.
func TestARequestWhoseHandBeliesItsTradeIsPlayedOut(t *testing.T) {
	game, rng := makeGame(t, env.Options{"players": 2, "ranks": 3}), env.NewRand(1)
	view, err := game.ParseView(1, []byte(`{"round":2,"seats":[0,1],"cards_left":[5,6],"hand":["3","3","4","4","4","4"],`+
		`"gave":["2","2"],"got":["3","3"],"top":{"player":0,"action":"3x1"},"passed":[],"finished":[],"history":[{"player":0,"action":"3x1"}]}`))
	if err != nil {
		t.Fatal(err)
	}
	playOutTyped(t, game, view.(*ruler.View), &rng)
}

func TestAHandThatBeliesItsTradeIsRefused(t *testing.T) {
	game, rng := makeGame(t, env.Options{"players": 2, "ranks": 3}), env.NewRand(1)
	twos, threes, fours := cards.Counts{2}, cards.Counts{0, 2}, cards.Counts{0, 0, 2}
	lead := []env.Action{ruler.Play(cards.Two, 1)}
	for _, c := range []struct {
		position ruler.Position
		want     string
	}{
		{ruler.Position{Title: "Peasant", Hand: cards.Counts{0, 1, 1}, Gave: twos, Got: threes}, "you gave your best cards, 2 2, and so kept no 4"},
		{ruler.Position{Hand: cards.Counts{0, 3, 3}, Gave: twos, Got: threes, History: lead}, "you gave your best cards, 2 2, and so kept no 4"},
		{ruler.Position{Hand: cards.Counts{3, 3}, Gave: fours, Got: fours, History: lead}, "you got 4 4, which you neither hold nor have played"},
		{ruler.Position{Title: "Ruler", Hand: cards.Counts{4, 3, 1}, Got: fours}, "you got 4, which you neither hold nor have played"},
	} {
		if _, _, err := c.position.View(game, &rng); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v: got %v, want %q", c.position, err, c.want)
		}
	}
}

func TestPresidentsTitlesAreTaken(t *testing.T) {
	game, rng := makeGame(t, nil), env.NewRand(1)
	for seat, title := range []string{"president", "Vice-President", "vice scum", "SCUM"} {
		view, _, err := ruler.Position{Hand: cards.Counts{1, 1}, Title: title}.View(game, &rng)
		if err != nil || view.Seat(0) != seat {
			t.Errorf("%s is not seat %d: %v\n%v", title, seat, err, view)
		}
	}
}

func TestPositionsThatHouseRulesForbidAreRefused(t *testing.T) {
	game, rng := makeGame(t, env.Options{"variants": []string{"president"}}), env.NewRand(1)
	for want, p := range map[string]ruler.Position{
		"rank 2 clears the trick":        {Top: ruler.Play(cards.Two, 1)},
		"only the house rule revolution": {Reversed: true},
	} {
		p.Hand[cards.Five] = 1
		if _, _, err := p.View(game, &rng); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
