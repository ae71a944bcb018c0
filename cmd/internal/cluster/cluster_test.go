package cluster

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"flag"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/taskqueue/v1"
	"go.temporal.io/api/workflowservice/v1"
	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/log"
	"go.temporal.io/sdk/testsuite"
	"go.temporal.io/sdk/worker"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/cmd/internal/cluster/clustertest"
	"github.com/rlcard/rlcard/internal/job"
	"github.com/rlcard/rlcard/internal/store"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// tally is a job that counts the attempts at each task.
type tally struct {
	stages []int
	fail   func(task, attempt int) error
	hold   func(context.Context) error // if set, does every task

	mutex    sync.Mutex
	attempts map[[2]int]int
	givenUp  []string
}

func (j *tally) Begin(stage int) (job.Stage, error) {
	return job.Stage{Tasks: j.stages[stage], Last: stage == len(j.stages)-1}, nil
}

func (j *tally) Do(ctx context.Context, stage, task int, _ func(float64)) error {
	if j.hold != nil {
		return j.hold(ctx)
	}
	j.mutex.Lock()
	defer j.mutex.Unlock()
	if j.attempts[[2]int{stage, task}]++; j.fail == nil {
		return nil
	}
	return j.fail(task, j.attempts[[2]int{stage, task}])
}

func (j *tally) GiveUp(stage, task int, cause error) error {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	j.givenUp = append(j.givenUp, fmt.Sprint(stage, task, " ", cause))
	return nil
}

func (j *tally) worker(root string) *Worker {
	j.attempts = map[[2]int]int{}
	return &Worker{Root: root, Slots: 8, Say: func(string, ...any) {}, Open: func(Request) (job.Job, error) { return j, nil },
		identity: "only", fleet: func(context.Context) ([]string, error) { return []string{"only"}, nil }}
}

// simulate runs a job on the SDK's stand-in for a server.
func simulate(j *tally, root, dir string) error {
	var suite testsuite.WorkflowTestSuite
	suite.SetLogger(log.NewStructuredLogger(slog.New(slog.DiscardHandler)))
	server := suite.NewTestWorkflowEnvironment().SetTestTimeout(time.Minute).SetWorkerOptions(worker.Options{DeadlockDetectionTimeout: time.Minute})
	j.worker(root).register(server)
	server.ExecuteWorkflow(jobWorkflow, Request{Dir: dir})
	return server.GetWorkflowError()
}

func TestEachTaskOfALargeStageIsDoneOnce(t *testing.T) {
	j, dir := &tally{stages: []int{batchSize + 1}}, t.TempDir()
	must(t, simulate(j, dir, dir))
	for task := range batchSize + 1 {
		if n := j.attempts[[2]int{0, task}]; n != 1 {
			t.Errorf("task %d was done %d times", task, n)
		}
	}
}

func TestAFailingTaskIsRetriedThenGivenUp(t *testing.T) {
	j, dir := &tally{stages: []int{3, 0, 1}, fail: func(task, attempt int) error {
		if task == 2 || task == 1 && attempt == 1 {
			return errors.New("no luck")
		}
		return nil
	}}, t.TempDir()
	must(t, simulate(j, dir, dir))
	if got := fmt.Sprint(j.attempts, j.givenUp); got != "map[[0 0]:1 [0 1]:2 [0 2]:3 [2 0]:1] [0 2 no luck]" {
		t.Errorf("got %s", got)
	}
}

func TestALockIsWaitedFor(t *testing.T) {
	t.Parallel()
	j, dir := &tally{stages: []int{1}, fail: func(_, attempt int) error {
		if attempt <= maxErrors {
			return fmt.Errorf("the run is %w", store.ErrLocked)
		}
		return nil
	}}, t.TempDir()
	must(t, simulate(j, dir, dir))
	if got := fmt.Sprint(j.attempts, j.givenUp); got != "map[[0 0]:4] []" {
		t.Errorf("got %s", got)
	}
}

func TestATaskThatNoWorkerFitsEndsTheJob(t *testing.T) {
	j, dir := &tally{stages: []int{1, 1}, fail: func(int, int) error { return agents.ErrNoExec }}, t.TempDir()
	if err := simulate(j, dir, dir); err == nil || !strings.Contains(rootCause(err), "no worker can do the job: programs may not") || j.givenUp != nil {
		t.Errorf("got %v, and gave up %q", err, j.givenUp)
	}
}

// serve starts a worker, and returns a function that stops it cleanly.
func serve(t *testing.T, c *Cluster, w *Worker) (stop func()) {
	ctx, cancel := context.WithCancel(t.Context())
	served := make(chan error)
	go func() { served <- c.Serve(ctx, w) }()
	return sync.OnceFunc(func() {
		if cancel(); !errors.Is(<-served, context.Canceled) {
			t.Error("the worker failed")
		}
	})
}

