package commands

import (
	"context"

	"github.com/rlcard/rlcard/cmd/internal/games"
	"github.com/rlcard/rlcard/cmd/internal/terminal"
	"github.com/rlcard/rlcard/env"
)

// adviseLive follows a game. With --json each advice is a line of JSON, and the dialogue goes to standard error.
func (a *app) adviseLive(ctx context.Context, o *adviseOptions) error {
	game, err := gameFor(o.table, o.agent)
	if err != nil {
		return err
	}
	presenter := games.Lookup(game.Spec().Table.Game)
	allowed := []string{"cards", "round"}
	if o.typed.History != nil {
		allowed = presenter.PositionFlags
	}
	switch flag := o.typed.stray(allowed...); {
	case presenter.Follow == nil:
		return usagef("--live cannot follow a game of %s: ask about one position at a time", game.Spec().Table.Game)
	case o.request != "" || o.test.path != "":
		return usagef("--live follows a game as you type it, so drop --request and --save")
	case flag != "":
		return usagef("--live starts at a deal, or after a --history, so drop --%s", flag)
	}
	agent, err := a.advisingAgent(game, o)
	if err != nil {
		return err
	}
	defer lineup{agent}.close()

	start := func(first bool) (games.Follower, error) {
		position := &o.typed.Position
		if !first {
			position = new(games.Position)
		}
		follower, err := presenter.Follow(position, game)
		if err != nil {
			return nil, usagef("impossible position: %w", err)
		}
		return follower, nil
	}
	advise := func(view env.View) error {
		result, err := a.consult(ctx, o, game, agent, []env.View{view})
		if err != nil {
			return err
		}
		return a.print(result, func(p *page) {
			p.line("")
			result.showFigures(p, game)
			p.line("")
		})
	}
	out := a.out
	if a.json {
		out = a.err
	}
	return stoppedByKey(terminal.Follow(ctx, terminal.Live{Start: start, Advise: advise}, a.terminalOn(out)))
}
