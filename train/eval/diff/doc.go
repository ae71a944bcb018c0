// Package diff shows where one agent loses points to another: in which kinds of decision, in which
// situations, and at which positions.
//
// # Costs that add up
//
// A plays among copies of B, and B is asked for its move at each of A's decisions. Where they disagree, a
// copy of the game, called a branch, takes B's move, and B plays every seat to the end. The next
// disagreement's branch is then how this one would have gone after A's move, and after the last it is the
// real game. So the cost of a disagreement is A's return in its branch less that in the next, and a game's
// costs add up to what B would have earned in A's seat less what A did. B's earnings in all the seats of a
// set of deals cancel, which leaves the negative of A's score. Only the referee sees the true deal.
//
// The games of a set share their random sources, and B draws from that of A's seat. So the sum is exact for
// agents that move at random too. For a bot with a source of its own, it holds on average.
//
// A branch is followed for ten rounds at most, or the work would grow with the square of a game's length.
// A game's first branch is played in full, which gives the rest of the cost as one sum.
//
// # Situations
//
// A situation is a few facts from [env.Describer]: the main fact of the position, one that is true of A's
// move and not of B's, one the other way round, and up to two more of any sort. Every such set that occurs
// is a candidate. Its merit is its cost less one standard error, times the square of the share of A's moves of
// that description at which B does as described, since a rule written from it would change them all.
// Each further fact must raise the merit by 5%. The best are taken in turn, passing over any that
// shares a disagreement with an earlier one.
//
// They are chosen on games of their own, whose branches end with the round, which is quicker and less
// noisy. They are then measured with everything else, so their costs owe nothing to their being chosen.
//
// # Positions
//
// One true deal is hindsight, so a position that is shown is judged from the mover's view, by package
// advice. Two stages of playouts narrow the candidates down. A stage's winners owe part of their cost to
// luck, so the last are measured afresh.
package diff
