// Package cluster runs jobs on Temporal. It is the only package that imports it.
//
// A job's state is in a folder that all machines share. Temporal carries only the
// folder's path and the numbers of stages and tasks, and does all the queueing and retrying.
//
// Temporal limits a workflow to 2,000 pending tasks and 51,200 events, so each stage is cut into child workflows of 500 tasks.
// In a stage of 10,000 empty tasks on Temporal 1.31, the largest child had 2,708 events. A task cost the server 24 ms of CPU,
// and the worker 6 ms, on an AMD EPYC (Zen 4). This repeats the count of events:
//
//	go test -v -timeout 1h -run Temporal/histories ./cmd/internal/cluster -tasks 10000
package cluster

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"time"

	"go.temporal.io/api/workflowservice/v1"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/contrib/envconfig"
	"go.temporal.io/sdk/log"
	"google.golang.org/grpc"
)

const (
	dialTimeout = 5 * time.Second
	pollTimeout = 10 * time.Second // in place of a minute, so that the others soon notice a worker that has gone
)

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
	options.ConnectionOptions.DialOptions = append(options.ConnectionOptions.DialOptions, grpc.WithChainUnaryInterceptor(shortenPolls))
	ctx, cancel := context.WithTimeout(ctx, dialTimeout)
	defer cancel()
	c, err := client.DialContext(ctx, options)
	if err != nil {
		return nil, fmt.Errorf("cannot reach Temporal at %s: %w\n"+
			"Check the address and the TEMPORAL_ settings, or start a server with: temporal server start-dev --ip 127.0.0.1", o.Address, err)
	}
	return &Cluster{c, o.Queue}, nil
}

// shortenPolls sets how long a worker waits for a workflow before it asks again. The server answers just before the deadline.
func shortenPolls(ctx context.Context, method string, request, reply any, conn *grpc.ClientConn, invoke grpc.UnaryInvoker, options ...grpc.CallOption) error {
	if method == workflowservice.WorkflowService_PollWorkflowTaskQueue_FullMethodName {
		var cancel func()
		ctx, cancel = context.WithTimeout(ctx, pollTimeout+time.Second)
		defer cancel()
	}
	return invoke(ctx, method, request, reply, conn, options...)
}

// Close ends the connection. Jobs go on without it.
func (c *Cluster) Close() { c.client.Close() }
