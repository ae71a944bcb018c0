package web

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/rlcard/rlcard/env/record"
)

// patience is only ever used up by a test that fails.
const patience = time.Minute

// markup is a name that would show if a page took it for HTML.
const markup = "<img src=x class=injected>"

// browser is one tab of a real browser.
type browser interface {
	navigate(url string) error
	reload() error
	resize(width, height int) error
	// evaluate returns a script's value as JSON, once it has settled. It is a number, string or truth, or a list of those.
	evaluate(script string) ([]byte, error)
	click(x, y float64) error
	press(keys string) error
	// holdEnter puts the key down, and does not let it go.
	holdEnter(repeat bool) error
	screenshot() ([]byte, error)
	// errors returns what the console has reported since the last call.
	errors() []string
}

// console collects a browser's errors.
type console struct {
	sync.Mutex
	reported []string
}

func (c *console) report(text string) {
	c.Lock()
	defer c.Unlock()
	c.reported = append(c.reported, text)
}

func (c *console) errors() (reported []string) {
	c.Lock()
	defer c.Unlock()
	reported, c.reported = c.reported, nil
	return reported
}

// runSuite runs every test in one tab, which is dear to open. Each has a server of its own.
func runSuite(t *testing.T, b browser, downloads string) {
	for name, test := range map[string]func(tab){
		"Ruler":          playRuler,
		"hints":          followEveryHint,
		"belief":         readTheOthersHands,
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
		"rules in force": seeWhichRulesAreOn,
		"rules that act": hearWhyARuleActs,
		"opponents":      chooseOpponentsAgain,
		"steady taps":    tapSteadily,
		"menu keys":      typeInAMenu,
		"screen reader":  listenToTheTable,
		"large text":     enlargeTheText,
		"late curve":     waitForACurve,
		"screens":        fitEveryScreen,
	} {
		t.Run(name, func(t *testing.T) { test(openTab(t, b, downloads)) })
	}
}

func findBrowser(t *testing.T, name string) string {
	if testing.Short() {
		t.Skip("the browser tests are not short")
	}
	path, err := exec.LookPath(name)
	if err != nil && os.Getenv("CI") != "" {
		t.Fatalf("in CI, the browser tests must have %s on the PATH", name)
	} else if err != nil {
		t.Skipf("these tests need %s on the PATH", name)
	}
	return path
}

// preload is run before each page. A transparent page is laid out and clicked like any other, but is not painted, which is slow with no GPU.
func preload() string {
	if *screenshots != "" {
		return ""
	}
	return addStyle("html, dialog, ::backdrop { opacity: 0 }")
}

func addStyle(css string) string {
	return fmt.Sprintf("{ const sheet = new CSSStyleSheet(); sheet.replaceSync(%q); document.adoptedStyleSheets.push(sheet) }", css)
}

// tab is a page of the table in a real browser.
type tab struct {
	t         *testing.T
	browser   browser
	downloads string
	server    *testServer
	down      *atomic.Bool  // the server hangs up on every request
	curves    *sync.RWMutex // while it is locked, the server holds its curves back
}

// openTab shows a new server's first page. An error on its console fails the test.
func openTab(t *testing.T, b browser, downloads string) tab {
	p := tab{t, b, downloads, newTestServer(t, Options{}), new(atomic.Bool), new(sync.RWMutex)}
	listening := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if p.down.Load() {
			panic(http.ErrAbortHandler)
		}
		if strings.HasSuffix(r.URL.Path, "curve.svg") {
			p.curves.RLock()
			defer p.curves.RUnlock()
		}
		p.server.ServeHTTP(w, r)
	}))
	t.Cleanup(func() {
		for _, text := range b.errors() {
			t.Errorf("console: %s", text)
		}
		p.check(b.navigate("about:blank")) // or the page would go on asking
		listening.Close()
		b.errors()
	})
	p.check(b.resize(375, 667))
	p.check(b.navigate(listening.URL))
	p.wait("#setup[open]")
	p.set("#pace", "0")
	p.set("#race-time", "0")
	return p
}

func (p tab) check(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatal(err)
	}
}

func (p tab) reload() {
	p.t.Helper()
	p.check(p.browser.reload())
}

func evaluate[T any](p tab, format string, args ...any) (value T) {
	p.t.Helper()
	script := fmt.Sprintf(format, args...)
	answer, err := p.browser.evaluate(script)
	if err == nil {
		err = json.Unmarshal(answer, &value)
	}
	if err != nil {
		p.t.Fatalf("%s: %v", script, err)
	}
	return value
}

// run runs a script for what it does.
func (p tab) run(format string, args ...any) {
	p.t.Helper()
	evaluate[bool](p, "{ %s; true }", fmt.Sprintf(format, args...))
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

// click aims near the top left of the first element that matches, which no other card covers. The page may move
// before the click arrives. One that lands on anything else is swallowed, and made again.
func (p tab) click(selector string) {
	p.t.Helper()
	p.until("a click on "+selector, func() bool {
		p.wait(selector)
		at := evaluate[[2]float64](p, `{
			const element = document.querySelector(%q);
			window.aim?.abort();
			window.aim = new AbortController();
			addEventListener("click", (click) => {
				aim.abort(element.contains(click.target));
				if (!aim.signal.reason) click.preventDefault(), click.stopImmediatePropagation();
			}, {capture: true, signal: aim.signal});
			element.scrollIntoView({block: element.closest("dialog") ? "center" : "nearest"});
			const {x, y, width, height} = element.getBoundingClientRect();
			[x + Math.min(width / 2, 18), y + Math.min(height / 2, 22)];
		}`, selector)
		p.check(p.browser.click(at[0], at[1]))
		return evaluate[bool](p, "aim.signal.reason === true")
	})
}

func (p tab) press(keys string) {
	p.t.Helper()
	p.check(p.browser.press(keys))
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
	card   = "#hand .card:enabled:not([aria-disabled])"
	button = "#moves button"
	choice = card + ", " + button
	idle   = `#moves[aria-busy="false"]`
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
	p.run("moves.ariaBusy = null; location.hash = %q", game.ID)
	p.wait(idle)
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
