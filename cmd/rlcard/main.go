// Command rlcard trains, evaluates and plays agents for card games.
package main

import (
	"os"

	"github.com/rlcard/rlcard/cmd/internal/cli"
)

func main() { os.Exit(cli.Main()) }
