//go:build !linux

package host

import (
	"runtime"
	"time"
)

// Resident is the memory that a process holds, or 0 if that cannot be read.
func Resident(int) uint64 { return 0 }

// PeakResident is the most memory that a process has held, or 0 if that cannot be read.
func PeakResident(int) uint64 { return 0 }

// WatchLoad returns a function that warns if other work has kept the processors busy since.
func WatchLoad() func() string { return func() string { return "" } }

// Warnings are the doubts that the machine's settings raise.
func Warnings() []string {
	return []string{
		"on " + runtime.GOOS + ", machine load, the CPU governor and a package's peak memory are not read, " +
			"and --memory-limit is not enforced",
	}
}

// CPUTime is what a process has used, or 0 if that cannot be read.
func CPUTime(int) time.Duration { return 0 }

// Core is the core that the caller is on, counted from 1, or 0 if that is not known.
func Core() int { return 0 }

// SharedMemory returns a path at which a child finds so many zeros, or "" if there is none.
func SharedMemory(int64) (path string, release func()) { return "", func() {} }
