package commands

import (
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/rlcard/rlcard/agents"
	"github.com/rlcard/rlcard/internal/store"
)

// execConsent is the flag with which a user confirms the exec: agents that a stored file names.
type execConsent struct{ given bool }

func bindExecConsent(flags *pflag.FlagSet) *execConsent {
	c := new(execConsent)
	flags.BoolVar(&c.given, "allow-exec", false, "run the exec: agents that a file or a folder names, although you did not type them")
	return c
}

// guardedCatalog is the catalog of a command that takes agents' names from files, which lie in some folders.
// It runs a program only if this user has typed or confirmed it: now, or earlier for one of those folders or the working one.
func (a *app) guardedCatalog(consent *execConsent, dirs ...string) agents.Options {
	catalog := a.catalog
	dirs = append([]string{"."}, dirs...)
	catalog.Permit = func(command string) error {
		typed := slices.ContainsFunc(a.args, func(arg string) bool {
			return strings.Contains(strings.ToLower(arg)+",", "exec:"+strings.ToLower(command)+",")
		})
		if typed || consent.given { // only the user's own word makes a note, so that trust never spreads to a downloaded folder
			for _, dir := range dirs {
				_ = store.Trust(dir, command) // without the note, the user is asked again
			}
		} else if !slices.ContainsFunc(dirs, func(dir string) bool { return store.Trusted(dir, command) }) {
			return usagef("this program is named by a file, and you have not run it here before: if you trust it, add --allow-exec")
		}
		return nil
	}
	return catalog
}
