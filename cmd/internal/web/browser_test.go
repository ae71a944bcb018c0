package web

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"github.com/rlcard/rlcard/env/record"
)

// patience is only ever used up by a test that fails.
const patience = time.Minute

// markup is a name that would show if a page took it for HTML.
const markup = "<img src=x class=injected>"

// The tests share one tab, which is dear to open, and each has a server of its own.
func TestInChromium(t *testing.T) {
	chromium := startChromium(t)
	for name, test := range map[string]func(tab){
		"Ruler":          playRuler,
		"hints":          followEveryHint,
		"points":         seeWhoIsWinning,
		"double clicks":  doOneThingAtATime,
		"leaving":        leaveAGameAndComeBack,
		"keyboard":       playAHintByKeyboard,
		"house rules":    seeTheHouseRulesAct,
		"Ladder":         playLadderByKeyboard,
		"Ladder endings": readWhyLadderEnded,
		"Speed":          playSpeedLadder,
		"outside game":   playAnOutsideGame,
		"form":           fillInTheForm,
		"failures":       loseTheServer,
		"rules":          readTheRules,
		"record":         saveAndOpenARecord,
		"training":       followARun,
		"live run":       playALiveRun,
		"report":         readAComparison,
		"screens":        fitEveryScreen,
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
		chromedp.DisableGPU, chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		// Drawing the browser's own window would cost more than the pages do.
		chromedp.Flag("kiosk", true), chromedp.Flag("disable-features", "Translate,WebUIOmniboxPopup,WebUIOmniboxAimPopup,InitialWebUI,BackForwardCache"))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox)
	}
	allocator, free := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(free)
	chromium, quit := chromedp.NewContext(allocator)
	t.Cleanup(quit)
	// A transparent page is laid out and clicked like any other, but is not painted, which is slow with no GPU.
	var transparent page.AddScriptToEvaluateOnNewDocumentParams
	if *screenshots == "" {
		transparent.Source = `(document.adoptedStyleSheets = [new CSSStyleSheet()])[0].replaceSync("html, dialog, ::backdrop { opacity: 0 }")`
	}
	must(chromedp.Call(chromium, page.AddScriptToEvaluateOnNewDocument, transparent))
	return chromium
}

// tab is a page of the table in a real browser.
type tab struct {
	t      *testing.T
	ctx    context.Context
	server *testServer
	down   *atomic.Bool // the server hangs up on every request
}

// openTab shows a new server's first page. An error on its console fails the test.
func openTab(t *testing.T, chromium context.Context) tab {
	server, down := newTestServer(t, Options{}), new(atomic.Bool)
	listening := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if down.Load() {
			panic(http.ErrAbortHandler)
		}
		server.ServeHTTP(w, r)
	}))
	t.Cleanup(listening.Close)
	ctx, cancel := context.WithCancel(chromium)
	p, messages, done := tab{t, ctx, server, down}, chromedp.Console(ctx), make(chan struct{})
	go func() {
		defer close(done)
		for message, err := range messages {
			wrong := err == nil && (message.Type == "error" || message.Type == chromedp.ConsoleException)
			if wrong && !strings.Contains(fmt.Sprint(message), "Failed to load resource") { // the page words those itself
				t.Errorf("console: %v", message)
			}
		}
	}()
	t.Cleanup(func() { cancel(); <-done })
	p.do(chromedp.EmulateViewport(375, 667), chromedp.Navigate(listening.URL))
	p.wait("#setup[open]")
	p.set("#pace", "0")
	p.set("#race-time", "0")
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
	value, err := chromedp.Run(p.ctx, chromedp.Evaluate[T](fmt.Sprintf(format, args...), chromedp.EvalAwaitPromise))
	if err != nil {
		p.t.Fatalf("%s: %v", fmt.Sprintf(format, args...), err)
	}
	return value
}

func (p tab) count(selector string) int {
	p.t.Helper()
	return evaluate[int](p, "document.querySelectorAll(%q).length", selector)
}

func (p tab) has(selector string) bool {
	p.t.Helper()
	return p.count(selector) > 0
}

// text returns the words of all that matches.
func (p tab) text(selector string) string {
	p.t.Helper()
	return evaluate[string](p, `[...document.querySelectorAll(%q)].map((element) => element.textContent).join("|")`, selector)
}

func (p tab) value(selector string) string {
	p.t.Helper()
	return evaluate[string](p, "document.querySelector(%q).value", selector)
}

