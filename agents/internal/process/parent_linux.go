package process

import "syscall"

// dieWithParent covers the case that this process is killed, and cannot clean up.
func dieWithParent(attributes *syscall.SysProcAttr) { attributes.Pdeathsig = syscall.SIGKILL }
