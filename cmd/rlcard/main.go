// Command rlcard trains, evaluates and plays agents for card games.
package main

import "github.com/rlcard/rlcard/cmd/cli"

func main() { cli.Main() }
