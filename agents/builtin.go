package agents

import (
	"github.com/rlcard/rlcard/agents/internal/heuristic"
	"github.com/rlcard/rlcard/agents/solver"
	"github.com/rlcard/rlcard/env"
	_ "github.com/rlcard/rlcard/env/games" // names stand for agents at the built-in games
)

func init() {
	Register("random", withoutParameters(Random()))
	Register("greedy", withoutParameters(Greedy()))
	Register("heuristic", newHeuristic)
	Register("expert", newExpert)
	Register(levelName, newLevel)
	Register(pretrainedName, newPretrained)
	Register(searchName, newSearcher)
	Register("solver", newPerfect)
	Register(execName, newBot)

	RegisterExpertise("ruler", Expertise{
		Heuristic: func(env.Game) RuleBased { return heuristic.Ruler() },
		Expert:    func(game env.Game) RuleBased { return heuristic.RulerExpert(game) },
		Hasty:     heuristic.HastyRuler,
		Forgetful: heuristic.ForgetfulRuler,
		Absurd:    heuristic.AbsurdInRuler,
		Endgame:   func(budget int) Endgame { return solver.NewEndgame(budget) },
	})
	RegisterExpertise("ladder", Expertise{Heuristic: func(env.Game) RuleBased { return heuristic.Ladder() }})
}

func withoutParameters(agent Agent) Maker {
	return func(arguments string, _ env.Game, options Options) (Agent, error) {
		return agent, options.ParseArguments(arguments, &struct{}{})
	}
}
