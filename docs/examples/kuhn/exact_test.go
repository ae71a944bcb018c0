package kuhn_test

import (
	"maps"
	"math"
	"slices"
	"testing"

	"github.com/rlcard/rlcard/docs/examples/kuhn"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/cards"
)

// node is a position of the game tree, which is built through the env API alone.
type node struct {
	player   int
	view     env.View // the mover's
	knows    string   // the view as text, which is the same wherever the mover knows the same
	children []node   // by action
	chips    float64  // player 0's, at the end
}

// deals returns the tree of each of the six deals.
func deals(t *testing.T) (roots []node) {
	j, q, k := cards.Spade(cards.Jack), cards.Spade(cards.Queen), cards.Spade(cards.King)
	for _, deck := range [][]cards.Card{{j, q, k}, {j, k, q}, {q, j, k}, {q, k, j}, {k, j, q}, {k, q, j}} {
		e, script := newGame(t).New(), env.Script{Deals: [][]cards.Card{deck}}
		if e.Start(script.Replay()); script.Err() != nil {
			t.Fatal(script.Err())
		}
		roots = append(roots, grow(t, e))
	}
	return roots
}

func grow(t *testing.T, e env.Env) node {
	n := node{player: e.Player(), view: e.View(e.Player())}
	n.knows = n.view.String()
	for _, a := range e.Legal() {
		next := e.Clone()
		switch result, err := next.Step(a); {
		case err != nil:
			t.Fatal(err)
		case result.Done:
			n.children = append(n.children, node{player: env.Nobody, chips: result.Rewards[0] * kuhn.MaxChips})
		default:
			n.children = append(n.children, grow(t, next))
		}
	}
	return n
}

// strategy is one player's chance of betting, by what they know.
type strategy map[string]float64

// tabulate asks a policy for its chance of betting at every position.
func tabulate(roots []node, bets func(env.View) float64) [2]strategy {
	profile := [2]strategy{{}, {}}
	for queue := slices.Clone(roots); len(queue) > 0; queue = queue[1:] {
		if n := queue[0]; n.player != env.Nobody {
			profile[n.player][n.knows] = bets(n.view)
			queue = append(queue, n.children...)
		}
	}
	return profile
}

// value returns player 0's mean winnings from some equally likely positions, in chips.
func value(nodes []node, profile [2]strategy) (sum float64) {
	for _, n := range nodes {
		if sum += n.chips; n.player != env.Nobody {
			bet := profile[n.player][n.knows]
			sum += (1-bet)*value(n.children[kuhn.Pass:][:1], profile) + bet*value(n.children[kuhn.Bet:][:1], profile)
		}
	}
	return sum / float64(len(nodes))
}

// nashConv sums what each player would gain by their best response, in chips.
// It finds that by trying all 64 of the player's pure strategies.
func nashConv(roots []node, profile [2]strategy) (gain float64) {
	for player, sign := range []float64{1, -1} {
		positions, best := slices.Sorted(maps.Keys(profile[player])), math.Inf(-1)
		for bits := range 1 << len(positions) {
			deviation := profile
			deviation[player] = strategy{}
			for i, knows := range positions {
				deviation[player][knows] = float64(bits >> i & 1)
			}
			best = max(best, sign*value(roots, deviation))
		}
		gain += best - sign*value(roots, profile)
	}
	return gain
}
