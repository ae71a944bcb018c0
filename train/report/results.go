package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/internal/words"
	"github.com/rlcard/rlcard/train"
	"github.com/rlcard/rlcard/train/eval"
)

// results returns the run's final scores at each of its tables.
func (r Run) results() []train.TableResults {
	if r.Summary == nil || len(r.Summary.Eval) == 0 {
		return nil
	} else if r.Summary.Mix != nil {
		return r.Summary.Mix
	}
	return []train.TableResults{{Table: r.Config.Table, Eval: r.Summary.Eval}}
}

// opponents lists whom any of the runs were evaluated against: the baselines from the weakest up, then any others.
func opponents(runs ...Run) (names []string) {
	for _, r := range runs {
		for _, at := range r.results() {
			names = slices.AppendSeq(names, maps.Keys(at.Eval))
		}
	}
	place := func(name string) uint { return uint(slices.Index(agents.Names(), name)) } // last, if it is not there
	slices.SortFunc(names, func(a, b string) int { return cmp.Or(cmp.Compare(place(a), place(b)), strings.Compare(a, b)) })
	return slices.Compact(names)
}

// tables says where the run trains.
func (r Run) tables() string {
	if tables, err := r.Config.MixTables(); err == nil && r.Config.Mix != "" {
		return fmt.Sprintf("a mix of tables of %s: %s", r.Config.Game, strings.Join(tableNames(tables), "; "))
	}
	return fmt.Sprint(r.Config.Table)
}

// tableNames names tables by the options in which they differ.
func tableNames(tables []env.Table) (names []string) {
	for _, table := range tables {
		var options []string
		for _, name := range slices.Sorted(maps.Keys(table.Options)) {
			value := fmt.Sprint(table.Options[name])
			if slices.ContainsFunc(tables, func(other env.Table) bool { return fmt.Sprint(other.Options[name]) != value }) {
				options = append(options, name+" "+strings.Trim(value, "[]"))
			}
		}
		names = append(names, cmp.Or(strings.Join(options, ", "), table.String()))
	}
	return names
}

func (r Run) latestScore() (latest *eval.Interval) {
	for _, m := range r.Metrics {
		latest = cmp.Or(m.Score, latest)
	}
	return latest
}

// effort returns the mean decisions, time and speed of a group's runs.
func (g group) effort() []cell {
	var decisions, seconds float64
	for _, r := range g.runs {
		decisions, seconds = decisions+float64(r.last().Decisions)/float64(len(g.runs)), seconds+r.last().Seconds/float64(len(g.runs))
	}
	spent := fmt.Sprintf("%.1fs", seconds)
	if seconds >= 100 {
		spent = (time.Duration(seconds) * time.Second).String()
	}
	return []cell{text(words.Amount(decisions)), {Text: spent, Detail: words.Amount(decisions/max(seconds, 1e-9)) + " decisions a second"}}
}

// runHeading opens the page of one run.
func runHeading(r Run) page {
	p := page{Title: r.Name, Subtitle: fmt.Sprintf("Trained by %s at %s", strings.ToUpper(r.Config.Algo), r.tables()), Finding: r.finding()}
	alone := group{name: r.Name, runs: []Run{r}}
	results := grid{Head: []string{"against", "score", "win rate", "matches won", "games"}}
	if r.Config.Mix != "" {
		results = resultsGrid(groups{alone})
	} else {
		for _, name := range opponents(r) {
			result := r.Summary.Eval[name]
			results.add(text(name), score(&result.Score), share(result.WinRate), matchShare(&result.MatchWinRate), text(result.Games))
			p.Facts = []fact{{"Score against " + name, score(&result.Score)}} // the last opponent is the strongest
		}
	}
	results.Caption = "The final model takes one seat among copies of its opponent, on deals that the run never used."
	if r.results() != nil {
		p.Sections = []section{{Title: "Results", Grids: []grid{results}}}
	}
	effort := alone.effort()
	effort[0].Detail = "in " + words.Amount(r.last().Moves) + " moves"
	p.Facts = append(p.Facts, fact{"Decisions", effort[0]}, fact{"Training time", effort[1]})
	return p
}

// finding says how a run fares against the strongest opponent that it has met.
func (r Run) finding() string {
	results := r.results()
	if latest := r.latestScore(); results == nil && latest != nil {
		return fmt.Sprintf("So far, this run %s %s. Its latest score, from a short match, is %s.", verdict(*latest), r.Config.Against(), inWords(*latest))
	} else if results == nil {
		return "This run has not been scored, so there is no telling how well it plays: the command eval measures that."
	}
	names := opponents(r)
	strongest, wins := names[len(names)-1], 0
	for _, at := range results {
		if at.Eval[strongest].Score.Low > 0 {
			wins++
		}
	}
	own := results[0].Eval[strongest].Score
	finding := fmt.Sprintf("This model %s %s: among copies of it, it scores %s a round.", verdict(own), strongest, inWords(own))
	if len(results) > 1 {
		finding = fmt.Sprintf("This model beats %s at %d of its %d tables.", strongest, wins, len(results))
	}
	if gain := r.Summary.Gain; gain != nil {
		finding += fmt.Sprintf(" It %s the model that it started from, with a score of %s.", verdict(*gain), inWords(*gain))
	}
	return finding
}

func verdict(score eval.Interval) string {
	if score.Low > 0 {
		return "beats"
	} else if score.High < 0 {
		return "loses to"
	}
	return "cannot be told apart from"
}

// resultsGrid has a row for each group, or for each table of its mix, and a column for each opponent.
func resultsGrid(all groups) grid {
	against, several := opponents(all.runs()...), len(all.runs()) > 1
	g := grid{Head: []string{"table"}, Caption: "These are from deals that the runs never used. The interval of a single run covers the luck of the deals, " +
		"and that of several seeds covers the luck of training too. A run that has not finished has no final score."}
	for _, name := range against {
		g.Head = append(g.Head, "against "+name)
	}
	if several {
		g.Title, g.Head = "Final scores", slices.Concat([]string{"run"}, g.Head[1:], []string{"decisions", "time"})
	}
	for _, own := range all {
		tables, _ := own.runs[0].Config.MixTables()
		names := tableNames(tables)
		for table := range max(len(names), 1) {
			row := []cell{own.label()}
			if !several && names != nil {
				row[0] = text(names[table])
			} else if len(names) > 1 {
				row[0].Detail = names[table]
			}
			for _, name := range against {
				row = append(row, score(own.finalScore(table, name)))
			}
			g.add(append(row, own.effort()...)[:len(g.Head)]...)
		}
	}
	return g
}

// finalScore returns the group's mean score at one of its tables, or nil if a run lacks it.
func (g group) finalScore(table int, against string) *eval.Interval {
	var scores []eval.Interval
	for _, r := range g.runs {
		results := r.results()
		if table >= len(results) || results[table].Eval[against].Games == 0 {
			return nil
		}
		scores = append(scores, results[table].Eval[against].Score)
	}
	return new(g.mean(scores))
}
