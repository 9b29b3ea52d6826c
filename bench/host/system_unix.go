//go:build unix

package host

import (
	"os"
	"syscall"
)

// Kill ends the child's whole process group, which may already be gone.
func Kill(child *os.Process) { _ = syscall.Kill(-child.Pid, syscall.SIGKILL) }
