package commands

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/internal/fields"
	"github.com/rlcard/rlcard/train"
	"github.com/rlcard/rlcard/train/eval"
)

// trainingOptions returns the options of a run that shows its progress and its notices.
func trainingOptions(catalog agents.Options, p *progress, against string) train.Options {
	options := train.Options{Catalog: catalog, OnUpdate: p.training(against), Progress: p.report}
	options.Catalog.Notice = func(line string) {
		p.clear()
		catalog.Notice(line)
	}
	return options
}

// training returns a train.Options.OnUpdate that shows the rate and the latest score.
func (p *progress) training(against string) func(train.Metrics) {
	score := ""
	return func(m train.Metrics) {
		if m.Score != nil {
			score = fmt.Sprintf(", %+.2f [%+.2f, %+.2f] vs %s", m.Score.Mean, m.Score.Low, m.Score.High, against)
		}
		p.report("training", m.Progress)
		p.describe(formatAmount(float64(m.Decisions)/max(m.Seconds, 1e-9)) + " decisions/s" + score)
	}
}

func showSummary(p *page, config *train.Config, s train.Summary, report string) {
	if tables, _ := config.MixTables(); config.Mix == "" {
		p.line("Trained %v", config.Table)
	} else {
		p.line("Trained %s at a mix of %d tables", config.Game, len(tables))
	}
	p.line("on %s decisions in %.1fs (%s a second)", formatAmount(s.Decisions), s.Seconds, formatAmount(s.DecisionsPerSecond))
	p.line("and saved %s", s.Model)
	switch s.Stopped {
	case train.ReachedTarget:
		p.line("It stopped early, since its score against %s had reached %v.", config.Against(), *config.StopAt)
	case train.StoppedRising:
		p.line("It stopped early, since its score against %s had set no new best for %d points.", config.Against(), config.Patience)
	}
	if s.Best != nil && s.Best.Decisions != s.Decisions {
		p.line("The model that scored best on the way, at %s decisions, is %s", formatAmount(s.Best.Decisions), s.Best.Model)
	}
	if len(s.Mix) > 0 {
		showMix(p, s.Mix)
	} else if len(s.Eval) > 0 {
		p.line("")
		showBaselines(p, s.Eval)
	}
	if s.Gain != nil {
		p.line("\nGain over %s: %s, so it is %s.", config.Init, formatScore(*s.Gain), gainVerdict(*s.Gain))
	}
	if a := s.Agreement; a != nil {
		p.line("\nIt makes the recorded move in %s of the %d decisions of %d games that were held out.", formatShare(a.Share), a.Decisions, a.Games)
	} else if config.Records != "" {
		p.line("\nThere were too few games to hold any out, so how often it makes the recorded move is not known.")
	}
	showReport(p, report)
	p.line("\nTry next:")
	agent := s.Run
	if filepath.Base(agent) == agent {
		agent = "./" + agent // or a folder named greedy would stand for that agent
	}
	p.line("  %s", commandLine("play", "--against", agent))
	p.line("  %s", commandLine("eval", "--agent", agent, "--against", strongestBaseline(config)))
	if config.Clones() {
		p.line("  %s", commandLine("train", "--init", agent))
		return
	}
	p.line("  %s", commandLine("train", "--resume", s.Run, "--steps", fields.FormatCount(longer(s))))
}

func strongestBaseline(config *train.Config) string {
	game, _ := env.Make(config.Game, config.Options) // it has just been played
	baselines := agents.Baselines(game)
	return baselines[len(baselines)-1]
}

// longer returns a round number of steps that at least doubles a run.
func longer(s train.Summary) int {
	const million, movesPerStep = 1_000_000, 100
	return (2*max(s.Decisions, s.Moves/movesPerStep, 1) + million - 1) / million * million
}

func gainVerdict(gain eval.Interval) string {
	switch {
	case gain.Low > 0:
		return "better"
	case gain.High < 0:
		return "worse"
	}
	return "not measurably better or worse"
}

// opponentsOf lists the names of some results, in the order of the catalog.
func opponentsOf(results map[string]eval.Result) []string {
	order := agents.Names()
	return slices.SortedFunc(maps.Keys(results), func(a, b string) int { return slices.Index(order, a) - slices.Index(order, b) })
}

func showBaselines(p *page, results map[string]eval.Result) {
	p.line("against\tscore [95%% interval]\twin rate\tgames")
	for _, name := range opponentsOf(results) {
		result := results[name]
		p.line("%s\t%s\t%s\t%d", name, formatScore(result.Score), formatShare(result.WinRate), result.Games)
	}
}

func showMix(p *page, mix []train.TableResults) {
	names := opponentsOf(mix[0].Eval)
	p.line("\nscore [95%% interval] at\tagainst %s", strings.Join(names, "\tagainst "))
	for _, results := range mix {
		row := results.Table.String()
		for _, name := range names {
			row += "\t" + formatScore(results.Eval[name].Score)
		}
		p.line("%s", row)
	}
}
