//go:build unix

package host

import (
	"os"
	"os/exec"
	"runtime"
	"syscall"
)

// Kill ends the child's whole process group, which may already be gone.
func Kill(child *os.Process) { _ = syscall.Kill(-child.Pid, syscall.SIGKILL) }

// watchPeak returns a function that gives the peak memory of a child, once that has been waited for.
func watchPeak(cmd *exec.Cmd) func() uint64 {
	return func() uint64 {
		if cmd.ProcessState == nil {
			return 0
		}
		var own syscall.Rusage
		_ = syscall.Getrusage(syscall.RUSAGE_SELF, &own) // it cannot fail with these arguments
		return peakBytes(runtime.GOOS, uint64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss), uint64(own.Maxrss))
	}
}

// peakBytes reads the ru_maxrss of a child, given that of its parent.
func peakBytes(system string, child, parent uint64) uint64 {
	switch {
	case system == "darwin":
		return child
	case child <= parent: // the child's figure starts at its parent's, so only a larger one is its own
		return 0
	default:
		return child << 10
	}
}
