//go:build unix

package commands_test

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/cmd/internal/cluster/clustertest"
	"github.com/rlcard/rlcard/train"
	"github.com/rlcard/rlcard/train/sweep"
	"github.com/rlcard/rlcard/train/tournament"
)

// fleet is a shared folder, and a queue of its own on the test server.
type fleet struct {
	*testing.T
	root  string
	flags []string
}

// The fleets share a server, which is slow to start.
func TestTemporal(t *testing.T) {
	t.Parallel()
	address := clustertest.Start(t)
	for name, test := range map[string]func(*testing.T, fleet){
		"a killed worker and a killed command": survivesKills,
		"Ctrl-C alone cancels":                 cancelsOnCtrlCAlone,
		"a tournament with a bot":              playsTheSameTournament,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, newFleet(t, address))
		})
	}
}

func newFleet(t *testing.T, address string) fleet {
	root := t.TempDir()
	return fleet{t, root, []string{"--temporal", address, "--queue", root}}
}

// member is a process of a fleet.
type member struct {
	*exec.Cmd
	out bytes.Buffer
	log string
}

func (f fleet) start(args ...string) *member {
	m := &member{Cmd: exec.CommandContext(f.Context(), binary(f.T), append(args, f.flags...)...), log: filepath.Join(f.TempDir(), "log")}
	log, err := os.Create(m.log)
	if err != nil {
		f.Fatal(err)
	}
	defer func() { _ = log.Close() }()
	m.Dir, m.Stdout, m.Stderr = f.root, &m.out, log
	if err := m.Start(); err != nil {
		f.Fatal(err)
	}
	f.Cleanup(func() {
		if _ = m.Wait(); f.Failed() {
			f.Logf("%v said:\n%s", args, m.said())
		}
	})
	return m
}

func (m *member) said() string {
	text, _ := os.ReadFile(m.log) // nothing yet, if it fails
	return string(text)
}

func (m *member) end(signal os.Signal) int {
	_ = m.Process.Signal(signal) // if it has ended already, its exit code shows that
	return m.exitCode()
}

func (m *member) exitCode() int {
	_ = m.Wait()
	return m.ProcessState.ExitCode()
}

func (f fleet) await(what string, happened func() bool) {
	f.Helper()
	for deadline := time.Now().Add(3 * time.Minute); !happened(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			f.Fatalf("still waiting for %s", what)
		}
	}
}

func (f fleet) result(m *member, dst any) {
	f.Helper()
	if code := m.exitCode(); code != 0 {
		f.Fatalf("exit %d", code)
	}
	if err := json.Unmarshal(m.out.Bytes(), dst); err != nil {
		f.Fatal(err)
	}
}

// awaitUpdates waits until a run has logged so many updates, and returns its log.
func (f fleet) awaitUpdates(run string, updates int) (log []train.Metrics) {
	f.Helper()
	f.await("updates of "+run, func() bool {
		log, _ = train.ReadMetrics(filepath.Join(f.root, run))
		return len(log) > updates
	})
	return log
}

func survivesKills(t *testing.T, f fleet) {
	path := sweepFile(t, "steps = '40k'\nrollout = 500\ntables = 16\ngames = 40\ncheckpoint-every = '0s'\nseeds = [1, 2]\n[grid]\nhidden = [8, 4]\n[halving]\nrungs = 2")
	command := []string{"sweep", path, "--out", "out", "--heartbeat-timeout", "3s", "--json"}
	doomed, first := f.start("worker", "--workers", "1"), f.start(command...)
	var run string
	f.await("a trial", func() bool {
		runs, _ := filepath.Glob(filepath.Join(f.root, "out/trials/*"))
		if len(runs) > 0 {
			run = "out/trials/" + filepath.Base(runs[0])
		}
		return run != ""
	})
	survivor := f.start("worker", "--workers", "2")
	before := f.awaitUpdates(run, 3)
	doomed.end(syscall.SIGKILL)
	if _, err := os.Stat(filepath.Join(f.root, run, "score-1.json")); err == nil {
		t.Fatal("the trial was over before its worker was killed")
	}
	first.end(syscall.SIGKILL)

	var got, want sweep.Result
	second := f.start(command...)
	f.result(second, &got)
	if !strings.Contains(second.said(), "Attached") || !strings.Contains(survivor.said(), "attempt 2") {
		t.Error("the command did not attach, or no trial was retried")
	}
	if after := f.awaitUpdates(run, 3); after[2].Seconds != before[2].Seconds {
		t.Error("the trial started over, rather than from its checkpoint")
	}
	runJSON(t, &want, "sweep", path, "--out", t.TempDir())
	if len(got.Trials) != 4 || !reflect.DeepEqual(got.Tables[0].Ranking, want.Tables[0].Ranking) || !reflect.DeepEqual(got.Tables[0].Tournament, want.Tables[0].Tournament) {
		t.Fatalf("got %+v, want %+v", got, want)
	}
	for i, trial := range got.Trials {
		model, err := os.ReadFile(filepath.Join(f.root, trial.Run, agents.ModelFile))
		local, _ := os.ReadFile(filepath.Join(want.Trials[i].Run, agents.ModelFile))
		if err != nil || !bytes.Equal(model, local) || trial.Decisions != want.Trials[i].Decisions {
			t.Errorf("%s is not the local sweep's model: %v", trial.Run, err)
		}
	}
}

func cancelsOnCtrlCAlone(t *testing.T, f fleet) {
	command, run := []string{"sweep", sweepFile(t, "steps = '1G'\nrollout = 1000\nhidden = 4\nseeds = [1]"), "--out", "out"}, "out/trials/001-seed1"
	worker, first := f.start("worker"), f.start(command...)
	f.awaitUpdates(run, 1)
	if code := first.end(syscall.SIGTERM); code != 130 || !strings.Contains(first.said(), "The work goes on") {
		t.Errorf("after SIGTERM: exit %d", code)
	}
	second := f.start(command...)
	f.await("the command to attach", func() bool { return strings.Contains(second.said(), "Attached") })
	if code := second.end(os.Interrupt); code != 130 {
		t.Errorf("after Ctrl-C: exit %d", code)
	}
	f.await("the worker to let go of the run", func() bool {
		return !strings.Contains(rlcard(t, "train", "--resume", filepath.Join(f.root, run), "--steps", "1").err, "in use")
	})
	if code := worker.end(os.Interrupt); code != 130 || strings.Contains(worker.said(), "attempt 2") {
		t.Errorf("the worker exited with %d, or retried", code)
	}
}

func playsTheSameTournament(t *testing.T, f fleet) {
	mustRun(t, "train", "--steps", "100", "--hidden", "4", "--eval-games", "0", "--out", filepath.Join(f.root, "mine"))
	bot := "exec:" + binary(t) + " bot --agent greedy"
	command := []string{"tournament", "mine", bot, "--games", "12", "--json"}

	wary := f.start("worker")
	if refused := f.start(append(command, "--out", "cup", "--heartbeat-timeout", "2s")...); refused.exitCode() != 1 || !strings.Contains(refused.said(), "--allow-exec") {
		t.Fatal("the bot was not refused")
	}
	wary.end(os.Interrupt)
	elsewhere := f
	elsewhere.root = t.TempDir() // the model's path is not from the worker's folder
	elsewhere.start("worker", "--allow-exec", "--root", f.root)
	var got, want tournament.Result
	f.result(f.start(append(command, "--out", "cup")...), &got)
	f.flags = nil
	if f.result(f.start(append(command, "--out", "local")...), &want); got.Games == 0 || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
