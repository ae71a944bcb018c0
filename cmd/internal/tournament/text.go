package tournament

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"strconv"
	"strings"
	"unicode"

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
	ratings := [][]string{{"#", "agent", "rating", "lead over the next"}}
	if r.Ratings[0].Mixed != nil {
		ratings[0] = append(ratings[0], "score at mixed tables")
	}
	cross := [][]string{{"#", "agent"}}
	for a, rating := range r.Ratings {
		rank, name := strconv.Itoa(a+1), escape(oneLine(rating.Agent))
		row := []string{rank, name, bracket(rating.interval(), 0), bracket(rating.Lead, 0)}
		if rating.Mixed != nil {
			row = append(row, bracket(rating.Mixed, 3))
		}
		ratings, cross[0], row = append(ratings, row), append(cross[0], rank), []string{rank, name}
		for _, cell := range r.Cross[a] {
			row = append(row, plusMinus(cell))
		}
		cross = append(cross, row)
	}
	sections := []Section{
		{fmt.Sprintf("%d games of %v on %d sets of deals, with 95%% intervals", r.Games, r.Table, r.Sets), ratings},
		{"Each row's score among copies of each column", cross},
	}

	say := func(format string, separator string, names ...string) {
		escaped := make([]string, len(names))
		for i, name := range names {
			escaped[i] = escape(oneLine(name))
		}
		sections = append(sections, Section{Caption: fmt.Sprintf(format, strings.Join(escaped, separator))})
	}
	for _, pair := range r.Indistinct {
		say("Cannot be told apart: %s.", " and ", pair[:]...)
	}
	if len(r.Indistinct) == 0 {
		sections = append(sections, Section{Caption: "Each agent is clearly ahead of the next."})
	}
	for _, cycle := range r.Cycles {
		say("A cycle, which ratings cannot show: %s.", " beats ", append(cycle[:len(cycle):len(cycle)], cycle[0])...)
	}
	if len(r.Cycles) == 0 {
		sections = append(sections, Section{Caption: "No cycles were found."})
	}
	return sections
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

// plusMinus gives the longer side of an interval, to keep a wide table narrow.
func plusMinus(i *eval.Interval) string {
	if i == nil {
		return "-"
	}
	return fmt.Sprintf("%+.3f ±%.3f", i.Mean, i.Margin())
}

func oneLine(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, name)
}

var markdownEscaper = strings.NewReplacer(
	"&", "&amp;", "<", "&lt;", ">", "&gt;", `\`, `\\`, "|", `\|`, "`", "\\`", "*", `\*`, "_", `\_`,
	"[", `\[`, "]", `\]`, "~", `\~`, "$", `\$`, "@", `\@`, "://", `\://`, "www.", `www\.`)

// Markdown writes the result with GitHub's tables.
func (r *Result) Markdown() []byte {
	var blocks []string
	for _, section := range r.Sections(markdownEscaper.Replace) {
		blocks = append(blocks, section.Caption+"\n")
		var table strings.Builder
		for i, row := range section.Rows {
			table.WriteString("| " + strings.Join(row, " | ") + " |\n")
			if i == 0 {
				table.WriteString(strings.Repeat("|---", len(row)) + "|\n")
			}
		}
		if table.Len() > 0 {
			blocks = append(blocks, table.String())
		}
	}
	return []byte(strings.Join(blocks, "\n"))
}

// CSV writes a row for each agent, best first: its rating, and its row of the cross table.
func (r *Result) CSV() []byte {
	rows := [][]string{{"rank", "agent", "rating", "low", "high", "lead", "lead_low", "lead_high", "mixed", "mixed_low", "mixed_high"}}
	for a, rating := range r.Ratings {
		column := fmt.Sprint("vs_", a+1)
		rows[0] = append(rows[0], column, column+"_low", column+"_high")
		row := []string{strconv.Itoa(a + 1), spreadsheetText(rating.Agent)}
		for _, i := range append([]*eval.Interval{rating.interval(), rating.Lead, rating.Mixed}, r.Cross[a]...) {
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

// spreadsheetText puts an apostrophe before what a spreadsheet would run as a formula.
func spreadsheetText(text string) string {
	if text = oneLine(text); strings.IndexAny(strings.TrimSpace(text), "=+-@") == 0 {
		return "'" + text
	}
	return text
}
