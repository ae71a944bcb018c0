package commands

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/train/eval"
	"github.com/rlcard/rlcard/train/exact"
)

type exactResult struct {
	Agent   string        `json:"agent"`
	Table   env.Table     `json:"table"`
	Exact   bool          `json:"exact"`
	Gain    eval.Interval `json:"gain"`
	Seats   []float64     `json:"seats"`
	Deals   int           `json:"deals"`
	Seconds float64       `json:"seconds"`
}

// exploitExactly is exploit --exact.
func (a *app) exploitExactly(ctx context.Context, name string, game env.Game, flags *pflag.FlagSet) error {
	for _, flag := range []string{"steps", "time", "net", "hidden", "init", "algo", "out", "games"} {
		if flags.Changed(flag) {
			return usagef("--exact trains nothing and plays every deal: drop --%s", flag)
		}
	}
	agent, err := exactTarget(name, game, a.catalog)
	if err != nil {
		return err
	}
	defer lineup{agent}.close()
	start, progress := time.Now(), a.newProgress()
	best, err := exact.BestResponse(ctx, game, agent, exact.Options{Workers: a.workers, Progress: progress.report})
	progress.clear()
	table := game.Spec().Table
	switch {
	case errors.Is(err, exact.ErrTooLarge):
		return usagef("%w\n%s", err, a.smallerTable(ctx, name, table))
	case errors.Is(err, exact.ErrRandom):
		return usagef("%s: %w: drop --exact to train a response instead", name, err)
	case err != nil:
		return err
	}
	gain := eval.Interval{Mean: best.Gain, Low: best.Gain, High: best.Gain}
	return a.print(exactResult{name, table, true, gain, best.Seats, best.Deals, time.Since(start).Seconds()}, func(p *page) {
		p.line("The best response to %s at %v", name, table)
		p.line("gains exactly %+.6f a round, over all %d different deals. No player can gain more.\n", best.Gain, best.Deals)
		p.line("as player\tscore")
		for seat, score := range best.Seats {
			p.line("%d\t%+.6f", seat, score)
		}
	})
}

// exactTarget makes an agent, with its probabilities if it is the random baseline.
func exactTarget(name string, game env.Game, options agents.Options) (agents.Agent, error) {
	agent, err := agents.New(name, game, options)
	if err == nil && agents.ParseName(name).Kind == "random" {
		return exact.Uniform(), nil
	}
	return agent, err
}

// smallerTable suggests a table of the same game that would do.
func (a *app) smallerTable(ctx context.Context, name string, table env.Table) string {
	quiet := a.catalog
	quiet.Notice = nil
	smaller, found := exact.Smaller(ctx, table, func(game env.Game) (agents.Agent, error) { return exactTarget(name, game, quiet) })
	if !found {
		return fmt.Sprintf("No table of %s is small enough for %s: drop --exact to train a response instead", table.Game, name)
	}
	words := []string{"exploit", name, "--exact", "--game", smaller.Game}
	rules, _ := env.Lookup(smaller.Game) // it has just been set up
	for _, option := range rules.Options {
		if list := smaller.Options.List(option.Name); len(list) > 0 {
			words = append(words, "--"+option.Flag(), strings.Join(list, ","))
		} else if option.Choices == nil {
			words = append(words, "--"+option.Flag(), strconv.Itoa(smaller.Options.Int(option.Name)))
		}
	}
	return "This would do: " + commandLine(words...)
}
