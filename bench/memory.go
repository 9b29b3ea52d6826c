package bench

import (
	"runtime"
	"runtime/debug"

	"puzzlebench/variants"
)

// peakMemory makes one pass, and returns the most heap and stack that one call needs. A slow call is made only once.
func peakMemory(task variants.Task, inputs int, pass func()) uint64 {
	call := pass
	if inputs > 1 {
		call = task.One
		defer pass()
	}
	debug.FreeOSMemory()
	used := watch(call)
	before, after := &used.before, &used.after
	if after.NumGC == before.NumGC { // nothing was freed, so the exact totals are the peak
		return after.TotalAlloc - before.TotalAlloc + growth(before.StackInuse, after.StackInuse)
	}
	// The runtime returns memory to the system slowly, so what it holds now is its high-water mark.
	held := func(m *runtime.MemStats) uint64 { return m.HeapSys + m.StackSys - m.HeapReleased }
	return growth(held(before), held(after))
}

func growth(before, after uint64) uint64 { return max(after, before) - before }
