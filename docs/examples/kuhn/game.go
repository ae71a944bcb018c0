// Package kuhn is Kuhn poker, the worked example of docs/extending.md.
// It uses nothing but the exported API, as a game in another module would.
package kuhn

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rlcard/rlcard/env"
)

// The actions. Facing a bet, Pass folds and Bet calls.
const (
	Pass env.Action = iota
	Bet
)

// MaxChips is the most that a hand can win. Rewards run from -1 to 1, so they are chips divided by it.
const MaxChips = 2

var actionNames = []string{Pass: "pass", Bet: "bet"}

// Rules describes the game, for env.Register.
func Rules() env.Rules {
	return env.Rules{
		Name:  "kuhn",
		Title: "Kuhn poker",
		Text: `Two players each put in a chip and get one card from J, Q and K. In turn they pass or bet
one more chip. Whoever passes after a bet loses the pot. Otherwise the higher card takes it.
`,
		New: func(env.Options) (env.Game, error) { return game{}, nil },
	}
}

// game is the env.Game. A game with options would keep them here.
type game struct{}

func (game) Spec() env.Spec {
	return env.Spec{
		Table:   env.Table{Game: "kuhn", Options: env.Options{}},
		Players: 2, Rounds: 1,
		Encoding: 1, Actions: len(actionNames), Observation: observationSize,
	}
}

func (game) New() env.Env {
	t := new(table)
	t.Reset(0)
	return t
}

func (game) ActionName(a env.Action) string {
	if a != Pass && a != Bet {
		return fmt.Sprintf("#%d", a)
	}
	return actionNames[a]
}

func (game) ParseAction(name string) (env.Action, error) {
	i := slices.Index(actionNames, strings.ToLower(strings.TrimSpace(name)))
	if i < 0 {
		return 0, fmt.Errorf("%.40q is not an action: write pass or bet", name)
	}
	return env.Action(i), nil
}

func (game) Describe(a env.Action) string {
	if a == Bet {
		return "bets"
	}
	return "passes"
}
