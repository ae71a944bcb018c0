// Package cli is the rlcard command line, for a program that brings parts of its own.
//
// Register your games, agents, encoders, rewards and learners, and then call [Main].
// Every command takes them by name. docs/extending.md has an example of each.
package cli

import (
	"os"

	"github.com/rlcard/rlcard/cmd/internal/commands"
)

// Main runs the process's command line, and exits with its code.
func Main() { os.Exit(commands.Main()) }
