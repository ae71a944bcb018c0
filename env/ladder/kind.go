package ladder

import "github.com/rlcard/rlcard/env"

// Kind sorts the mover's decision by its phase. The game has no stages.
func (v *View) Kind(env.Action) (kind, stage string) { return string(v.Phase()), "" }
