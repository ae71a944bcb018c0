package report

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/train/eval"
	"github.com/rlcard/rlcard/train/internal/chart"
)

// Runs returns the report of a run, or a comparison of several. They may be going on.
// Each model is watched for about that many games or, given 0, for a fraction of a second.
func Runs(ctx context.Context, games int, dirs ...string) (Page, error) {
	runs, err := readRuns(dirs)
	if err != nil {
		return Page{}, err
	}
	results := make([]map[string]eval.Result, len(runs))
	for i, r := range runs {
		if results[i], err = r.results(); err != nil {
			return Page{}, err
		}
	}
	var p Page
	var policy Section
	if len(runs) == 1 {
		p, policy = runHeading(runs[0], results[0]), policySection(ctx, runs[0], games)
	} else {
		p, policy = comparisonHeading(runs, results), habitsSection(ctx, runs, games)
	}
	for _, r := range runs {
		if r.last.Progress < 1 {
			p.Notes = append(p.Notes, fmt.Sprintf("%s is %d%% through its budget: it is still going on, or was stopped.",
				r.name, int(100*r.last.Progress)))
		}
	}
	p.Sections = append(p.Sections, learningSection(runs), policy, trainingSection(runs), settingsSection(runs))
	return p, ctx.Err()
}

func runHeading(r run, results map[string]eval.Result) Page {
	p := Page{Title: r.name, Subtitle: fmt.Sprintf("Trained by %s at %v", strings.ToUpper(r.config.Algo), r.config.Table)}
	table := Table{
		Head:    []string{"against", "score", "win rate", "games"},
		Caption: "The final model takes one seat among copies of its opponent, on deals that the run never used.",
	}
	for _, name := range opponents(results) {
		result := results[name]
		table.Rows = append(table.Rows, []Cell{Text(name), Score(result.Score), Share(result.WinRate), Text(result.Games)})
		p.Facts = []Fact{{"Score against " + name, Score(result.Score)}} // the last opponent is the strongest
	}
	if len(results) > 0 {
		p.Sections = []Section{{Title: "Results", Tables: []Table{table}}}
	} else if len(r.scored) > 0 {
		p.Facts = append(p.Facts, Fact{"Latest against greedy", r.latestScore()})
	}
	effort := r.effort()
	effort[0].Detail = "in " + chart.Amount(float64(r.last.Moves)) + " moves"
	effort[1].Detail = effort[2].Text + " decisions a second"
	p.Facts = append(p.Facts, Fact{"Decisions", effort[0]}, Fact{"Training time", effort[1]})
	return p
}

func comparisonHeading(runs []run, results []map[string]eval.Result) Page {
	p := Page{Title: fmt.Sprintf("%d runs compared", len(runs)), Subtitle: fmt.Sprint(runs[0].config.Table)}
	if slices.ContainsFunc(runs, func(r run) bool { return fmt.Sprint(r.config.Table) != p.Subtitle }) {
		p.Subtitle, p.Notes = "", []string{"These runs play at different tables, so their scores do not measure the same thing."}
	}
	against := opponents(results...)
	table := Table{
		Head:    []string{"run"},
		Caption: "The intervals cover the luck of the deal, and not that of the seed. Scores against weak opponents level off: rank strong players in a tournament.",
	}
	for _, name := range against {
		table.Head = append(table.Head, "against "+name)
	}
	table.Head = append(table.Head, "end of the curve", "decisions", "time", "decisions a second")
	for i, r := range runs {
		row := []Cell{Text(r.name)}
		for _, name := range against {
			cell := missing
			if result, ok := results[i][name]; ok {
				cell = Score(result.Score)
			}
			row = append(row, cell)
		}
		table.Rows = append(table.Rows, append(append(row, r.latestScore()), r.effort()...))
	}
	p.Sections = []Section{{Title: "Results", Tables: []Table{table}}}
	return p
}

// opponents lists whom any of the results are against, in the catalog's order.
func opponents(results ...map[string]eval.Result) (names []string) {
	for _, r := range results {
		names = slices.AppendSeq(names, maps.Keys(r))
	}
	order := agents.Names()
	slices.SortFunc(names, func(a, b string) int {
		return cmp.Or(slices.Index(order, a)-slices.Index(order, b), strings.Compare(a, b))
	})
	return slices.Compact(names)
}

func (r run) latestScore() Cell {
	if len(r.scored) == 0 {
		return missing
	}
	return Score(*r.scored[len(r.scored)-1].Score)
}

// effort returns the run's decisions, time and speed.
func (r run) effort() []Cell {
	decisions, spent := float64(r.last.Decisions), fmt.Sprintf("%.1fs", r.last.Seconds)
	if r.last.Seconds >= 100 {
		spent = (time.Duration(r.last.Seconds) * time.Second).String()
	}
	return []Cell{Text(chart.Amount(decisions)), Text(spent), Text(chart.Amount(decisions / max(r.last.Seconds, 1e-9)))}
}

// settingsSection sets what the runs differ in apart from what they share.
func settingsSection(runs []run) Section {
	all, names := make([]map[string]string, len(runs)), map[string]string{}
	differing, shared := Table{Title: "Where they differ", Head: []string{"setting"}}, Table{}
	for i, r := range runs {
		all[i], differing.Head = r.settings(), append(differing.Head, r.name)
		maps.Copy(names, all[i])
	}
	for _, name := range slices.Sorted(maps.Keys(names)) {
		row := []Cell{Text(name)}
		for _, settings := range all {
			row = append(row, Text(cmp.Or(settings[name], missing.Text)))
		}
		if slices.ContainsFunc(row[1:], func(c Cell) bool { return c != row[1] }) {
			differing.Rows = append(differing.Rows, row)
		} else {
			shared.Rows = append(shared.Rows, row[:2])
		}
	}
	if differing.Rows == nil {
		return Section{Title: "Settings", Tables: []Table{shared}}
	}
	shared.Title = "What they share"
	return Section{Title: "Settings", Tables: []Table{differing, shared}}
}

// settings lists the config and its table's options, by their names in config.json.
func (r run) settings() map[string]string {
	var values map[string]any
	data, _ := json.Marshal(r.config) // it has just been read from JSON
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	_ = decoder.Decode(&values)
	settings := map[string]string{}
	delete(values, "options")
	delete(values, "format")
	for _, group := range []map[string]any{values, r.config.Options} {
		for name, value := range group {
			switch value.(type) {
			case nil:
			case []any, []string:
				settings[name] = strings.Trim(fmt.Sprint(value), "[]")
			default:
				settings[name] = fmt.Sprint(value)
			}
		}
	}
	return settings
}
