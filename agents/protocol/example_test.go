package protocol_test

import (
	"context"
	"log"
	"os"
	"strings"

	"github.com/rlcard/rlcard/agents/protocol"
	"github.com/rlcard/rlcard/env"
)

// This is a whole bot, which always makes its strongest play. A real one reads os.Stdin.
func ExampleServe() {
	requests := strings.NewReader(`{"game":"ruler","options":{"players":2,"ranks":2},"player":0,` +
		`"view":{"round":1,"seats":[0,1],"hand":["2","2","2","3"],"cards_left":[4,4]}}`)
	err := protocol.Serve(context.Background(), requests, os.Stdout, func(_ env.Game, view env.View) (env.Action, error) {
		legal := view.Legal()
		return legal[len(legal)-1], nil
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output: 2x3
}
