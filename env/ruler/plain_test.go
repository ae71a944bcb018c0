package ruler_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/cards"
	"github.com/rlcard/rlcard/env/ruler"
)

// plain is a second engine, written for obviousness: it runs the rules top to
// bottom on lists of cards, and asks for each move.
type plain struct {
	players, ranks int
	rules          []string
	reversed       bool
	effect         ruler.Effect
	ask            func(player int, legal []string, greedy string, view map[string]any) string

	round            int
	seats            []int
	hands, gave, got [][]int
	passed, finished []int
	top              map[string]any
	history          []map[string]any
}

var rankNames = strings.Fields("2 3 4 5 6 7 8 9 10 J Q K A")

func (g *plain) has(rule string) bool { return slices.Contains(g.rules, rule) }

// order lists the table's ranks, weakest first.
func (g *plain) order(reversed bool) []int {
	order := []int{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12}
	if g.has("twos-high") {
		order = append(order[1:], 0)
	}
	if order = order[:g.ranks]; reversed {
		slices.Reverse(order)
	}
	return order
}

func (g *plain) sorted(ranks []int, reversed bool) []int {
	order := g.order(reversed)
	return slices.SortedFunc(slices.Values(ranks), func(a, b int) int { return slices.Index(order, a) - slices.Index(order, b) })
}

func (g *plain) names(ranks []int) []string {
	list := []string{}
	for _, rank := range g.sorted(ranks, false) {
		list = append(list, rankNames[rank])
	}
	return list
}

func held(hand []int, rank int) int {
	return len(hand) - len(slices.DeleteFunc(slices.Clone(hand), func(r int) bool { return r == rank }))
}

func (g *plain) choose(player int, legal []string, greedy string) string {
	var left []int
	for _, hand := range g.hands {
		left = append(left, len(hand))
	}
	view := map[string]any{
		"round": g.round, "seats": g.seats, "hand": g.names(g.hands[player]), "cards_left": left, "top": g.top,
		"passed": append([]int{}, slices.Sorted(slices.Values(g.passed))...), "finished": g.finished,
		"gave": g.names(g.gave[player]), "got": g.names(g.got[player]), "history": g.history,
	}
	if g.has("revolution") {
		view["reversed"] = g.reversed
	}
	defer func() { g.effect = ruler.Effect{Skipped: env.Nobody} }()
	return g.ask(player, legal, greedy, view)
}

func (g *plain) remove(player, rank int) {
	i := slices.Index(g.hands[player], rank)
	g.hands[player] = slices.Delete(g.hands[player], i, i+1)
}

func (g *plain) transfer(from, to, rank int) {
	g.remove(from, rank)
	g.hands[to], g.gave[from], g.got[to] = append(g.hands[to], rank), append(g.gave[from], rank), append(g.got[to], rank)
}

func (g *plain) trade() {
	pairs := [][2]int{{g.seats[0], g.seats[g.players-1]}, {g.seats[0], g.seats[g.players-1]}}
	if g.players >= 4 {
		pairs = append(pairs, [2]int{g.seats[1], g.seats[g.players-2]})
	}
	for _, pair := range pairs {
		g.transfer(pair[1], pair[0], g.sorted(g.hands[pair[1]], true)[0])
	}
	for _, pair := range pairs {
		var legal []string
		for _, name := range slices.Compact(g.names(g.hands[pair[0]])) {
			legal = append(legal, "give:"+name)
		}
		gift := strings.TrimPrefix(g.choose(pair[0], legal, legal[0]), "give:")
		g.transfer(pair[0], pair[1], slices.Index(rankNames, gift))
	}
}

func (g *plain) after(player int) int { return g.seats[(slices.Index(g.seats, player)+1)%g.players] }

// trick plays one trick, or as much as the round lasts, and returns who owns its top play.
func (g *plain) trick(leader int) (owner int) {
	g.passed, g.top = nil, nil
	owner, topRank, topCount := -1, 0, 0
	for queue := []int{leader}; len(queue) > 0 && len(g.finished) < g.players-1; {
		player, order := queue[0], g.order(g.reversed)
		hand := g.hands[player]
		var legal []string
		plays := map[string][2]int{}
		if owner >= 0 {
			legal = []string{"pass"}
		}
		for count := 1; count <= min(len(hand), 16); count++ {
			for strength, rank := range order {
				beats := count > topCount && !g.has("same-size") ||
					count == topCount && (strength > slices.Index(order, topRank) || rank == topRank && g.has("equal-skips"))
				if (owner < 0 || beats) && held(hand, rank) >= count {
					legal = append(legal, fmt.Sprintf("%sx%d", rankNames[rank], count))
					plays[legal[len(legal)-1]] = [2]int{rank, count}
				}
			}
		}
		weakest := g.sorted(hand, g.reversed)[0]
		greedy := fmt.Sprintf("%sx%d", rankNames[weakest], held(hand, weakest))
		if owner >= 0 {
			greedy = legal[min(1, len(legal)-1)]
		}
		action := g.choose(player, legal, greedy)
		move := map[string]any{"player": player, "action": action}
		if g.history, queue = append(g.history, move), queue[1:]; action == "pass" {
			if !g.has("re-enter") {
				g.passed = append(g.passed, player)
			}
			continue
		}
		equal := owner >= 0 && action == g.top["action"]
		owner, g.top, topRank, topCount, queue = player, move, plays[action][0], plays[action][1], nil
		for range topCount {
			g.remove(player, topRank)
		}
		if len(g.hands[player]) == 0 {
			g.finished = append(g.finished, player)
		}
		for other := g.after(player); other != player; other = g.after(other) {
			if len(g.hands[other]) > 0 && !slices.Contains(g.passed, other) {
				queue = append(queue, other)
			}
		}
		if g.has("top-clears") && topRank == order[len(order)-1] {
			queue, g.effect.Cleared = nil, true
		}
		if equal && len(queue) > 0 {
			queue, g.effect.Skipped = queue[1:], queue[0]
		}
		if g.has("revolution") && topCount >= 4 {
			g.reversed, g.effect.Reversed = !g.reversed, true
		}
	}
	return owner
}

