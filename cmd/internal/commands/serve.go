package commands

import (
	"context"
	"fmt"
	"net"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/cmd/internal/web"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/internal/settings"
)

type serveOptions struct {
	web.Options
	table *settings.Table
	port  uint16
}

func (a *app) serveCommand() *cobra.Command {
	var o serveOptions
	command := &cobra.Command{
		Use:   "serve",
		Short: "Play in a browser, and watch runs learn",
		Long: `Serve a card table to a browser: play with hints and a review, step through
records, and follow a run's learning curve. The table's flags set what it first offers.`,
		Example: `  rlcard serve
  rlcard serve --against runs/mine
  rlcard serve --game ladder --host 0.0.0.0    # for a phone on the same network`,
		Args: noArgs,
		RunE: func(command *cobra.Command, _ []string) error { return a.serve(command.Context(), &o) },
	}
	flags := command.Flags()
	flags.StringVar(&o.Host, "host", "127.0.0.1", "the address to listen on; anyone who can reach it can play")
	flags.Uint16Var(&o.port, "port", 8052, "the port to listen on; 0 for any free one")
	flags.StringVar(&o.Runs, "runs", "runs", "the folder whose runs are offered")
	flags.StringArrayVar(&o.Against, "against", nil, "offer this agent too, and first (repeatable)")
	o.table = settings.BindTable(flags)
	return command
}

func (a *app) serve(ctx context.Context, o *serveOptions) error {
	game, err := gameFor(o.table, o.Against...)
	if err != nil {
		return err
	}
	first, err := a.newLineup(game, o.Against[:min(len(o.Against), 1)]...) // a wrong name is best told now
	if err != nil {
		return err
	}
	first.close()
	o.Table, o.Seed = game.Spec().Table, a.seed
	o.Lineup = func(game env.Game, names ...string) ([]agents.Agent, error) { return a.newLineup(game, names...) }

	listener, err := net.Listen("tcp", net.JoinHostPort(o.Host, strconv.Itoa(int(o.port))))
	if err != nil {
		return fmt.Errorf("%w: choose another --port or --host", err)
	}
	defer func() { _ = listener.Close() }() // serving closes it first
	urls := web.Addresses(o.Host, listener.Addr().(*net.TCPAddr))
	err = a.print(map[string]string{"url": urls[0]}, func(p *page) {
		p.line("The table is at %s (Ctrl-C stops it)", urls[0])
		for _, url := range urls[1:] {
			p.line("and, from other devices, at %s", url)
		}
	})
	if err != nil {
		return err
	}
	if !web.Loopback(o.Host) {
		a.say("note: anyone who can reach this address can play, and see the names of your runs")
	}
	return web.Serve(ctx, listener, o.Options)
}