// The tests share a server, which is slow to start. Each has a folder, and a queue of the same name.
func TestOnTemporal(t *testing.T) {
	t.Parallel()
	address := clustertest.Start(t)
	for name, test := range map[string]func(*testing.T, *Cluster, Request){
		"histories":     historiesStayUnderTheLimits,
		"a wrong root":  aWrongRootLeavesTheJobToOthers,
		"a worker gone": aWorkerThatHasGoneIsNotWaitedFor,
		"clean stops":   cleanStopsUseNoAttempts,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			c, err := Dial(t.Context(), Options{Address: address, Queue: dir}, slog.DiscardHandler)
			must(t, err)
			defer c.Close()
			test(t, c, Request{Kind: "test", Dir: dir, Base: dir, HeartbeatTimeout: time.Minute})
		})
	}
}

func aWorkerThatHasGoneIsNotWaitedFor(t *testing.T, c *Cluster, r Request) {
	ctx, cancel := context.WithTimeout(t.Context(), 4*time.Minute) // the server remembers a worker for five
	defer cancel()
	once, stop := context.WithTimeout(ctx, 5*time.Second) // as a worker that is killed, it asks for work and never says goodbye
	defer stop()
	_, _ = c.client.WorkflowService().PollWorkflowTaskQueue(once, &workflowservice.PollWorkflowTaskQueueRequest{
		Namespace: "default", TaskQueue: &taskqueue.TaskQueue{Name: c.queue}, Identity: "gone",
	})
	if workers, err := c.workers(ctx); len(workers) != 1 {
		t.Fatalf("got %q, %v", workers, err)
	}
	r.HeartbeatTimeout = 2 * time.Second
	run, err := c.Start(ctx, r)
	must(t, err)
	stopWrong := func() {}
	defer func() { stopWrong() }()
	err = run.Wait(ctx, func(string, float64) {}, sync.OnceFunc(func() { stopWrong = serve(t, c, new(tally).worker(t.TempDir())) }))
	if err == nil || !strings.Contains(err.Error(), "no worker can do the job") {
		t.Errorf("got %v", err)
	}
}

func aWrongRootLeavesTheJobToOthers(t *testing.T, c *Cluster, r Request) {
	j, refusals := &tally{stages: []int{6}}, make(chan struct{}, 100)
	wrong, right := j.worker(t.TempDir()), j.worker(r.Dir)
	wrong.Say = func(format string, _ ...any) {
		if strings.Contains(format, "leaving a task") {
			refusals <- struct{}{}
		}
	}
	defer serve(t, c, wrong)()
	run, err := c.Start(t.Context(), r)
	must(t, err)
	<-refusals
	defer serve(t, c, right)()
	must(t, run.Wait(t.Context(), func(string, float64) {}, func() {}))
	if len(j.attempts) != 6 || j.givenUp != nil {
		t.Errorf("did %v, and gave up %q", j.attempts, j.givenUp)
	}
}

func cleanStopsUseNoAttempts(t *testing.T, c *Cluster, r Request) {
	heartbeats := make(chan heartbeat)
	j := &tally{stages: []int{1}, hold: func(ctx context.Context) error {
		var last heartbeat
		_ = activity.GetHeartbeatDetails(ctx, &last)
		heartbeats <- last
		<-ctx.Done()
		return ctx.Err()
	}}
	_, err := c.Start(t.Context(), r)
	must(t, err)
	for stops := range 3 {
		stop := serve(t, c, j.worker(r.Dir))
		if last := <-heartbeats; last.HandedBack != stops || last.Errors != 0 {
			t.Errorf("after %d stops: %+v", stops, last)
		}
		stop()
	}
}

func TestAWorkerStaysUnderItsRoot(t *testing.T) {
	top := t.TempDir()
	root, beside := filepath.Join(top, "root"), filepath.Join(top, "root-beside")
	must(t, errors.Join(os.MkdirAll(filepath.Join(root, "job"), 0o777), os.Mkdir(beside, 0o777)))
	if err := errors.Join(os.Symlink(beside, filepath.Join(root, "link")), os.Symlink(beside, filepath.Join(root, "job", "trials"))); err != nil {
		t.Skipf("no links here: %v", err)
	}
	for dir, want := range map[string]string{
		beside: "outside the worker's root", root + "/../root-beside": "outside the worker's root", ".": "outside the worker's root",
		root + "/link": "outside the worker's root", root + "/job": "is a link", root + "/absent": "cannot see",
	} {
		j := &tally{stages: []int{1}}
		if err := simulate(j, root, dir); err == nil || !strings.Contains(rootCause(err), want) || len(j.attempts) > 0 {
			t.Errorf("%s: got %v, after %v", dir, err, j.attempts)
		}
	}
}

