//go:build unix && !linux

package process

import "syscall"

// dieWithParent has no means here. If this process is killed, the program's input ends.
func dieWithParent(*syscall.SysProcAttr) {}
