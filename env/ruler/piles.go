package ruler

// Piles lists the places in the shuffled deck that each seat is dealt. Neither the
// order of a hand nor its suits matter, which keeps an exact best response small.
func (g *game) Piles() [][]int {
	piles := make([][]int, g.players)
	for place := range g.deck {
		piles[place%g.players] = append(piles[place%g.players], place)
	}
	return piles
}
