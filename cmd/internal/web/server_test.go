package web

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/cmd/internal/games"
	_ "github.com/rlcard/rlcard/cmd/internal/games/ladder"
	_ "github.com/rlcard/rlcard/cmd/internal/games/ruler"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/record"
	"github.com/rlcard/rlcard/internal/store"
)

// testServer seats greedy in place of every agent, and keeps the names that it was asked for.
type testServer struct {
	*server
	t      *testing.T
	asked  []string
	broken atomic.Bool // the agents refuse to move
}

func newTestServer(t *testing.T, options Options) *testServer {
	s := &testServer{t: t}
	options.Host, options.Seed, options.Table = cmp.Or(options.Host, "127.0.0.1"), 1, env.Table{Game: "ruler"}
	options.Runs = cmp.Or(options.Runs, t.TempDir())
	options.Lineup = func(_ env.Game, names ...string) ([]agents.Agent, error) {
		s.asked = append(s.asked, names...)
		return slices.Repeat([]agents.Agent{breakable{&s.broken}}, len(names)), nil
	}
	s.server = newServer(options)
	t.Cleanup(s.Close)
	return s
}

// breakable is greedy, until it is broken. Being a policy, it plays its own hints out, so no test rests on a built-in model's moves.
type breakable struct{ broken *atomic.Bool }

func (b breakable) Act(ctx context.Context, dst []env.Action, turns []agents.Turn) error {
	if b.broken.Load() {
		return errors.New("it broke")
	}
	return agents.Greedy().Act(ctx, dst, turns)
}

func (breakable) Probabilities(ctx context.Context, views []env.View) (all [][]float32, err error) {
	for _, view := range views {
		move, sure := make([]env.Action, 1), make([]float32, len(view.Legal()))
		err = cmp.Or(err, agents.Greedy().Act(ctx, move, []agents.Turn{{View: view}}))
		sure[slices.Index(view.Legal(), move[0])] = 1
		all = append(all, sure)
	}
	return all, err
}

func (s *testServer) games() int {
	s.lobby.Lock()
	defer s.lobby.Unlock()
	return len(s.lobby.games)
}

func idOf(agent string) string { return offerOf(agent, "").ID }

// call makes a request, a POST if it has a body, with no network. Headers are names and values in turn.
func (s *testServer) call(path, body string, headers ...string) (status int, answer string) {
	r := httptest.NewRequest(http.MethodGet, "http://localhost:8052"+path, strings.NewReader(body))
	if body != "" {
		r.Method = http.MethodPost
	}
	for pair := range slices.Chunk(headers, 2) {
		r.Header.Set(pair[0], pair[1])
	}
	r.Host = cmp.Or(r.Header.Get("Host"), r.Host)
	w := httptest.NewRecorder()
	s.ServeHTTP(w, r)
	return w.Code, w.Body.String()
}

func (s *testServer) must(dst any, path, body string) string {
	s.t.Helper()
	status, answer := s.call(path, body)
	if status != http.StatusOK || dst != nil && json.Unmarshal([]byte(answer), dst) != nil {
		s.t.Fatalf("%s %s: %d %s", path, body, status, answer)
	}
	return answer
}

func (s *testServer) start(order string) (game state) {
	s.t.Helper()
	s.must(&game, "/api/games", order)
	return game
}

// playLast makes the last of the legal moves.
func (s *testServer) playLast(game state) (next state, answer string) {
	s.t.Helper()
	move := fmt.Sprintf(`{"version":%d,"action":%q}`, game.Version, game.Ask.Moves[len(game.Ask.Moves)-1].Action)
	answer = s.must(&next, "/api/games/"+game.ID+"/move", move)
	return next, answer
}

func over(game state) bool { return game.Ask == nil }

// play moves, with the first card that will do, until a state is reached or the game is over.
func (s *testServer) play(game state, reached func(state) bool) state {
	s.t.Helper()
	for !over(game) && !reached(game) {
		first := max(slices.IndexFunc(game.Ask.Moves, func(m games.Move) bool { return m.Count > 0 }), 0)
		for _, move := range game.Ask.Moves[first:] {
			if asked("lead")(game) && move.Rank == game.Ask.Moves[first].Rank {
				first = slices.Index(game.Ask.Moves, move)
			}
		}
		g, _ := s.lobby.find(game.ID)
		g.Lock()
		err := g.match.Play(s.t.Context(), game.Ask.Moves[first].Action, "")
		g.version++
		game = g.state(len(g.match.Events()))
		g.Unlock()
		if err != nil {
			s.t.Fatal(err)
		}
	}
	return game
}

