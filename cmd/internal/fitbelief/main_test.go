package main

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/stat/combin"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/ruler"
)

func TestFittingLowersTheLoss(t *testing.T) {
	game, _ := ruler.Rules().Make(nil)
	fit, rng := ruler.NewBeliefFit(), env.NewRand(1)
	var losses []float64
	for range 8 {
		loss, counts, err := learn(fit, game, &rng)
		if err != nil {
			t.Fatal(err)
		}
		fit.Step(0.25)
		losses = append(losses, loss/float64(counts))
	}
	if first, last := losses[0], losses[len(losses)-1]; last > first-0.12 {
		t.Errorf("the log loss went from %.3f to %.3f", first, last)
	}
}

// calibration scores beliefs against the true hands.
type calibration struct {
	loss, fairLoss, counts float64
	bins                   [10]struct{ said, happened, cases float64 } // by the chance given to a count
}

func (c *calibration) add(e env.Env) {
	view := e.View(e.Player()).(*ruler.View)
	belief := view.Belief()
	for player := range view.Players() {
		hand := e.View(player).(*ruler.View).Hand()
		for strength, odds := range belief.Odds(player) {
			rank := view.PlainOrder().Rank(strength)
			if player == view.Player() || hand.Len() == 0 || view.Unseen()[rank] == 0 {
				continue
			}
			c.loss, c.counts = c.loss-math.Log(odds.Counts[hand[rank]]), c.counts+1
			unseen := view.Unseen()
			c.fairLoss -= logChoose(int(unseen[rank]), int(hand[rank])) + logChoose(unseen.Len()-int(unseen[rank]), hand.Len()-int(hand[rank])) - logChoose(unseen.Len(), hand.Len())
			for count, p := range odds.Counts[:view.Unseen()[rank]+1] {
				bin := &c.bins[min(int(p*10), 9)]
				bin.said, bin.cases = bin.said+p, bin.cases+1
				if count == int(hand[rank]) {
					bin.happened++
				}
			}
		}
	}
}

func logChoose(n, k int) float64 { return combin.LogGeneralizedBinomial(float64(n), float64(k)) }

// The belief has never met expert. With -v this prints the figures of the manual.
func TestTheBeliefIsCalibratedOnStrangers(t *testing.T) {
	for _, test := range []struct {
		options  env.Options
		mostLoss float64
	}{
		{env.Options{"players": 3}, 0.70}, {env.Options{"players": 4}, 0.76}, {env.Options{"players": 6}, 0.93},
		{env.Options{"variants": []string{"president"}}, 0.85},
	} {
		game, _ := ruler.Rules().Make(test.options)
		expert, err := agents.New("expert", game, agents.Options{})
		if err != nil {
			t.Fatal(err)
		}
		var c calibration
		rng, e := env.NewRand(1), game.New()
		for seed := range uint64(300) {
			for e.Reset(seed); e.Player() != env.Nobody; {
				action := []env.Action{e.Legal()[0]}
				if len(e.Legal()) > 1 {
					if rng.IntN(12) == 0 {
						c.add(e)
					}
					err = expert.Act(t.Context(), action, []agents.Turn{{View: e.View(e.Player()), Rand: &rng}})
				}
				if _, illegal := e.Step(action[0]); err != nil || illegal != nil {
					t.Fatal(err, illegal)
				}
			}
		}
		worst := 0.0
		for _, bin := range c.bins {
			worst = max(worst, math.Abs(bin.said-bin.happened)/bin.cases)
		}
		t.Logf("%v: log loss %.3f, against %.3f for a fair deal; no tenth of the chances is off by more than %.3f", game.Spec().Table, c.loss/c.counts, c.fairLoss/c.counts, worst)
		if !(c.loss/c.counts < test.mostLoss && worst < 0.08) {
			t.Errorf("want a loss under %v, and each tenth within 0.08", test.mostLoss)
		}
	}
}
