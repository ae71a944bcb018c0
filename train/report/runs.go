package report

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/internal/fields"
	"github.com/rlcard/rlcard/internal/words"
	"github.com/rlcard/rlcard/train/eval"
)

// Runs returns the report of a run, or a comparison of several.
func Runs(ctx context.Context, options Options, runs ...Run) (Report, error) {
	if len(runs) == 0 {
		return Report{}, fmt.Errorf("%w: there are no runs", ErrBadRequest)
	}
	p := runHeading(runs[0])
	if len(runs) > 1 {
		p = comparisonHeading(runs)
	}
	for _, r := range runs {
		if r.last().Progress < 1 {
			p.Notes = append(p.Notes, fmt.Sprintf("%s is %d%% through its budget: it is still going on, or was stopped.",
				r.Name, int(100*r.last().Progress)))
		}
	}
	p.Sections = append(p.Sections, learningSection(runs), habitsSection(ctx, runs, options), trainingSection(runs), settingsSection(runs))
	return p.report(), ctx.Err()
}

func runHeading(r Run) page {
	p := page{Title: r.Name, Subtitle: fmt.Sprintf("Trained by %s at %v", strings.ToUpper(r.Config.Algo), r.Config.Table)}
	table := grid{
		Head:    []string{"against", "score", "win rate", "games"},
		Caption: "The final model takes one seat among copies of its opponent, on deals that the run never used.",
	}
	for _, name := range opponents(r) {
		result := r.Eval[name]
		table.add(text(name), score(&result.Score), share(result.WinRate), text(result.Games))
		p.Facts = []fact{{"Score against " + name, score(&result.Score)}} // the last opponent is the strongest
	}
	if len(r.Eval) > 0 {
		p.Sections = []section{{Title: "Results", Grids: []grid{table}}}
	} else if r.latestScore() != nil {
		p.Facts = append(p.Facts, fact{"Latest against greedy", score(r.latestScore())})
	}
	effort := r.effort()
	effort[0].Detail = "in " + words.Amount(r.last().Moves) + " moves"
	effort[1].Detail = effort[2].Text + " decisions a second"
	p.Facts = append(p.Facts, fact{"Decisions", effort[0]}, fact{"Training time", effort[1]})
	return p
}

func comparisonHeading(runs []Run) page {
	p := page{Title: fmt.Sprintf("%d runs compared", len(runs)), Subtitle: fmt.Sprint(runs[0].Config.Table)}
	if slices.ContainsFunc(runs, func(r Run) bool { return fmt.Sprint(r.Config.Table) != p.Subtitle }) {
		p.Subtitle, p.Notes = "", []string{"These runs play at different tables, so their scores do not measure the same thing."}
	}
	against := opponents(runs...)
	table := grid{
		Head:    []string{"run"},
		Caption: "The intervals cover the luck of the deal, and not that of the seed. Scores against weak opponents level off: rank strong players in a tournament.",
	}
	for _, name := range against {
		table.Head = append(table.Head, "against "+name)
	}
	table.Head = append(table.Head, "end of the curve", "decisions", "time", "decisions a second")
	for _, r := range runs {
		row := []cell{text(r.Name)}
		for _, name := range against {
			c := missing
			if result, ok := r.Eval[name]; ok {
				c = score(&result.Score)
			}
			row = append(row, c)
		}
		table.Rows = append(table.Rows, append(append(row, score(r.latestScore())), r.effort()...))
	}
	p.Sections = []section{{Title: "Results", Grids: []grid{table}}}
	return p
}

// opponents lists whom any of the runs were evaluated against, in the catalog's order.
func opponents(runs ...Run) (names []string) {
	for _, r := range runs {
		names = slices.AppendSeq(names, maps.Keys(r.Eval))
	}
	order := agents.Names()
	slices.SortFunc(names, func(a, b string) int {
		return cmp.Or(slices.Index(order, a)-slices.Index(order, b), strings.Compare(a, b))
	})
	return slices.Compact(names)
}

func (r Run) latestScore() (latest *eval.Interval) {
	for _, m := range r.Metrics {
		latest = cmp.Or(m.Score, latest)
	}
	return latest
}

// effort returns the run's decisions, time and speed.
func (r Run) effort() []cell {
	decisions, spent := float64(r.last().Decisions), fmt.Sprintf("%.1fs", r.last().Seconds)
	if r.last().Seconds >= 100 {
		spent = (time.Duration(r.last().Seconds) * time.Second).String()
	}
	return []cell{text(words.Amount(decisions)), text(spent), text(words.Amount(decisions / max(r.last().Seconds, 1e-9)))}
}

// settingsSection sets what the runs differ in apart from what they share.
func settingsSection(runs []Run) section {
	differing, shared := grid{Title: "Where they differ", Head: []string{"setting"}}, grid{}
	var all grid
	for i, r := range runs {
		differing.Head = append(differing.Head, r.Name)
		for _, field := range fields.Of(&r.Config) {
			if field.Name != "format" && field.Name != "options" && field.String() != "" {
				all.set(field.Name, 1+i, 1+len(runs), text(field))
			}
		}
		for name, value := range r.Config.Options {
			all.set(name, 1+i, 1+len(runs), text(strings.Trim(fmt.Sprint(value), "[]")))
		}
	}
	slices.SortFunc(all.Rows, func(a, b []cell) int { return strings.Compare(a[0].Text, b[0].Text) })
	for _, row := range all.Rows {
		if slices.ContainsFunc(row[1:], func(c cell) bool { return c != row[1] }) {
			differing.add(row...)
			shared.Title = "What they share"
		} else {
			shared.add(row[:2]...)
		}
	}
	return section{Title: "Settings", Grids: []grid{differing, shared}}
}
