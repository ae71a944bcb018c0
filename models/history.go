package models

import (
	"fmt"

	"gorgonia.org/gorgonia"
)

func init() { Register("history", history) }

// history is an mlp whose first layer also asks about the round's last moves, through attention.
func history(b *Builder, _ *gorgonia.Node) *gorgonia.Node {
	p := struct {
		Width int `min:"1" max:"256"` // of what a move is turned into
		Heads int `min:"1" max:"16"`  // how many questions it asks
	}{Width: 32, Heads: 2}
	b.ParseArguments(&p)

	state, moves := b.Moves()
	x := b.Dense("layers.0", state, b.Hidden[0])
	answers := b.Attend(b.Linear("queries", x, p.Heads*p.Width), b.Dense("moves", moves, p.Width))
	x = gorgonia.Must(gorgonia.Add(x, b.Linear("answers", answers, b.Hidden[0])))
	for i, width := range b.Hidden[1:] {
		x = b.Dense(fmt.Sprint("layers.", i+1), x, width)
	}
	return x
}