// find plays one deal after another until a state is reached. The order has a place for the deal's number.
func (s *testServer) find(order string, reached func(state) bool) state {
	s.t.Helper()
	for deal := range 200 {
		if game := s.play(s.start(fmt.Sprintf(order, deal)), reached); reached(game) {
			return game
		}
	}
	s.t.Fatalf("no deal of %s comes to that", order)
	return state{}
}

func TestOnlyThisServersOwnPagesAreAnswered(t *testing.T) {
	local, shared := newTestServer(t, Options{}), newTestServer(t, Options{Host: "0.0.0.0"})
	for _, c := range []struct {
		server        *testServer
		header, value string
		want          int
	}{
		{local, "Host", "127.0.0.1:8052", 200},
		{local, "Host", "[::1]:8052", 200},
		{local, "Host", "localhost.example.test:8052", 403},
		{local, "Host", "192.0.2.1:8052", 403},
		{shared, "Host", "192.0.2.1:8052", 200},
		{shared, "Host", "example.test", 403},
		{local, "Origin", "http://localhost:8052", 200},
		{local, "Origin", "http://localhost:8053", 403},
		{local, "Origin", "null", 403},
		{local, "Sec-Fetch-Site", "cross-site", 403},
	} {
		for path, body := range map[string]string{"/api/menu": "", "/api/games": `{"game":"ladder"}`} {
			if status, answer := c.server.call(path, body, c.header, c.value); status != c.want {
				t.Errorf("%s with %s %s: %d %.100s", path, c.header, c.value, status, answer)
			}
		}
	}
}

func TestAgentsComeFromTheMenuAlone(t *testing.T) {
	t.Chdir(t.TempDir())
	writeRun(t, "exec:true")
	s := newTestServer(t, Options{Runs: ".", Against: []string{"exec:./mybot"}})
	for _, name := range []string{"exec:./mybot", "exec:true", "./exec:true", "runs/mine", "greedy"} {
		for _, field := range []string{`"adviser":%q`, `"opponents":[%q]`} {
			if status, answer := s.call("/api/games", `{"game":"ruler",`+fmt.Sprintf(field, name)+"}"); status != 400 || s.asked != nil {
				t.Fatalf("%s: %d %s, and asked for %q", name, status, answer, s.asked)
			}
		}
	}
	var menu struct{ Agents []offer }
	s.must(&menu, "/api/menu", "")
	run := menu.Agents[len(menu.Agents)-1]
	s.start(fmt.Sprintf(`{"game":"ruler","options":{"players":2},"adviser":%q,"opponents":[%q]}`, menu.Agents[0].ID, run.ID))
	if want := []string{"exec:./mybot", filepath.FromSlash("./exec:true")}; !slices.Equal(s.asked, want) {
		t.Errorf("asked for %q, want %q", s.asked, want)
	}
	if status, _ := s.call("/api/runs/exec:true/curve.svg", ""); status != 404 {
		t.Errorf("a run by its path: %d", status)
	}
}

// writeRun makes the folder of a run that has begun.
func writeRun(t *testing.T, dir string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(dir, 0o777), os.WriteFile(filepath.Join(dir, "config.json"), []byte(`{"format":1,"game":"ruler"}`), 0o666)); err != nil {
		t.Skipf("this system refuses the name: %v", err)
	}
	game, _ := env.Make("ruler", nil)
	network, err := agents.Model("pretrained:v1", game)
	if err != nil {
		t.Fatal(err)
	}
	model, err := network.Marshal()
	if err := errors.Join(err, store.WriteFile(filepath.Join(dir, agents.ModelFile), model)); err != nil {
		t.Fatal(err)
	}
	writeMetrics(t, dir, 1)
}

// writeSummary adds the final evaluation of a run of two updates.
func writeSummary(t *testing.T, dir string) {
	t.Helper()
	const summary = `{"format":1,"decisions":3000,"eval":{"greedy":{"games":4000,"score":{"mean":0.268,"low":0.25,"high":0.28}}}}`
	if err := store.WriteFile(filepath.Join(dir, "evaluation.json"), []byte(summary)); err != nil {
		t.Fatal(err)
	}
}

