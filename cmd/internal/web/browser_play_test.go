package web

import (
	"fmt"
	"math"
	"strings"

	"github.com/chromedp/chromedp/kb"

	"github.com/rlcard/rlcard/cmd/internal/match"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/ruler"
)

func playRuler(p tab) {
	p.set("[name=ranks]", "4")
	p.set("[name=rounds]", "1")
	p.deal("1")
	dealt := p.text("#hand")
	for p.text("#hand") == dealt {
		p.move()
	}
	table := p.text("#felt")
	p.reload()
	if p.wait(choice); p.text("#felt") != table {
		p.t.Errorf("a reload changed the table from\n%s\nto\n%s", table, p.text("#felt"))
	}
	p.click("#undo")
	p.until("the first hand", func() bool { return p.text("#hand") == dealt && p.has(card) })

	p.finish(p.move)
	p.click("#advice summary")
	p.click("#advice details .choice")
	p.waitForText("#prompt", "You chose “Play ")
	if p.text("#hand") != dealt {
		p.t.Errorf("the first choice shows the hand %q", p.text("#hand"))
	}
	p.click(button + ":last-child")
	p.until("the same cards", func() bool { return p.text("#hand") == dealt && p.has(card) })
}

// The adviser is greedy, whose own moves perfect play often faults. With two players, no value rests on sampled deals.
func followEveryHint(p tab) {
	p.show(p.server.start(`{"game":"ruler","options":{"players":2,"ranks":5,"rounds":1},"deal":1}`))
	notes := ""
	p.finish(func() {
		p.click("#hint")
		p.wait("#moves .advised")
		notes += p.text("#advice .lead")
		p.expect("#advice .best", "the hint")
		p.click("#moves .advised")
		p.wait(choice)
	})
	if p.expect("#advice", "none clearly cost you anything"); p.has("#advice .costly") || !strings.Contains(notes, "does clearly better") {
		p.t.Errorf("the hints said %q, and the review is %q", notes, p.text("#advice"))
	}
}

// Each row of bars must add up to the cards that its player holds.
func readTheOthersHands(p tab) {
	game := p.server.find(rulerAt(""), midTrick)
	p.show(game)
	p.click("#hint")
	p.wait("#reading")
	var hint match.Hint
	p.server.must(&hint, "/api/games/"+game.ID+"/hint", "")
	if said := p.text("#reading .lead"); said == "" || said != hint.Reading.Text {
		p.t.Errorf("the page says %q, of %q", said, hint.Reading.Text)
	}
	for _, seat := range game.Scene.Seats[1:] {
		bars := evaluate[float64](p, `[...document.querySelectorAll("#reading tr")].filter((row) => row.firstChild.textContent === %q)
			.flatMap((row) => [...row.querySelectorAll("td")]).reduce((sum, bar) => sum + parseFloat(bar.style.getPropertyValue("--share")), 0)`, seat.Name)
		if cards := bars / 100 * hint.Reading.Scale; math.Abs(cards-float64(seat.Cards)) > 0.4 {
			p.t.Errorf("%s has %d cards, and bars for %.2f", seat.Name, seat.Cards, cards)
		}
	}
	p.look("belief", `reading.scrollIntoView(); advice.scrollWidth > advice.clientWidth ? ["the chart is cut off"] : []`)
}

// asked finds a prompt.
func asked(prompt string) func(state) bool {
	return func(game state) bool { return game.Ask != nil && strings.Contains(game.Ask.Prompt, prompt) }
}

func seeWhoIsWinning(p tab) {
	const order = `{"game":"ruler","options":{"ranks":4,"rounds":2},"deal":%d}`
	p.show(p.server.start(fmt.Sprintf(order, 1)))
	for p.text(button) != "Next round" {
		p.move()
	}
	p.reload()
	p.waitForText(button, "Next round")
	p.expect("#latest", "Round 1 is over. "+p.text("#sheet .leads th")+" ha")
	p.expect("#sheet td:last-child", "+1|+0.5|-0.5|-1")
	p.move()
	if p.expect(".former", "was Ruler"); p.has(".crown") {
		p.t.Error("last round's crown is still worn")
	}

	p.show(p.server.find(order, func(game state) bool {
		return over(game) && game.Scene.Seats[0].Title == "Ruler" && !game.Scene.Seats[0].Winner
	}))
	p.expect("#latest", "You were Ruler in the last round, but all 2 rounds count.")
	p.expect("#sheet thead th", "Round|1|2|Total")
}

