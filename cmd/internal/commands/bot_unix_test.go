//go:build unix

package commands_test

import (
	"bytes"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// firstLegal is shell that sets $action to the first legal action of $line.
const firstLegal = `action=${line#*'"legal":["'}; action=${action%%'"'*}`

func shellBot(script string, args ...string) string {
	return execAgent(append([]string{"sh", "-c", script, "bot"}, args...)...)
}

func TestAFaultyBotStopsTheCommand(t *testing.T) {
	for script, want := range map[string]string{
		`exit 3`:                                  "exit status 3",
		`sleep 600 & read line; exit 4`:           "exit status 4",
		`read line; kill -9 $$`:                   "signal: killed",
		`exec >&-; sleep 600`:                     "closed its input or output",
		`read line; echo banana; read line`:       `answered "banana"`,
		`read line; echo; read line`:              `answered ""`,
		`read line; echo give:2; read line`:       `one of the "legal" actions`,
		`read line; printf 'a\nb\n'; read line`:   "more than one line",
		`while :; do printf 0123456789abcd; done`: "flooded",
	} {
		r := rlcard(t, "eval", "--agent", shellBot(script), "--games", "4", "--workers", "1", "--move-timeout", "5m")
		if r.code != 1 || r.out != "" || !strings.Contains(r.err, want) || !strings.Contains(r.err, "exec:sh") || !strings.Contains(r.err, `{"game":"ruler"`) {
			t.Errorf("%s: got %+v, want exit 1 with the bot, the request and %q", script, r, want)
		}
	}
}

func TestStartingHasALimitOfItsOwn(t *testing.T) {
	t.Parallel()
	if r := rlcard(t, "eval", "--agent", "exec:sleep 600", "--start-timeout", "50ms"); r.code != 1 || !strings.Contains(r.err, "start and answer within 50ms") {
		t.Errorf("a bot that never starts: got %+v", r)
	}
	slowThenStuck := shellBot(`sleep 0.2; read -r line; ` + firstLegal + `; echo $action; sleep 600`)
	r := rlcard(t, "eval", "--agent", slowThenStuck, "--workers", "1", "--move-timeout", "50ms", "--start-timeout", "5m")
	if r.code != 1 || !strings.Contains(r.err, "did not answer within 50ms") {
		t.Errorf("a slow start, then a hang: got %+v", r)
	}
}

func TestAnAnswerMayHave1024Bytes(t *testing.T) {
	t.Parallel()
	for format, code := range map[string]int{`%1024s\n`: 0, `%1024s\r\n`: 0, `%1025s\n`: 1} {
		bot := shellBot(`while read -r line; do ` + firstLegal + `; printf '` + format + `' $action; done`)
		if r := piped(t, openingRequest, "bot", "--agent", bot, "--move-timeout", "5m"); r.code != code || strings.Contains(r.err, "over 1024") != (code == 1) {
			t.Errorf("%s: got %+v", format, r)
		}
	}
}

func TestAnUntidyAnswerIsAccepted(t *testing.T) {
	tidy := shellBot(`while read -r line; do ` + firstLegal + `; echo $action; done`)
	untidy := shellBot(`while read -r line; do ` + firstLegal + `; case $action in pass) action=PASS;; Jx1) action=jX1;; esac; printf ' %s \r\n' $action; done`)
	if got, want := verdictOf(t, untidy, "--games", "4", "--rounds", "1"), verdictOf(t, tidy, "--games", "4", "--rounds", "1"); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestEachProcessSeesOnePlayer(t *testing.T) {
	dir := t.TempDir()
	bot := shellBot(`while read -r line; do printf '%s\n' "$line" >>"$1/$$"; `+firstLegal+`; echo $action; done`, dir)
	mustRun(t, "simulate", "--agent", bot, "--games", "16", "--rounds", "1", "--ranks", "4", "--workers", "2", "--move-timeout", "5m")
	logs, _ := filepath.Glob(filepath.Join(dir, "*"))
	if len(logs) < 4 || len(logs) > 8 {
		t.Errorf("%d processes for 4 players and 2 workers", len(logs))
	}
	for _, log := range logs {
		data, _ := os.ReadFile(log)
		players := map[int]bool{}
		for line := range bytes.Lines(data) {
			var request struct {
				Player int
				Legal  []string
			}
			if err := json.Unmarshal(line, &request); err != nil || len(request.Legal) < 2 {
				t.Fatalf("%v in %s", err, line)
			}
			players[request.Player] = true
		}
		if len(players) != 1 {
			t.Errorf("one process played for %v", players)
		}
	}
}

func TestABotCanBeATrainingOpponent(t *testing.T) {
	asked := filepath.Join(t.TempDir(), "asked")
	bot := shellBot(`while read -r line; do : >"$1"; `+firstLegal+`; echo $action; done`, asked)
	mustRun(t, "train", "--ranks", "3", "--rounds", "1", "--hidden", "8", "--steps", "300", "--tables", "8", "--rollout", "128", "--minibatch", "64",
		"--eval-games", "0", "--opponent", bot, "--move-timeout", "5m", "--out", filepath.Join(t.TempDir(), "run"))
	if _, err := os.Stat(asked); err != nil {
		t.Error("the bot was never asked for a move")
	}
}

// Bots and their children share the command's standard error, which ends when the last of them does.
func TestNoProcessIsLeftBehind(t *testing.T) {
	const start = `sleep 600 & read -r line; echo ready >&2; `
	for _, c := range []struct {
		name, script string
		signal       syscall.Signal
	}{
		{"success", start + `while ` + firstLegal + `; echo $action; read -r line; do :; done; sleep 600`, 0},
		{"nonsense", start + `echo banana; sleep 600`, 0},
		{"ctrl-c", start + `sleep 600`, syscall.SIGINT},
		{"hang-up", start + `sleep 600`, syscall.SIGHUP},
		{"kill", start + `sleep 600`, syscall.SIGKILL},
	} {
		if c.signal != 0 && signal.Ignored(c.signal) { // as under nohup, and the command inherits that
			continue
		}
		command := exec.Command(binary(t), "eval", "--agent", shellBot(c.script), "--games", "4", "--ranks", "3", "--rounds", "1", "--move-timeout", "5m")
		command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
		stderr, err := command.StderrPipe()
		if err == nil {
			err = command.Start()
		}
		if err != nil {
			t.Fatal(err)
		}
		_ = stderr.(*os.File).SetReadDeadline(time.Now().Add(time.Minute))
		if _, err := stderr.Read(make([]byte, 1)); err == nil && c.signal != 0 {
			_ = syscall.Kill(-command.Process.Pid, c.signal) // a terminal signals the whole group
		}
		said, err := io.ReadAll(stderr)
		if err != nil {
			_ = command.Process.Kill()
			t.Errorf("%s: a process is still running: %v", c.name, err)
		}
		_ = command.Wait()
		want, exits := map[string]int{"success": 0, "nonsense": 1, "ctrl-c": 130}[c.name]
		if code := command.ProcessState.ExitCode(); exits && code != want || bytes.Contains(said, []byte("rlcard:")) != (want == 1) {
			t.Errorf("%s: exit %d: %s", c.name, code, said)
		}
	}
}

func TestABotThatIsNotExecutableIsExplained(t *testing.T) {
	script := filepath.Join(t.TempDir(), "bot.py")
	if err := os.WriteFile(script, nil, 0o644); err != nil {
		t.Fatal(err)
	}
	if r := rlcard(t, "eval", "--agent", execAgent(script)); r.code != 1 || !strings.Contains(r.err, "chmod +x") {
		t.Errorf("got %+v", r)
	}
}
