//go:build !unix && !windows

package process

import "os/exec"

// startGroup starts a command on a system that has no groups of processes.
func startGroup(command *exec.Cmd) (kill func(), err error) { return func() {}, command.Start() }
