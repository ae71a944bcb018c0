// Package eval measures agents on duplicate deals, with an interval on every figure.
//
// [Run] answers how one agent fares among copies of another. [Play] plays any [Schedule] of games,
// and a [Tally] turns their outcomes into an [Interval]. [RunPositions] tests single moves.
//
// # Duplicate deals
//
// How many games on fresh deals are worth one on shared deals depends on how alike the agents are. For
// greedy with 2% of its moves random, against greedy, it is 5.8 in Ruler and 136 in Ladder. For unlike agents
// in Ruler it is about 1, since later rounds are dealt by title. These are ratios of variances, from
//
//	go test ./train/eval -run '^$' -bench DuplicateDeals -benchtime 40000x
//
// # Intervals
//
// A set of deals is one sample. The interval is Student's, with two corrections for samples that show too
// little variance.
//
//   - If a few sets lie far out on one side, the interval reaches further on that side. For a rare event,
//     that end equals the end of Wilson's interval for a proportion.
//   - An outcome that happens up to about 3 times in n may be missing from n sets, so there is room for the
//     best or the worst to be that rare: greedy against greedy gives 0 ± 0.0012 from 2,500 sets. Below 100
//     sets this would swamp everything else, so it is left out as far as the sets plainly vary.
//
// Of the intervals of "rlcard eval --agent random --against random" with the seeds 1 to 1,000, this many cover 0:
//
//	games     20   40  100  200  400  800
//	Ruler    987  967  958  966  955  944
//	Ladder  1000  952  961  938  941  945
//
// # The sequential test
//
// The logarithm of the likelihood ratio is (H1 − H0) × (mean − (H0 + H1)/2) / SE², where SE is the longer
// side of the interval over 1.96. In 1,000 simulated tests of 0 against 0.02, on sets that spread as Ruler's
// do, 38 were wrong at a true 0 and 31 at a true 0.02:
//
//	go test ./train/eval -run Sequential -v
package eval
