package report

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rlcard/rlcard/internal/words"
	"github.com/rlcard/rlcard/train/eval"
	"github.com/rlcard/rlcard/train/internal/chart"
	"github.com/rlcard/rlcard/train/tournament"
)

// Tournament returns the report of a tournament's result.
func Tournament(title string, r *tournament.Result) Report { return tournamentPage(title, r).report() }

func tournamentPage(title string, r *tournament.Result) page {
	ratings := section{Title: "Ratings", Grids: []grid{ratingsTable(r)}, Figures: ratingsFigures(r)}
	var findings []string
	for _, section := range r.Sections(briefName) {
		if section.Rows == nil {
			findings = append(findings, section.Caption)
		}
	}
	cross := section{Title: "Cross table", Grids: []grid{crossTable(r, r.Cross, score, 0)}}
	cross.Grids[0].Caption = "Each row's score among copies of each column: blue where it gains, orange where it loses."
	if r.MatchWinRate != nil {
		matches := crossTable(r, r.MatchWinRate, matchShare, 1/float64(max(r.Table.Options.Int("players"), 2)))
		matches.Title, matches.Caption = "Matches won", "The share of the same games in which the row had the highest total."
		cross.Grids = append(cross.Grids, matches)
	}
	return page{
		Title:    title,
		Finding:  topOfTheField(r),
		Subtitle: fmt.Sprintf("A tournament of %d games at %v, on %d sets of deals from seed %d", r.Games, r.Table, r.Sets, r.Seed),
		Sections: []section{ratings, cross, {Title: "Ties and cycles", List: findings}},
	}
}

// topOfTheField names as tied those who follow the first with no clear lead between them, unless their intervals lie wholly below its own.
func topOfTheField(r *tournament.Result) string {
	tied := []string{briefName(r.Ratings[0].Agent)}
	for i, next := range r.Ratings[1:] {
		if lead := r.Ratings[i].Lead; lead != nil && lead.Low > 0 || i > 0 && next.High < r.Ratings[0].Low {
			break
		}
		tied = append(tied, briefName(next.Agent))
	}
	if last := len(tied) - 1; last > 0 {
		return fmt.Sprintf("First place is too close to call between %s and %s.", strings.Join(tied[:last], ", "), tied[last])
	}
	lead := r.Ratings[0].Lead
	return fmt.Sprintf("%s is ahead by %.0f Elo points (%.0f to %.0f), and %s is second.", tied[0], lead.Mean, lead.Low, lead.High, briefName(r.Ratings[1].Agent))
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
		return run + " at " + words.Amount(decisions)
	}
	return agent
}

func ranked(rank int, r tournament.Rating) cell {
	return text(fmt.Sprintf("%d. %s", rank+1, briefName(r.Agent)))
}

func rating(r tournament.Rating) eval.Interval {
	return eval.Interval{Mean: r.Rating, Low: r.Low, High: r.High}
}

func ratingsTable(r *tournament.Result) grid {
	t := grid{
		Head:    []string{"agent", "rating", "lead over the next"},
		Caption: "Ratings are on the Elo scale, with a mean of 0. Judge two neighbours by the interval of the lead, and not by whether their own overlap.",
	}
	if r.Ratings[0].Mixed != nil {
		t.Head = append(t.Head, "score at mixed tables")
	}
	if r.Ratings[0].MatchWinRate != nil {
		t.Head = append(t.Head, "matches won there")
	}
	for rank, agent := range r.Ratings {
		row := []cell{ranked(rank, agent), estimate("%+.0f", new(rating(agent))), estimate("%+.0f", agent.Lead)}
		row = append(row, score(agent.Mixed), matchShare(agent.MatchWinRate))[:len(t.Head)]
		t.Rows = append(t.Rows, row)
	}
	return t
}

// ratingsFigures draws the ratings and, for runs that entered their snapshots, how those rose.
func ratingsFigures(r *tournament.Result) []figure {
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
	figures := []figure{{Title: "The field", Chart: all}}
	for _, s := range growth.Series {
		slices.SortFunc(s.Points, func(a, b chart.Point) int { return cmp.Compare(a.X, b.X) })
	}
	if growth.Longest() > 1 {
		figures = append(figures, figure{Title: "Snapshots through training", Chart: growth})
	}
	return figures
}

// crossTable heads its columns with numbers alone when names would not fit. It shades a cell by how far it is from what equals get.
func crossTable(r *tournament.Result, cells [][]*eval.Interval, format func(*eval.Interval) cell, even float64) grid {
	const mostNames = 6
	t := grid{Head: []string{"agent"}}
	for a, agent := range r.Ratings {
		row, head := []cell{ranked(a, agent)}, strconv.Itoa(a+1)
		if len(r.Ratings) <= mostNames {
			head = "among " + briefName(agent.Agent)
		} else if len(r.Ratings) < mostStacked {
			head = "among " + head
		}
		for _, i := range cells[a] {
			if row = append(row, format(i)); i != nil {
				row[len(row)-1].Shade = i.Mean - even
			}
		}
		t.Head, t.Rows = append(t.Head, head), append(t.Rows, row)
	}
	return t
}
