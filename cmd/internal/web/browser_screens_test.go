package web

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/chromedp/chromedp"

	"github.com/rlcard/rlcard/cmd/internal/games"
)

var screenshots = flag.String("screenshots", "", "save a picture of each screen at each size in this folder")

// tableFaults lists what is off the screen, clipped, too small to read, or on top of another part of the table.
const tableFaults = `{
	const shown = (selector) => [...document.querySelectorAll(selector)].filter((element) => element.checkVisibility());
	const box = (element) => element.getBoundingClientRect();
	const inside = (a, b) => a.left >= b.left - 1 && a.right <= b.right + 1 && a.top >= b.top - 1 && a.bottom <= b.bottom + 1;
	const overlap = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 2 && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 2;
	const faults = new Set();
	if (document.documentElement.scrollWidth > innerWidth) faults.add("the page scrolls sideways");
	const parts = ["#seats", "#banner", "#middle :is(.pile, .rung > *, .supply, .paper)", "#story, #to-advice", "#prompt", "#moves button, #stepper",
		"#hand .card", "#own-seat", "#heading", "#tools"];
	parts.forEach((part, i) => {
		for (const a of shown(part)) {
			if (!inside(box(a), box(felt)) || box(a).bottom + scrollY > innerHeight) faults.add(part + " is off the screen");
			for (const other of parts.slice(0, i)) if (shown(other).some((b) => overlap(box(a), box(b)))) faults.add(part + " covers " + other);
		}
	});
	for (const label of shown(".seat :is(b, small, .status)")) {
		const clipped = !label.matches(".agent") && label.scrollWidth > label.clientWidth + 1 || !inside(box(label), box(label.closest(".seat")));
		if (clipped || parseFloat(getComputedStyle(label).fontSize) < 12) faults.add(label.textContent + " is clipped or small");
	}
	for (const seat of shown("#seats .seat")) {
		const badges = [...seat.querySelectorAll(".count, .status, b")];
		if (badges.some((a, i) => badges.slice(0, i).some((b) => overlap(box(a), box(b))))) faults.add("badges overlap in " + seat.id);
	}
	if (box(middle).height < 60) faults.add("the middle has no room");
	if (shown("#seats .agent").length !== shown("#seats .seat").length) faults.add("a bot is not named");
	if (seats.children.length < 8 && !document.querySelector("#sheet") && seats.scrollHeight > seats.clientHeight + 1) faults.add("the seats scroll");
	[...faults];
}`

const dialogFaults = `[...document.querySelectorAll("dialog[open] .buttons > button:not([hidden])")]
	.filter((button) => button.getBoundingClientRect().bottom > innerHeight).map((button) => button.textContent + " is off the screen")`

// look runs a script that lists the page's faults, at the sizes of a phone either way up and of a laptop.
func (p tab) look(name, faults string) {
	p.t.Helper()
	if *screenshots != "" {
		p.until("the review", func() bool { return !strings.Contains(p.text("#advice"), "…") })
	}
	for _, size := range [][2]int64{{667, 375}, {1280, 800}, {375, 667}} {
		p.do(chromedp.EmulateViewport(size[0], size[1]))
		if found := evaluate[[]string](p, "scrollTo(0, 0); %s", faults); len(found) > 0 {
			p.t.Errorf("%s at %v: %q", name, size, found)
		}
		if *screenshots == "" {
			continue
		}
		picture, err := chromedp.Run(p.ctx, chromedp.CaptureScreenshot())
		if err == nil {
			err = os.WriteFile(filepath.Join(*screenshots, fmt.Sprintf("%s-%d.png", name, size[0])), picture, 0o666)
		}
		if err != nil {
			p.t.Fatal(err)
		}
	}
}

func fitEveryScreen(p tab) {
	p.look("form", dialogFaults)
	rulerAt := func(options string) string { return `{"game":"ruler","options":{` + options + `},"deal":%d}` }
	ladderAt := func(options string) string { return `{"game":"ladder","options":{` + options + `},"deal":%d}` }
	midTrick := func(game state) bool {
		passed := slices.ContainsFunc(game.Scene.Seats, func(s games.Seat) bool { return s.Status == "passed" })
		return asked("Beat")(game) && game.Scene.Seats[0].Former && passed && len(game.Scene.Trick) > 1
	}
	for _, screen := range []struct {
		name, order string
		reached     func(state) bool
		click       string
	}{
		{"hint", rulerAt(""), midTrick, "#hint"},
		{"trade", rulerAt(""), asked("Give 2"), ""},
		{"end", rulerAt(""), over, ""},
		{"eight", rulerAt(`"players":8`), midTrick, ""},
		{"eight-end", rulerAt(`"players":8,"rounds":7`), over, ""},
		{"twenty", rulerAt(`"players":20`), midTrick, ""},
		{"two-decks", rulerAt(`"players":2,"decks":2`), asked("lead"), `#hand [data-copies="×5"], #hand [data-copies="×6"]`},
		{"revolution", rulerAt(`"variants":["revolution"]`), func(game state) bool { return asked("Beat")(game) && game.Scene.Banner != "" }, ""},
		{"ladder", ladderAt(""), func(game state) bool { return asked("play your 9")(game) && game.Scene.Note != "" }, ""},
		{"heaven", ladderAt(`"players":7,"variants":["jacob","speed"]`), asked("Quick, play your Jesus"), ""},
		{"four-ladders", ladderAt(`"variants":["multi","scored","adjustable"]`), func(game state) bool { return len(game.Scene.Ladders.Open) == 4 }, ""},
		{"ladder-end", ladderAt(`"variants":["multi","scored","adjustable"]`), over, ""},
		{"old-maid", ladderAt(`"players":7,"variants":["old-maid"]`), over, ""},
	} {
		p.show(p.server.find(screen.order, screen.reached))
		if screen.click != "" {
			p.click(screen.click)
			p.wait("#moves .brief, #moves .advised")
		}
		p.look(screen.name, tableFaults)
	}
	p.show(p.server.find(rulerAt(`"ranks":5,"rounds":1`), over))
	p.waitForText("#advice .lead", "cost you most")
	p.click("#advice .costly")
	p.waitForText("#prompt", "You chose")
	p.look("review", tableFaults)
	p.click("#show-rules")
	p.look("rules", dialogFaults)
}
