package web

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
	"unicode/utf16"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/rlcard/rlcard/env/record"
)

// patience is only ever used up by a test that fails.
const patience = 3 * time.Minute

// markup is a name that would show if a page took it for HTML.
const markup = "<img src=x class=injected>"

// tab is a page of the table in a real browser.
type tab struct {
	t      *testing.T
	ctx    context.Context
	server *testServer
}

func TestInChromium(t *testing.T) {
	chromium := startChromium(t)
	for name, test := range map[string]func(tab){
		"Ruler":    playRuler,
		"Ladder":   playLadderByKeyboard,
		"Speed":    playSpeedLadder,
		"record":   saveAndOpenARecord,
		"live run": followARun,
		"phone":    fitASmallPhone,
	} {
		t.Run(name, func(t *testing.T) { test(openTab(t, chromium)) })
	}
}

func startChromium(t *testing.T) context.Context {
	if testing.Short() {
		t.Skip("the browser tests are not short")
	}
	path, err := exec.LookPath("chromium")
	if err != nil && os.Getenv("CI") != "" {
		t.Fatal("in CI, the browser tests must have chromium on the PATH")
	} else if err != nil {
		t.Skip("the browser tests need chromium on the PATH")
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.WSURLReadTimeout(patience),
		chromedp.DisableGPU, chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox)
	}
	allocator, free := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(free)
	chromium, quit := chromedp.NewContext(allocator)
	t.Cleanup(quit)
	if err := chromedp.Do(chromium); err != nil {
		t.Fatal(err)
	}
	return chromium
}

// openTab shows a new server's first page. An error on its console fails the test.
func openTab(t *testing.T, chromium context.Context) tab {
	server := newTestServer(t, Options{})
	listening := httptest.NewServer(server)
	t.Cleanup(listening.Close)
	ctx, closeTab := chromedp.NewContext(chromium)
	t.Cleanup(closeTab)
	ctx, cancel := context.WithTimeout(ctx, patience)
	p, messages, done := tab{t, ctx, server}, chromedp.Console(ctx), make(chan struct{})
	go func() {
		defer close(done)
		for message, err := range messages {
			if err == nil && (message.Type == "error" || message.Type == chromedp.ConsoleException) {
				t.Errorf("console: %v", message)
			}
		}
	}()
	t.Cleanup(func() { cancel(); <-done })
	p.do(chromedp.EmulateViewport(390, 844), chromedp.Navigate(listening.URL))
	p.wait("#setup[open]")
	p.set("#pace", "0")
	return p
}

func (p tab) do(steps ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	if err := chromedp.Do(p.ctx, steps...); err != nil {
		p.t.Fatal(err)
	}
}

func evaluate[T any](p tab, format string, args ...any) T {
	p.t.Helper()
	value, err := chromedp.Run(p.ctx, chromedp.Evaluate[T](fmt.Sprintf(format, args...)))
	if err != nil {
		p.t.Fatalf("%s: %v", fmt.Sprintf(format, args...), err)
	}
	return value
}

func (p tab) has(selector string) bool {
	p.t.Helper()
	return evaluate[bool](p, "document.querySelector(%q) !== null", selector)
}

func (p tab) text(selector string) string {
	p.t.Helper()
	return evaluate[string](p, "document.querySelector(%q).textContent", selector)
}

func (p tab) until(ready func() bool) {
	for !ready() { // which fails the test once its patience is gone
		time.Sleep(25 * time.Millisecond)
	}
}

func (p tab) wait(selector string) { p.until(func() bool { return p.has(selector) }) }

func (p tab) waitForText(selector, text string) {
	p.until(func() bool { return strings.Contains(p.text(selector), text) })
}

// click presses the mouse in the middle of the first element that matches.
func (p tab) click(selector string) {
	p.t.Helper()
	p.wait(selector)
	at := evaluate[[2]float64](p, `{
		const element = document.querySelector(%q);
		element.scrollIntoView({block: "nearest"});
		const {x, y, width, height} = element.getBoundingClientRect();
		[x + width / 2, y + height / 2];
	}`, selector)
	p.do(chromedp.MouseClickXY(at[0], at[1]))
}

