package job

import (
	"context"
	"slices"
	"time"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
)

const (
	positions    = 1000
	maxSteps     = 200 * positions // of a game in which most moves are forced
	maxQuestions = 10 * time.Second
	falseAlarm   = 1e-6 // the chance that a test takes a random bot's luck for a change

	letters = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
)

// answers is what an agent chose in some fixed positions, when each was put to it twice.
// A letter stands for the place of the action among the legal ones.
type answers [2]string

// question asks two copies of an agent about the same positions. Those come from games that are mostly
// greedy, and in which the agent has no say. Stored pins rely on them. A slow bot is asked only the first few.
func question(ctx context.Context, copies [2]agents.Agent, game env.Game) (a answers, err error) {
	var deadline time.Time
	rng, table, chosen := env.NewRand(env.Stream(0, "pin")), game.New(), make([]env.Action, 1)
	table.Reset(rng.Uint64())
	for step := 0; step < maxSteps && len(a[0]) < positions; step++ {
		if table.Player() == env.Nobody {
			table.Reset(rng.Uint64())
			continue
		}
		view := table.View(table.Player())
		legal := view.Legal()
		if len(legal) > 1 && rng.IntN(4) == 0 {
			order := []int{0, 1}
			if len(a[0])%8 == 0 { // an extra question keeps two copies that are seeded alike, as by the clock, from drawing alike
				order = []int{1, 0, 1}
			}
			var letter [2]byte
			for _, i := range order {
				if err := copies[i].Act(ctx, chosen, []agents.Turn{{View: view, Rand: new(env.NewRand(uint64(step)))}}); err != nil {
					return a, err
				}
				letter[i] = letters[max(slices.Index(legal, chosen[0]), 0)%len(letters)]
			}
			if a = (answers{a[0] + string(letter[0]), a[1] + string(letter[1])}); deadline.IsZero() {
				deadline = time.Now().Add(maxQuestions) // it has started
			} else if time.Now().After(deadline) {
				break
			}
		}
		action := view.Greedy()
		if rng.IntN(4) == 0 {
			action = legal[rng.IntN(len(legal))]
		}
		if _, err := table.Step(action); err != nil {
			return a, err
		}
	}
	return a, nil
}

func (a answers) varies() bool { return a[0] != a[1] }

// differ reports whether two agents play differently. If neither varies, one answer is enough. Otherwise
// it makes two sign tests, which rest on this: if they are one agent, a position's four answers may come in any order.
func (a answers) differ(b answers) bool {
	n := min(len(a[0]), len(a[1]), len(b[0]), len(b[1]))
	if !a.varies() && !b.varies() {
		return a[0][:n] != b[0][:n]
	}
	var within, across, onlyA, onlyB int
	for i := range n {
		w, x, y, z := a[0][i], a[1][i], b[0][i], b[1][i]
		switch own, other := w == x || y == z, w == y || w == z || x == y || x == z; {
		case own && !other:
			within++
		case other && !own:
			across++
		}
		if w != x && y == z {
			onlyA++
		} else if w == x && y != z {
			onlyB++
		}
	}
	// Of the three ways to pair four answers off, one is each agent's with its own. And either agent is as likely to vary alone.
	return tooMany(within, within+across, 1.0/3) || tooMany(max(onlyA, onlyB), onlyA+onlyB, 0.5)
}

func tooMany(successes, trials int, p float64) bool {
	return successes > 0 && distuv.Binomial{N: float64(trials), P: p}.Survival(float64(successes-1)) < falseAlarm
}
