// Package heuristic holds a rule-based player for each game. Each gives every legal
// action a score, by rules whose weights are its parameters, and takes the best.
package heuristic

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/rlcard/rlcard/env"
)

// maxWeight bounds a parameter, far past the point where its rule decides alone.
const maxWeight = 1000

// Player chooses a move from a view of its game. It is safe for concurrent use.
type Player interface {
	Choose(env.View) env.Action
	parameters() []parameter
}

type parameter struct {
	name  string
	value *float64
}

var players = map[string]func() Player{"ruler": newRuler, "ladder": newLadder}

// Exists reports whether a game has a player.
func Exists(game string) bool { return players[game] != nil }

// New returns a game's player, with settings such as "lead=2,out=0" in place of its defaults.
func New(game, settings string) (Player, error) {
	if !Exists(game) {
		return nil, fmt.Errorf("the game %s has no heuristic: use greedy, or write a bot", game)
	}
	player := players[game]()
	all := player.parameters()
	var given []int
	for setting := range strings.SplitSeq(settings, ",") {
		if strings.TrimSpace(setting) == "" {
			continue
		}
		name, text, _ := strings.Cut(setting, "=")
		name = strings.TrimSpace(name)
		i := slices.IndexFunc(all, func(p parameter) bool { return strings.EqualFold(p.name, name) })
		value, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
		switch {
		case i < 0:
			return nil, fmt.Errorf("no parameter %.40q in %s, whose defaults are %s", name, game, describe(players[game]()))
		case slices.Contains(given, i):
			return nil, fmt.Errorf("%s is set twice", name)
		case err != nil || math.IsNaN(value) || math.Abs(value) > maxWeight:
			return nil, fmt.Errorf("%s needs a number from -%d to %d, as in %s=%v", name, maxWeight, maxWeight, all[i].name, *all[i].value)
		}
		*all[i].value, given = value, append(given, i)
	}
	return player, nil
}

func describe(player Player) string {
	var settings []string
	for _, p := range player.parameters() {
		settings = append(settings, fmt.Sprint(p.name, "=", *p.value))
	}
	return strings.Join(settings, ",")
}

// best returns the action with the highest score, and of several, the first.
func best(legal []env.Action, score func(env.Action) float64) env.Action {
	choice, highest := legal[0], math.Inf(-1)
	for _, action := range legal {
		if s := score(action); s > highest {
			choice, highest = action, s
		}
	}
	return choice
}
