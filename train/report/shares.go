package report

import (
	"math"
	"slices"

	"github.com/rlcard/rlcard/train/eval"
	"github.com/rlcard/rlcard/train/internal/chart"
)

// leastGames is how many games must meet a case before its share is shown.
const leastGames = 10

// notebook holds an observer's counts. The decisions of one game are linked, so a game is one sample.
type notebook struct{ all []*shares }

// shares counts how often something was done, in a grid of cases.
type shares struct {
	rows, columns []string
	cases         []count
}

type count struct {
	done, chances float64 // in this game
	tally         eval.Tally
}

func (n *notebook) grid(rows, columns []string) *shares {
	s := &shares{rows, columns, make([]count, len(rows)*len(columns))}
	n.all = append(n.all, s)
	return s
}

func (n *notebook) series(columns []string) *shares { return n.grid([]string{""}, columns) }
func (n *notebook) single() *shares                 { return n.series([]string{""}) }

func (n *notebook) endGame() {
	for _, s := range n.all {
		for i := range s.cases {
			c := &s.cases[i]
			c.tally.Add(c.done, c.chances)
			c.done, c.chances = 0, 0
		}
	}
}

// note counts a chance. The last row and column also take all that lies beyond them.
func (s *shares) note(row, column int, done bool) {
	c := &s.cases[min(row, len(s.rows)-1)*len(s.columns)+min(column, len(s.columns)-1)]
	c.chances++
	if done {
		c.done++
	}
}

// at returns a share, which is not known if too few games met its case.
func (s *shares) at(row, column int) eval.Interval {
	if tally := &s.cases[row*len(s.columns)+column].tally; tally.Samples() >= leastGames {
		return tally.Interval(0, 1)
	}
	return eval.Interval{Mean: math.NaN(), Low: math.NaN(), High: math.NaN()}
}

func known(share eval.Interval) bool { return !math.IsNaN(share.Mean) }

// figure draws the rows that have a known share, and so may return no figure.
func (s *shares) figure(title, caption, across string, draw func(rows []string, values [][]eval.Interval) chart.Chart) []Figure {
	var rows []string
	var values [][]eval.Interval
	for row, name := range s.rows {
		line := make([]eval.Interval, len(s.columns))
		for column := range line {
			line[column] = s.at(row, column)
		}
		if slices.ContainsFunc(line, known) {
			rows, values = append(rows, name), append(values, line)
		}
	}
	if rows == nil {
		return nil
	}
	numbers := &Table{Head: append([]string{across}, rows...)}
	for column, name := range s.columns {
		cells := []Cell{Text(name)}
		for _, line := range values {
			cells = append(cells, missing)
			if known(line[column]) {
				cells[len(cells)-1] = Share(line[column])
			}
		}
		numbers.Rows = append(numbers.Rows, cells)
	}
	return []Figure{{Title: title, Caption: caption, Chart: draw(rows, values), Numbers: numbers}}
}

func (s *shares) heat(title, caption, across string) []Figure {
	return s.figure(title, caption, across, func(rows []string, values [][]eval.Interval) chart.Chart {
		return chart.Heat{X: chart.Axis{Label: across, Names: s.columns}, Rows: rows, Shares: values}
	})
}

func (s *shares) bars(title, caption, across, up string) []Figure {
	return s.figure(title, caption, across, func(_ []string, values [][]eval.Interval) chart.Chart {
		return chart.Bars{X: chart.Axis{Label: across, Names: s.columns}, Y: chart.Axis{Label: up, Percent: true}, Values: values[0]}
	})
}

func (s *shares) ranges(title, caption, label string) []Figure {
	return s.figure(title, caption, "", func(_ []string, values [][]eval.Interval) chart.Chart {
		return chart.Ranges{X: chart.Axis{Label: label, Percent: true, Zero: true}, Names: s.columns, Values: values[0]}
	})
}

// upTo names the counts from 1, with the last standing for any more: 1, 2, 3+.
func upTo(most int) []string {
	names := make([]string, most)
	for i := range names {
		names[i] = Text(i + 1).Text
	}
	names[most-1] += "+"
	return names
}
