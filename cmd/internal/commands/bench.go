package commands

import (
	"context"
	"runtime"
	"time"

	"github.com/spf13/cobra"

	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/internal/fields"
	"github.com/rlcard/rlcard/internal/settings"
	"github.com/rlcard/rlcard/models/nn"
	"github.com/rlcard/rlcard/train"
)

type benchResult struct {
	Kernel         string  `json:"kernel"`
	Moves          float64 `json:"moves_per_second"`
	ObservedMoves  float64 `json:"observed_moves_per_second"`
	FeaturedMoves  float64 `json:"featured_moves_per_second"`
	TrainDecisions float64 `json:"train_decisions_per_second"`
}

func (a *app) benchCommand() *cobra.Command {
	each := train.Duration(2 * time.Second)
	command := &cobra.Command{
		Use:   "bench",
		Short: "Measure the engine and the learner on one thread",
		Long: `Time random legal moves through the public environment, forced moves, deals and
trades included: alone, with the mover's observation, and with the features of
the mover's actions. Then time training with the default settings.`,
		Example: `  rlcard bench
  rlcard bench --players 8 --time 5s --json`,
		Args: noArgs,
	}
	command.Flags().Var(fields.Value{Pointer: &each}, "time", "how long to measure each figure")
	encoder := command.Flags().String("encoder", "", "the encoder to time (default the table's own)")
	table := settings.BindTable(command.Flags())
	command.RunE = func(command *cobra.Command, _ []string) error {
		game, err := gameFor(table)
		if err != nil {
			return err
		}
		if each <= 0 {
			return usagef("--time must be above 0")
		}
		return a.bench(command.Context(), game, *encoder, time.Duration(each))
	}
	return command
}

func (a *app) bench(ctx context.Context, game env.Game, name string, each time.Duration) error {
	encoder, err := env.MakeEncoder(name, game)
	if err != nil {
		return usageError{err}
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	spec, encoding, r := game.Spec(), encoder.Encoding(), benchResult{Kernel: nn.Kernels()[0]}
	observation, features := make([]float32, encoding.Observation), make([]float32, spec.Actions*encoding.Features)
	observe := func(e env.Env) { e.Observe(observation, e.Player()) }
	describe := func(e env.Env) { e.View(e.Player()).Features(features) }
	if name != "" {
		observe = func(e env.Env) { encoder.Observe(observation, e.View(e.Player())) }
		describe = func(e env.Env) { encoder.Features(features, e.View(e.Player())) }
	}
	for _, figure := range []struct {
		rate   *float64
		encode func(env.Env)
	}{
		{&r.Moves, nil},
		{&r.ObservedMoves, observe},
		{&r.FeaturedMoves, describe},
	} {
		if *figure.rate, err = moveRate(ctx, game, a.seed, each, figure.encode); err != nil {
			return err
		}
	}
	if r.TrainDecisions, err = trainingRate(ctx, spec.Table, name, a.seed, each); err != nil {
		return err
	}
	return a.print(r, func(p *page) {
		p.line("%v, on one thread, with the %s kernel\n", spec.Table, r.Kernel)
		p.line("moves\t%s/s", formatAmount(r.Moves))
		p.line("moves with observations\t%s/s", formatAmount(r.ObservedMoves))
		p.line("moves with action features\t%s/s", formatAmount(r.FeaturedMoves))
		p.line("training decisions\t%s/s", formatAmount(r.TrainDecisions))
	})
}

// moveRate plays at random, and calls any encode before each move.
func moveRate(ctx context.Context, game env.Game, seed uint64, length time.Duration, encode func(env.Env)) (float64, error) {
	const stride = 1 << 14 // moves between looks at the clock
	e, rng := game.New(), env.NewRand(seed)
	e.Reset(rng.Uint64())
	for start, moves := time.Now(), stride; ctx.Err() == nil; moves += stride {
		for range stride {
			if encode != nil {
				encode(e)
			}
			legal := e.Legal()
			result, err := e.Step(legal[rng.IntN(len(legal))])
			if err != nil {
				return 0, err
			}
			if result.Done {
				e.Reset(rng.Uint64())
			}
		}
		if elapsed := time.Since(start); elapsed >= length {
			return float64(moves) / elapsed.Seconds(), nil
		}
	}
	return 0, ctx.Err()
}

func trainingRate(ctx context.Context, table env.Table, encoder string, seed uint64, length time.Duration) (float64, error) {
	config := train.Defaults()
	config.Table, config.Seed, config.Workers, config.EvalGames = table, seed, 1, 0
	config.Encoder, config.Steps, config.Time = encoder, 0, train.Duration(length)
	summary, err := train.Run(ctx, "", config, train.Options{})
	return summary.DecisionsPerSecond, err
}
