package commands

import (
	"github.com/spf13/cobra"

	"github.com/rlcard/rlcard/cmd/internal/engine"
)

func (a *app) engineCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "engine",
		Short: "Serve the games to the Python package",
		Long: `Answer the requests of the Python package rlcard_go, which starts this command
itself. docs/python.md describes the protocol.`,
		Example: `  echo '{"op":"open","game":"ladder","tables":1}' | rlcard engine`,
		Args:    noArgs,
		Hidden:  true,
		RunE: func(command *cobra.Command, _ []string) error {
			return engine.Serve(command.Context(), a.in, a.out, a.catalog)
		},
	}
}
