//go:build unix

package solver

import (
	"fmt"
	"slices"
	"syscall"
	"testing"
	"time"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/ruler"
)

func cpuTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		b.Fatal(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// timeDeals solves the same series of deals for every caller, and reports CPU time.
// Costs have a long tail, so fix the number of deals, as in -benchtime 1000x.
func timeDeals(b *testing.B, o Opening, solve func(Position)) {
	rng := env.NewRand(env.Stream(1, "benchmark"))
	var costs []time.Duration
	var total time.Duration
	for b.Loop() {
		p, start := o.Sample(&rng), cpuTime(b)
		solve(p)
		cost := cpuTime(b) - start
		costs, total = append(costs, cost), total+cost
	}
	slices.Sort(costs)
	n := len(costs)
	for unit, cost := range map[string]time.Duration{
		"mean": total / time.Duration(n), "median": costs[n/2], "p99": costs[n*99/100], "max": costs[n-1],
	} {
		b.ReportMetric(cost.Seconds()*1000, unit+"-cpu-ms")
	}
}

// BenchmarkDeal finds who wins a deal, with nothing remembered from the last.
func BenchmarkDeal(b *testing.B) {
	for _, table := range [][2]int{{1, 10}, {1, 13}, {2, 13}, {4, 13}} {
		b.Run(fmt.Sprintf("decks=%d/ranks=%d", table[0], table[1]), func(b *testing.B) {
			s, gaveUp := New(Options{Budget: 10_000_000}), 0
			timeDeals(b, opening(table[0], table[1]), func(p Position) {
				if _, err := s.Wins(b.Context(), p); err != nil {
					gaveUp++
				}
			})
			b.ReportMetric(float64(gaveUp), "gave-up")
		})
	}
}

// BenchmarkPlain is the baseline, and checks the solver on the deals that it finishes.
// Where it gives up, its times are lower bounds.
func BenchmarkPlain(b *testing.B) {
	for _, ranks := range []int{10, 13} {
		b.Run(fmt.Sprintf("ranks=%d", ranks), func(b *testing.B) {
			answers := map[Position]bool{}
			timeDeals(b, opening(1, ranks), func(p Position) {
				memo := plain{}
				if won := memo.wins(p.Hand, p.Other, ruler.Pass); !memo.full() {
					answers[p] = won
				}
			})
			b.ReportMetric(float64(b.N-len(answers)), "gave-up")
			s := New(Options{})
			for p, won := range answers {
				if must(s.Wins(b.Context(), p)) != won {
					b.Errorf("the solver and minimax differ on %v", p.Hand)
				}
			}
		})
	}
}

// BenchmarkGrade lists the winning actions at every move of a round between two greedy players.
func BenchmarkGrade(b *testing.B) {
	s := New(Options{})
	timeDeals(b, opening(1, 13), func(p Position) {
		for p.Other.Len() > 0 {
			must(s.Winning(b.Context(), p))
			mover := newHand(p.Hand)
			a := mover.weakestOver(p.Top)
			if rank := lowest(mover.atLeast[1]); p.Top == ruler.Pass {
				a = ruler.Play(rank, int(p.Hand[rank]))
			}
			p, _ = p.after(a)
		}
	})
}
