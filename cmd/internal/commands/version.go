package commands

import (
	"runtime/debug"

	"github.com/spf13/cobra"
)

// addVersion adds --version. Cobra's own cannot follow --json.
func (a *app) addVersion(root *cobra.Command) {
	asked := root.Flags().BoolP("version", "v", false, "print the version")
	root.RunE = func(*cobra.Command, []string) error {
		if !*asked {
			return root.Help()
		}
		a.running = true
		build := struct {
			Version string `json:"version"`
			Commit  string `json:"commit,omitempty"`
		}{version, commit()}
		return a.print(build, func(p *page) {
			if build.Commit == "" {
				p.line("rlcard version %s", version)
			} else {
				p.line("rlcard version %s (%.12s)", version, build.Commit)
			}
		})
	}
}

// commit returns "" unless the build knows it.
func commit() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, setting := range info.Settings {
			if setting.Key == "vcs.revision" {
				return setting.Value
			}
		}
	}
	return ""
}
