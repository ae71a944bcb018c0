package terminal

import (
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"text/tabwriter"
	"unicode/utf8"

	"github.com/rlcard/rlcard/cmd/internal/games"
	"github.com/rlcard/rlcard/cmd/internal/match"
	"github.com/rlcard/rlcard/internal/words"
)

// The styles, as terminals number them.
const (
	bold      = "1"
	faint     = "2"
	yellow    = "33"
	redCard   = "1;31;107"
	blackCard = "30;107"
)

// screen draws. It keeps the first failure to write.
type screen struct {
	Options
	err error
}

func (s *screen) write(text string) {
	if s.err == nil {
		_, s.err = io.WriteString(s.Out, text)
	}
}

var cardName = regexp.MustCompile(`\w+[♠♥♦♣]`)

// line writes a line, with its cards in their colours.
func (s *screen) line(format string, args ...any) {
	painted := func(card string) string { return s.paint(cardStyle(card), card) }
	s.write(cardName.ReplaceAllStringFunc(fmt.Sprintf(format, args...), painted) + "\n")
}

func cardStyle(card string) string {
	if strings.ContainsAny(card, "♥♦") {
		return redCard
	}
	return blackCard
}

func (s *screen) paint(style, text string) string {
	if !s.Colour {
		return text
	}
	return "\x1b[" + style + "m" + text + "\x1b[0m"
}

// columns writes rows whose cells are ended by tabs.
func (s *screen) columns(rows []string) {
	var aligned strings.Builder
	w := tabwriter.NewWriter(&aligned, 0, 0, 2, ' ', 0)
	_, _ = io.WriteString(w, s.Clean(strings.Join(rows, "\n"))) // both write to memory
	_ = w.Flush()
	for row := range strings.Lines(aligned.String()) {
		s.line("%s", strings.TrimRight(row, " \n"))
	}
}

func (s *screen) event(event games.Event) {
	if event.Kind == games.Result || event.Kind == games.Deal {
		event.Text = s.paint(bold, event.Text)
	}
	s.line("%s", event.Text)
	if event.Sheet != nil {
		rows := []string{"  Round\t" + strings.Join(event.Sheet.Rounds, "\t") + "\tTotal"}
		for _, row := range event.Sheet.Rows {
			rows = append(rows, fmt.Sprintf("  %s\t%s\t%s", row.Name, strings.Join(row.Points, "\t"), row.Total))
		}
		s.columns(rows)
	}
}

// table shows the scene and the person's choice. After the game, when there is none, the seats are all that matters.
func (s *screen) table(scene games.Scene, ask *games.Ask) {
	s.line("\n%s", s.paint(faint, "── "+scene.Heading+" ──"))
	var rows []string
	for _, seat := range scene.Seats {
		if seat.Agent != "" {
			seat.Name += " (" + strings.Join(strings.Fields(seat.Agent), " ") + ")"
		}
		if seat.Former {
			seat.Title = "was " + seat.Title
		}
		held := words.Plural(seat.Cards, "card")
		if scene.Text != "" {
			held = ""
		}
		rows = append(rows, "  "+strings.Join([]string{seat.Name, seat.Title, held, seat.Score, seat.Status}, "\t"))
	}
	s.columns(rows)
	if ask == nil && scene.Text == "" {
		return
	}
	if scene.Banner != "" {
		s.line("%s", s.paint(yellow, scene.Banner+"."))
	}
	if len(scene.Trick) > 0 {
		plays := make([]string, len(scene.Trick))
		for i, pile := range scene.Trick {
			plays[i] = fmt.Sprintf("%s (%s)", games.Spell(pile.Cards), pile.Name)
		}
		s.line("Trick: %s", strings.Join(plays, ", then "))
	}
	if middle := scene.Ladders; middle != nil {
		for _, built := range middle.Open {
			s.line("Ladder: %s", games.Spell(built))
		}
		s.line("Next card: %s. Left to draw: %s.", games.List(middle.Needed, "or"), words.Plural(middle.Stock, "card"))
	}
	if text := scene.Text + scene.Note; text != "" {
		s.line("%s", text)
	}
	if ask != nil {
		if scene.Text == "" {
			s.hand(scene.Hand)
		}
		s.line("%s\nMoves: %s", ask.Prompt, strings.Join(spellings(ask), ", "))
	}
}

// hand draws the cards two lines high, in as many rows as the width needs.
func (s *screen) hand(hand []games.Card) {
	if s.Width == 0 || !s.Colour {
		s.line("Your hand: %s", games.Spell(hand))
		return
	}
	width := 3
	for _, card := range hand {
		width = max(width, utf8.RuneCountInString(card.Name))
	}
	for row := range slices.Chunk(hand, max((s.Width-2)/(width+1), 1)) {
		top, bottom := "\n ", "\n "
		for _, card := range row {
			style := cardStyle(card.String())
			top += " " + s.paint(style, fmt.Sprintf("%-*s", width, card.Name))
			bottom += " " + s.paint(style, fmt.Sprintf("%*s ", width-1, strings.TrimPrefix(card.String(), card.Name)))
		}
		s.write(top + bottom + "\n")
	}
	s.line("")
}

func (s *screen) hint(hint match.Hint) {
	s.line("%s", s.Clean(strings.TrimSpace("Hint: "+hint.Best().Label+". "+hint.Note)))
	rows := []string{"  move\t\tprobability\tpoints to expect, with their 95% interval"}
	if hint.Exact {
		rows[0] = "  move\t\tprobability\tpoints in perfect play"
	}
	for _, o := range hint.Options {
		row := fmt.Sprintf("  %s\t%s\t%3.0f%%\t%+.2f", o.Label, o.Grade, 100*o.Probability, o.Value)
		if !hint.Exact {
			row += fmt.Sprintf(" [%+.2f, %+.2f]", o.Low, o.High)
		}
		rows = append(rows, row)
	}
	s.columns(rows)
	if hint.Reading != nil {
		s.line("%s\n%s", hint.Reading.Text, strings.Join(hint.Reading.Chart(), "\n"))
	}
}

func (s *screen) review(review match.Review, rounds int) {
	s.line("\n%s", review.Summary)
	costly := slices.DeleteFunc(slices.Clone(review.Choices), func(c match.Choice) bool { return c.Rank == 0 })
	slices.SortFunc(costly, func(a, b match.Choice) int { return a.Rank - b.Rank })
	for _, c := range costly {
		if rounds > 1 {
			c.Prompt = fmt.Sprintf("Round %d. %s", c.Round, c.Prompt)
		}
		s.line("  %s\n    %s", c.Prompt, c.Remark)
	}
}
