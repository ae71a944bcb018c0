package match

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/rlcard/rlcard/cmd/internal/games"
)

// sheetRounds is how many rounds have a column of their own, which is what a phone can show.
const sheetRounds = 5

// sheet lays out the points of the rounds so far. A game of one round with no titles needs none.
func (g *gameInProgress) sheet() *games.Sheet {
	if g.Spec.Rounds == 1 && g.Spec.Titles == nil {
		return nil
	}
	first, sheet := max(len(g.totals)-sheetRounds, 0), &games.Sheet{}
	for round := first; round < len(g.totals); round++ {
		sheet.Rounds = append(sheet.Rounds, fmt.Sprint(round+1))
	}
	if first > 0 {
		sheet.Rounds[0] = "1–" + sheet.Rounds[0]
	}
	players := make([]int, g.Spec.Players)
	for i := range players {
		players[i] = (g.Person + i) % len(players)
	}
	slices.SortStableFunc(players, func(a, b int) int { return cmp.Compare(g.Scores[b], g.Scores[a]) })
	for _, player := range players {
		row, before := games.Row{Name: g.Name(player), Total: games.Signed(g.Scores[player]), Leads: g.leads(player)}, 0.0
		for _, totals := range g.totals[first:] {
			row.Points, before = append(row.Points, games.Signed(totals[player]-before)), totals[player]
		}
		sheet.Rows = append(sheet.Rows, row)
	}
	return sheet
}