func writeMetrics(t *testing.T, dir string, updates int) {
	t.Helper()
	var lines []byte
	for u := range updates + 1 {
		lines = fmt.Appendf(lines, `{"update":%d,"decisions":%d000,"progress":0.%[1]d,"score":{"mean":0.%[1]d,"low":0,"high":1}}`+"\n", u, u+1)
	}
	if err := store.WriteFile(filepath.Join(dir, "metrics.jsonl"), lines); err != nil {
		t.Fatal(err)
	}
}

func TestEasyCanPlayAtEveryTable(t *testing.T) {
	s := newTestServer(t, Options{})
	for game, want := range map[string]string{"ruler": "level:2", "outsider": "greedy"} {
		var table fit
		s.must(&table, "/api/tables", fmt.Sprintf(`{"game":%q}`, game))
		if seat := s.start(fmt.Sprintf(`{"game":%q,"opponents":[%q]}`, game, table.Agents[0])).Scene.Seats[1]; seat.Agent != want || table.Agents[0] != idOf("level:2") {
			t.Errorf("in %s, the first opponent on offer is %s", game, seat.Agent)
		}
	}
}

func TestARefusedRequestChangesNothing(t *testing.T) {
	s := newTestServer(t, Options{})
	game, _ := s.playLast(s.start(`{"game":"ruler"}`))
	path, legal := "/api/games/"+game.ID, game.Ask.Moves[0].Action
	before := s.must(nil, path, "")
	for _, c := range []struct {
		path, body string
		status     int
		want       string
	}{
		{path + "/move", `{"version":0,"action":"` + legal + `"}`, 409, "moved on"},
		{path + "/move", `{"action":"` + legal + `"}`, 409, "moved on"},
		{path + "/undo", `{"version":0}`, 409, "moved on"},
		{path + "/move", `{"version":1,"action":"give:7"}`, 400, "illegal"},
		{path + "/move", `{"version":1,"action":"` + strings.Repeat("7", maxRequest) + `"}`, 413, "16 KiB"},
		{path + "/record", "", 409, "finish the game first"},
		{path + "/review", "", 409, "after the game"},
		{path + "/frames?from=-1", "", 400, "from must be"},
		{"/api/games/other", "", 404, "no longer open"},
		{"/api/games", `{"game":"ruler","options":{"rounds":101}}`, 400, "at most 100 rounds"},
		{"/api/games", `{"game":"ruler","player":4}`, 400, "from 0 to 3"},
		{"/api/records", strings.Repeat(" ", maxRecord+1), 413, "4096 KiB"},
		{"/api/records", "\n", 400, "no games"},
		{"/api/records", `{"format":1,"game":"ruler","returns":[0,0,0,0]}`, 400, "deal 1 is missing"},
	} {
		status, answer := s.call(c.path, c.body)
		if status != c.status || !strings.Contains(answer, c.want) || s.must(nil, path, "") != before {
			t.Errorf("%s %.40s: %d %s", c.path, c.body, status, answer)
		}
	}
}

func TestAFullLobbyDropsNoGameInProgress(t *testing.T) {
	s := newTestServer(t, Options{})
	var games []state
	for range maxGames {
		game, _ := s.playLast(s.start(`{"game":"ruler"}`))
		games = append(games, game)
	}
	if status, answer := s.call("/api/games", `{"game":"ruler"}`); status != 429 {
		t.Fatalf("one game too many: %d %s", status, answer)
	}
	s.must(nil, "/api/games/"+games[5].ID+"/finish", `{"version":1}`)
	s.start(`{"game":"ruler"}`)
	for i, game := range games {
		if status, _ := s.call("/api/games/"+game.ID, ""); (status == 404) != (i == 5) {
			t.Errorf("game %d: %d", i, status)
		}
	}
}

func TestOpenRecordsAreBoundedTogetherAndDropNoGameInProgress(t *testing.T) {
	s := newTestServer(t, Options{})
	running, _ := s.playLast(s.start(`{"game":"ruler"}`))
	large := s.must(nil, "/api/games/"+s.find(`{"game":"ladder","deal":%d}`, over).ID+"/record", "") + strings.Repeat("\n", maxRecord-1<<16)
	var opened [4]state
	for i := range opened {
		s.must(&opened[i], "/api/records", large)
	}
	for game, want := range map[string]int{running.ID: 200, opened[0].ID: 404, opened[1].ID: 200} {
		if status, _ := s.call("/api/games/"+game, ""); status != want {
			t.Errorf("got %d, want %d", status, want)
		}
	}
}

