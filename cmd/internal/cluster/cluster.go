// Package cluster runs jobs on Temporal. It is the only package that imports it.
//
// A job's state is in a folder that all machines share. Temporal carries only the
// folder's path and the numbers of stages and tasks, and does all the queueing and retrying.
package cluster

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"time"

	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/contrib/envconfig"
	"go.temporal.io/sdk/log"
)

const dialTimeout = 5 * time.Second

// Options says where jobs meet workers. TLS and the API key come from Temporal's own
// environment variables and profile, which keeps secrets off the command line.
type Options struct {
	Address   string
	Namespace string // empty for Temporal's setting, or its default
	Queue     string
}

// Cluster is a connection to a Temporal server.
type Cluster struct {
	client client.Client
	queue  string
}

// Dial connects, or fails within seconds. The handler gets the log of Temporal's SDK.
func Dial(ctx context.Context, o Options, handler slog.Handler) (*Cluster, error) {
	options, err := envconfig.LoadDefaultClientOptions()
	if err != nil {
		return nil, fmt.Errorf("reading Temporal's settings: %w", err)
	}
	options.HostPort, options.Namespace = o.Address, cmp.Or(o.Namespace, options.Namespace, client.DefaultNamespace)
	options.Logger = log.NewStructuredLogger(slog.New(handler))
	ctx, cancel := context.WithTimeout(ctx, dialTimeout)
	defer cancel()
	c, err := client.DialContext(ctx, options)
	if err != nil {
		return nil, fmt.Errorf("cannot reach Temporal at %s: %w\n"+
			"Check the address and the TEMPORAL_ settings, or start a server with: temporal server start-dev --ip 127.0.0.1", o.Address, err)
	}
	return &Cluster{c, o.Queue}, nil
}

// Close ends the connection. Jobs go on without it.
func (c *Cluster) Close() { c.client.Close() }
