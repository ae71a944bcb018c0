package web

import (
	"slices"
	"strings"

	"github.com/rlcard/rlcard/cmd/internal/games"
)

func seeWhichRulesAreOn(p tab) {
	p.expect("#variants-title", "House rules")
	p.click("[value=president]")
	if ticked := p.text("#variants label:has(:checked) b"); ticked != "Twos high|Same size|Top clears|Equal skips|President" {
		p.t.Errorf("President ticks %q", ticked)
	}
	p.waitForText("#variants", "The highest card, the 2,")
	if p.click("[value=top-clears]"); p.has("[value=president]:checked") {
		p.t.Error("three of its rules are called President")
	}
	p.deal("1")
	p.expect("#in-force", "House rules: Twos high, Same size, Equal skips")
	p.expect("#rules-text", "K, A and 2.")
	p.expect("#rules-text", "Two cards cannot follow one.")

	p.click("#new-game")
	p.click("#setup[open] #game-ladder")
	p.click("[value=down]")
	p.click("[value=ace-high]")
	p.waitForText("label:has([value=down])", "from the ace down to the 2")
	p.click("#deal-cards")
	p.click("#leaving[open] #leave")
	p.waitForText("#round", "From the ace down to the 2")
	p.expect("#in-force", "Down the mountain, Ace high")
	p.expect("#rules-text", "It goes A, K, Q,")

	p.click("#new-game")
	p.wait("#setup[open]")
	p.run("history.back()")
	p.waitForText("#in-force", "Twos high")
	p.click("#new-game")
	p.wait("#setup[open]")
	if ticked := p.text("#variants label:has(:checked) b"); ticked != "Twos high|Same size|Equal skips" {
		p.t.Errorf("after Back, the form ticks %q", ticked)
	}
}

func logged(text string) func(state) bool {
	return func(game state) bool {
		return slices.ContainsFunc(game.Log, func(line string) bool { return strings.Contains(line, text) })
	}
}

func hearWhyARuleActs(p tab) {
	var outnumbering string
	p.show(p.server.find(`{"game":"ruler","options":{"variants":["same-size"]},"deal":%d}`, func(game state) bool {
		at := slices.IndexFunc(game.Scene.Hand, func(c games.Card) bool {
			return asked("cannot")(game) && strings.Contains(game.Ask.Barred[c.Rank], "Same size")
		})
		if at >= 0 {
			outnumbering = game.Scene.Hand[at].Rank
		}
		return at >= 0 && asked("exactly one card")(game)
	}))
	p.expect("#prompt", " with exactly one card, so pass.")
	before := p.game().Version
	p.click(`#hand [aria-disabled][data-rank="` + outnumbering + `"]`)
	if p.expect("#latest", "With Same size, more cards do not help."); p.game().Version != before {
		p.t.Error("a grey card was played")
	}

	p.show(p.server.find(`{"game":"ruler","options":{"variants":["re-enter"]},"deal":%d}`, asked("Re-enter")))
	p.expect("#prompt", "Re-enter asks you again")

	p.show(p.server.find(`{"game":"ladder","options":{"variants":["crazy"]},"deal":%d}`, asked("You have no")))
	p.expect("#prompt", "keep drawing until a card fits")
	p.click("#hand .card")
	p.expect("#latest", "does not fit. The next card is "+p.text(".supply b"))

	const jeopardy = `{"game":"ladder","options":{"variants":["double-jeopardy"]},"deal":%d}`
	p.show(p.server.find(jeopardy, func(game state) bool { return !over(game) && logged("whoever holds two now wins")(game) }))
	p.expect("#banner:not([hidden])", "two kings win")
	p.show(p.server.find(jeopardy, logged("claims the win")))
	if kings := p.count(`#middle .pile [data-rank="K"]`); kings != 2 {
		p.t.Errorf("%q shows %d kings", p.text("#latest"), kings)
	}
}
