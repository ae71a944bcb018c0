package tournament

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"fmt"
	"strconv"
	"strings"

	"github.com/rlcard/rlcard/internal/stats"
	"github.com/rlcard/rlcard/internal/words"
	"github.com/rlcard/rlcard/train/eval"
)

// Section is a part of a result as people read it: a caption, and perhaps a table
// whose first row is its heading.
type Section struct {
	Caption string
	Rows    [][]string
}

// Sections words a result. It passes each agent's name through escape.
func (r *Result) Sections(escape func(name string) string) []Section {
	shown := func(name string) string { return escape(words.OneLine(name)) }
	sections := []Section{r.ratingsTable(shown), r.crossTable(shown)}
	if r.Gauntlet {
		sections[1] = r.gauntletTable(shown)
	}
	if r.MatchWinRate != nil {
		sections = append(sections, r.matchTable(shown))
	}
	say := func(format string, args ...any) {
		sections = append(sections, Section{Caption: fmt.Sprintf(format, args...)})
	}
	for _, pair := range r.Indistinct {
		say("Cannot be told apart: %s and %s.", shown(pair[0]), shown(pair[1]))
	}
	if len(r.Indistinct) == 0 {
		say("Each %s is clearly ahead of the next.", cmp.Or(r.noun, "agent"))
	}
	for _, cycle := range r.Cycles {
		chain := ""
		for _, name := range cycle {
			chain += shown(name) + " beats "
		}
		say("A cycle, which ratings cannot show: %s%s.", chain, shown(cycle[0]))
	}
	if len(r.Cycles) == 0 && !r.Gauntlet {
		say("No cycles were found.")
	}
	return sections
}

func (r *Result) ratingsTable(shown func(name string) string) Section {
	rows := [][]string{{"#", "agent", "rating", "lead over the next"}}
	if r.Ratings[0].Mixed != nil {
		rows[0] = append(rows[0], "score at mixed tables")
	}
	if r.Ratings[0].MatchWinRate != nil {
		rows[0] = append(rows[0], "matches won there")
	}
	for a, rating := range r.Ratings {
		row := []string{
			strconv.Itoa(a + 1), shown(rating.Agent), bracket(rating.interval(), 0), bracket(rating.Lead, 0), bracket(rating.Mixed, 3), percent(rating.MatchWinRate),
		}
		rows = append(rows, row[:len(rows[0])])
	}
	return Section{fmt.Sprintf("%d games of %v on %d sets of deals, with 95%% intervals", r.Games, r.Table, r.Sets), rows}
}

// roomy is the most agents whose tables have room for intervals.
const roomy = 5

// crossTable gives each interval, by its two ends if it is lopsided. To stay narrow with many agents, it gives the longest side of all.
func (r *Result) crossTable(shown func(name string) string) Section {
	rows, widest := [][]string{{"#", "agent"}}, 0.0
	for a, rating := range r.Ratings {
		row := []string{strconv.Itoa(a + 1), shown(rating.Agent)}
		for _, cell := range r.Cross[a] {
			switch {
			case cell == nil:
				row = append(row, "-")
			case len(r.Ratings) <= roomy && stats.Even(cell.Mean, cell.Low, cell.High, -1, 1):
				row = append(row, fmt.Sprintf("%+.3f ±%.3f", cell.Mean, cell.Margin()))
			case len(r.Ratings) <= roomy:
				row = append(row, bracket(cell, 3))
			default:
				row, widest = append(row, fmt.Sprintf("%+.2f", cell.Mean)), max(widest, cell.Margin())
			}
		}
		rows[0] = append(rows[0], row[0])
		rows = append(rows, row)
	}
	caption := "Each row's score among copies of each column"
	if widest > 0 {
		caption += fmt.Sprintf(". No interval reaches further than %.3f from its score; the CSV has them all", widest)
	}
	return Section{caption, rows}
}

// matchTable says who wins the match. It is a cross table or, for a gauntlet, that table's one row and one column.
func (r *Result) matchTable(shown func(name string) string) Section {
	if r.Gauntlet {
		return Section{"The matches won in the same games", r.gauntletRows(shown, r.MatchWinRate, percent)}
	}
	rows, widest := [][]string{{"#", "agent"}}, 0.0
	for a, rating := range r.Ratings {
		row := []string{strconv.Itoa(a + 1), shown(rating.Agent)}
		for _, cell := range r.MatchWinRate[a] {
			if row = append(row, percent(cell)); cell != nil && len(r.Ratings) > roomy {
				row[len(row)-1], widest = fmt.Sprintf("%.0f%%", 100*cell.Mean), max(widest, cell.Margin())
			}
		}
		rows[0] = append(rows[0], row[0])
		rows = append(rows, row)
	}
	caption := "The share of those matches that each row won, by total points"
	if widest > 0 {
		caption += fmt.Sprintf(". No interval reaches further than %.1f points from it", 100*widest)
	}
	return Section{caption, rows}
}

