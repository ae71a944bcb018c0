//go:build unix

package commands_test

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rlcard/rlcard/train"
)

func shortRun(more ...string) []string {
	return append(strings.Fields("train --players 3 --ranks 5 --hidden 32 --steps 20k --rollout 400 --minibatch 200 --tables 8 "+
		"--workers 2 --eval-games 0 --opponents past,random --checkpoint-every 0s"), more...)
}

func savedModel(t *testing.T, dir string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(dir, "model.safetensors"))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// signalRun starts the binary, and signals it once its log has some lines.
func signalRun(t *testing.T, dir string, lines int, signal os.Signal, args ...string) (code int, stderr string) {
	t.Helper()
	var errOut bytes.Buffer
	command := exec.CommandContext(t.Context(), binary(t), args...)
	command.Stderr = &errOut
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	for deadline := time.Now().Add(2 * time.Minute); time.Now().Before(deadline); time.Sleep(time.Millisecond) {
		if metrics, _ := train.ReadMetrics(dir); len(metrics) >= lines {
			break
		}
	}
	_ = command.Process.Signal(signal)
	_ = command.Wait()
	return command.ProcessState.ExitCode(), errOut.String()
}

func TestAKilledRunResumesToTheSameBytes(t *testing.T) {
	whole, broken := t.TempDir(), t.TempDir()
	if out, err := exec.Command(binary(t), shortRun("--out", whole)...).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	// With a checkpoint at every update, most kills land in a write.
	signalRun(t, broken, 1, os.Kill, shortRun("--out", broken)...)
	for _, lines := range []int{6, 13, 21} {
		signalRun(t, broken, lines, os.Kill, "train", "--resume", broken)
	}
	if out, err := exec.Command(binary(t), "train", "--resume", broken).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	if !bytes.Equal(savedModel(t, broken), savedModel(t, whole)) {
		t.Error("the models differ")
	}
	got, _ := train.ReadMetrics(broken)
	want, _ := train.ReadMetrics(whole)
	if len(got) != len(want) || len(got) < 40 {
		t.Fatalf("%d lines of metrics, want %d", len(got), len(want))
	}
	for i, m := range got {
		if m.Update != i || m.Decisions != want[i].Decisions {
			t.Fatalf("line %d is %+v", i+1, m)
		}
	}
}

func TestCtrlCSavesARunAndSaysHowToResume(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "my run")
	code, stderr := signalRun(t, dir, 3, os.Interrupt, shortRun("--out", dir, "--steps", "1G", "--checkpoint-every", "1h")...)
	if code != 130 || !strings.Contains(stderr, "rlcard train --resume '"+dir+"'") {
		t.Errorf("exit %d: %s", code, stderr)
	}
	if first, _ := os.ReadFile(train.Snapshots(dir)[0]); bytes.Equal(savedModel(t, dir), first) {
		t.Error("the saved model is the untrained one")
	}
}

func TestAFailedWriteKeepsTheLastCheckpoint(t *testing.T) {
	dir := t.TempDir()
	mustRun(t, shortRun("--out", dir, "--steps", "1k")...)
	before := savedModel(t, dir)
	// A limit on file size stands in for a full disk.
	out, err := exec.Command("sh", "-c", `ulimit -f 16; exec "$@"`, "sh", binary(t), "train", "--resume", dir, "--steps", "2k").CombinedOutput()
	if err == nil || !strings.Contains(string(out), "file too large") || !bytes.Equal(savedModel(t, dir), before) {
		t.Errorf("got %v: %s", err, out)
	}
	var summary struct{ Decisions int }
	if runJSON(t, &summary, "train", "--resume", dir); summary.Decisions != 2000 {
		t.Errorf("resumed to %d decisions", summary.Decisions)
	}
}

func TestAConfigRepeatsARun(t *testing.T) {
	first, second := t.TempDir(), t.TempDir()
	var summary struct {
		Run, Model string
		Decisions  int
		Eval       map[string]struct{ Games int }
	}
	runJSON(t, &summary, shortRun("--out", first, "--steps", "2e3", "--seed", "5", "--eval-games", "10")...)
	if summary.Run != first || summary.Decisions != 2000 || summary.Eval["random"].Games != 12 || summary.Eval["greedy"].Games != 12 {
		t.Errorf("got %+v", summary)
	}
	out := mustRun(t, "train", "--config", filepath.Join(first, "config.json"), "--out", second)
	if !bytes.Equal(savedModel(t, first), savedModel(t, second)) || !strings.Contains(out, "Try next") {
		t.Errorf("the models differ, or the summary is short:\n%s", out)
	}
	if out := mustRun(t, "eval", "--agent", summary.Model, "--games", "3"); !strings.Contains(out, "players 3") {
		t.Errorf("eval did not take the model's table:\n%s", out)
	}
}

func TestARunIsSafeFromOtherCommands(t *testing.T) {
	dir := t.TempDir()
	mustRun(t, shortRun("--out", dir, "--steps", "500", "--algo", "DMC", "--kernel", "Portable")...)
	before, model := savedModel(t, dir), filepath.Join(dir, "model.safetensors")
	for _, args := range [][]string{
		{"simulate", "--games", "1", "--record", model},
		{"simulate", "--games", "1", "--npz", model},
		{"eval", "--agent", "greedy", "--games", "1", "--record", filepath.Join(dir, "metrics.jsonl")},
		{"tournament", "random", "greedy", "--games", "8", "--out", dir},
		{"train", "--resume", model},
	} {
		if r := rlcard(t, args...); r.code == 0 || !bytes.Equal(savedModel(t, dir), before) {
			t.Errorf("%v gave %+v", args, r)
		}
	}
	mustRun(t, "train", "--resume", dir, "--algo", "DMC")
	if out := mustRun(t, "train", "--opponent", dir, "--steps", "1", "--eval-games", "0", "--out", t.TempDir()); !strings.Contains(out, "players 3") {
		t.Errorf("the opponent's table was not the default:\n%s", out)
	}
}

