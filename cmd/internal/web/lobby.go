package web

import (
	"crypto/rand"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/cmd/internal/match"
)

const (
	maxGames = 32
	// maxRecordBytes bounds the open records together. In memory each takes several times its size.
	maxRecordBytes = 3 * maxRecord
	// abandoned is how long an unfinished game keeps its place in a full lobby.
	abandoned = 15 * time.Minute
)

// game is an open game. Its id is all that a browser needs to play it.
type game struct {
	id    string
	order *order    // or nil for a game from a record
	size  int       // of that record, in bytes
	used  time.Time // guarded by the lobby

	sync.RWMutex
	match   *match.Match
	version int // counts the person's changes, and so no hidden move
}

func (g *game) close() {
	g.Lock()
	defer g.Unlock()
	_ = agents.Close(g.match.Setup().Agents...) // their moves are all made
}

// spare reports whether a game may make room for another.
func (g *game) spare() bool {
	if !g.TryRLock() {
		return false
	}
	defer g.RUnlock()
	return g.match.Over() || g.version == 0 || time.Since(g.used) > abandoned
}

// lobby holds the open games, the longest unused first.
type lobby struct {
	sync.Mutex
	games []*game
}

// add opens a game, or closes its agents if there is no room.
func (l *lobby) add(g *game) error {
	l.Lock()
	defer l.Unlock()
	for l.recordBytes()+g.size > maxRecordBytes {
		l.drop(slices.IndexFunc(l.games, func(g *game) bool { return g.size > 0 }))
	}
	if len(l.games) == maxGames {
		at := slices.IndexFunc(l.games, (*game).spare)
		if at < 0 {
			g.close()
			return refusef(http.StatusTooManyRequests, "%d games are being played, which is the limit: finish one, or wait %.0f minutes",
				maxGames, abandoned.Minutes())
		}
		l.drop(at)
	}
	g.id, g.used = rand.Text(), time.Now()
	l.games = append(l.games, g)
	return nil
}

func (l *lobby) recordBytes() (sum int) {
	for _, g := range l.games {
		sum += g.size
	}
	return sum
}

func (l *lobby) drop(at int) {
	go l.games[at].close() // a review may still be reading it
	l.games = slices.Delete(l.games, at, at+1)
}

func (l *lobby) find(id string) (*game, error) {
	l.Lock()
	defer l.Unlock()
	at := slices.IndexFunc(l.games, func(g *game) bool { return g.id == id })
	if at < 0 {
		return nil, refusef(http.StatusNotFound, "that game is no longer open: start a new one")
	}
	g := l.games[at]
	g.used = time.Now()
	l.games = append(slices.Delete(l.games, at, at+1), g)
	return g, nil
}

func (l *lobby) close() {
	l.Lock()
	defer l.Unlock()
	for _, g := range l.games {
		g.close()
	}
	l.games = nil
}
