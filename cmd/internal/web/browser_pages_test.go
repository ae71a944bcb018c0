package web

import (
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf16"

	"github.com/chromedp/chromedp/kb"

	"github.com/rlcard/rlcard/env/record"
)

// inSight reports whether all of an element is on the screen, and on top.
func (p tab) inSight(selector string) bool {
	p.t.Helper()
	return evaluate[bool](p, `{
		const element = document.querySelector(%q);
		const {left, top, right, bottom} = element.getBoundingClientRect();
		top >= 0 && bottom <= innerHeight && element.contains(document.elementFromPoint((left + right) / 2, (top + bottom) / 2));
	}`, selector)
}

func fillInTheForm(p tab) {
	if opponents := p.text("#opponent"); !strings.HasPrefix(opponents, "EasyMediumHard") || strings.Contains(opponents, "solver") {
		p.t.Errorf("four players are offered %q", opponents)
	}
	p.set("#player", "2")
	p.set("#opponents select", idOf("random"))
	p.set("[name=players]", "")
	p.waitForText("#setup-problem", "Players must be a whole number from 2 to 20.")
	p.set("[name=players]", "2")
	p.waitForText("#opponent", "solver")
	p.set("#adviser", idOf("solver"))
	p.set("[name=players]", "4")
	p.waitForText("#setup-problem", "“solver” cannot play at this table.")
	p.set("#adviser", "")
	if p.value("#player") != "2" || p.value("#opponents select") != idOf("random") {
		p.t.Error("retyping Players lost the seat or an opponent")
	}
	for _, wrong := range [][]string{{"rounds", "101", "from 1 to 100.", "3"}, {"ranks", "2", "8 cards are too few", "13"}} {
		p.set("[name="+wrong[0]+"]", wrong[1])
		if p.waitForText("#setup-problem", wrong[2]); !p.inSight("#setup-problem") || !p.has("#deal-cards:disabled") {
			p.t.Errorf("the problem with %s is out of sight, or can be sent", wrong[0])
		}
		p.set("[name="+wrong[0]+"]", wrong[3])
	}
	p.click("#deal-cards:enabled")
	p.wait(choice)
	p.expect("#deal-number", fmt.Sprint("Deal ", p.game().Order.Deal))
	p.expect("#seats .agent", "random|level:2|level:2")

	p.click("#new-game")
	p.click("#setup[open] #game-ladder")
	p.click("[value=scored]")
	if p.click("[value=old-maid]"); p.has("[value=scored]:checked") {
		p.t.Error("Scored is offered with Old Maid")
	}
}

func loseTheServer(p tab) {
	game := p.server.start(`{"game":"ruler","options":{"ranks":4,"rounds":1}}`)
	p.show(game)
	p.down.Store(true)
	p.click("#hint")
	p.waitForText("#advice", "The hint did not come. The table is not answering.")
	p.down.Store(false)
	p.click("#retry")
	p.wait("#advice .best")

	p.server.play(game, over)
	p.server.broken.Store(true)
	p.reload()
	p.waitForText("#advice", "The review did not come.")
	p.server.broken.Store(false)
	p.click("#retry")
	p.wait("#advice summary")

	p.down.Store(true)
	p.click("#save")
	p.waitForText("#problem", "The game was not saved. The table is not answering.")
	if p.run("pace.scrollIntoView()"); !p.inSight("#problem") {
		p.t.Error("the problem has scrolled out of sight")
	}
	p.down.Store(false)
	p.wait("#problem[hidden]")
}

func readTheRules(p tab) {
	p.click("#setup [data-close]:not([id])")
	p.click("#show-rules")
	p.wait("#rules .more:not([hidden])")
	p.expect("#rules-text", "the most points over all the rounds wins")
	for _, jargon := range []string{"multi", "old-maid", "+1", "7x2", "♠"} {
		if strings.Contains(p.text("#rules-text"), jargon) {
			p.t.Errorf("the rules say %q", jargon)
		}
	}
	if pictures := p.count("#rules-text dl:has(.card)"); pictures != 2 {
		p.t.Errorf("the rules of two games have %d pictures", pictures)
	}
	p.run("rules.scrollTop = 1e5")
	p.wait("#rules .more[hidden]")
}

// choose gives the page a file, as its file picker would.
func (p tab) choose(name string, data []byte) {
	p.t.Helper()
	p.run(`const picked = new DataTransfer(), picker = document.querySelector("#record-file");
		picked.items.add(new File([Uint8Array.from(atob(%q), (byte) => byte.charCodeAt(0))], %q));
		picker.files = picked.files;
		picker.dispatchEvent(new Event("change"))`, base64.StdEncoding.EncodeToString(data), name)
}

func saveAndOpenARecord(p tab) {
	const order = `{"game":"ruler","options":{"ranks":3,"rounds":1}}`
	p.show(p.server.start(order))
	p.click("#save")
	p.click("#unfinished[open] #finish")
	var played record.Record
	p.until("the download", func() bool {
		saved, _ := os.ReadFile(filepath.Join(p.downloads, "ruler-game.jsonl"))
		return p.has(ended) && json.Unmarshal(saved, &played) == nil
	})
	p.expect("#own-seat b", "Your bot")

	played.Agents[2] = markup
	line, _ := json.Marshal(played)
	// As PowerShell would save it.
	file, _ := binary.Append(nil, binary.LittleEndian, utf16.Encode([]rune(fmt.Sprintf("\ufeff%s\r\n\r\n%[1]s\r\n", line))))

	p.show(p.server.start(order))
	evaluate[bool](p, `{
		window.verdicts = 0;
		new MutationObserver(() => { verdicts += document.querySelectorAll(".verdict").length }).observe(felt, {subtree: true, childList: true});
		true;
	}`)
	p.choose("games.jsonl", file)
	p.click("#leaving[open] #leave")
	p.waitForText("#source:not([hidden])", "games.jsonl: 2 games")
	p.wait(ended)
	p.waitForText("#seat-2 .agent", markup)
	if p.has(".injected") || evaluate[int](p, "verdicts") > 0 {
		p.t.Error("the page took a name for HTML, or showed the result first")
	}
	p.expect("#source-player option", "Capuchin (player 0)|Gibbon (player 1)|Lemur (player 2)|Baboon (player 3)")
	p.look("record", tableFaults)

	p.run(`document.querySelector("#source-player").focus()`)
	p.set("#source-player", "1")
	p.wait("#own-seat #seat-1")
	p.press(kb.ArrowRight)
	p.waitForText("#latest", "Capuchin plays ")
	p.set("#source-game", "2")
	p.wait(`#source-game[value="2"]`)
	p.waitForText("#latest", "is dealt")
	p.reload()
	p.wait("#source:not([hidden])")
	if p.wait("#own-seat .seat"); !p.has("#own-seat #seat-1") || p.value("#source-player") != "1" || p.value("#source-game") != "2" {
		p.t.Errorf("the second game is seen by player %s", p.value("#source-player"))
	}

	p.set("#source-game", "99")
	p.waitForText("#problem", "Game 99 of games.jsonl cannot be opened. The file holds 2 games.")
	p.set("#source-player", "2")
	if p.wait("#own-seat #seat-2"); p.value("#source-game") != "2" || p.value("#source-player") != "2" {
		p.t.Errorf("after game 99, the menus show game %s and player %s", p.value("#source-game"), p.value("#source-player"))
	}
}