// secondClick is what a browser sends for the second half of a double click.
const secondClick = `dispatchEvent(new MouseEvent("click", {bubbles: true, cancelable: true, detail: 2}))`

func doOneThingAtATime(p tab) {
	p.run(`const send = document.querySelector("#deal-cards"); send.click(); send.click(); send.%s`, secondClick)
	if p.wait(choice); p.server.games() != 1 || p.has("dialog[open]") {
		p.t.Errorf("a double click dealt %d games", p.server.games())
	}

	game := p.server.find(`{"game":"ruler","options":{"ranks":5},"deal":%d}`, asked("Give 2 cards"))
	p.show(game)
	p.click(card)
	p.waitForText("#prompt", "Give 1 more card")
	p.run("document.querySelector(%q).%s", card, secondClick)
	if !p.has(idle) || p.game().Version != game.Version+1 {
		p.t.Errorf("a double click gave two cards: %s", p.text("#log"))
	}

	p.press(kb.ArrowRight)
	p.check(p.browser.holdEnter(false))
	p.waitForText("#prompt", "Your lead")
	for range 3 {
		p.check(p.browser.holdEnter(true))
	}
	if !p.has(idle) || p.has(".picked") || p.game().Version != game.Version+2 {
		p.t.Errorf("a held Enter played on: %s", p.text("#log"))
	}
}

func leaveAGameAndComeBack(p tab) {
	p.deal("1")
	first := p.text("#hand")
	for _, answer := range []string{"#stay", "#leave"} {
		p.click("#new-game")
		p.wait("#setup[open]")
		p.set("#deal", "2")
		p.click("#deal-cards")
		if p.wait("#leaving[open]"); p.server.games() != 1 {
			p.t.Error("the game was dealt before the answer")
		}
		p.click(answer)
		p.wait("#setup:not([open])")
	}
	p.waitForText("#deal-number", "Deal 2")
	p.click("#new-game")
	p.click("#setup[open] #go-back")
	p.until("the first game", func() bool { return p.text("#hand") == first && p.has(card) })
}

func playAHintByKeyboard(p tab) {
	p.show(p.server.find(`{"game":"ruler","options":{"ranks":5,"players":2},"deal":%d}`, func(game state) bool {
		return asked("Your lead")(game) && game.Scene.Hand[0].Rank == game.Scene.Hand[1].Rank
	}))
	p.press(kb.ArrowRight + kb.Enter)
	p.wait("#hand .picked")
	if p.press(kb.Escape); p.has("#hand .picked, " + button) {
		p.t.Error("Escape left the cards picked up")
	}
	p.press("h")
	p.wait("#moves .advised:focus")
	if style := evaluate[string](p, "getComputedStyle(document.activeElement).outlineStyle"); style != "dashed" {
		p.t.Errorf("the focus is %s", style)
	}
	hinted, events := strings.Fields(strings.Trim(p.text("#latest"), "."))[2:], p.game().Events
	p.press(kb.Enter)
	p.wait(choice)
	if played := strings.Fields(p.game().Log[events])[2:]; len(played) != len(hinted) || !strings.HasPrefix(played[0], hinted[0]) {
		p.t.Errorf("the hint was %v, and Enter played %v", hinted, played)
	}
	p.press("?")
	p.waitForText("#keys[open]", "Put back")
}

func seeTheHouseRulesAct(p tab) {
	const order = `{"game":"ruler","options":{"ranks":5,"decks":2,"rounds":1,"variants":["president","revolution"]},"deal":%d}`
	p.show(p.server.find(order, func(game state) bool { return game.Scene.Banner != "" && game.Ask != nil }))
	p.expect("#banner:not([hidden])", "low cards beat high")
	p.expect("#log", "Revolution!")
	p.show(p.server.find(order, func(game state) bool { return strings.Contains(game.Log[len(game.Log)-1], "is skipped") }))
	p.expect(".seat.skipped .status", "skipped")
	p.show(p.server.find(order, func(game state) bool { return strings.Contains(game.Log[len(game.Log)-1], "clears") }))
	p.expect("#latest", "clears the trick")
}

