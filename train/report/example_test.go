package report_test

import (
	"bytes"
	"context"
	"fmt"
	"log"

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
	run.Network, run.Eval = summary.Network, summary.Eval
	page, err := report.Runs(ctx, report.Options{Games: 40}, run)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(bytes.Contains(page.HTML, []byte("What it leads")))
	// Output: true
}
