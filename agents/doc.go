// Package agents holds the players: the [Agent] interface, the built-in agents,
// and [New], which finds one by the name that the command line uses.
//
// The quickest way to write one is a [Func]. [Register] gives it a name, and
// [RegisterExpertise] gives a game its heuristics and its endgame solver.
//
// # How search chooses a move
//
// The figures are for the default budget. A logit is the model's score for an action: its
// log probability, plus a constant. Every deal is sampled from [env.Believe].
//
//  1. Solve. Where nothing is hidden, it plays the model's likeliest action that forces a win.
//     In a lost position, or after 512 positions for each playout of the budget, it goes on, and
//     may find a mistake to hope for.
//  2. Run a pilot. It plays the model's move out on 3 deals. That move stands if the player's
//     result is further off than the horizon. Late in a round the others' play all but gives their
//     cards away, while early on a few hundred deals say less than the model knows.
//  3. Race. It plays the model's four likeliest actions out on the same deals, 8 at a time. An
//     action drops out once it is a standard error behind the leader. In a playout the others draw
//     their moves, with the logits divided by 1.5, because they may not be copies of the model.
//  4. Choose. Each action scores its mean points, plus 0.004 for each unit of its logit. So a rival
//     that the model finds 100 times less likely must lead by 0.02 points. It must also lead the
//     likeliest remaining action by half a standard error.
//
// The softmax of those scores, in units of logits, is the policy that advice shows. With four times
// the budget, the logits get half the weight, and the search begins four decisions sooner.
//
// The sizes of the pilot and the race were tuned against heuristic, expert and pretrained:v1, none of
// which the search models. Playouts run to the player's result, since cutting them short at the model's
// own estimate of the value loses most of what they can find.
package agents
