// Package commands is the rlcard command line, with a file for each command.
package commands

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/internal/settings"
	"github.com/rlcard/rlcard/internal/words"
	"github.com/rlcard/rlcard/train"
)

const (
	version    = "0.1.0"
	maxWorkers = 1024
)

// The exit codes, besides 0.
const (
	exitFailure     = 1
	exitUsage       = 2
	exitUnmet       = 3
	exitInterrupted = 130
)

// app is what every command shares: the streams, and the flags of the root.
type app struct {
	in       io.Reader
	out, err io.Writer
	args     []string

	seed    uint64
	workers int // 0 for every core
	json    bool
	force   bool
	catalog agents.Options

	repeats []string // notices of the flags that were given twice
	running bool     // the command line has been accepted, so errors are no longer of usage
}

// heading is some commands that the help lists together.
type heading struct {
	title    string
	commands []*cobra.Command
}

func (a *app) headings() []heading {
	return []heading{
		{"Train a player:", []*cobra.Command{a.trainCommand(), a.sweepCommand(), a.workerCommand(), a.reportCommand()}},
		{"Measure and improve agents:", []*cobra.Command{a.evalCommand(), a.diffCommand(), a.tuneCommand(), a.tournamentCommand(), a.exploitCommand()}},
		{"Play, and get advice:", []*cobra.Command{a.playCommand(), a.serveCommand(), a.adviseCommand(), a.solveCommand()}},
		{"Study the games:", []*cobra.Command{a.gamesCommand(), a.simulateCommand(), a.replayCommand(), a.skillCommand()}},
		{"Models and other programs:", []*cobra.Command{a.modelsCommand(), a.exportCommand(), a.botCommand(), a.engineCommand(), a.benchCommand()}},
	}
}

// Main runs the process's command line, and returns its exit code.
func Main() int {
	words.Program = programName()
	ctx, stop := signal.NotifyContext(context.Background(), stopSignals()...)
	context.AfterFunc(ctx, func() {
		stop()
		time.Sleep(time.Second) // most commands have ended by then
		fmt.Fprintln(os.Stderr, "\nStopping, and saving what has been done. Press Ctrl-C again to quit at once.")
	})
	return Run(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr)
}

// stopSignals are those that stop a command cleanly. Under nohup, a closed terminal is not one.
func stopSignals() []os.Signal {
	if signal.Ignored(syscall.SIGHUP) {
		return []os.Signal{os.Interrupt, syscall.SIGTERM}
	}
	return []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP}
}

// Run is Main with its arguments and streams given.
func Run(ctx context.Context, args []string, in io.Reader, out, errOut io.Writer) int {
	a := &app{args: slices.Clip(args), in: in, out: out, err: errOut, seed: 1}
	a.catalog.Notice = func(line string) { a.say("note: %s", line) }
	root := a.rootCommand()
	root.SetArgs(args)
	command, err := root.ExecuteContextC(ctx)
	switch {
	case err == nil:
		return 0
	case ctx.Err() != nil, errors.As(err, new(stopped)):
		if errors.As(err, new(stopped)) {
			a.say("%v", err)
		}
		return exitInterrupted
	case !a.running:
		a.say("rlcard: %s\nSee '%s --help'.", oneLine(err), command.CommandPath())
		return exitUsage
	}
	a.say("rlcard: %v", err)
	if errors.As(err, new(unmet)) {
		return exitUnmet
	}
	if errors.As(err, new(usageError)) || errors.Is(err, agents.ErrBadName) || errors.Is(err, train.ErrBadConfig) {
		return exitUsage
	}
	return exitFailure
}

func init() { cobra.EnableCommandSorting, cobra.EnableCaseInsensitive = false, true }

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "rlcard",
		Short: "Reinforcement learning for card games",
		Example: fmt.Sprintf(`  %s train --game ruler
  %[1]s eval --agent greedy --against random
  %[1]s games`, words.Program),
		Annotations:   map[string]string{cobra.CommandDisplayNameAnnotation: words.Program},
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetIn(a.in)
	root.SetOut(a.out)
	root.SetErr(a.err)
	flags := root.PersistentFlags()
	flags.Var(settings.Count(&a.seed), "seed", "decides every random choice")
	flags.Var(settings.Count(&a.workers), "workers", "threads to use (default all cores)")
	flags.BoolVar(&a.json, "json", false, "print the result as one JSON value")
	flags.DurationVar(&a.catalog.MoveTimeout, "move-timeout", agents.DefaultMoveTimeout, "time that an exec: bot has for each move")
	flags.DurationVar(&a.catalog.StartTimeout, "start-timeout", 0, "time that it has to start and make its first move (default 6 × --move-timeout, at least 5s)")
	for _, group := range a.headings() {
		root.AddGroup(&cobra.Group{ID: group.title, Title: group.title})
		for _, command := range group.commands {
			command.GroupID = group.title
			a.addCommand(root, command)
		}
	}
	a.addVersion(root)
	addCompletions(root)
	addHelp(root)
	return root
}

// addCommand gives a command all that the commands share.
func (a *app) addCommand(root, command *cobra.Command) {
	flags, run := command.Flags(), command.RunE
	command.RunE = func(command *cobra.Command, args []string) error {
		if flags.Changed("workers") && (a.workers < 1 || a.workers > maxWorkers) {
			return fmt.Errorf("--workers must be from 1 to %d, not %d", maxWorkers, a.workers)
		}
		if a.catalog.MoveTimeout <= 0 {
			return fmt.Errorf("--move-timeout must be above 0, not %v", a.catalog.MoveTimeout)
		}
		if flags.Changed("start-timeout") && a.catalog.StartTimeout <= 0 {
			return fmt.Errorf("--start-timeout must be above 0, not %v", a.catalog.StartTimeout)
		}
		if a.workers > 0 && a.workers < runtime.GOMAXPROCS(0) {
			defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(a.workers))
		}
		for _, notice := range a.repeats {
			a.catalog.Notice(notice)
		}
		a.running = true
		if err := a.checkOutputs(command); err != nil {
			return err
		}
		return run(command, args)
	}
	command.Example = strings.ReplaceAll(command.Example, " rlcard ", " "+words.Program+" ")
	flags.SortFlags = false
	root.AddCommand(command)
	a.bindForce(command)
	flags.AddFlagSet(root.PersistentFlags()) // so that no game's option takes one of their names
	settings.BindOptions(flags)
	addCompletions(command)
	a.watchRepeats(flags)
}

// usageError is a fault in the command line.
type usageError struct{ error }

func (u usageError) Unwrap() error { return u.error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// unmet is a --require that was measured, and not met.
type unmet struct{ error }

// stopped is what a command has to say after Ctrl-C. Its other errors then go unsaid.
type stopped string

func (s stopped) Error() string { return string(s) }
