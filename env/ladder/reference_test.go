package ladder_test

import (
	"slices"
	"strings"
)

// reference is a second engine, written for plainness: it shares no code with
// the real one, and plays a whole game from top to bottom.
type reference struct {
	variants []string
	ask      func(player int, legal ...string) string
	order    func(racers []int) []int

	rungs   []string
	hands   [][]string
	stock   []string
	ladders [][]string
	cleared []string
	taken   []int
	winners []int
}

func (r *reference) on(variant string) bool { return slices.Contains(r.variants, variant) }

func (r *reference) over() bool { return r.winners != nil }

// run plays a game with a deck of cards such as "10H", and returns what each player gets.
func (r *reference) run(deck []string, players, hand int) []float64 {
	turn := r.deal(deck, players, hand)
	r.lookForClaim()
	for opening := true; !r.over(); opening = false {
		if r.on("speed") && !opening {
			r.races()
		}
		if r.over() {
			break
		}
		for len(r.hands[turn]) == 0 {
			turn = (turn + 1) % players
		}
		r.takeTurn(turn)
		turn = (turn + 1) % players
	}
	returns := make([]float64, players)
	for player := range returns {
		if k := len(r.winners); !slices.Contains(r.winners, player) {
			returns[player] = -1 / float64(players-k)
		} else if k < players {
			returns[player] = 1 / float64(k)
		}
	}
	return returns
}

// deal returns who starts.
func (r *reference) deal(deck []string, players, hand int) int {
	r.rungs = strings.Fields("A 2 3 4 5 6 7 8 9 10 J Q K")
	if r.on("ace-high") {
		r.rungs = append(r.rungs[1:], "A")
	}
	if r.on("down") {
		slices.Reverse(r.rungs)
	}
	r.hands, r.taken = make([][]string, players), make([]int, players)
	for i, card := range deck {
		if rank := card[:len(card)-1]; i < players*hand {
			r.hands[i%players] = append(r.hands[i%players], rank)
		} else {
			r.stock = append(r.stock, rank)
		}
	}
	if i := slices.Index(deck, r.rungs[0]+"S"); i < players*hand {
		return i % players
	}
	return max(0, slices.IndexFunc(r.hands, func(hand []string) bool { return slices.Contains(hand, r.rungs[0]) }))
}

func (r *reference) ladderFor(rank string) int {
	return slices.IndexFunc(r.ladders, func(ladder []string) bool { return r.rungs[len(ladder)] == rank })
}

func (r *reference) fits(rank string) bool {
	return r.ladderFor(rank) >= 0 || rank == r.rungs[0] && (r.on("multi") || len(r.ladders) == 0)
}

func (r *reference) plays(player int) (actions []string) {
	for _, rank := range r.rungs {
		if slices.Contains(r.hands[player], rank) && r.fits(rank) {
			actions = append(actions, "play:"+rank)
		}
	}
	return actions
}

func (r *reference) takeTurn(player int) {
	if plays := r.plays(player); plays != nil {
		r.play(player, r.ask(player, plays...))
		return
	}
	if len(r.stock) == 0 {
		r.ask(player, "pass")
	}
	for len(r.stock) > 0 {
		r.ask(player, "draw")
		card := r.stock[0]
		r.hands[player], r.stock = append(r.hands[player], card), r.stock[1:]
		if r.lookForClaim(); r.over() {
			return
		}
		if r.fits(card) {
			r.offer(player, "play:"+card)
			return
		}
		if !r.on("crazy") {
			return
		}
	}
}

// offer lets a player play or pass, and reports whether they played.
func (r *reference) offer(player int, plays ...string) bool {
	action := r.ask(player, append([]string{"pass"}, plays...)...)
	if action != "pass" {
		r.play(player, action)
	}
	return action != "pass"
}

func (r *reference) races() {
	for played := true; played && !r.over(); {
		var racers []int
		for player := range r.hands {
			if r.plays(player) != nil {
				racers = append(racers, player)
			}
		}
		if len(racers) > 1 {
			racers = r.order(racers)
		}
		played = slices.ContainsFunc(racers, func(player int) bool { return r.offer(player, r.plays(player)...) })
	}
}

func (r *reference) play(player int, action string) {
	rank := strings.TrimPrefix(action, "play:")
	at := slices.Index(r.hands[player], rank)
	r.hands[player] = slices.Delete(r.hands[player], at, at+1)
	i := r.ladderFor(rank)
	if i < 0 {
		i, r.ladders = len(r.ladders), append(r.ladders, nil)
	}
	r.ladders[i] = append(r.ladders[i], rank)
	height := len(r.ladders[i])
	if height == 13 {
		r.taken[player]++
		r.cleared = append(r.cleared, r.ladders[i]...)
		r.ladders = slices.Delete(r.ladders, i, i+1)
	}
	if len(r.hands[player]) == 0 {
		r.goOut(player)
	}
	r.lookForClaim()
	if !r.over() && r.on("adjustable") && height < 13 && slices.Contains(r.hands[player], r.rungs[height]) {
		r.offer(player, "play:"+r.rungs[height])
	}
}

func (r *reference) goOut(player int) {
	var out, most []int
	for other, hand := range r.hands {
		if len(hand) == 0 {
			out = append(out, other)
		}
		if r.taken[other] == slices.Max(r.taken) {
			most = append(most, other)
		}
	}
	switch {
	case r.on("scored"):
		r.winners = most
	case !r.on("old-maid"):
		r.winners = []int{player}
	case len(out) == len(r.hands)-1:
		r.winners = out
	}
}

func (r *reference) lookForClaim() {
	for player, hand := range r.hands {
		kings := count(hand, "K")
		if !r.over() && (r.on("wise-men") && kings >= 3 ||
			r.on("double-jeopardy") && kings >= 2 && count(slices.Concat(r.ladders...), "K")+count(r.cleared, "K") > 0) {
			r.ask(player, "claim")
			r.winners = []int{player}
		}
	}
}

func count(ranks []string, rank string) (n int) {
	for _, other := range ranks {
		if other == rank {
			n++
		}
	}
	return n
}
