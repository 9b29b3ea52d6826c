//go:build !linux || puzzlebench_portable

package host

import "runtime"

// WatchLoad returns a function that warns if other work has kept the processors busy since.
func WatchLoad() func() string { return func() string { return "" } }

// Warnings are the doubts that the machine's settings raise.
func Warnings() []string { return []string{"on " + runtime.GOOS + ", " + unread} }

// Core is the core that the caller is on, counted from 1, or 0 if that is not known.
func Core() int { return 0 }
