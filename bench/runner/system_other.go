//go:build !linux

package runner

import "runtime"

func resident(int) uint64 { return 0 }

func watchLoad() func() string { return func() string { return "" } }

func machineWarnings() []string {
	unread := "machine load and the CPU governor are not read, and --memory-limit is not enforced"
	if runtime.GOOS == "windows" {
		unread += "; a package's peak memory is not measured"
	}
	return []string{"on " + runtime.GOOS + ", " + unread}
}
