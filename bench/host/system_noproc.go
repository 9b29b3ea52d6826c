//go:build unix && (!linux || puzzlebench_portable)

package host

import (
	"os/exec"
	"syscall"
)

// unread is what [Warnings] admits to.
const unread = "machine load and the CPU governor are not read, and --memory-limit is not enforced"

// Isolate keeps Ctrl-C from the child.
func Isolate(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} }

// Resident is the memory that a process holds, or 0 if that cannot be read.
func Resident(int) uint64 { return 0 }
