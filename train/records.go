package train

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"iter"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/env/record"
	"github.com/rlcard/rlcard/internal/plaintext"
	"github.com/rlcard/rlcard/models/nn"
	"github.com/rlcard/rlcard/train/eval"
	"github.com/rlcard/rlcard/train/rollout"
)

// recordedGame is a game of Config.Records in which one of Config.Agents played.
type recordedGame struct {
	record.Line
	task    *task
	deal    uint32 // a hash of its first deal
	heldOut bool
}

// records is the source of rollouts for a run that learns from a file of games. It reads the
// file again and again, a few games at a time.
type records struct {
	config *Config
	tasks  []task

	next  func() (recordedGame, error, bool)
	stop  func()
	games int // read for training, in this pass over the file
}

// recordsTable returns the table of a file's first record, or the empty table if it cannot be read.
func recordsTable(path string) env.Table {
	for line, err := range readRecords(path) {
		if err == nil {
			return line.Table
		}
	}
	return env.Table{}
}

func readRecords(path string) iter.Seq2[record.Line, error] {
	return func(yield func(record.Line, error) bool) {
		if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
			yield(record.Line{}, errors.New("the records are read several times, so they must be in a file"))
			return
		}
		file, err := os.Open(path)
		if err != nil {
			yield(record.Line{}, errors.Unwrap(err))
			return
		}
		defer func() { _ = file.Close() }()
		record.Read(plaintext.NewReader(file))(yield)
	}
}

// read yields the games of the run's tables and agents, and shows the other games to skipped.
// A tenth of the deals are held out, but never the first.
func (r *records) read(skipped func(record.Line)) iter.Seq2[recordedGame, error] {
	return func(yield func(recordedGame, error) bool) {
		var first *recordedGame
		for line, err := range readRecords(r.config.Records) {
			g := recordedGame{Line: line}
			if err == nil {
				g.task, err = r.taskOf(line)
			}
			if err != nil {
				yield(g, fmt.Errorf("%s: %w", r.config.Records, err))
				return
			}
			if g.task == nil || len(r.config.Agents) > 0 && !slices.ContainsFunc(line.Agents, r.imitates) {
				skipped(line)
				continue
			}
			g.deal = crc32.ChecksumIEEE(fmt.Append(nil, line.Deals[:min(len(line.Deals), 1)]))
			first = cmp.Or(first, &g)
			if g.heldOut = (g.deal-first.deal)%10 == 9; !yield(g, nil) {
				return
			}
		}
	}
}

func (r *records) taskOf(line record.Line) (*task, error) {
	game, err := env.Make(line.Game, line.Options)
	if err != nil {
		return nil, fmt.Errorf("line %d: %w", line.Number, err)
	}
	for i, t := range r.tasks {
		if t.game.Spec().Table.String() == game.Spec().Table.String() {
			return &r.tasks[i], nil
		}
	}
	return nil, nil
}

func (r *records) imitates(agent string) bool {
	return slices.ContainsFunc(r.config.Agents, func(name string) bool {
		return strings.EqualFold(name, agent) || record.IsPerson(strings.ToLower(name)) && record.IsPerson(agent)
	})
}

// replay referees a game, and shows the decisions of the players to imitate. It returns each player's final return.
func (r *records) replay(g recordedGame, visit func(record.Decision)) ([]float64, error) {
	_, played, err := g.Played()
	if err != nil {
		return nil, fmt.Errorf("%s: line %d: %w", r.config.Records, g.Number, err)
	}
	for d := range played.Replay(g.task.game.New()) {
		if player := d.View.Player(); len(r.config.Agents) == 0 || player < len(g.Agents) && r.imitates(g.Agents[player]) {
			visit(d)
		}
	}
	return played.Returns, nil
}

// survey reads until it has found some decisions to train on, and returns how many there were.
// It refuses a file that has none, and says what a user might not expect of the games that it saw.
func (r *records) survey(enough int, options Options) (decisions int, err error) {
	players, others := map[string]bool{}, map[string]bool{}
	note := func(set map[string]bool, names ...string) {
		for _, name := range names[:min(len(names), 10-len(set))] {
			set[fmt.Sprintf("%.80s", name)] = true
		}
	}
	list := func(set map[string]bool) string { return strings.Join(slices.Sorted(maps.Keys(set)), "; ") }
	for g, err := range r.read(func(line record.Line) {
		if task, _ := r.taskOf(line); task == nil {
			note(others, fmt.Sprint(line.Table))
		} else {
			note(players, line.Agents...)
		}
	}) {
		if err == nil && !g.heldOut {
			_, err = r.replay(g, func(record.Decision) { decisions++ })
		}
		if err != nil {
			return 0, err
		}
		if note(players, g.Agents...); decisions >= enough {
			break
		}
	}
	if len(others) > 0 {
		options.notice("the games in %s at other tables are left out, unless --mix has them: %s", r.config.Records, list(others))
	}
	switch {
	case decisions == 0 && len(r.config.Agents) > 0:
		return 0, fmt.Errorf("%w: %s has no decision by %s at %v: its players there are %s",
			ErrBadConfig, r.config.Records, strings.Join(r.config.Agents, " or "), r.config.Table, cmp.Or(list(players), "not named"))
	case decisions == 0:
		return 0, fmt.Errorf("%s has no decision at %v", r.config.Records, r.config.Table)
	case len(r.config.Agents) == 0 && len(players) > 1:
		options.notice("the run learns the moves of every player, unless --agent chooses among them: %s", list(players))
	}
	return decisions, nil
}

