// Strategy prints the figures of docs/agents.md: what the heuristic gains by following
// each point of advice, and how often a strong agent makes the move that the point advises.
package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"sync/atomic"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/ruler"
	"github.com/rlcard/rlcard/train/eval"
)

func main() {
	var options eval.Options
	agent := flag.String("agent", "pretrained", "the strong player")
	against := flag.String("against", "heuristic", "the player in the other seats")
	flag.IntVar(&options.Games, "games", 20_000, "games for each row")
	flag.Uint64Var(&options.Seed, "seed", 2, "decides the deals")
	flag.IntVar(&options.Workers, "workers", 0, "threads to use (default all cores)")
	flag.Parse()
	log.SetFlags(0)
	if flag.NArg() > 0 {
		log.Fatalf("unexpected %q: name an agent with -agent", flag.Arg(0))
	}
	if err := report(context.Background(), os.Stdout, *agent, *against, options); err != nil {
		log.Fatal(err)
	}
}

// report writes a Markdown table: each point alone, all of them, and the strong agent itself.
func report(ctx context.Context, w io.Writer, strongName, againstName string, options eval.Options) error {
	game, err := env.Make("ruler", nil)
	if err != nil {
		return err
	}
	var players [3]agents.Agent
	for i, name := range []string{"heuristic", strongName, againstName} {
		if players[i], err = agents.New(name, game, agents.Options{}); err != nil {
			return err
		}
		defer func() { _ = agents.Close(players[i]) }()
	}
	heuristic, strong, against := players[0], players[1], players[2]
	options.Versus = heuristic

	table := "| Advice | Moves changed a round | The agent agrees | Gain a round |\n|---|---|---|---|\n"
	row := func(name string, agent agents.Agent) error {
		result, err := eval.Run(ctx, game, agent, against, options)
		if err != nil {
			return err
		}
		counts, gain := "|", result.Difference
		if p, ok := agent.(*pupil); ok {
			changed, rounds := float64(p.changed.Load()), float64(result.Games*game.Spec().Rounds)
			counts = fmt.Sprintf("%.2f | %.0f%%", changed/rounds, 100*float64(p.agreed.Load())/max(changed, 1))
		}
		table += fmt.Sprintf("| %s | %s | %+.3f [%+.3f, %+.3f] |\n", name, counts, gain.Mean, gain.Low, gain.High)
		return nil
	}
	for i, point := range points {
		if err := row(point.name, &pupil{heuristic: heuristic, strong: strong, points: points[i : i+1]}); err != nil {
			return err
		}
	}
	if err := row("All together", &pupil{heuristic: heuristic, strong: strong, points: points}); err != nil {
		return err
	}
	if err := row("`"+strongName+"` itself", strong); err != nil {
		return err
	}
	_, err = io.WriteString(w, table)
	return err
}

// pupil is the heuristic, except where one of its points advises otherwise.
// The strong agent is asked about those moves, and has no say in them.
type pupil struct {
	heuristic, strong agents.Agent
	points            []point
	changed, agreed   atomic.Int64
}

func (p *pupil) Act(ctx context.Context, dst []env.Action, turns []agents.Turn) error {
	if err := p.heuristic.Act(ctx, dst, turns); err != nil {
		return err
	}
	for i, turn := range turns {
		advised := follow(p.points, turn.View.(*ruler.View), dst[i])
		if advised == dst[i] {
			continue
		}
		dst[i] = advised
		var opinion [1]env.Action
		if err := p.strong.Act(ctx, opinion[:], turns[i:i+1]); err != nil {
			return err
		}
		p.changed.Add(1)
		if opinion[0] == advised {
			p.agreed.Add(1)
		}
	}
	return nil
}

// follow returns the move of the first point that differs from the usual one.
func follow(points []point, view *ruler.View, usual env.Action) env.Action {
	p := notice(view)
	for _, point := range points {
		if advised := point.advise(p, usual); advised != usual {
			return advised
		}
	}
	return usual
}
