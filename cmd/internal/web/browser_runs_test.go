package web

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/internal/store"
	"github.com/rlcard/rlcard/train"
	"github.com/rlcard/rlcard/train/eval"
	"github.com/rlcard/rlcard/train/report"
)

func followARun(p tab) {
	dir := filepath.Join(p.server.options.Runs, markup)
	writeRun(p.t, dir)
	unlock, err := store.Lock(dir)
	if err != nil {
		p.t.Fatal(err)
	}
	defer unlock()
	poll := func() { evaluate[bool](p, `document.querySelector("#run").dispatchEvent(new Event("change"))`) }
	p.click("#setup [data-close]:not([id])")
	p.click("#show-runs")
	p.waitForText("#run-progress", "Training, 10% done")
	first := evaluate[string](p, "curve.src")
	writeMetrics(p.t, dir, 2)
	p.waitForText("#run-progress", "scored +0.200")
	p.until("a new curve", func() bool {
		return evaluate[bool](p, `curve.src !== %q && curve.complete && curve.naturalWidth > 0`, first)
	})
	p.look("training", dialogFaults)
	unlock()
	poll()
	p.waitForText("#run-progress", "Stopped at 20%")
	writeSummary(p.t, dir)
	poll()
	p.waitForText("#run-progress", "Its result against greedy is +0.268")
	p.expect("#run-progress", "Finished")

	renamed := filepath.Join(p.server.options.Runs, markup+" again")
	if err := os.Rename(dir, renamed); err != nil {
		p.t.Fatal(err)
	}
	poll()
	p.waitForText("#run", renamed)
	p.click("#play-run:enabled")
	p.wait("#setup[open]")
	if chosen := p.text("#opponent :checked"); chosen != renamed || p.has(".injected") {
		p.t.Errorf("the opponent is shown as %q", chosen)
	}
	if err := os.RemoveAll(renamed); err != nil {
		p.t.Fatal(err)
	}
	p.click("#deal-cards")
	if p.waitForText("#setup-problem", "cannot play at this table"); p.server.games() > 0 {
		p.t.Error("another bot took the run's seat")
	}
}

// A button must not move from under a finger when the curve arrives.
func waitForACurve(p tab) {
	writeRun(p.t, filepath.Join(p.server.options.Runs, "mine"))
	p.curves.Lock()
	release := sync.OnceFunc(p.curves.Unlock)
	defer release()
	p.click("#setup [data-close]:not([id])")
	p.click("#show-runs")
	p.wait("#play-run:enabled")
	const top = `document.querySelector("#play-run").getBoundingClientRect().top`
	before := evaluate[float64](p, top)
	release()
	p.until("the curve", func() bool { return evaluate[bool](p, "curve.naturalWidth > 0") })
	if after := evaluate[float64](p, top); after != before {
		p.t.Errorf("the curve moved the button from %v to %v", before, after)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func tinyRun() train.Config {
	c := train.Defaults()
	c.Options, c.Hidden, c.Workers, c.EvalGames = env.Options{"players": 3, "ranks": 5}, []int{16}, 1, 60
	c.Steps, c.Rollout, c.Minibatch, c.Tables, c.EvalEvery = 1500, 250, 128, 6, 750
	return c
}

// The run waits in the middle of its training, long before its second checkpoint.
func playALiveRun(p tab) {
	config, played := tinyRun(), false
	play := func(m train.Metrics) {
		if m.Update == 0 || m.Score == nil || played {
			return
		}
		played = true
		p.click("#setup [data-close]:not([id])")
		p.click("#show-runs")
		p.waitForText("#run-progress", strings.Replace(fmt.Sprintf("scored %+.3f", m.Score.Mean), "-", "−", 1))
		p.click("#play-run:enabled")
		p.click("#setup[open] #deal-cards")
		p.waitForText("#seat-2 .agent", "mine")

		game := must(env.Make(config.Game, config.Options))
		seated := must(agents.New(p.server.asked[2], game, agents.Options{}))
		options := eval.Options{Games: config.EvalGames, Seed: env.Stream(config.Seed, "progress")}
		if score := must(eval.Run(p.t.Context(), game, seated, agents.Greedy(), options)).Score; score != *m.Score {
			p.t.Errorf("the page shows %v, and its opponent scores %v on the same deals", m.Score, score)
		}
	}
	if must(train.Run(p.t.Context(), filepath.Join(p.server.options.Runs, "mine"), config, train.Options{OnUpdate: play})); !played {
		p.t.Error("the run had no score")
	}
}

func readAComparison(p tab) {
	config, dir := tinyRun(), p.t.TempDir()
	runs, page := []string{filepath.Join(dir, "learner"), filepath.Join(dir, "idler")}, filepath.Join(dir, report.File)
	for _, run := range runs {
		must(train.Run(p.t.Context(), run, config, train.Options{}))
		config.Steps = 250
	}
	must(report.Write(p.t.Context(), page, report.Options{Games: 60}, runs...))
	p.check(p.browser.navigate("file://" + filepath.ToSlash(page)))
	if finding := p.text("h1 + p"); !strings.Contains(finding, "is ahead by") && !strings.Contains(finding, "too close to call") {
		p.t.Errorf("the report opens with %q", finding)
	}
	p.look("report", `[document.documentElement, ...document.querySelectorAll(".scroll")]
		.filter((part) => part.checkVisibility() && part.scrollWidth > part.clientWidth + 1).map((part) => part.innerText.slice(0, 40) + " is cut off")`)
}
