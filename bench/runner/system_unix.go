//go:build unix

package runner

import (
	"os"
	"syscall"
)

// kill ends the child's whole process group, which may already be gone.
func kill(child *os.Process) { _ = syscall.Kill(-child.Pid, syscall.SIGKILL) }
