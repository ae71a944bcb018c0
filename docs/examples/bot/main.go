// Bot plays any game as greedy does, through the bot protocol.
package main

import (
	"context"
	"log"
	"os"

	"github.com/rlcard/rlcard/agents/protocol"
	"github.com/rlcard/rlcard/env"
)

func main() {
	choose := func(_ env.Game, view env.View) (env.Action, error) { return view.Greedy(), nil }
	if err := protocol.Serve(context.Background(), os.Stdin, os.Stdout, choose); err != nil {
		log.Fatal(err)
	}
}
