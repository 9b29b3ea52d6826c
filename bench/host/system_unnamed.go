//go:build unix && !darwin && (!linux || puzzlebench_portable)

package host

func cpuName() string      { return "" }
func cacheBytes(int) int64 { return 0 }
