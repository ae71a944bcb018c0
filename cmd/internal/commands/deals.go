package commands

import (
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/record"
	"github.com/rlcard/rlcard/internal/settings"
	"github.com/rlcard/rlcard/internal/words"
)

// readDeals reads the file of --deals, whose table the flags must not contradict.
func (a *app) readDeals(ctx context.Context, path string, flags *settings.Table) (env.Game, []record.Deals, error) {
	var game env.Game
	var deals []record.Deals
	if err := a.withInput(ctx, path, func(in io.Reader) (err error) {
		game, deals, err = record.ReadDeals(in)
		return err
	}); err != nil {
		return nil, nil, err
	}
	if err := flags.Admit(game.Spec().Table); err != nil {
		return nil, nil, usagef("%s: %w", path, err)
	}
	return game, deals, nil
}

// gameWithDeals is gameFor, for a command that has --deals and --record. With no file of deals, there are none.
func (a *app) gameWithDeals(
	ctx context.Context, dealsPath, recordPath string, flags *settings.Table, names ...string,
) (env.Game, []record.Deals, error) {
	if dealsPath == "" {
		game, err := gameFor(flags, names...)
		return game, nil, err
	}
	if dealsPath != "-" && sameFile(dealsPath, recordPath) {
		return nil, nil, usagef("--record would replace the file of --deals: name another")
	}
	return a.readDeals(ctx, dealsPath, flags)
}

// dealsFlags returns the flags with which another command gets the same deals, and gives bots as long.
func (a *app) dealsFlags(game env.Game, dealsPath string) []string {
	flags, table := []string{"--seed", fmt.Sprint(a.seed)}, game.Spec().Table
	if a.catalog.MoveTimeout != agents.DefaultMoveTimeout {
		flags = append(flags, "--move-timeout", a.catalog.MoveTimeout.String())
	}
	if dealsPath != "" {
		return append(flags, "--deals", dealsPath)
	}
	flags = append(flags, "--game", table.Game)
	for _, name := range slices.Sorted(maps.Keys(table.Options)) {
		if n, ok := table.Options[name].(int); ok {
			flags = append(flags, "--option", fmt.Sprint(name, "=", n))
		} else if list := table.Options.List(name); len(list) > 0 {
			flags = append(flags, "--option", name+"="+strings.Join(list, ","))
		}
	}
	return flags
}

// withinDeals returns how many games to play, given how many the file of --deals is good for.
func (a *app) withinDeals(flag *gameCount, games, most int) int {
	if flag.command.Flags().Changed("games") && games <= most {
		return games
	} else if flag.command.Flags().Changed("games") && most > 0 {
		a.catalog.Notice(fmt.Sprintf("the deals are enough for %s, not %d", words.Plural(most, "game"), games))
	}
	return max(most, 1)
}
