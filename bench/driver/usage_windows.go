package driver

import (
	"syscall"
	"time"
)

// usage is the time that all threads have used. Windows adds to it only every 16 ms, and faults are not read.
func usage() (cpu time.Duration, faults int) {
	const tick = 100 * time.Nanosecond
	var created, exited, kernel, user syscall.Filetime
	process, _ := syscall.GetCurrentProcess() // neither call can fail for this process
	_ = syscall.GetProcessTimes(process, &created, &exited, &kernel, &user)
	ticks := func(t syscall.Filetime) time.Duration {
		return time.Duration(t.HighDateTime)<<32 | time.Duration(t.LowDateTime)
	}
	return (ticks(kernel) + ticks(user)) * tick, 0
}
