// Package web is the card table in a browser: the pages in static, and the routes
// under /api that only those pages use. docs/playing.md lists its limits.
//
// Package match holds the game in progress, and each game's renderer turns it into the
// scenes and sentences that the pages draw. The pages are embedded as they are, with no
// build step. One suite tests them in Chromium and in Firefox. To look at every screen, run
//
//	go test ./cmd/internal/web -run Chromium -screenshots FOLDER
package web

import (
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"strconv"
	"sync"
	"time"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/cmd/internal/match"
	"github.com/rlcard/rlcard/env"
)

const (
	maxRequest = 16 << 10
	maxRecord  = 4 << 20
)

//go:embed static
var static embed.FS

// Options is what the command line decides.
type Options struct {
	Host    string    // the name or address that the server listens on
	Table   env.Table // the one first offered
	Against []string  // agents to offer besides the built-in ones; the first is the default
	Runs    string    // a folder of runs
	Seed    uint64
	// Lineup returns an agent for each name, to be closed with their game.
	Lineup func(game env.Game, names ...string) ([]agents.Agent, error)
}

// server is an http.Handler. Close it to release the agents of its games.
type server struct {
	http.Handler
	options Options
	lobby   lobby
	logs    logs
	opening sync.Mutex // records are opened one at a time, to bound the memory
}

// newServer returns a server with no games.
func newServer(options Options) *server {
	s, routes := &server{options: options, logs: logs{byRun: map[string]logPosition{}}}, http.NewServeMux()
	pages, _ := fs.Sub(static, "static") // fails only on a bad name
	routes.Handle("GET /", http.FileServerFS(pages))
	for pattern, handler := range map[string]route{
		"GET /api/menu":                s.menu,
		"GET /api/runs/{id}":           s.runProgress,
		"GET /api/runs/{id}/curve.svg": s.runCurve,
		"POST /api/tables":             s.checkTable,
		"POST /api/games":              s.newGame,
		"POST /api/records":            s.openRecord,
		"GET /api/games/{id}":          s.reading(showGame),
		"GET /api/games/{id}/frames":   s.reading(showFrames),
		"GET /api/games/{id}/hint":     s.reading(showHint),
		"GET /api/games/{id}/review":   s.reading(showReview),
		"GET /api/games/{id}/record":   s.reading(saveRecord),
		"POST /api/games/{id}/move":    s.changing(playMove),
		"POST /api/games/{id}/undo":    s.changing(undoMove),
		"POST /api/games/{id}/finish":  s.changing(finishGame),
	} {
		routes.Handle(pattern, handler)
	}
	s.Handler = guard(options.Host, routes)
	return s
}

// Close ends every game.
func (s *server) Close() { s.lobby.close() }

// Serve answers on the listener until the context ends.
func Serve(ctx context.Context, listener net.Listener, options Options) error {
	s := newServer(options)
	defer s.Close()
	listening := &http.Server{
		Handler: s, BaseContext: func(net.Listener) context.Context { return ctx },
		ReadHeaderTimeout: 10 * time.Second, ReadTimeout: time.Minute, IdleTimeout: 2 * time.Minute,
	}
	defer context.AfterFunc(ctx, func() { _ = listening.Close() })()
	err := listening.Serve(listener)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return err
}

// route answers a request with a file, or else with a value as JSON.
type route func(*http.Request) (any, error)

type file struct {
	kind, name string // a name makes it a download
	data       []byte
}

func (handle route) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	value, err := handle(r)
	if err != nil {
		refuse(w, err)
		return
	}
	f, isFile := value.(file)
	if !isFile {
		writeJSON(w, http.StatusOK, value)
		return
	}
	w.Header().Set("Content-Type", f.kind)
	if f.name != "" {
		w.Header().Set("Content-Disposition", fmt.Sprintf("attachment; filename=%q", f.name))
	}
	_, _ = w.Write(f.data) // fails only if the browser has gone
}

func writeJSON(w http.ResponseWriter, status int, value any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(value) // fails only if the browser has gone
}

// refusal is an error with its HTTP status.
type refusal struct {
	status int
	error
}

func refusef(status int, format string, args ...any) error {
	return refusal{status, fmt.Errorf(format, args...)}
}

// badRequest blames the request for an error.
func badRequest(err error) error {
	if tooLong := new(http.MaxBytesError); errors.As(err, &tooLong) {
		return refusef(http.StatusRequestEntityTooLarge, "the request is longer than the limit of %d KiB", tooLong.Limit>>10)
	}
	return refusal{http.StatusBadRequest, err}
}

func refuse(w http.ResponseWriter, err error) {
	r := refusal{status: http.StatusInternalServerError}
	switch {
	case errors.As(err, &r):
	case errors.Is(err, env.ErrIllegal):
		r.status = http.StatusBadRequest
	case errors.Is(err, match.ErrRefused):
		r.status = http.StatusConflict
	}
	writeJSON(w, r.status, map[string]string{"error": err.Error()})
}

func decode(r *http.Request, dst any) error {
	decoder := json.NewDecoder(http.MaxBytesReader(nil, r.Body, maxRequest))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(dst); err != nil {
		return badRequest(fmt.Errorf("reading the request: %w", err))
	}
	return nil
}

// Addresses lists the URLs of a server that was asked to listen on host, this machine's own first.
func Addresses(host string, at *net.TCPAddr) []string {
	url := func(host string) string { return "http://" + net.JoinHostPort(host, strconv.Itoa(at.Port)) + "/" }
	if !at.IP.IsUnspecified() {
		return []string{url(host)}
	}
	urls := []string{url("localhost")}
	addresses, _ := net.InterfaceAddrs() // without them, the first is still right
	for _, address := range addresses {
		if network, ok := address.(*net.IPNet); ok && network.IP.To4() != nil && !network.IP.IsLoopback() {
			urls = append(urls, url(network.IP.String()))
		}
	}
	return urls
}
