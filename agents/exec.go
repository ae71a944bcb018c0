package agents

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os/exec"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/kballard/go-shellquote"

	"github.com/rlcard/rlcard/agents/internal/process"
	"github.com/rlcard/rlcard/agents/protocol"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/internal/plaintext"
)

// DefaultMoveTimeout is the time that a bot has for a move, unless [Options] gives another.
const DefaultMoveTimeout = 10 * time.Second

const (
	execName     = "exec"
	maxProcesses = 64 // running copies of one bot

	// By default a bot has the time of several moves to start in, and never very little.
	startMoves, minStart = 6, 5 * time.Second
)

// ErrNoExec is wrapped by the error for an exec: agent that [NoExec] refuses.
var ErrNoExec = errors.New("programs may not be run here; a worker runs them only with --allow-exec")

// NoExec is the [Options.Permit] for names that come from someone else.
func NoExec(string) error { return ErrNoExec }

// bot is a program that speaks the bot protocol.
type bot struct {
	command string
	game    env.Game
	limits  process.Limits
	// Each player has processes of their own, so that none sees two hands of one game.
	pools []*process.Pool
}

func newBot(command string, game env.Game, options Options) (Agent, error) {
	if options.Permit != nil {
		if err := options.Permit(command); err != nil {
			return nil, err
		}
	}
	words, err := shellquote.Split(command)
	if err != nil {
		return nil, badName("cannot split the command into words: %v", err)
	}
	if len(words) == 0 {
		return nil, badName(`name a program, as in "exec:python3 bot.py"`)
	}
	if _, err := exec.LookPath(words[0]); errors.Is(err, fs.ErrPermission) {
		return nil, fmt.Errorf(`cannot run %q, which is not executable: use chmod +x, or name its interpreter, as in "exec:python3 bot.py"`, words[0])
	} else if err != nil {
		return nil, fmt.Errorf("cannot run %q: %w; give a path such as ./bot, or an interpreter and a script",
			words[0], cmp.Or(errors.Unwrap(err), err))
	}
	move := cmp.Or(options.MoveTimeout, DefaultMoveTimeout)
	start := cmp.Or(options.StartTimeout, max(startMoves*move, minStart))
	b := &bot{command: command, game: game, limits: process.Limits{Start: start, Move: move}}
	players := game.Spec().Players
	for range players {
		b.pools = append(b.pools, process.NewPool(words, max(min(runtime.GOMAXPROCS(0), maxProcesses/players), 1)))
	}
	return b, nil
}

func (b *bot) Act(ctx context.Context, dst []env.Action, turns []Turn) error {
	for player, pool := range b.pools {
		i := slices.IndexFunc(turns, func(turn Turn) bool { return turn.View.Player() == player })
		if i < 0 {
			continue
		}
		err := pool.Use(ctx, func(p *process.Process) (err error) {
			for ; i < len(turns); i++ {
				if turns[i].View.Player() != player {
					continue
				}
				if dst[i], err = b.ask(ctx, p, turns[i].View); err != nil {
					return err
				}
			}
			return nil
		})
		if err != nil {
			return cmp.Or[error](ctx.Err(), TurnError{turns[i], fmt.Errorf("the bot exec:%s %w", b.command, err)})
		}
	}
	return nil
}

func (b *bot) ask(ctx context.Context, p *process.Process, view env.View) (env.Action, error) {
	request, err := protocol.Marshal(b.game, view)
	if err != nil {
		return 0, err
	}
	line, err := p.Ask(ctx, request, b.limits)
	answer := string(plaintext.Trim(line))
	if err == nil {
		if action, err := b.game.ParseAction(answer); err == nil && slices.Contains(view.Legal(), action) {
			return action, nil
		}
		err = errors.New(`did not answer with one of the "legal" actions`)
	}
	if len(line) == 0 {
		return 0, fmt.Errorf("%w\nno answer to the request %s", err, request)
	}
	return 0, fmt.Errorf("%w\nit answered %.80q to the request %s", err, answer, request)
}

// Close stops all the bot's processes.
func (b *bot) Close() error {
	var all sync.WaitGroup
	for _, pool := range b.pools {
		all.Go(pool.Close)
	}
	all.Wait()
	return nil
}