func TestARunsMetricsAreReadOnce(t *testing.T) {
	s := newTestServer(t, Options{})
	dir := filepath.Join(s.options.Runs, "mine")
	writeRun(t, dir)
	var p progress
	s.must(&p, "/api/runs/"+idOf(dir), "")
	path := filepath.Join(dir, "metrics.jsonl")
	read, _ := os.ReadFile(path)
	spoiled := strings.ReplaceAll(string(read), "{", "?") + `{"update":2}` + "\n"
	if err := os.WriteFile(path, []byte(spoiled), 0o666); err != nil {
		t.Fatal(err)
	}
	if s.must(&p, "/api/runs/"+idOf(dir), ""); p.Update != 2 || p.Score.Mean != 0.1 || p.State != "stopped" {
		t.Errorf("got %+v", p)
	}
}

func TestARunThatScoresEveryUpdateHasItsCurveDrawnOnlyNowAndThen(t *testing.T) {
	s := newTestServer(t, Options{})
	dir := filepath.Join(s.options.Runs, "mine")
	writeRun(t, dir)
	log, curves := "", map[string]bool{}
	for update := range 3 * curveSteps {
		log += fmt.Sprintf(`{"update":%d,"score":{"mean":0}}`+"\n", update)
		if err := os.WriteFile(filepath.Join(dir, "metrics.jsonl"), []byte(log), 0o666); err != nil {
			t.Fatal(err)
		}
		var p progress
		s.must(&p, "/api/runs/"+idOf(dir), "")
		curves[p.Curve] = true
	}
	if len(curves) != curveSteps {
		t.Errorf("the curve is drawn %d times", len(curves))
	}
}

var (
	cardInJSON = regexp.MustCompile(`"rank":"(\w+)","suit":"(\w)"|(\w+)([♠♥♦♣])`)
	suitLetter = strings.NewReplacer("♠", "S", "♥", "H", "♦", "D", "♣", "C")
)

// The record says where each card was. Besides the person's own, the answers
// must name just those that the others have played by then.
func TestNoAnswerNamesACardThatTheSeatCannotSee(t *testing.T) {
	s := newTestServer(t, Options{})
	for order, dealt := range map[string]int{
		`{"game":"ruler","options":{"rounds":1},"player":1}`:                    52,
		`{"game":"ladder","options":{"variants":["speed","crazy"]},"player":1}`: 28,
	} {
		var game state
		dealing, _, _ := strings.Cut(s.must(&game, "/api/games", order), `,"rules":`) // whose examples are of no deal
		answers := []string{dealing}
		for {
			answers[len(answers)-1] += s.must(nil, "/api/games/"+game.ID+"/frames", "")
			if game.Ask == nil {
				break
			}
			next, answer := s.playLast(game)
			game, answers = next, append(answers, answer)
		}
		var played record.Record
		s.must(&played, "/api/games/"+game.ID+"/record", "")

		deck, own, shown := played.Deals[0], map[string]bool{}, map[string]int{}
		for i := 1; i < dealt; i += 4 {
			own[deck[i]] = true
		}
		check := func() {
			others := map[string]string{}
			for _, m := range cardInJSON.FindAllStringSubmatch(answers[0], -1) {
				if card := suitLetter.Replace(strings.Join(m[1:], "")); !own[card] {
					others[card] = m[1] + m[3]
				}
			}
			counts := map[string]int{}
			for _, rank := range others {
				counts[rank]++
			}
			if answers = answers[1:]; !maps.Equal(counts, shown) {
				t.Fatalf("%s: an answer names %v, and the others have played %v", order, others, shown)
			}
		}
		for _, move := range played.Moves {
			if move.Player == 1 {
				check()
			}
			rank, count, _ := strings.Cut(strings.TrimPrefix(move.Action, "play:"), "x")
			if move.Action == "draw" {
				own[deck[dealt]], dealt = move.Player == 1, dealt+1
			} else if n, _ := strconv.Atoi(cmp.Or(count, "1")); move.Player != 1 && move.Action != "pass" {
				shown[rank] += n
			}
		}
		check()
	}
}
