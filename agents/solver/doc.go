// Package solver plays Ruler perfectly once two players alone hold cards, when
// nothing is hidden. To win is to go out before the other player.
//
// A [Solver] answers for a [Position], which is written out or taken from a
// player's view with [PositionOf]. Its search is depth-first, and three facts cut it short.
//
// # Counting answers settles most positions
//
// An answer is a play that beats one of the opponent's. Let whole(X, T) be the most plays in T that
// the hand X can beat, each with a different whole set. Let split(X, T) be the same number when X may
// split its sets. Let X⁻ be the sets of X without its weakest, which it can keep for last. A lead
// counts as a top play that anything beats. With the hand M to move against the hand O:
//
//	M wins  if whole(M, O⁻ + top) > split(O, M⁻)
//	M loses if split(M, O⁻ + top) ≤ whole(O, M⁻)
//
// The two are proved together, by induction on the play. The favoured player plays only whole sets.
//
//   - When the other player plays, they spend one answer, and leave targets that are no fewer and no stronger.
//     When they pass, the lead is one more target. Either way the first inequality then holds for the favoured player.
//   - The favoured player passes if some best matching of sets to targets leaves the top play out. That
//     gives the opponent at most one answer, and the second inequality holds.
//   - Otherwise they play the set matched to the top, which costs one answer and leaves the opponent the same
//     targets. The exception is their weakest set, so they play the second weakest instead if that costs no more.
//     If it does cost more, every set of theirs is matched, and the opponent has too few targets to catch up.
//
// The code uses an upper bound for split, which keeps both rules true. Where neither applies, the
// difference between their two sides, called the margin, orders the moves.
//
// # A larger or higher set is never worse
//
// Its owner can copy any line of play, adding the spare cards to the set's last play. So only whole sets
// need be led, since the opponent can pass on a partial lead, which leaves the leader with a worse hand.
// And of two sets of one size that allow the same replies, only the lower need be played.
//
// # Positions that play alike share an entry
//
// In the cache, empty ranks are dropped, and neighbouring ranks that one player alone holds are
// sorted by size. An entry holds the whole position, so a match is never false.
//
// # House rules
//
// Twos-high and re-enter cost nothing. The other four break the arguments above: under same-size, for example, a
// larger set can be worse. So the solver tries every move, with its cache, until no such rule can come into play.
// That is thousands of times slower: under president, a deal of 8 ranks takes about 800,000 positions,
// and each further rank multiplies that by about five.
//
// The tests hold the solver against a plain minimax, and against one over the real environment under each mix
// of house rules. Their flag -effort adds random positions, and the benchmarks Deal, Plain and Grade time it.
package solver