func (p tab) set(selector, value string) {
	p.t.Helper()
	evaluate[bool](p, `{
		const field = Object.assign(document.querySelector(%q), {value: %q});
		["input", "change"].every((kind) => field.dispatchEvent(new Event(kind)));
	}`, selector, value)
}

const (
	card   = "#hand .card:enabled"
	button = "#moves button"
	choice = card + ", " + button
)

func (p tab) deal(number string) {
	p.set("#deal", number)
	p.click("#deal-cards")
	p.wait(choice)
}

// move clicks a card if it can, and a button if it must.
func (p tab) move() {
	if p.has(card) && !p.has("#hand.asking .picked") {
		p.click(card)
	} else {
		p.click(button)
	}
	p.wait(choice)
}

// finish moves until the game is over, and returns its record, refereed.
func (p tab) finish(move func()) *record.Record {
	for !p.has("#stepper:not([hidden])") {
		move()
	}
	if verdict := p.text("#prompt"); !strings.HasSuffix(verdict, "!") {
		p.t.Errorf("the verdict is %q", verdict)
	}
	p.until(func() bool { return !strings.Contains(p.text("#advice"), "Thinking") })
	var played record.Record
	p.server.must(&played, "/api/games/"+evaluate[string](p, "location.hash.slice(1)")+"/record", "")
	if err := played.Replay(nil); err != nil {
		p.t.Fatal(err)
	}
	return &played
}

func playRuler(p tab) {
	p.set("[name=ranks]", "5")
	p.set("[name=rounds]", "2")
	p.deal("1")
	dealt := p.text("#hand")
	p.click("#hint")
	p.wait("#advice .best")
	p.wait("#hand .advised")
	for p.text("#hand") == dealt {
		p.move()
	}
	table := p.text("#felt")
	p.do(chromedp.Reload())
	if p.wait(choice); p.text("#felt") != table {
		p.t.Errorf("a reload changed the table from\n%s\nto\n%s", table, p.text("#felt"))
	}
	p.click("#undo")
	p.until(func() bool { return p.text("#hand") == dealt && p.has(card) })

	if played := p.finish(p.move); len(played.Deals) != 2 || !strings.Contains(p.text("#seats, #own-seat"), "point") {
		p.t.Errorf("%d rounds, and the seats say %q", len(played.Deals), p.text("#seats"))
	}
	p.click("#advice summary")
	p.click("#advice details .choice")
	p.waitForText("#prompt", "You chose “Play ")
	if p.text("#hand") != dealt {
		p.t.Errorf("the first choice shows the hand %q", p.text("#hand"))
	}
}

// fitASmallPhone plays with no scrolling, and comes back from a dialog that was cancelled.
func fitASmallPhone(p tab) {
	p.do(chromedp.EmulateViewport(375, 667))
	for game, rules := range map[string]string{"#game-ruler": "Vice Ruler", "#game-ladder": "Three Wise Men"} {
		if !p.has("#setup[open]") {
			p.click("#new-game")
		} else {
			p.click("#setup [data-close]")
			p.click("#first-game")
		}
		p.wait("#setup[open]")
		p.click(game)
		if opponents := p.text("#opponent"); !strings.Contains(opponents, "greedy (easy)") || strings.Contains(opponents, "solver") {
			p.t.Errorf("four players are offered %q", opponents)
		}
		p.deal("1")
		p.waitForText("#rules-text", rules)
		p.wait(choice)
		if bottom := evaluate[float64](p, "tools.getBoundingClientRect().bottom + scrollY"); bottom > 667 {
			p.t.Errorf("%s: the buttons end %.0f pixels down", game, bottom)
		}
	}
}

