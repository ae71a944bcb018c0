package report

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"github.com/rlcard/rlcard/train/eval"
	"github.com/rlcard/rlcard/train/internal/chart"
	"github.com/rlcard/rlcard/train/tournament"
)

// Tournament returns the report of the tournament that gave a result in a folder.
func Tournament(dir string, r *tournament.Result) Page {
	ratings := Section{Title: "Ratings", Tables: []Table{ratingsTable(r)}, Figures: ratingsFigures(r)}
	var findings []string
	for _, section := range r.Sections(briefName) {
		if section.Rows == nil {
			findings = append(findings, section.Caption)
		}
	}
	return Page{
		Title:    baseName(dir),
		Subtitle: fmt.Sprintf("A tournament of %d games at %v, on %d sets of deals from seed %d", r.Games, r.Table, r.Sets, r.Seed),
		Sections: []Section{ratings, {Title: "Cross table", Tables: []Table{crossTable(r)}}, {Title: "Findings", List: findings}},
	}
}

var snapshotPath = regexp.MustCompile(`^(.+)[/\\]snapshots[/\\](\d{12})\.safetensors$`)

// snapshotOf reads the path of a run's snapshot.
func snapshotOf(agent string) (run string, decisions float64, ok bool) {
	match := snapshotPath.FindStringSubmatch(agent)
	if match == nil {
		return "", 0, false
	}
	decisions, err := strconv.ParseFloat(match[2], 64)
	return match[1], decisions, err == nil
}

// briefName calls a snapshot "runs/six at 1.6M", and leaves other agents' names alone.
func briefName(agent string) string {
	if run, decisions, ok := snapshotOf(agent); ok {
		return run + " at " + chart.Amount(decisions)
	}
	return agent
}

func ranked(rank int, r tournament.Rating) Cell {
	return Text(fmt.Sprintf("%d. %s", rank+1, briefName(r.Agent)))
}

func rating(r tournament.Rating) eval.Interval {
	return eval.Interval{Mean: r.Rating, Low: r.Low, High: r.High}
}

func points(i eval.Interval) Cell {
	return Cell{Text: fmt.Sprintf("%+.0f", i.Mean), Detail: fmt.Sprintf("%+.0f\u00a0to %+.0f", i.Low, i.High)}
}

func orMissing(i *eval.Interval, cell func(eval.Interval) Cell) Cell {
	if i == nil {
		return missing
	}
	return cell(*i)
}

func ratingsTable(r *tournament.Result) Table {
	t := Table{
		Head:    []string{"agent", "rating", "lead over the next"},
		Caption: "Ratings are on the Elo scale, with a mean of 0. Judge two neighbours by the interval of the lead, and not by whether their own overlap.",
	}
	mixed := r.Ratings[0].Mixed != nil
	if mixed {
		t.Head = append(t.Head, "score at mixed tables")
	}
	for rank, agent := range r.Ratings {
		row := []Cell{ranked(rank, agent), points(rating(agent)), orMissing(agent.Lead, points)}
		if mixed {
			row = append(row, orMissing(agent.Mixed, Score))
		}
		t.Rows = append(t.Rows, row)
	}
	return t
}

// ratingsFigures draws the ratings and, for runs that entered their snapshots, how those rose.
func ratingsFigures(r *tournament.Result) []Figure {
	all := chart.Ranges{X: chart.Axis{Label: "rating"}}
	growth := chart.Lines{X: chart.Axis{Label: "decisions", Zero: true}, Y: chart.Axis{Label: "rating"}}
	for _, agent := range r.Ratings {
		all.Names, all.Values = append(all.Names, briefName(agent.Agent)), append(all.Values, rating(agent))
		if run, decisions, ok := snapshotOf(agent.Agent); ok {
			at := slices.IndexFunc(growth.Series, func(s chart.Series) bool { return s.Name == run })
			if at < 0 {
				at, growth.Series = len(growth.Series), append(growth.Series, chart.Series{Name: run})
			}
			growth.Series[at].Points = append(growth.Series[at].Points, chart.Point{X: decisions, Y: rating(agent)})
		}
	}
	figures := []Figure{{Title: "The field", Chart: all}}
	for _, s := range growth.Series {
		slices.SortFunc(s.Points, func(a, b chart.Point) int { return cmp.Compare(a.X, b.X) })
	}
	if growth.Longest() > 1 {
		figures = append(figures, Figure{Title: "Snapshots through training", Chart: growth})
	}
	return figures
}

// crossTable heads its columns with numbers alone when names would not fit.
func crossTable(r *tournament.Result) Table {
	const mostNames = 6
	t := Table{Head: []string{"agent"}, Caption: "Each row's score among copies of each column: blue where it gains, orange where it loses."}
	for a, agent := range r.Ratings {
		row, head := []Cell{ranked(a, agent)}, strconv.Itoa(a+1)
		if len(r.Ratings) <= mostNames {
			head = row[0].Text
		}
		for _, score := range r.Cross[a] {
			cell := orMissing(score, Score)
			if score != nil {
				cell.Shade = score.Mean
			}
			row = append(row, cell)
		}
		t.Head, t.Rows = append(t.Head, head), append(t.Rows, row)
	}
	return t
}
