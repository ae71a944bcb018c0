// Doors is rlcard with a game, an agent, an encoder, a reward, a network and a learner of its own.
// docs/extending.md builds it as a module of its own, and runs each.
package main

import (
	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/cmd/cli"
	"github.com/rlcard/rlcard/docs/examples/kuhn"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/models"
	"github.com/rlcard/rlcard/train/algo"
)

func main() {
	env.Register(kuhn.Rules())
	agents.Register("saver", newSaver)
	env.RegisterEncoder("hand", newHandEncoder)
	env.RegisterReward("impatient", newImpatientReward)
	models.Register("gated", gated)
	algo.Register("reinforce", newReinforce)
	cli.Main()
}
