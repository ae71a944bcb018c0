package ruler_test

import (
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
	observation := make([]float32, game.Spec().Observation)
	for result := (env.Result{}); !result.RoundOver; {
		e.Observe(observation, e.Player())
		var err error
		if result, err = e.Step(e.View(e.Player()).Greedy()); err != nil {
			t.Fatal(err)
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
