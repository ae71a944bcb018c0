package train_test

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/train"
)

// seatSlowOpponent has a run play, on one worker, against an agent that thinks before each move.
func seatSlowOpponent(c *train.Config, options *train.Options, think func()) {
	c.Workers, c.Opponents, c.OpponentShare = 1, []string{"slow"}, 1
	options.Agents = map[string]agents.Agent{"slow": agents.Func(func(view env.View, _ *env.Rand) env.Action {
		think()
		return view.Legal()[0]
	})}
}

func TestTimeCutsASlowRolloutShortButNeverToNothing(t *testing.T) {
	for _, limit := range []time.Duration{time.Millisecond, 2 * time.Second} {
		synctest.Test(t, func(t *testing.T) {
			c, options := tiny(), train.Options{}
			c.Time = train.Duration(limit)
			seatSlowOpponent(&c, &options, func() { time.Sleep(10 * time.Millisecond) })
			summary := must(train.Run(t.Context(), t.TempDir(), c, options))
			if over := summary.Seconds - limit.Seconds(); over < 0 || over > 0.5 || summary.Decisions == 0 || summary.Decisions >= c.Rollout {
				t.Errorf("with %v: %+v", limit, summary)
			}
		})
	}
}
