package commands_test

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kballard/go-shellquote"

	"github.com/rlcard/rlcard/agents/protocol"
)

const openingRequest = `{"game":"ruler","options":{"players":2,"ranks":2},"player":0,"legal":["2x1","3x1","2x2","2x3"],"view":` +
	`{"round":1,"seats":[0,1],"hand":["2","2","2","3"],"cards_left":[4,4],"top":null,"passed":[],"finished":[],"gave":[],"got":[],"history":[]}}`

func execAgent(words ...string) string { return "exec:" + shellquote.Join(words...) }

// verdictOf is what eval prints of an agent against greedy, without its name.
func verdictOf(t *testing.T, agent string, args ...string) (result struct{ Score struct{ Mean, Low float64 } }) {
	t.Helper()
	runJSON(t, &result, append([]string{"eval", "--agent", agent, "--move-timeout", "5m"}, args...)...)
	return result
}

func TestAnAgentPlaysTheSameThroughTheProtocol(t *testing.T) {
	bot := execAgent(binary(t), "bot", "--agent", "heuristic")
	for _, table := range [][]string{{"--games", "8"}, {"--games", "40", "--game", "ladder", "--variant", "multi,speed,adjustable"}} {
		if got, want := verdictOf(t, bot, table...), verdictOf(t, "heuristic", table...); got != want {
			t.Errorf("%v: got %v through the protocol, and %v without", table, got, want)
		}
	}
}

func TestTheExampleBotInGo(t *testing.T) {
	bot := filepath.Join(t.TempDir(), "bot.exe")
	command := exec.Command("go", "build", "-o", bot, "../../../docs/examples/bot")
	command.Dir = sourceDir
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	if got := verdictOf(t, execAgent(bot), "--game", "ladder", "--variant", "multi", "--games", "40"); got.Score.Mean != 0 {
		t.Errorf("in Ladder it is greedy, but scored %v", got.Score.Mean)
	}
	if got := verdictOf(t, execAgent(bot), "--games", "40", "--against", "random"); got.Score.Mean <= 0 {
		t.Errorf("scored %v against random", got.Score.Mean)
	}
}

func TestTheExampleBotInPython(t *testing.T) {
	if _, err := exec.LookPath("python3"); err != nil {
		t.Skip("the example bot in Python needs python3")
	}
	if got := verdictOf(t, execAgent("python3", filepath.Join(sourceDir, "../../../docs/examples/bot.py")), "--games", "40", "--against", "random"); got.Score.Low <= 0 {
		t.Errorf("scored %+v against random", got.Score)
	}
}

func TestBotAnswersRequests(t *testing.T) {
	r := piped(t, "\ufeff"+openingRequest+"\r\n\r\n  "+strings.ToUpper(openingRequest[:16])+openingRequest[16:], "bot", "--agent", "greedy")
	if r.code != 0 || r.out != "2x3\n2x3\n" {
		t.Errorf("got %+v", r)
	}
	if r := piped(t, openingRequest, "bot", "--agent", "greedy", "--game", "ruler"); r.out != "2x3\n" {
		t.Errorf("--game fixed more than the game: %+v", r)
	}
	fromPandas := strings.NewReplacer(`:0,`, `:0.0,`, `:2,`, `:2.0,`, `[4,4]`, `[4.0,4.0]`, `:1,`, `:1.0,`).Replace(openingRequest)
	if r := piped(t, fromPandas, "bot", "--agent", "greedy"); r.out != "2x3\n" {
		t.Errorf("whole numbers with a decimal point: %+v", r)
	}
	if r := rlcard(t, "bot", "--agent", "heuristic:shed=1"); r.code != 0 {
		t.Errorf("a parameter of Ladder's was refused before any request: %+v", r)
	}
}

func TestBotRefusesBadInput(t *testing.T) {
	for _, c := range []struct {
		input, args, want string
		code              int
	}{
		{"", "", "name the agent", 2},
		{"", "--agent gredy", `did you mean "greedy"`, 2},
		{"", "--agent greedy --move-timeout 0", "--move-timeout", 2},
		{openingRequest + "\nhello", "--agent greedy", "line 2: not a request", 1},
		{`{"game":"ruler"}`, "--agent greedy", `needs "game", "player" and "view"`, 1},
		{strings.Replace(openingRequest, `"2x3"`, `"3x2"`, 1), "--agent greedy", "allows 2x1 3x1 2x2 2x3", 1},
		{strings.Replace(openingRequest, `"player":0`, `"player":1`, 1), "--agent greedy", "not to move", 1},
		{strings.Replace(openingRequest, `"player":0`, `"player":0.5`, 1), "--agent greedy", "player must be a whole number", 1},
		{strings.Replace(openingRequest, `[4,4]`, `"4"`, 1), "--agent greedy", "cards_left must be a list", 1},
		{openingRequest, "--agent greedy --rounds 5", "the flags are for", 1},
		{strings.Repeat("x", 2*protocol.MaxRequest), "--agent greedy", "at most", 1},
	} {
		r := piped(t, c.input, strings.Fields("bot "+c.args)...)
		if r.code != c.code || !strings.Contains(r.err, c.want) {
			t.Errorf("%s with %.40q: got exit %d and %q, want %d and %q", c.args, c.input, r.code, r.err, c.code, c.want)
		}
	}
}

func TestBadAgentNamesAreExplained(t *testing.T) {
	for name, want := range map[string]string{
		"exec:":                           "name a program",
		"exec:bot 'open":                  "cannot split",
		"heuristic:luck=1":                `no parameter "luck"`,
		"greedy,heuristic:out=1,lead=0.5": "--agent heuristic:out=1,lead=0.5",
	} {
		if r := rlcard(t, "simulate", "--agents", name); r.code != 2 || !strings.Contains(r.err, want) {
			t.Errorf("%s: got %+v, want %q", name, r, want)
		}
	}
	if r := rlcard(t, "eval", "--agent", "exec:./no-such-bot"); r.code != 1 || !strings.Contains(r.err, `cannot run "./no-such-bot"`) {
		t.Errorf("a missing bot: got %+v", r)
	}
}
