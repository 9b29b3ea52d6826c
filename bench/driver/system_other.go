//go:build !linux || puzzlebench_portable

package driver

import "time"

// CanPause reports whether rivals can hand each other a baton on this system.
const CanPause = false

func onCore(int, func())                                  {}
func exchangeBatonFrozen(int, bool) (bool, time.Duration) { return false, 0 }
func exchangeBaton(int, bool) bool                        { return false }
func handOnBaton()                                        {}
func peakResident() int                                   { return 0 }
