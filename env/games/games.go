// Package games registers the built-in games. Import it for that effect:
//
//	import _ "github.com/rlcard/rlcard/env/games"
//
// Package agents, and so all that builds on it, already does.
package games

import (
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/ladder"
	"github.com/rlcard/rlcard/env/ruler"
)

func init() {
	env.Register(ruler.Rules())
	env.Register(ladder.Rules())
}
