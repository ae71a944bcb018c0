package games

import (
	"testing"

	"github.com/rlcard/rlcard/env"
)

// BenchmarkMove times a random move at each game's default table.
func BenchmarkMove(b *testing.B) {
	for _, rules := range env.Games() {
		game, err := rules.Make(nil)
		if err != nil {
			b.Fatal(err)
		}
		spec := game.Spec()
		floats := make([]float32, max(spec.Observation, spec.Actions*spec.Features))
		for name, encode := range map[string]func(env.Env){
			"plain":    func(env.Env) {},
			"observed": func(e env.Env) { e.Observe(floats, e.Player()) },
			"features": func(e env.Env) { e.View(e.Player()).Features(floats) },
		} {
			b.Run(rules.Name+"/"+name, func(b *testing.B) {
				e, rng := game.New(), env.NewRand(1)
				for b.Loop() {
					encode(e)
					legal := e.Legal()
					if result, _ := e.Step(legal[rng.IntN(len(legal))]); result.Done {
						e.Reset(rng.Uint64())
					}
				}
			})
		}
	}
}
