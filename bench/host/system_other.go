//go:build !linux

package host

import (
	"os"
	"runtime"
)

// Resident is the memory that a process holds, or 0 if that cannot be read.
func Resident(int) uint64 { return 0 }

// PeakResident is the most memory that an ended child held, or 0 if that is not known.
func PeakResident(*os.ProcessState) uint64 { return 0 }

// WatchLoad returns a function that warns if other work has kept the processors busy since.
func WatchLoad() func() string { return func() string { return "" } }

// Warnings are the doubts that the machine's settings raise.
func Warnings() []string {
	return []string{
		"on " + runtime.GOOS + ", machine load, the CPU governor and a package's peak memory are not read, " +
			"and --memory-limit is not enforced",
	}
}

// Core is the core that the caller is on, counted from 1, or 0 if that is not known.
func Core() int { return 0 }
