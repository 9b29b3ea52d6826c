package host

import (
	"fmt"
	"os/exec"
	"syscall"

	"golang.org/x/sys/unix"
)

// Isolate keeps Ctrl-C from the child.
func Isolate(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} }

func cpuName() string {
	name, _ := unix.Sysctl("machdep.cpu.brand_string")
	return name
}

func cacheBytes(level int) int64 {
	size, _ := unix.SysctlUint64(fmt.Sprintf("hw.l%dcachesize", level))
	return int64(size)
}
