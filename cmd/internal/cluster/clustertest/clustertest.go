// Package clustertest starts a Temporal server for a test.
package clustertest

import (
	"io"
	"log/slog"
	"os"
	"os/exec"
	"testing"

	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/log"
	"go.temporal.io/sdk/testsuite"
)

// Start runs the temporal that is on the PATH, on a free port of the loopback, and returns its address.
// It skips the test under -short, or if there is no such program. In CI, that is a failure.
func Start(t *testing.T) string {
	t.Helper()
	path, err := exec.LookPath("temporal")
	if testing.Short() || err != nil && os.Getenv("CI") == "" {
		t.Skip("needs the temporal command (temporalio-cli, on conda-forge), and no -short")
	} else if err != nil {
		t.Fatal(err)
	}
	server, err := testsuite.StartDevServer(t.Context(), testsuite.DevServerOptions{
		ExistingPath: path, Stdout: io.Discard, Stderr: io.Discard,
		ClientOptions: &client.Options{Logger: log.NewStructuredLogger(slog.New(slog.DiscardHandler))},
	})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Stop() })
	return server.FrontendHostPort()
}