func TestTLSAndTheAPIKeyReachTheServer(t *testing.T) {
	seen := make(chan *http.Request, 1)
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		select {
		case seen <- r:
		default:
		}
		w.WriteHeader(http.StatusUnauthorized)
	}))
	server.EnableHTTP2, server.TLS = true, &tls.Config{ClientAuth: tls.RequireAnyClientCert}
	server.StartTLS()
	defer server.Close()
	key, err := x509.MarshalPKCS8PrivateKey(server.TLS.Certificates[0].PrivateKey)
	must(t, err)
	certificate := string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}))
	t.Setenv("TEMPORAL_CONFIG_FILE", filepath.Join(t.TempDir(), "none.toml"))
	t.Setenv("TEMPORAL_TLS_SERVER_CA_CERT_DATA", certificate)
	t.Setenv("TEMPORAL_TLS_CLIENT_CERT_DATA", certificate)
	t.Setenv("TEMPORAL_TLS_CLIENT_KEY_DATA", string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})))
	t.Setenv("TEMPORAL_API_KEY", "sesame")

	_, err = Dial(t.Context(), Options{Address: server.Listener.Addr().String()}, slog.DiscardHandler)
	if err == nil || strings.Contains(err.Error(), "sesame") || len(seen) == 0 {
		t.Fatalf("got %v, after %d requests", err, len(seen))
	}
	if r := <-seen; r.Header.Get("Authorization") != "Bearer sesame" || len(r.TLS.PeerCertificates) != 1 {
		t.Errorf("the server saw %v, and %d certificates", r.Header, len(r.TLS.PeerCertificates))
	}
}

func TestLibraryUsersNeverImportTemporal(t *testing.T) {
	importsTemporal := func(patterns ...string) bool {
		list := exec.Command("go", append([]string{"list", "-deps"}, patterns...)...)
		list.Dir = "../../.."
		out, err := list.Output()
		must(t, err)
		return strings.Contains(string(out), "go.temporal.io/")
	}
	if importsTemporal("./env/...", "./agents/...", "./train/...", "./models/...") || !importsTemporal("./cmd/rlcard") {
		t.Error("only the command may import Temporal")
	}
}

var manyTasks = flag.Int("tasks", 50, "the tasks of the job in TestOnTemporal/histories")

func historiesStayUnderTheLimits(t *testing.T, c *Cluster, r Request) {
	j, ctx := &tally{stages: []int{*manyTasks}}, t.Context()
	defer serve(t, c, j.worker(r.Dir))()
	start := time.Now()
	run, err := c.Start(ctx, r)
	must(t, err)
	must(t, run.Wait(ctx, func(string, float64) {}, func() {}))
	t.Logf("%d empty tasks took %v", *manyTasks, time.Since(start))
	if len(j.attempts) != *manyTasks {
		t.Errorf("%d of the tasks were done", len(j.attempts))
	}

	// A batch's history grows with its tasks, and the job's own with its batches. Both are scaled up to a large job's.
	const warnEvents, warnBytes, mostEventBytes, tasks = 10_240, 10 << 20, 4 << 10, 10_000
	batches := (*manyTasks + batchSize - 1) / batchSize
	var largest history
	for batch := range batches {
		h := readHistory(t, c, fmt.Sprintf("%s/0/%d", run.ID, batch))
		largest = history{max(largest.events, h.events), max(largest.bytes, h.bytes), max(largest.eventBytes, h.eventBytes)}
	}
	check := func(name string, h history, scale float64) {
		t.Logf("%s: %d events, %d bytes, and %d in the largest event", name, h.events, h.bytes, h.eventBytes)
		if h.bytes == 0 || float64(h.events)*scale > warnEvents || float64(h.bytes)*scale > warnBytes || h.eventBytes > mostEventBytes {
			t.Errorf("%s would pass Temporal's limits", name)
		}
	}
	check("the largest batch", largest, max(1, batchSize/float64(*manyTasks)))
	check("the job", readHistory(t, c, run.ID), tasks/batchSize/float64(batches))
}

// history is the size of a workflow's history. Each payload is part of an event.
type history struct{ events, bytes, eventBytes int }

func readHistory(t *testing.T, c *Cluster, id string) (h history) {
	for events := c.client.GetWorkflowHistory(t.Context(), id, "", false, enums.HISTORY_EVENT_FILTER_TYPE_ALL_EVENT); events.HasNext(); {
		event, err := events.Next()
		must(t, err)
		h = history{h.events + 1, h.bytes + event.Size(), max(h.eventBytes, event.Size())}
	}
	return h
}
