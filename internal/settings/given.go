package settings

import "github.com/rlcard/rlcard/env"

// GivenTable returns a Table as if its flags had named this game and these options.
func GivenTable(table env.Table) *Table { return &Table{game: table.Game, given: table.Options} }

// Named returns the game and the options that the flags named, without any defaults.
func (t *Table) Named() env.Table { return env.Table{Game: t.game, Options: t.given} }
