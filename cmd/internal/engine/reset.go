package engine

import (
	"context"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/record"
)

// reset deals at every table, or at those of a mask. If it refuses the request, no table changes.
func (v *vectorEnv) reset(ctx context.Context, r *request) error {
	for name, given := range map[string]int{"seeds": len(r.Seeds), "seats": len(r.Seats), "mask entries": len(r.Mask)} {
		if given != 0 && given != len(v.all) {
			return usagef("there are %d %s for %d tables: give one for each", given, name, len(v.all))
		}
	}
	for _, seat := range r.Seats {
		if err := v.checkSeat(&seat); err != nil {
			return err
		}
	}
	chosen, err := record.ParseDeals(v.game, r.Deals)
	if err != nil {
		return usageError{err}
	}
	all := len(r.Mask) == 0
	if !all && !v.dealt {
		return usagef("no game is in progress: call reset for every table, before any reset_mask")
	}
	return v.each(ctx, func(g *group, ctx context.Context) error {
		g.dealt = g.dealt[:0]
		for _, t := range g.tables {
			if all {
				t.Dealt, t.Stream, t.Seat = 0, env.Nth(r.Seed, t.ID), v.options.Seat
			} else if !r.Mask[t.ID] {
				continue
			}
			if len(r.Seeds) > 0 { // as if each table were alone
				t.Dealt, t.Stream = 0, env.Nth(r.Seeds[t.ID], 0)
			}
			if len(r.Seats) > 0 {
				t.Seat = &r.Seats[t.ID]
			}
			v.deal(t, chosen)
			g.dealt = append(g.dealt, t.Table)
		}
		return g.playAndShow(ctx, g.dealt)
	})
}

func (v *vectorEnv) checkSeat(seat *int) error {
	switch {
	case seat == nil:
	case v.selfPlay:
		return usagef("a seat needs an agent to play against")
	case *seat < 0 || *seat >= v.Players:
		return usagef("seat must be from 0 to %d, not %d", v.Players-1, *seat)
	}
	return nil
}
