package bench

import (
	"runtime"
	"runtime/debug"
	"testing"

	"puzzlebench/internal/record"
	"puzzlebench/variants"
)

// pilotTask times a task for the pilot, whose samples are not kept, and reads
// the peak memory of its first call on the way. A slow call is made only once.
func pilotTask(b *testing.B, task variants.Task, inputs int) {
	var peak uint64
	pass, first := task.Pass, true
	task.Pass = func() {
		if !first {
			pass()
			return
		}
		first = false
		peak = peakMemory(b, task.One)
		if inputs > 1 {
			pass()
		}
	}
	timeTask(b, task, inputs)
	b.ReportMetric(float64(peak), record.PeakUnit)
}

// peakMemory returns the most heap and stack that call needed, with b's timer running only for the call.
func peakMemory(b *testing.B, call func()) uint64 {
	b.StopTimer()
	debug.FreeOSMemory()
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	b.StartTimer()
	call()
	b.StopTimer()
	runtime.ReadMemStats(&after)
	b.StartTimer()

	if after.NumGC == before.NumGC { // nothing was freed, so the exact totals are the peak
		return after.TotalAlloc - before.TotalAlloc + growth(before.StackInuse, after.StackInuse)
	}
	// The runtime returns memory to the system slowly, so what it holds now is its high-water mark.
	held := func(m *runtime.MemStats) uint64 { return m.HeapSys + m.StackSys - m.HeapReleased }
	return growth(held(&before), held(&after))
}

func growth(before, after uint64) uint64 { return max(after, before) - before }
