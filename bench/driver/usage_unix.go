//go:build unix

package driver

import (
	"syscall"
	"time"
)

// usage is the time that all threads have used, and the pages that they have taken from the system.
func usage() (cpu time.Duration, faults int) {
	var used syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &used) // it cannot fail with these arguments
	return time.Duration(used.Utime.Nano() + used.Stime.Nano()), int(used.Minflt + used.Majflt)
}
