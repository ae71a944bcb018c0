package games

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"text/tabwriter"
	"text/template"

	"github.com/rlcard/rlcard/env"
)

// Rulebook is the rules of a game as they stand at one table.
type Rulebook struct {
	Title string `json:"title"`
	// Text is in paragraphs. An indented one is a table of two columns, and a
	// short line with no full stop is a heading.
	Text    string `json:"text"`
	Actions string `json:"-"` // the paragraph that names the actions, for programs

	Heading  string    `json:"heading"`  // what the game calls its variants: "House rules"
	Variants []Variant `json:"variants"` // all of them, in force or not
}

// Variant is one of the choices of a game's option.
type Variant struct {
	Choice  string   `json:"choice"` // as the option spells it: "twos-high"
	Name    string   `json:"name"`
	Meaning string   `json:"meaning"`         // beside the others that are in force
	Rival   string   `json:"rival,omitempty"` // a choice that it cannot be played with
	Parts   []string `json:"parts,omitempty"` // the choices that it is short for
	On      bool     `json:"on"`
}

// Rules explains a table. A game that has no presenter gives its own text, and its variants go by their choices.
func Rules(table env.Table) Rulebook {
	rules, _ := env.Lookup(table.Game) // a game that is not registered has nothing to say
	book := Rulebook{Heading: "Variants", Variants: []Variant{}}
	var chosen []string
	for _, option := range rules.Options {
		chosen = append(chosen, table.Options.List(option.Name)...)
		for _, choice := range option.Choices {
			book.Variants = append(book.Variants, Variant{Choice: choice, Name: choice})
		}
	}
	if explain := Lookup(table.Game).Explain; explain != nil {
		if game, err := rules.Make(table.Options); err == nil {
			book, chosen = explain(game), game.Spec().Table.Options.List("variants")
		}
	}
	for i, v := range book.Variants {
		book.Variants[i].On = slices.Contains(chosen, v.Choice)
	}

	opening, actions, found := strings.Cut(rules.Text, "\nActions:")
	if found {
		book.Actions = "Actions:" + actions
	}
	if book.Text != "" {
		book.Text = typeset(book.list(true, "%s at this table") + book.Text + book.list(false, "%s that you can add"))
	}
	book.Title, book.Text = rules.Title, strings.TrimSpace(strings.TrimSpace(opening)+"\n\n"+book.Text)
	return book
}

// InForce names the table's variants.
func (b Rulebook) InForce() (names []string) {
	for _, v := range b.Variants {
		if v.On {
			names = append(names, v.Name)
		}
	}
	return names
}

// list writes a section with the variants that are on, or with those that could be added.
func (b Rulebook) list(on bool, heading string) string {
	inForce := func(choice string) bool {
		return slices.ContainsFunc(b.Variants, func(v Variant) bool { return v.On && v.Choice == choice })
	}
	rows := ""
	for _, v := range b.Variants {
		addsNothing := v.Parts != nil && !slices.ContainsFunc(v.Parts, func(part string) bool { return !inForce(part) })
		if v.On == on && !inForce(v.Rival) && !addsNothing {
			rows += fmt.Sprintf("  %s | %s\n", v.Name, v.Meaning)
		}
	}
	if rows == "" {
		return ""
	}
	return "\n\n" + fmt.Sprintf(heading, b.Heading) + "\n\n" + rows + "\n"
}

// Fill fills in a template of a game's rules. Its tables have a bar between their columns.
func Fill(rules string, facts any) string {
	var text strings.Builder
	if err := template.Must(template.New("rules").Parse(rules)).Execute(&text, facts); err != nil {
		panic(err) // the templates are our own, and are tested with every mix of variants
	}
	return text.String()
}

var fullLine = regexp.MustCompile(`(.{1,79})(?: |$)`)

// typeset wraps the paragraphs of a text for a terminal, and aligns its tables.
func typeset(text string) string {
	var page strings.Builder
	w := tabwriter.NewWriter(&page, 0, 0, 3, ' ', 0)
	for paragraph := range strings.SplitSeq(text, "\n\n") {
		if strings.Contains(paragraph, " | ") {
			_, _ = fmt.Fprintf(w, "%s\n\n", strings.ReplaceAll(strings.Trim(paragraph, "\n"), " | ", "\t")) // it writes to memory
		} else if words := strings.Fields(paragraph); len(words) > 0 {
			_, _ = fmt.Fprintln(w, fullLine.ReplaceAllString(strings.Join(words, " "), "$1\n"))
		}
	}
	_ = w.Flush()
	return page.String()
}