func TestTrainIgnoresNoFlagInSilence(t *testing.T) {
	t.Chdir(t.TempDir())
	mustRun(t, strings.Fields("train --init pretrained --steps 200 --eval-games 0 --out tuned")...)
	for args, want := range map[string]struct {
		code int
		text string
	}{
		"--resume=":                    {2, "--resume is empty"},
		"--resume tuned":               {0, "already finished"},
		"--config=":                    {2, "--config is empty"},
		"--out tuned/checkpoint":       {2, "is a file"},
		"--init pretrained --hidden 8": {2, "drop --hidden"},
		"--config tuned --hidden 8":    {2, "drop --hidden"},
		"--opponents pats":             {2, "past or self"},
		"--algo DMC --clip 0.1":        {0, "--clip has no effect without --algo ppo"},
		"--explore 0.1":                {0, "--explore has no effect without --algo dmc or dqn"},
		"--continue":                   {2, "give it with --out"},
		"--eval-against random":        {0, "no effect with --eval-games 0"},
		"--stop-at 0":                  {2, "need eval-games"},
		"--out pretrained":             {0, "./pretrained names the run's folder"},
		"--opponent-share 1":           {0, "no effect without --opponents"},
	} {
		if r := rlcard(t, strings.Fields("train --steps 200 --eval-games 0 "+args)...); r.code != want.code || !strings.Contains(r.err, want.text) {
			t.Errorf("%s gave %+v, want %v", args, r, want)
		}
	}
}

func TestTheSameCommandContinuesAKilledRun(t *testing.T) {
	t.Parallel()
	whole, broken := t.TempDir(), t.TempDir()
	command := func(dir string) []string {
		return shortRun("--algo", "nfsp:replay=2k,reservoir=500", "--steps", "8k", "--out", dir, "--continue")
	}
	mustRun(t, command(whole)...)
	for _, lines := range []int{1, 5, 11} {
		signalRun(t, broken, lines, os.Kill, command(broken)...)
	}
	if mustRun(t, command(broken)...); !bytes.Equal(savedModel(t, broken), savedModel(t, whole)) {
		t.Error("the models differ")
	}
}

func TestFineTuningIsGentleUnlessToldOtherwiseAndShowsItsGain(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	out := mustRun(t, "train", "--init", "pretrained", "--entropy", "0.05", "--steps", "200", "--eval-games", "8", "--out", dir)
	config, err := train.ReadConfig(dir)
	if err != nil || config.LearningRate != 5e-4 || config.Entropy != 0.05 || !strings.Contains(out, "Gain over pretrained") {
		t.Errorf("got %+v, %v:\n%s", config, err, out)
	}
}

func TestTheShellCompletesTrainsFlags(t *testing.T) {
	for flag, want := range map[string]string{"--opponents": "\npast\n", "--config": "json\n", "--resume": ":16\n", "--steps": ":4\n", "--seed": ":4\n"} { // 16 stands for folders, and 4 for no files
		if out := mustRun(t, "__complete", "train", flag, ""); !strings.Contains(out, want) {
			t.Errorf("%s gave %q", flag, out)
		}
	}
}

func TestAnInterruptedExploitSaysSoAndTheSameCommandGoesOn(t *testing.T) {
	t.Parallel()
	whole, broken := t.TempDir(), t.TempDir()
	command := func(dir string) []string {
		return strings.Fields("exploit greedy --players 3 --ranks 5 --hidden 16 --steps 60k --rollout 200 --tables 8 --workers 1 --games 6 --out " + dir)
	}
	if code, stderr := signalRun(t, broken, 2, os.Interrupt, command(broken)...); code != 130 || !strings.Contains(stderr, "The same command") {
		t.Errorf("exit %d: %s", code, stderr)
	}
	mustRun(t, command(whole)...)
	if mustRun(t, command(broken)...); !bytes.Equal(savedModel(t, broken), savedModel(t, whole)) {
		t.Error("the models differ")
	}
}

func TestAConfigRunsNoProgramWithoutConsent(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	if err := os.WriteFile("theirs.json", []byte(`{"opponents": ["exec:touch ran"], "steps": 100, "eval_games": 0}`), 0o644); err != nil {
		t.Fatal(err)
	}
	for _, allowed := range []bool{false, true} {
		r := rlcard(t, "train", "--config", "theirs.json", fmt.Sprint("--allow-exec=", allowed))
		if _, err := os.Stat("ran"); (err == nil) != allowed || strings.Contains(r.err, "--allow-exec") == allowed {
			t.Errorf("allowed %v: %v, %+v", allowed, err, r)
		}
	}
}

func TestTheCommandSuggestedAfterAnEarlyStopTrains(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	out := mustRun(t, shortRun("--out", dir, "--eval-games", "6", "--eval-every", "400", "--stop-at", "-1", "--steps", "2k")...)
	var summary struct{ Decisions int }
	if runJSON(t, &summary, "train", "--resume", dir, "--steps", "2k"); !strings.Contains(out, "stopped early") || summary.Decisions != 2000 {
		t.Errorf("it went on to %d decisions, after\n%s", summary.Decisions, out)
	}
}