func playLadderByKeyboard(p tab) {
	p.click("#game-ladder")
	p.click("[value=jacob]")
	p.set("[name=hand]", "2")
	p.set("#pace", "350") // cards fly
	p.deal("1")
	p.move()
	p.set("#pace", "0")
	if ladder := p.text(".ladder"); !strings.HasSuffix(ladder, "JesusMaryGod") {
		p.t.Errorf("the ladder reads %q", ladder)
	}
	p.do(chromedp.KeyEvent(kb.ArrowRight))
	p.finish(func() {
		p.do(chromedp.KeyEvent(kb.Enter))
		p.wait(choice)
	})
}

func playSpeedLadder(p tab) {
	p.click("#game-ladder")
	p.click("[value=speed]")
	p.set("#race-time", "0")
	p.deal("1")
	racing := func() bool { return strings.HasPrefix(p.text("#prompt"), "Quick") }
	for !racing() {
		p.move()
	}
	p.move() // in time
	for !racing() {
		p.move()
	}
	p.set("#race-time", "1000")
	p.do(chromedp.Reload())
	p.wait(choice)
	p.set("#race-time", "0")
	p.waitForText("#log", "You let the race go by.") // too late
	p.wait("#clock[hidden] + " + button)

	raced := map[bool]int{}
	for _, move := range p.finish(p.move).Moves {
		if move.Player == 0 && len(move.Legal) > 1 {
			raced[move.Action != "pass"]++
		}
	}
	if raced[true] == 0 || raced[false] == 0 {
		p.t.Errorf("the record has %d plays and %d passes by choice", raced[true], raced[false])
	}
}

func saveAndOpenARecord(p tab) {
	downloads := p.t.TempDir()
	allow := browser.SetDownloadBehaviorParams{Behavior: browser.SetDownloadBehaviorBehaviorAllow, DownloadPath: downloads}
	if _, err := chromedp.CallBrowser(p.ctx, browser.SetDownloadBehavior, allow); err != nil {
		p.t.Fatal(err)
	}
	p.set("[name=ranks]", "4")
	p.set("[name=rounds]", "1")
	p.deal("1")
	p.click("#save")
	p.click("#finish")
	var played record.Record
	p.until(func() bool {
		saved, _ := os.ReadFile(filepath.Join(downloads, "ruler-game.jsonl"))
		return p.has("#stepper:not([hidden])") && json.Unmarshal(saved, &played) == nil
	})

	played.Agents[2] = markup
	line, _ := json.Marshal(played)
	path := filepath.Join(p.t.TempDir(), "games.jsonl")
	// As PowerShell would save it.
	file, _ := binary.Append(nil, binary.LittleEndian, utf16.Encode([]rune(fmt.Sprintf("\ufeff%s\r\n\r\n%[1]s\r\n", line))))
	if err := os.WriteFile(path, file, 0o666); err != nil {
		p.t.Fatal(err)
	}

	p.do(chromedp.SetUploadFiles("#record-file", []string{path}))
	p.waitForText("#story", "Round 1 is dealt.")
	if name := p.text("#seat-2 .agent"); name != markup || p.has(".injected") || p.text("#source-name") != "games.jsonl: 2 games" {
		p.t.Errorf("the agent is shown as %q, and the file as %q", name, p.text("#source-name"))
	}
	p.click("#step-on")
	p.waitForText("#story", "You play ")
	p.set("#source-player", "1")
	p.wait("#own-seat #seat-1")
}

func followARun(p tab) {
	dir := filepath.Join(p.server.options.Runs, markup)
	writeRun(p.t, dir)
	p.click("#setup [data-close]")
	p.click("#show-runs")
	for _, update := range []int{1, 2} {
		writeMetrics(p.t, dir, update)
		p.waitForText("#run-progress", fmt.Sprintf("scores +0.%d0", update))
		p.until(func() bool {
			return evaluate[bool](p, `curve.src.endsWith("=%d") && curve.complete && curve.naturalWidth > 0`, update)
		})
	}
	p.click("#play-run")
	p.wait("#setup[open]")
	if chosen := p.text("#opponent :checked"); chosen != dir || p.has(".injected") {
		p.t.Errorf("the opponent is shown as %q", chosen)
	}
}
