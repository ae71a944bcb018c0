package env

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/rlcard/rlcard/internal/fields"
)

// Historian is a View that lists the moves of the round that its player has seen, oldest first.
// For any other view, the encoder "history" takes the moves that [View.Sample] gives, which is slower.
type Historian interface {
	History() []Move
}

func init() { RegisterEncoder("history", newHistoryEncoder) }

// WithHistory returns the name of the encoder that adds the round's last moves to another.
func WithHistory(base string) string { return strings.TrimSuffix("history:base="+base, ":base=") }

// historyEncoder follows another encoder's observation with the round's last moves, the newest last. A move marks its
// player, counted from the observer, and its action, and ends with its place in the window as a share. Before the first move all is 0.
type historyEncoder struct {
	Encoder
	encoding Encoding
	players  int
}

func newHistoryEncoder(arguments string, game Game) (Encoder, error) {
	arguments, baseName, _ := strings.Cut(arguments, "base=") // which comes last, since it may have arguments of its own
	window := struct {
		Moves int `min:"1" max:"256"`
	}{16}
	if err := fields.Parse(strings.TrimRight(arguments, ", "), &window); err != nil {
		return nil, fmt.Errorf("%w; write it as in history:moves=8,base=v2", err)
	}
	base, err := MakeEncoder(baseName, game)
	if err != nil {
		return nil, err
	}
	e, spec := base.Encoding(), game.Spec()
	if e.Moves > 0 {
		return nil, errors.New("its base already has the moves")
	}
	e.Moves, e.MoveSize = window.Moves, spec.Players+spec.Actions+1
	e.Observation += e.Moves * e.MoveSize
	e.Blocks = append(slices.Clone(e.Blocks), Block{Name: "history", Size: e.Moves * e.MoveSize, High: 1})
	return historyEncoder{base, e, spec.Players}, nil
}

func (h historyEncoder) Encoding() Encoding { return h.encoding }

func (h historyEncoder) Observe(dst []float32, view View) {
	e, moves := &h.encoding, historyOf(view)
	split := e.Observation - e.Moves*e.MoveSize
	h.Encoder.Observe(dst[:split], view)
	window := dst[split:e.Observation]
	clear(window)
	moves = moves[max(len(moves)-e.Moves, 0):]
	for i, move := range moves {
		place := e.Moves - len(moves) + i
		row := window[place*e.MoveSize:][:e.MoveSize]
		row[(move.Player-view.Player()+h.players)%h.players], row[h.players+int(move.Action)] = 1, 1
		row[e.MoveSize-1] = float32(place+1) / float32(e.Moves)
	}
}

func historyOf(view View) (moves []Move) {
	if historian, ok := view.(Historian); ok {
		return historian.History()
	}
	rng := NewRand(0)
	e, actions := view.Sample(&rng)
	for _, action := range actions {
		moves = append(moves, Move{e.Player(), action})
		if _, err := e.Step(action); err != nil { // envtest holds that it cannot be
			return nil
		}
	}
	return moves
}