func playLadderByKeyboard(p tab) {
	p.click("#game-ladder")
	p.click("[value=jacob]")
	p.set("[name=hand]", "2")
	p.set("[name=players]", "2")
	p.set("#pace", "350") // cards fly
	p.deal("1")
	p.move()
	p.set("#pace", "0")
	p.expect(".ladder", "JesusMaryGod")
	p.expect("#note", "which did not fit")
	if size := evaluate[float64](p, "parseFloat(getComputedStyle(note).fontSize)"); size < 16 {
		p.t.Errorf("what was drawn is told in type of %v px", size)
	}
	p.expect("#log", "It does not fit")
	p.show(p.server.find(`{"game":"ladder","options":{"hand":1,"players":7},"deal":%d}`, func(game state) bool { return !over(game) && game.Scene.Ladders.Stock < 9 }))
	p.press(kb.ArrowRight)
	p.finish(func() {
		p.press(kb.Enter)
		p.wait(choice)
	})

	p.reload()
	p.waitForText(button, "Play again")
	p.click(button)
	if p.wait("#setup[open] [value=ladder]:checked"); p.value("[name=players]") != "7" {
		p.t.Errorf("after a reload, Play again offers %s players", p.value("[name=players]"))
	}
}

func readWhyLadderEnded(p tab) {
	const scored = `{"game":"ladder","options":{"variants":["multi","scored","adjustable"]},"deal":%d}`
	p.show(p.server.find(scored, func(game state) bool { return game.Scene.Verdict == "You win!" }))
	p.expect("#latest", "run out of cards, which ends the game. You finished the most ladders")
	p.show(p.server.find(scored, func(game state) bool { return game.Scene.Verdict == "It is a tie!" }))
	if p.expect("#latest", "Nobody finished a ladder."); p.has(".winner") {
		p.t.Error("a tie has winners")
	}
	p.show(p.server.find(`{"game":"ladder","options":{"variants":["old-maid"]},"deal":%d}`, over))
	p.expect("#latest", p.text(".seat:not(.winner) b")+" ")
	p.expect("#latest", "the Old Maid, left with")
}

// lateForOneRaceAndInAnother returns a game in which the clock has just run out, and the next race has begun.
func (s *testServer) lateForOneRaceAndInAnother() (game state) {
	s.t.Helper()
	for deal := 0; !asked("Quick")(game); deal++ {
		game = s.start(fmt.Sprintf(`{"game":"ladder","options":{"variants":["speed"]},"deal":%d}`, deal))
		if game = s.play(game, asked("Quick")); !over(game) {
			late := fmt.Sprintf(`{"version":%d,"late":true}`, game.Version)
			path := "/api/games/" + game.ID + "/move"
			game = state{}
			s.must(&game, path, late)
		}
	}
	return game
}

func playSpeedLadder(p tab) {
	p.show(p.server.find(`{"game":"ladder","options":{"variants":["speed"]},"deal":%d}`, func(game state) bool {
		return asked("Quick")(game) && game.Version > 1
	}))
	p.expect(".seat.turn b", "You")
	p.set("#race-time", "1000")
	p.reload()
	p.wait(choice)
	p.set("#race-time", "0")
	p.waitForText("#log", "The time ran out")

	p.show(p.server.lateForOneRaceAndInAnother())
	if p.expect("#log", "The time ran out"); p.text("#note") != "" {
		p.t.Errorf("%q stands beside %q", p.text("#note"), p.text("#prompt"))
	}

	p.show(p.server.find(`{"game":"ladder","deal":%d}`, over))
	p.set("#position", "0")
	p.waitForText("#latest", "dealt")
	for range 4 {
		before := p.count("#log li")
		p.click("#step-on")
		p.until("a step", func() bool { return p.count("#log li") != before })
		if ringed := p.text(".seat.turn b"); ringed == "" || !strings.HasPrefix(p.text("#latest"), ringed) {
			p.t.Errorf("%q has the ring, under %q", ringed, p.text("#latest"))
		}
	}
}

// outsider is a small game under a name that has no presenter, and with no options.
type outsider struct{ env.Game }

func (o outsider) Spec() env.Spec {
	spec := o.Game.Spec()
	spec.Table = env.Table{Game: "outsider"}
	return spec
}

func init() {
	env.Register(env.Rules{Name: "outsider", Title: "Outsider", Text: markup, New: func(env.Options) (env.Game, error) {
		game, err := ruler.Rules().Make(env.Options{"players": 2, "ranks": 2, "rounds": 1})
		return outsider{game}, err
	}})
}

func playAnOutsideGame(p tab) {
	p.click("#game-outsider")
	p.deal("1")
	p.expect("#middle pre", "player 0 leads")
	p.expect(button, "x1")
	p.click("#hint")
	p.wait("#moves .advised")
	if p.finish(p.move); p.has(".injected") {
		p.t.Error("the rules were taken for HTML")
	}
}