func (p tab) until(what string, ready func() bool) {
	p.t.Helper()
	for began := time.Now(); !ready(); time.Sleep(15 * time.Millisecond) {
		if time.Since(began) > patience {
			p.t.Fatalf("waited in vain for %s, on this page:\n%.1500s", what, evaluate[string](p, "document.body.innerText"))
		}
	}
}

func (p tab) wait(selector string) {
	p.t.Helper()
	p.waitForText(selector, "")
}

// waitForText waits within the page, since asking it again and again would slow a busy machine further.
func (p tab) waitForText(selector, text string) {
	p.t.Helper()
	p.until(selector+" "+text, func() bool {
		return evaluate[bool](p, `new Promise((resolve) => {
			const found = () => [...document.querySelectorAll(%q)].some((element) => element.textContent.includes(%q));
			const changes = new MutationObserver(() => found() && answer());
			const answer = () => { changes.disconnect(); resolve(found()) };
			changes.observe(document, {subtree: true, childList: true, attributes: true});
			found() ? answer() : setTimeout(answer, 1000);
		})`, selector, text)
	})
}

// expect checks that the words of what matches hold some text now.
func (p tab) expect(selector, text string) {
	p.t.Helper()
	if got := p.text(selector); !strings.Contains(got, text) {
		p.t.Errorf("%s reads %q, want %q", selector, got, text)
	}
}

// spot brings the first element that matches into sight, and returns a point near its top left, which no other card covers.
func (p tab) spot(selector string) (x, y float64) {
	p.t.Helper()
	p.wait(selector)
	at := evaluate[[2]float64](p, `{
		const element = document.querySelector(%q);
		element.scrollIntoView({block: element.closest("dialog") ? "center" : "nearest"});
		const {x, y, width, height} = element.getBoundingClientRect();
		[x + Math.min(width / 2, 18), y + Math.min(height / 2, 22)];
	}`, selector)
	return at[0], at[1]
}

func (p tab) click(selector string) {
	p.t.Helper()
	p.do(chromedp.MouseClickXY(p.spot(selector)))
}

func (p tab) press(keys string) {
	p.t.Helper()
	p.do(chromedp.KeyEvent(keys))
}

func (p tab) set(selector, value string) {
	p.t.Helper()
	p.wait(selector)
	evaluate[bool](p, `{
		const field = Object.assign(document.querySelector(%q), {value: %q});
		["input", "change"].every((kind) => field.dispatchEvent(new Event(kind, {bubbles: true})));
	}`, selector, value)
}

const (
	card   = "#hand .card:enabled"
	button = "#moves button"
	choice = card + ", " + button
	ended  = "#stepper:not([hidden])"
)

// deal sends the form.
func (p tab) deal(number string) {
	p.t.Helper()
	p.set("#deal", number)
	p.click("#deal-cards")
	p.waitForText("#deal-number", "Deal "+number)
	p.wait(choice)
}

// show puts a game on the table that was played without the browser.
func (p tab) show(game state) {
	p.t.Helper()
	evaluate[string](p, `{
		for (const dialog of document.querySelectorAll("dialog")) dialog.close();
		felt.ariaBusy = null;
		location.hash = %q;
	}`, game.ID)
	p.wait(`#felt[aria-busy="false"]`)
}

// game returns the server's state of the game on the table.
func (p tab) game() (game state) {
	p.t.Helper()
	p.server.must(&game, "/api/games/"+evaluate[string](p, "location.hash.slice(1)"), "")
	return game
}

// move clicks a card if it can, and a button if it must.
func (p tab) move() {
	p.t.Helper()
	if p.has(card) && !p.has("#hand.asking .picked") {
		p.click(card)
	} else {
		p.click(button)
	}
	p.wait(choice)
}

// finish moves until the game is over and reviewed, and returns its record, refereed.
func (p tab) finish(move func()) *record.Record {
	p.t.Helper()
	for !p.has(ended) {
		move()
	}
	if verdict := p.text("#prompt"); !strings.HasSuffix(verdict, "!") {
		p.t.Errorf("the verdict is %q", verdict)
	}
	p.until("the review", func() bool { return strings.HasSuffix(p.text("#advice .lead"), ".") })
	var played record.Record
	p.server.must(&played, "/api/games/"+p.game().ID+"/record", "")
	if err := played.Replay(nil); err != nil {
		p.t.Fatal(err)
	}
	return &played
}
