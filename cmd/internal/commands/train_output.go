package commands

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/internal/fields"
	"github.com/rlcard/rlcard/train"
	"github.com/rlcard/rlcard/train/eval"
)

// trainingOptions returns the options of a run that shows its progress and its notices.
func (a *app) trainingOptions(p *progress) train.Options {
	options := train.Options{Catalog: a.catalog, OnUpdate: p.training(), OnEval: p.evaluating()}
	options.Catalog.Notice = func(line string) {
		p.clear()
		a.catalog.Notice(line)
	}
	return options
}

// training returns a train.Options.OnUpdate that shows the rate and the latest score.
func (p *progress) training() func(train.Metrics) {
	score := ""
	return func(m train.Metrics) {
		if m.Score != nil {
			score = fmt.Sprintf(", %+.2f ±%.2f vs greedy", m.Score.Mean, m.Score.Margin())
		}
		p.update(m.Progress, func() string {
			return fmt.Sprintf("%s decisions/s%s", formatAmount(float64(m.Decisions)/m.Seconds), score)
		})
	}
}

// evaluating returns a train.Options.OnEval that starts afresh for each baseline.
func (p *progress) evaluating() func(string, int, int) {
	current := ""
	return func(against string, games, total int) {
		if against != current {
			current, p.first = against, -1
		}
		p.update(float64(games)/float64(total), func() string { return "evaluating against " + against })
	}
}

func showSummary(p *page, table env.Table, s train.Summary, report string) {
	p.line("Trained %v", table)
	p.line("on %s decisions in %.1fs (%s a second)", formatAmount(s.Decisions), s.Seconds, formatAmount(s.DecisionsPerSecond))
	p.line("and saved %s", s.Model)
	if len(s.Eval) > 0 {
		p.line("")
		showBaselines(p, s.Eval)
	}
	showReport(p, report)
	p.line("\nTry next:")
	agent := s.Run
	if filepath.Base(agent) == agent {
		agent = "./" + agent // or a folder named greedy would stand for that agent
	}
	p.line("  %s", commandLine("play", "--against", agent))
	p.line("  %s", commandLine("eval", "--agent", agent, "--against", "heuristic"))
	p.line("  %s", commandLine("train", "--resume", s.Run, "--steps", fields.FormatCount(longer(s))))
}

// longer returns a round number of steps that at least doubles a run.
func longer(s train.Summary) int {
	const million, movesPerStep = 1_000_000, 100
	return (2*max(s.Decisions, s.Moves/movesPerStep) + million - 1) / million * million
}

// showBaselines lists results by the name of the opponent, in the order of the catalog.
func showBaselines(p *page, results map[string]eval.Result) {
	p.line("against\tscore [95%% interval]\twin rate\tgames")
	order := agents.Names()
	for _, name := range slices.SortedFunc(maps.Keys(results), func(a, b string) int { return slices.Index(order, a) - slices.Index(order, b) }) {
		result := results[name]
		p.line("%s\t%s\t%s\t%d", name, formatScore(result.Score), formatShare(result.WinRate), result.Games)
	}
}