// seek starts a pass over the file, after some of its games for training.
func (r *records) seek(games int) error {
	r.close()
	r.next, r.stop = iter.Pull2(r.read(func(record.Line) {}))
	for r.games = 0; r.games < games; {
		if g, err, ok := r.next(); err != nil || !ok {
			return err
		} else if !g.heldOut {
			r.games++
		}
	}
	return nil
}

func (r *records) close() {
	if r != nil && r.stop != nil {
		r.stop()
	}
}

// nextGame returns the next game for training. After the last it starts again.
func (r *records) nextGame() (recordedGame, error) {
	for {
		g, err, ok := r.next()
		switch {
		case !ok && r.games == 0:
			return g, fmt.Errorf("%s no longer has any game to learn from", r.config.Records)
		case !ok:
			_ = r.seek(0) // it reads nothing
		case err != nil || !g.heldOut:
			r.games++
			return g, err
		}
	}
}

// collect refills the collectors' buffers with whole games, which they take in turn.
func (r *records) collect(ctx context.Context, collectors []*collector, pool *workerPool, q quota) (err error) {
	for _, c := range collectors {
		c.clear()
		defer c.listRows()
	}
	games := make([]recordedGame, len(collectors))
	for decisions, moves := 0, 0; !q.met(decisions/len(collectors), moves/len(collectors)); {
		for i := range games {
			if games[i], err = r.nextGame(); err != nil {
				return err
			}
		}
		if err := cmp.Or(ctx.Err(), pool.do(func(worker int) error { return r.add(collectors[worker], games[worker]) })); err != nil {
			return err
		}
		decisions, moves = 0, 0
		for _, c := range collectors {
			decisions, moves = decisions+c.closed, moves+c.moves
		}
	}
	return nil
}

// add records a game's decisions as if the learner had made them, and its teacher had agreed.
func (r *records) add(c *collector, g recordedGame) error {
	pending := slices.Repeat([]pendingTransition{{row: rollout.CutOff}}, g.task.game.Spec().Players)
	returns, err := r.replay(g, func(d record.Decision) {
		player, choice := d.View.Player(), slices.Index(d.View.Legal(), d.Action)
		c.batch.Reset()
		c.encode(g.task.encoder, d.View)
		c.keep(0, rollout.Sample{Choice: rollout.Choice{Index: choice}, Teacher: int32(choice)}, &pending[player], d.Returns[player], d.Round)
	})
	for player, earned := range returns {
		c.close(&pending[player], rollout.GameOver, earned, 0)
	}
	c.moves += len(g.Moves)
	return err
}

// Agreement is how often a model makes the recorded move, in games that it never trained on.
type Agreement struct {
	Share     eval.Interval `json:"share"`
	Games     int           `json:"games"`
	Decisions int           `json:"decisions"`
}

// agreement measures a model on the first of the games that were held out. It is nil if there are none.
// Neighbouring games of one deal, as eval records them, are one sample.
func (r *records) agreement(ctx context.Context, model *nn.Network) (*Agreement, error) {
	const mostGames = 2000
	var a Agreement
	var tally eval.Tally
	var deal uint32
	rng := env.NewRand(env.Stream(r.config.Seed, "agreement"))
	var agreed, asked float64
	for g, err := range r.read(func(record.Line) {}) {
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		} else if a.Games == mostGames {
			break
		} else if !g.heldOut {
			continue
		}
		if g.deal != deal && asked > 0 {
			tally.Add(agreed, asked)
			agreed, asked = 0, 0
		}
		deal, a.Games = g.deal, a.Games+1
		agent, err := agents.Neural(model, g.task.game, false)
		if err != nil {
			return nil, err
		}
		if _, err = r.replay(g, func(d record.Decision) {
			var action [1]env.Action
			_ = agent.Act(ctx, action[:], []agents.Turn{{View: d.View, Rand: &rng}}) // a network cannot fail
			if asked, a.Decisions = asked+1, a.Decisions+1; action[0] == d.Action {
				agreed++
			}
		}); err != nil {
			return nil, err
		}
	}
	if a.Decisions == 0 {
		return nil, nil
	}
	tally.Add(agreed, asked)
	a.Share = tally.Interval(0, 1)
	return &a, nil
}
