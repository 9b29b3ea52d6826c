//go:build !linux

package driver

import "time"

// No loop is paused here, and nothing is known of the process.

func exchangeBaton(int, bool) bool           { return false }
func handOnBaton()                           {}
func usage() (cpu time.Duration, faults int) { return 0, 0 }
func peakResident() int                      { return 0 }
