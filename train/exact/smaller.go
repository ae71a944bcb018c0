package exact

import (
	"context"
	"maps"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
)

// Smaller finds a table of the same game at which BestResponse would accept an agent, or reports
// false. It keeps as many of the players as it can, and the lists of choices. The other numbers are at
// their least, but for the one that it can raise to give the most deals.
func Smaller(ctx context.Context, table env.Table, newAgent func(env.Game) (agents.Agent, error)) (best env.Table, found bool) {
	rules, _ := env.Lookup(table.Game) // a game that is not registered has no options
	least, mostDeals := maps.Clone(table.Options), 0
	for _, option := range rules.Options {
		if option.Choices == nil {
			least[option.Name] = option.Min
		}
	}
	fewest, hasPlayers := least["players"].(int)
	for players := table.Options.Int("players"); players >= fewest && !found; players-- {
		if hasPlayers {
			least["players"] = players
		}
		for _, option := range rules.Options {
			options := maps.Clone(least)
			for n := option.Min; n <= option.Max && option.Choices == nil && ctx.Err() == nil; n++ {
				if option.Name != "players" {
					options[option.Name] = n
				}
				game, err := rules.Make(options)
				if err != nil { // too few cards so far
					continue
				}
				deals := countDeals(ctx, game, newAgent)
				if deals > mostDeals {
					best, mostDeals, found = game.Spec().Table, deals, true
				}
				if deals == 0 || option.Name == "players" {
					break
				}
			}
		}
	}
	return best, found
}

// countDeals returns 0 for a table that BestResponse would refuse.
func countDeals(ctx context.Context, game env.Game, newAgent func(env.Game) (agents.Agent, error)) int {
	agent, err := newAgent(game)
	if err != nil {
		return 0
	}
	defer func() { _ = agents.Close(agent) }() // its moves are all made
	deals, err := plan(ctx, game, agent)
	if err != nil {
		return 0
	}
	return len(deals)
}