// playRound returns each player's points.
func (g *plain) playRound(deck []cards.Card) []float64 {
	g.round++
	g.reversed, g.effect = false, ruler.Effect{Skipped: env.Nobody}
	g.hands, g.gave, g.got = make([][]int, g.players), make([][]int, g.players), make([][]int, g.players)
	g.passed, g.finished, g.top, g.history = nil, []int{}, nil, []map[string]any{}
	for i, card := range deck {
		player := g.seats[i%g.players]
		g.hands[player] = append(g.hands[player], int(card.Rank()))
	}
	if g.round > 1 {
		g.trade()
	}
	for leader := g.seats[0]; len(g.finished) < g.players-1; {
		leader = g.trick(leader)
		for len(g.hands[leader]) == 0 {
			leader = g.after(leader)
		}
	}
	g.seats = append(g.finished, slices.IndexFunc(g.hands, func(hand []int) bool { return len(hand) > 0 }))
	points := make([]float64, g.players)
	if g.players >= 4 {
		points[g.seats[1]], points[g.seats[g.players-2]] = 0.5, -0.5
	}
	points[g.seats[0]], points[g.seats[g.players-1]] = 1, -1
	return points
}

func canonical(t *testing.T, value any) string {
	var generic any
	data, err := json.Marshal(value)
	if err != nil || json.Unmarshal(data, &generic) != nil {
		t.Fatal(err)
	}
	return fmt.Sprint(generic)
}

func TestTheEngineAgreesWithAPlainOne(t *testing.T) {
	t.Parallel()
	rng := env.NewRand(1)
	for players := 2; players <= 20; players++ {
		for decks := 1; decks <= 4; decks++ {
			if fewest := max(2, (3*players+4*decks-1)/(4*decks)); fewest <= 13 {
				ranks := fewest + rng.IntN(14-fewest)
				compare(t, makeGame(t, env.Options{"players": players, "decks": decks, "ranks": ranks, "rounds": 2 + rng.IntN(2)}), &rng)
			}
		}
	}
}

func TestEachMixOfHouseRulesAgreesWithThePlainEngine(t *testing.T) {
	t.Parallel()
	rng := env.NewRand(1)
	for _, mix := range mixes() {
		for _, table := range [][3]int{{2, 2, 3}, {3, 3, 4}, {4, 1, 13}, {7, 4, 5}} {
			compare(t, makeGame(t, env.Options{"players": table[0], "decks": table[1], "ranks": table[2], "rounds": 2, "variants": mix}), &rng)
		}
	}
}

func compare(t *testing.T, game env.Game, rng *env.Rand) {
	var script env.Script
	var result env.Result
	spec, e := game.Spec(), game.New()
	e.Start(script.Record(rng.Uint64()))
	g := plain{players: spec.Players, ranks: spec.Table.Options.Int("ranks"), rules: spec.Table.Options.List("variants")}
	g.ask = func(player int, legal []string, greedy string, view map[string]any) string {
		if e.Player() != player || !slices.Equal(env.Names(game, e.Legal()), legal) || game.ActionName(e.View(player).Greedy()) != greedy {
			t.Fatalf("%v: want player %d with %v, and greedy's %s, at\n%v", spec.Table, player, legal, greedy, e)
		}
		if effect := e.View(player).(*ruler.View).Effect(); effect != g.effect {
			t.Fatalf("%v: the effect is %+v, want %+v, at\n%v", spec.Table, effect, g.effect, e)
		}
		if rng.IntN(2*spec.Players) == 0 && canonical(t, e.View(player)) != canonical(t, view) {
			t.Fatalf("%v: the view is\n%s\nwant\n%s", spec.Table, canonical(t, e.View(player)), canonical(t, view))
		}
		i := rng.IntN(len(legal))
		var err error
		if result, err = e.Step(e.Legal()[i]); err != nil {
			t.Fatal(err)
		}
		return legal[i]
	}
	for player := range spec.Players {
		g.seats = append(g.seats, player)
	}
	for round := range spec.Rounds {
		if points := g.playRound(script.Deals[round]); !slices.Equal(result.Rewards, points) || result.Done != (round == spec.Rounds-1) {
			t.Fatalf("%v: round %d ended with %+v, want %v", spec.Table, round+1, result, points)
		}
	}
}
