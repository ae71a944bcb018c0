// Package protocol reads and writes the requests of the bot protocol: one line of
// JSON that holds a table, a player, their legal actions and their view.
// [Serve] makes a program a bot.
package protocol

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/rlcard/rlcard/env"
	_ "github.com/rlcard/rlcard/env/games" // requests name the built-in games
	"github.com/rlcard/rlcard/internal/jsontext"
	"github.com/rlcard/rlcard/internal/plaintext"
)

// MaxRequest is the most bytes that a request may have. The largest table needs far fewer.
const MaxRequest = 1 << 20

var errTooLong = fmt.Errorf("a request may have at most %d bytes", MaxRequest)

type request struct {
	env.Table
	Player *int            `json:"player"`
	Legal  []string        `json:"legal"`
	View   json.RawMessage `json:"view"`
}

// Marshal writes the request for a view's move, with no line ending.
func Marshal(game env.Game, view env.View) ([]byte, error) {
	data, err := view.MarshalJSON()
	if err != nil {
		return nil, err
	}
	player := view.Player()
	return json.Marshal(request{game.Spec().Table, &player, env.Names(game, view.Legal()), data})
}

// Parse reads a request. It refuses one that no game could lead to, or whose player
// is not to move. Options that are left out take their defaults, and "legal" is optional.
func Parse(data []byte) (env.Game, env.View, error) {
	if len(data) > MaxRequest {
		return nil, nil, errTooLong
	}
	var r request
	if err := jsontext.Unmarshal(wholeNumbers(plaintext.Trim(data)), &r); err != nil {
		return nil, nil, fmt.Errorf("not a request of the bot protocol: %w", inPlainWords(err))
	}
	if r.Game == "" || r.Player == nil || r.View == nil {
		return nil, nil, errors.New(`a request needs "game", "player" and "view"`)
	}
	game, err := env.Make(r.Game, r.Options)
	if err != nil {
		return nil, nil, err
	}
	view, err := game.ParseView(*r.Player, r.View)
	if err != nil {
		return nil, nil, inPlainWords(err)
	}
	if len(view.Legal()) == 0 {
		return nil, nil, fmt.Errorf("player %d is not to move in this view", *r.Player)
	}
	if r.Legal != nil && !lists(game, r.Legal, view.Legal()) {
		return nil, nil, fmt.Errorf(`"legal" does not fit the view, which allows %s`, strings.Join(env.Names(game, view.Legal()), " "))
	}
	return game, view, nil
}

// wholeNumbers writes 1.0, which is how pandas saves a 1, as 1.
func wholeNumbers(data []byte) []byte {
	var value any
	if bytes.ContainsRune(data, '.') && json.Unmarshal(data, &value) == nil {
		data, _ = json.Marshal(value) // it has just been read
	}
	return data
}

// inPlainWords rewords JSON that ends too soon, and a value of the wrong type, which the decoder describes by Go's own types.
func inPlainWords(err error) error {
	if errors.Is(err, jsontext.ErrCutOff) {
		return errors.New("it is empty or cut off; where there may be several, each must be on one line")
	}
	wrong, ok := errors.AsType[*json.UnmarshalTypeError](err)
	if !ok {
		return err
	}
	wants := map[reflect.Kind]string{reflect.Int: "a whole number", reflect.String: "text in quotes", reflect.Slice: "a list", reflect.Bool: "true or false"}
	field := strings.TrimPrefix(wrong.Field, "Table.")
	return fmt.Errorf("%s must be %s, and is a JSON %s", cmp.Or(field, "it"), cmp.Or(wants[wrong.Type.Kind()], "an object"), wrong.Value)
}

// lists reports whether names spells out the actions, in any order.
func lists(game env.Game, names []string, actions []env.Action) bool {
	listed := make([]env.Action, len(names))
	for i, name := range names {
		var err error
		if listed[i], err = game.ParseAction(name); err != nil {
			return false
		}
	}
	slices.Sort(listed)
	return slices.Equal(listed, slices.Sorted(slices.Values(actions)))
}
