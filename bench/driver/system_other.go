//go:build !linux || puzzlebench_portable

package driver

// CanPause reports whether rivals can hand each other a baton on this system.
const CanPause = false

func exchangeBaton(int, bool) bool { return false }
func handOnBaton()                 {}
func peakResident() int            { return 0 }
