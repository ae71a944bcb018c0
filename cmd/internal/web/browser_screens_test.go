package web

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rlcard/rlcard/cmd/internal/games"
)

var screenshots = flag.String("screenshots", "", "save a picture of each screen at each size in this folder")

// tableFaults lists what is off the screen, clipped, too small to read, or on top of another part of the table.
const tableFaults = `{
	const large = parseFloat(getComputedStyle(document.documentElement).fontSize) > 16; // the page may then scroll down
	const shown = (selector) => [...document.querySelectorAll(selector)].filter((element) => element.checkVisibility());
	const box = (element) => element.getBoundingClientRect();
	const inside = (a, b) => a.left >= b.left - 1 && a.right <= b.right + 1 && a.top >= b.top - 1 && a.bottom <= b.bottom + 1;
	const overlap = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 2 && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 2;
	const faults = new Set();
	if (document.documentElement.scrollWidth > innerWidth) faults.add("the page scrolls sideways");
	const parts = ["#source > *", "#seats", "#banner", "#middle :is(.pile, .rung > *, .supply, .paper)", "#latest, #to-advice", "#prompt", "#moves button, #stepper",
		"#hand .card", "#own-seat", "#heading", "#in-force", "#tools button"];
	parts.forEach((part, i) => {
		for (const a of shown(part)) {
			if (!inside(box(a), box(felt)) || !large && box(a).bottom + scrollY > innerHeight) faults.add(part + " is off the screen");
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
	if (!document.querySelector("#sheet") && shown("#seats .agent").length !== shown("#seats .seat").length) faults.add("a bot is not named");
	if (shown(".paper").some((paper) => paper.scrollHeight > paper.clientHeight + 1)) faults.add("the points are cut off");
	if (seats.children.length < 8 && seats.scrollHeight > seats.clientHeight + 1) faults.add("the seats scroll");
	[...faults];
}`

const dialogFaults = `{
	const dialog = document.querySelector("dialog[open]");
	const faults = [...dialog.querySelectorAll(".buttons > button:not([hidden])")]
		.filter((button) => button.getBoundingClientRect().bottom > innerHeight).map((button) => button.textContent + " is off the screen");
	if (dialog.scrollWidth > dialog.clientWidth + 1) faults.push("it scrolls sideways");
	for (const field of dialog.querySelectorAll("#numbers input")) {
		if (field.offsetWidth < 4 * parseFloat(getComputedStyle(field).fontSize)) faults.push(field.name + " has no room for its number");
	}
	faults;
}`

// look runs a script that lists the page's faults, at the sizes of a phone either way up and of a laptop.
func (p tab) look(name, faults string) {
	p.t.Helper()
	if *screenshots != "" {
		p.until("the review", func() bool { return !strings.Contains(p.text("#advice"), "…") })
	}
	for _, size := range [][2]int{{667, 375}, {1280, 800}, {375, 667}} {
		p.check(p.browser.resize(size[0], size[1]))
		if found := evaluate[[]string](p, "scrollTo(0, 0); %s", faults); len(found) > 0 {
			p.t.Errorf("%s at %v: %q", name, size, found)
		}
		if *screenshots == "" {
			continue
		}
		picture, err := p.browser.screenshot()
		if err == nil {
			err = os.WriteFile(filepath.Join(*screenshots, fmt.Sprintf("%s-%d.png", name, size[0])), picture, 0o666)
		}
		p.check(err)
	}
}

func rulerAt(options string) string { return `{"game":"ruler","options":{` + options + `},"deal":%d}` }
func ladderAt(options string) string {
	return `{"game":"ladder","options":{` + options + `},"deal":%d}`
}

func midTrick(game state) bool {
	passed := slices.ContainsFunc(game.Scene.Seats, func(s games.Seat) bool { return s.Status == "passed" })
	return asked("eat ")(game) && len(game.Ask.Moves) > 1 && game.Scene.Seats[0].Former && passed && len(game.Scene.Trick) > 1
}

// A browser's own font size is like a rule that any of the page's would override.
func enlargeTheText(p tab) {
	p.run("%s", addStyle(":where(html) { font-size: 200% }"))
	if size := evaluate[string](p, "getComputedStyle(document.body).fontSize"); size != "32px" {
		p.t.Fatalf("at twice the browser's size, the text is %s", size)
	}
	p.look("large-form", dialogFaults)
	p.show(p.server.find(rulerAt(`"variants":["president"]`), midTrick))
	p.look("large-ruler", tableFaults)
	p.show(p.server.find(rulerAt(`"players":8,"ranks":4,"rounds":2`), over))
	p.look("large-end", tableFaults)
	p.show(p.server.find(ladderAt(`"variants":["jacob"]`), asked("play your 9")))
	p.look("large-ladder", tableFaults)
	p.click("#show-rules")
	p.look("large-rules", dialogFaults)
	p.run("rules.close(); %s", addStyle(":where(html) { font-size: 130% }"))
	p.look("larger-ladder", tableFaults)
}

func fitEveryScreen(p tab) {
	p.look("form", dialogFaults)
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
		{"house-rules", rulerAt(`"variants":["president","re-enter","revolution"]`), midTrick, ""},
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
	p.show(p.server.find(rulerAt(`"players":2,"ranks":4,"rounds":1`), func(game state) bool {
		return over(game) && strings.Contains(must(must(p.server.lobby.find(game.ID)).match.Review(p.t.Context(), 0)).Summary, "cost you most")
	}))
	p.waitForText("#advice .lead", "cost you most")
	p.click("#advice .costly")
	p.waitForText("#prompt", "You chose")
	p.look("review", tableFaults)
	p.click("#show-rules")
	p.look("rules", dialogFaults)
}