// gauntletTable is the one row and the one column that a gauntlet's cross table has.
func (r *Result) gauntletTable(shown func(name string) string) Section {
	rows := r.gauntletRows(shown, r.Cross, func(i *eval.Interval) string { return bracket(i, 3) })
	return Section{"The scores of the gauntlet. Its opponents did not meet, and are rated by these games alone", rows}
}

func (r *Result) gauntletRows(shown func(name string) string, table [][]*eval.Interval, format func(*eval.Interval) string) [][]string {
	a := r.challenger()
	name := shown(r.Ratings[a].Agent)
	rows := [][]string{{"#", "opponent", name + " among its copies", "it among copies of " + name}}
	for b, rating := range r.Ratings {
		if b != a {
			rows = append(rows, []string{strconv.Itoa(b + 1), shown(rating.Agent), format(table[a][b]), format(table[b][a])})
		}
	}
	return rows
}

func (r Rating) interval() *eval.Interval {
	return &eval.Interval{Mean: r.Rating, Low: r.Low, High: r.High}
}

func bracket(i *eval.Interval, digits int) string {
	if i == nil {
		return "-"
	}
	return fmt.Sprintf("%+.*f [%+.*f, %+.*f]", digits, i.Mean, digits, i.Low, digits, i.High)
}

func percent(i *eval.Interval) string {
	if i == nil {
		return "-"
	}
	return fmt.Sprintf("%.1f%% [%.1f, %.1f]", 100*i.Mean, 100*i.Low, 100*i.High)
}

var markdownEscaper = strings.NewReplacer(
	"&", "&amp;", "<", "&lt;", ">", "&gt;", `\`, `\\`, "|", `\|`, "`", "\\`", "*", `\*`, "_", `\_`,
	"[", `\[`, "]", `\]`, "~", `\~`, "$", `\$`, "@", `\@`, "://", `\://`, "www.", `www\.`)

// Markdown writes the result with GitHub's tables.
func (r *Result) Markdown() []byte {
	var text []byte
	for _, section := range r.Sections(markdownEscaper.Replace) {
		text = fmt.Appendf(text, "\n%s\n", section.Caption)
		for i, row := range section.Rows {
			line := "| " + strings.Join(row, " | ") + " |\n"
			if i == 0 {
				line = "\n" + line + strings.Repeat("|---", len(row)) + "|\n"
			}
			text = append(text, line...)
		}
	}
	return text[1:]
}

// CSV writes a row for each agent, best first: its rating, its row of the cross table, and the matches that it won.
func (r *Result) CSV() []byte {
	rows := [][]string{{"rank", "agent", "rating", "low", "high"}}
	head := func(name string) { rows[0] = append(rows[0], name, name+"_low", name+"_high") }
	head("lead")
	head("mixed")
	for a := range r.Ratings {
		head(fmt.Sprint("vs_", a+1))
	}
	if r.MatchWinRate != nil {
		head("match_win_rate")
	}
	for a := range r.MatchWinRate {
		head(fmt.Sprint("match_win_rate_vs_", a+1))
	}
	for a, rating := range r.Ratings {
		row, cells := []string{strconv.Itoa(a + 1), words.Cell(rating.Agent)}, append([]*eval.Interval{rating.interval(), rating.Lead, rating.Mixed}, r.Cross[a]...)
		if r.MatchWinRate != nil {
			cells = append(append(cells, rating.MatchWinRate), r.MatchWinRate[a]...)
		}
		for _, i := range cells {
			if i == nil {
				row = append(row, "", "", "")
				continue
			}
			for _, x := range []float64{i.Mean, i.Low, i.High} {
				row = append(row, strconv.FormatFloat(x, 'f', -1, 64))
			}
		}
		rows = append(rows, row)
	}
	var data bytes.Buffer
	_ = csv.NewWriter(&data).WriteAll(rows) // it writes to memory
	return data.Bytes()
}
