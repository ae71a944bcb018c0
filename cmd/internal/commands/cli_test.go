package commands_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/rlcard/rlcard/cmd/internal/commands"
)

type result struct {
	out, err string
	code     int
}

// rlcard runs a command line in this process.
func rlcard(t *testing.T, args ...string) result { return piped(t, "", args...) }

// piped is rlcard with standard input.
func piped(t *testing.T, input string, args ...string) result {
	var out, errOut bytes.Buffer
	code := commands.Run(t.Context(), args, strings.NewReader(input), &out, &errOut)
	return result{out.String(), errOut.String(), code}
}

func mustRun(t *testing.T, args ...string) string {
	t.Helper()
	r := rlcard(t, args...)
	if r.code != 0 {
		t.Fatalf("rlcard %s: exit %d: %s", strings.Join(args, " "), r.code, r.err)
	}
	return r.out
}

func runJSON(t *testing.T, dst any, args ...string) {
	t.Helper()
	out := mustRun(t, append(args, "--json")...)
	if err := json.Unmarshal([]byte(out), dst); err != nil {
		t.Fatalf("rlcard %s: %v in %s", strings.Join(args, " "), err, out)
	}
}

var (
	buildDir  string
	sourceDir string
	build     = sync.OnceValues(func() ([]byte, error) {
		command := exec.Command("go", "build", "-o", buildDir, "../../rlcard")
		command.Dir = sourceDir
		return command.CombinedOutput()
	})
)

// binary returns the path of the built program.
func binary(t *testing.T) string {
	t.Helper()
	if output, err := build(); err != nil {
		t.Fatalf("building rlcard: %v\n%s", err, output)
	}
	return filepath.Join(buildDir, "rlcard")
}

func TestMain(m *testing.M) {
	var err error
	if sourceDir, err = os.Getwd(); err != nil {
		panic(err)
	}
	if buildDir, err = os.MkdirTemp("", "rlcard-test-"); err != nil {
		panic(err)
	}
	defer func() { _ = os.RemoveAll(buildDir) }()
	// The commands note which programs their user trusts among that user's settings. Go keeps its own there too.
	settings, _ := os.UserConfigDir()
	if err := cmp.Or(os.Setenv("GOENV", cmp.Or(os.Getenv("GOENV"), filepath.Join(settings, "go", "env"))),
		os.Setenv("XDG_CONFIG_HOME", filepath.Join(buildDir, "settings"))); err != nil {
		panic(err)
	}
	m.Run()
}

func TestTheBinaryHasAVersion(t *testing.T) {
	out, err := exec.Command(binary(t), "--version").Output()
	if err != nil || !strings.HasPrefix(string(out), "rlcard version 0.") {
		t.Errorf("got %q, %v", out, err)
	}
}

func TestTheVersionFollowsJSON(t *testing.T) {
	var build struct{ Version string }
	if runJSON(t, &build, "--version"); build.Version == "" || !strings.Contains(mustRun(t, "--version"), build.Version) {
		t.Errorf("got %+v", build)
	}
}

func TestHelpIsNoError(t *testing.T) {
	for args, want := range map[string]string{
		"": "tournament", "help": "tournament", "help EVAL": "--sprt", "Eval -h": "--sprt",
		"completion": "powershell", "completion bash": "__start_rlcard",
	} {
		if r := rlcard(t, append([]string{}, strings.Fields(args)...)...); r.code != 0 || !strings.Contains(r.out, want) {
			t.Errorf("%q: got %+v, want %q", args, r, want)
		}
	}
}
