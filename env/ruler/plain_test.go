package ruler_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/cards"
)

// plain is a second engine, written for obviousness: it runs the rules top to
// bottom on lists of cards, and asks for each move.
type plain struct {
	players int
	ask     func(player int, legal []string, greedy string, view map[string]any) string

	round            int
	seats            []int
	hands, gave, got [][]int
	passed, finished []int
	top              map[string]any
	history          []map[string]any
}

var rankNames = strings.Fields("2 3 4 5 6 7 8 9 10 J Q K A")

func names(ranks []int) []string {
	list := []string{}
	for _, rank := range slices.Sorted(slices.Values(ranks)) {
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
	return g.ask(player, legal, greedy, map[string]any{
		"round": g.round, "seats": g.seats, "hand": names(g.hands[player]), "cards_left": left, "top": g.top,
		"passed": append([]int{}, slices.Sorted(slices.Values(g.passed))...), "finished": g.finished,
		"gave": names(g.gave[player]), "got": names(g.got[player]), "history": g.history,
	})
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
		g.transfer(pair[1], pair[0], slices.Max(g.hands[pair[1]]))
	}
	for _, pair := range pairs {
		var legal []string
		for _, name := range slices.Compact(names(g.hands[pair[0]])) {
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
	for player := leader; player != owner && len(g.finished) < g.players-1; player = g.after(player) {
		hand := g.hands[player]
		if len(hand) == 0 || slices.Contains(g.passed, player) {
			continue
		}
		var legal []string
		plays := map[string][2]int{}
		if owner >= 0 {
			legal = []string{"pass"}
		}
		for count := 1; count <= 16; count++ {
			for rank, name := range rankNames {
				if (count > topCount || count == topCount && rank > topRank) && count <= len(hand) && held(hand, rank) >= count {
					legal = append(legal, fmt.Sprintf("%sx%d", name, count))
					plays[legal[len(legal)-1]] = [2]int{rank, count}
				}
			}
		}
		greedy := fmt.Sprintf("%sx%d", rankNames[slices.Min(hand)], held(hand, slices.Min(hand)))
		if owner >= 0 {
			greedy = legal[min(1, len(legal)-1)]
		}
		action := g.choose(player, legal, greedy)
		move := map[string]any{"player": player, "action": action}
		if g.history = append(g.history, move); action == "pass" {
			g.passed = append(g.passed, player)
			continue
		}
		owner, g.top, topRank, topCount = player, move, plays[action][0], plays[action][1]
		for range topCount {
			g.remove(player, topRank)
		}
		if len(g.hands[player]) == 0 {
			g.finished = append(g.finished, player)
		}
	}
	return owner
}

// playRound returns each player's points.
func (g *plain) playRound(deck []cards.Card) []float64 {
	g.round++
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

func compare(t *testing.T, game env.Game, rng *env.Rand) {
	var script env.Script
	var result env.Result
	spec, e := game.Spec(), game.New()
	e.Start(script.Record(rng.Uint64()))
	g := plain{players: spec.Players, ask: func(player int, legal []string, greedy string, view map[string]any) string {
		if e.Player() != player || !slices.Equal(env.Names(game, e.Legal()), legal) || game.ActionName(e.View(player).Greedy()) != greedy {
			t.Fatalf("%v: want player %d with %v, and greedy's %s, at\n%v", spec.Table, player, legal, greedy, e)
		}
		if rng.IntN(8) == 0 && canonical(t, e.View(player)) != canonical(t, view) {
			t.Fatalf("%v: the view is\n%s\nwant\n%s", spec.Table, canonical(t, e.View(player)), canonical(t, view))
		}
		i := rng.IntN(len(legal))
		var err error
		if result, err = e.Step(e.Legal()[i]); err != nil {
			t.Fatal(err)
		}
		return legal[i]
	}}
	for player := range spec.Players {
		g.seats = append(g.seats, player)
	}
	for round := range spec.Rounds {
		if points := g.playRound(script.Deals[round]); !slices.Equal(result.Rewards, points) || result.Done != (round == spec.Rounds-1) {
			t.Fatalf("%v: round %d ended with %+v, want %v", spec.Table, round+1, result, points)
		}
	}
}
