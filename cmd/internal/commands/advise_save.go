package commands

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/rlcard/rlcard/agents/advice"
	"github.com/rlcard/rlcard/env"
	"github.com/rlcard/rlcard/internal/store"
	"github.com/rlcard/rlcard/train/eval"
)

// savedTest is the flags with which advise keeps a position as a test.
type savedTest struct {
	path, name    string
	expect, avoid []string
}

func bindSavedTest(flags *pflag.FlagSet) *savedTest {
	s := new(savedTest)
	flags.StringVar(&s.path, "save", "", "add the position to this file of tests, for eval --positions")
	flags.StringVar(&s.name, "name", "", "the saved test's name")
	flags.StringSliceVar(&s.expect, "expect", nil, "the actions that pass it (default all that are not clearly below the highest)")
	flags.StringSliceVar(&s.avoid, "avoid", nil, "the actions that fail it")
	return s
}

// position returns the test as far as the flags give it.
func (s *savedTest) position(game env.Game, view env.View) (eval.Position, error) {
	var err error
	parse := func(names []string) (actions []env.Action) {
		for _, name := range names {
			action, bad := game.ParseAction(name)
			if bad != nil || !slices.Contains(view.Legal(), action) {
				err = usagef("%.40q is not among the legal actions, which are %s", name, strings.Join(env.Names(game, view.Legal()), " "))
			}
			actions = append(actions, action)
		}
		return actions
	}
	test := eval.Position{Name: s.name, Game: game, View: view, Expect: parse(s.expect), Avoid: parse(s.avoid)}
	switch {
	case s.path == "-" || store.Exists(s.path) && !isFile(s.path) || s.path == "" && len(s.name)+len(s.expect)+len(s.avoid) > 0:
		err = usagef("name the file that keeps the test, as in --save tests.jsonl")
	case err == nil && len(test.Passing()) == 0:
		err = usagef("no action can pass: take one out of --avoid")
	}
	return test, err
}

// saveTest adds a test to a file.
func (a *app) saveTest(ctx context.Context, path string, test eval.Position, views []env.View, opinion advice.Advice) error {
	if len(test.Expect)+len(test.Avoid) == 0 {
		test.Expect = eval.GoodMoves(opinion)
	}
	if err := test.ChooseView(ctx, views, a.seed); err != nil {
		return err
	}
	line, err := test.AddTo(path)
	if err != nil {
		return err
	}
	a.say("Saved as line %d of %s, where it is passed by %s.", line, path, strings.Join(env.Names(test.Game, test.Passing()), " or "))
	return nil
}
