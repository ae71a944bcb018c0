//go:build unix

package process

import (
	"os/exec"
	"syscall"
)

// startGroup starts a command in a process group of its own, which its children
// join and the terminal's Ctrl-C does not reach. It returns what kills the group.
//
// This process may die with no chance to call that. So the group's leader is a shell,
// which kills it when a pipe from this process closes.
func startGroup(command *exec.Cmd) (kill func(), err error) {
	watchdog := exec.Command("/bin/sh", "-c", "read line; kill -KILL 0")
	watchdog.SysProcAttr, command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}, &syscall.SysProcAttr{Setpgid: true}
	leader := command // where there is no shell
	if _, err := watchdog.StdinPipe(); err == nil && watchdog.Start() == nil {
		leader, command.SysProcAttr.Pgid = watchdog, watchdog.Process.Pid
	}
	kill = func() {
		if leader.Process != nil {
			_ = syscall.Kill(-leader.Process.Pid, syscall.SIGKILL)
		}
		_ = watchdog.Wait()
	}
	if err := command.Start(); err != nil {
		kill()
		return nil, err
	}
	return kill, nil
}
