package commands

import (
	"context"
	"errors"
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
	for _, flag := range []string{"steps", "time", "hidden", "init", "algo", "out", "games"} {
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
	best, err := exact.BestResponse(ctx, game, agent, exact.Options{Workers: a.workers, Progress: func(fraction float64) {
		progress.update(fraction, func() string { return "playing every deal" })
	}})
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

// smallerTable suggests the Ruler table with the most ranks that would do, for as many of the players as it can.
func (a *app) smallerTable(ctx context.Context, name string, table env.Table) string {
	var variants []string
	if table.Game == "ruler" {
		variants = table.Options.List("variants")
	}
	quiet := a.catalog
	quiet.Notice = nil
	for players := min(max(table.Options.Int("players"), 2), 6); players >= 2; players-- {
		var found []string
		for ranks := 2; ; ranks++ {
			options := env.Options{"players": players, "decks": 1, "ranks": ranks, "rounds": 1}
			if len(variants) > 0 {
				options["variants"] = variants
			}
			game, err := env.Make("ruler", options)
			if err != nil && ranks < players { // too few cards so far
				continue
			}
			if err != nil || !fitsExactly(ctx, name, game, quiet) {
				break
			}
			found = []string{"exploit", name, "--exact", "--players", strconv.Itoa(players), "--ranks", strconv.Itoa(ranks), "--rounds", "1"}
		}
		if len(variants) > 0 && found != nil {
			found = append(found, "--variant", strings.Join(variants, ","))
		}
		if found != nil && table.Game != "ruler" {
			return "A small table of Ruler would do: " + commandLine(found...)
		} else if found != nil {
			return "This would do: " + commandLine(found...)
		}
	}
	return "Ruler with --players 3 --ranks 3 --rounds 1 would do, though not for this agent: drop --exact to train a response instead"
}

func fitsExactly(ctx context.Context, name string, game env.Game, options agents.Options) bool {
	agent, err := exactTarget(name, game, options)
	if err != nil {
		return false
	}
	defer lineup{agent}.close()
	return exact.Check(ctx, game, agent) == nil
}
