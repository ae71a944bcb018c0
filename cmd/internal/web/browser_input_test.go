package web

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/rlcard/rlcard/cmd/internal/games"
)

func chooseOpponentsAgain(p tab) {
	p.set("#opponents select", idOf("expert"))
	p.expect("#opponent :checked", "as chosen for each seat")
	p.deal("1")
	p.click("#new-game")
	p.waitForText("#setup[open] #opponent :checked", "as chosen for each seat")
	p.set("#opponent", idOf("random"))
	p.set("#deal", "2")
	p.click("#deal-cards")
	p.click("#leaving[open] #leave")
	p.waitForText("#deal-number", "Deal 2")
	p.expect("#seats .agent", "random|random|random")
}

// The taps carry their own times, so that a busy machine changes nothing.
func tapSteadily(p tab) {
	const taps = `{
		const button = document.body.appendChild(document.createElement("button"));
		const pressed = [];
		for (let tap = 0; tap < 8; tap++) {
			button.onclick = () => pressed.push(tap);
			for (const kind of ["pointerdown", "click"]) {
				const event = new PointerEvent(kind, {bubbles: true, pointerType: %q, detail: tap + 1});
				button.dispatchEvent(Object.defineProperty(event, "timeStamp", {value: %d + 250 * tap}));
			}
		}
		pressed;
	}`
	for i, pointer := range []string{"touch", "mouse"} {
		if pressed := evaluate[[]int](p, taps, pointer, 1e7*(i+1)); !slices.Equal(pressed, []int{0, 2, 4, 6}) {
			p.t.Errorf("by %s, of 8 taps at four a second, these count: %v", pointer, pressed)
		}
	}
}

func typeInAMenu(p tab) {
	game := p.server.find(`{"game":"ladder","deal":%d}`, asked("play your A"))
	p.show(game)
	p.set("#pace", "350")
	p.run(`document.querySelector("#pace").focus()`)
	p.press("a")
	p.until("the menu to choose “at once”", func() bool { return p.value("#pace") == "0" })
	if !p.has(idle) || p.game().Version != game.Version {
		p.t.Errorf("typing in a menu played: %s", p.text("#latest"))
	}
	p.run("document.activeElement.blur()")
	p.press("a")
	p.until("the ace", func() bool { return p.game().Version > game.Version })
}

func listenToTheTable(p tab) {
	game := p.server.find(`{"game":"ruler","options":{"players":2},"deal":%d}`, func(game state) bool {
		return slices.ContainsFunc(game.Scene.Hand, func(c games.Card) bool { return c.Rank == "K" })
	})
	p.show(game)
	names := evaluate[[]string](p, `[...document.querySelectorAll("#hand .card")].filter((card) => card.checkVisibility()).map((card) => card.ariaLabel)`)
	heard, name := 0, regexp.MustCompile(`^(?:\d+|jack|queen|king|ace) of \w+(?:, one of (\d) \w+s)?$`)
	for _, spoken := range names {
		parts, count := name.FindStringSubmatch(spoken), 1
		if parts == nil {
			p.t.Fatalf("a card is read as %q", spoken)
		}
		_, _ = fmt.Sscan(parts[1], &count) // a single card has no count
		heard += count
	}
	if len(names) > 13 || heard != 26 || !strings.Contains(fmt.Sprint(names), "king of") {
		p.t.Errorf("26 cards are read as %q", names)
	}

	p.show(p.server.start(`{"game":"ruler","options":{"ranks":3,"rounds":2}}`))
	for p.text(button) != "Next round" {
		p.move()
	}
	if p.has(`[aria-busy="true"], [aria-busy] [aria-live]`) {
		p.t.Error("a screen reader is told to wait at “Next round”")
	}
	if label := evaluate[string](p, `document.querySelector("#log [role=img]").ariaLabel`); !name.MatchString(label) {
		p.t.Errorf("a card in a sentence is read as %q", label)
	}
}
