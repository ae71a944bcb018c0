package commands_test

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/rlcard/rlcard/cmd/internal/commands"
)

func TestServeListensOnLoopbackUntilItIsStopped(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	printed, out := io.Pipe()
	exit := make(chan int, 1)
	go func() {
		exit <- commands.Run(ctx, []string{"serve", "--port", "0", "--json"}, nil, out, io.Discard)
		_ = out.Close()
	}()
	var at struct{ URL string }
	if err := json.NewDecoder(printed).Decode(&at); err != nil || !strings.HasPrefix(at.URL, "http://127.0.0.1:") {
		t.Fatalf("listening at %q: %v", at.URL, err)
	}
	response, err := http.Post(at.URL+"api/games", "application/json", strings.NewReader(`{"game":"ruler"}`))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = response.Body.Close() }()
	if body, _ := io.ReadAll(response.Body); !strings.Contains(string(body), "Your lead") {
		t.Errorf("%s: %s", response.Status, body)
	}
	port := strings.Trim(strings.TrimPrefix(at.URL, "http://127.0.0.1"), ":/")
	if r := rlcard(t, "serve", "--port", port); r.code != 1 || !strings.Contains(r.err, "another --port") {
		t.Errorf("a second server: exit %d, %s", r.code, r.err)
	}
	if stop(); <-exit != 130 {
		t.Error("the exit code is not that of Ctrl-C")
	}
}
