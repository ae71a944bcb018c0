package report_test

import (
	"context"
	"fmt"
	"log"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/train"
	"github.com/rlcard/rlcard/train/report"
)

// A run that keeps no folder still has a report.
func ExampleRuns() {
	ctx, run := context.Background(), report.Run{Name: "brief", Config: train.Defaults()}
	run.Config.Steps, run.Config.Hidden, run.Config.EvalGames = 2000, []int{8}, 40
	summary, err := train.Run(ctx, "", run.Config, train.Options{OnUpdate: func(m train.Metrics) { run.Metrics = append(run.Metrics, m) }})
	if err != nil {
		log.Fatal(err)
	}
	run.Summary = &summary
	page, err := report.Runs(ctx, report.Options{Games: 40}, run)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.29s\n", page.Finding) // page.HTML is the whole page
	// Output: This model loses to heuristic
}

func ExampleHabits() {
	game, err := env.Make("ruler", nil)
	if err != nil {
		log.Fatal(err)
	}
	weakest := agents.Func(func(view env.View, _ *env.Rand) env.Action { return view.Legal()[0] })
	page, err := report.Habits(context.Background(), game,
		report.Agent{Name: "timid", Agent: weakest}, report.Agent{Name: "greedy", Agent: agents.Greedy()}, report.Options{Games: 50})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(page.Finding)
	// Output: The biggest difference is in the habit “Leads only part of a set”: timid does that at 100% of its chances, and greedy at 0%.
}
