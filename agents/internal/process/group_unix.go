//go:build unix

package process

import (
	"os/exec"
	"syscall"
)

// startGroup starts a command in a process group of its own, which its children
// join and the terminal's Ctrl-C does not reach. It returns what kills the group.
func startGroup(command *exec.Cmd) (kill func(), err error) {
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	dieWithParent(command.SysProcAttr)
	return func() { _ = syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }, command.Start()
}
