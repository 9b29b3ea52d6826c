package driver

import (
	"runtime"
	"runtime/debug"
	"testing"
	"time"
)

// Task is a variant, and the pool of inputs to time it on.
type Task struct {
	Inputs int
	// Run calls the variant on the inputs from one index up to another, and keeps its answers alive.
	Run func(from, to int)
	// Idle, if set, is the same loop around a variant that does nothing.
	Idle func(from, to int)
	// Restore, if set, makes the pool again after a pass has used it up. It is neither timed nor counted in B/op.
	Restore func()
	// Check, if set, judges the answers, right after the last timed call.
	// Its error is a cause of a few words, a colon and the detail.
	Check func() error
}

// Time is the timed loop of every problem. Its figures are for one input, and cover the pool a whole number of times.
// It makes the task only if this process is to time it.
func Time(b *testing.B, newTask func() Task) {
	if Requested() && !isRequested(b) {
		return
	}
	p := &pass{Task: newTask(), b: b}
	b.ReportAllocs()
	if !Requested() {
		p.timeAsGoTestAsks()
		return
	}
	r := request
	r.Count = (r.Count + p.Inputs - 1) / p.Inputs * p.Inputs
	s := begin(b, Tasked, r)
	s.report.Inputs = p.Inputs
	first := r.Inspect && r.Warmup == 0
	if first {
		debug.FreeOSMemory()
	}
	var before runtime.MemStats
	for turn := s.nextTurn(); turn > 0; turn = s.nextTurn() {
		if s.report.Iterations == 0 { // the warm-up's collections are not counted
			p.restoring = 0
		}
		if first {
			runtime.ReadMemStats(&before)
			s.resumed = b.Elapsed()
			p.run(1)
			b.StopTimer()
			s.report.Peak, first, turn = peakSince(&before), false, turn-1
			b.StartTimer()
		}
		p.run(turn)
	}
	b.StopTimer()
	b.ReportMetric(float64(max(s.report.Collections-p.restoring, 0))/float64(r.Count), "GCs/op")
	if r.Inspect && r.Warmup == 0 && p.Inputs > 1 {
		s.report.Peak = max(s.report.Peak, p.laterPeak())
	}
	if err := p.check(); err != nil {
		s.report.Failure = err.Error()
	}
	if r.Inspect && p.Idle != nil {
		s.report.Empty = paceOf((&pass{Task: Task{Inputs: p.Inputs, Run: p.Idle}}).run)
	}
}

// pass goes round and round a task's pool.
type pass struct {
	Task
	b    *testing.B
	next int
	// restoring counts the collections that ended while the pool was made again.
	restoring int
}

func (p *pass) run(calls int) {
	for calls > 0 {
		if p.next == p.Inputs {
			p.rewind()
		}
		n := min(calls, p.Inputs-p.next)
		p.Run(p.next, p.next+n)
		p.next, calls = p.next+n, calls-n
	}
}

func (p *pass) rewind() {
	p.next = 0
	if p.Restore != nil {
		p.b.StopTimer()
		before := collections()
		p.Restore()
		p.restoring += collections() - before
		p.b.StartTimer()
	}
}

func collections() int {
	var stats debug.GCStats
	debug.ReadGCStats(&stats)
	return int(stats.NumGC)
}

// sampleInputs makes untimed calls on the first inputs, for a moment, and returns how many it has made.
func (p *pass) sampleInputs(most int, moment time.Duration, call func(input int)) (calls int) {
	if p.Restore != nil && p.next > 0 {
		p.Restore()
	}
	for began := now(); calls < min(most, p.Inputs) && now()-began < moment; calls++ {
		call(calls)
	}
	return calls
}

// laterPeak is the largest peak among the first inputs, since the very first may be a trivial one.
func (p *pass) laterPeak() (peak int) {
	const most, moment = 32, 5 * time.Millisecond
	var before, after runtime.MemStats
	p.sampleInputs(most, moment, func(input int) {
		runtime.ReadMemStats(&before)
		p.Run(input, input+1)
		if runtime.ReadMemStats(&after); after.NumGC == before.NumGC { // nothing was freed, so the total is the peak
			peak = max(peak, int(after.TotalAlloc-before.TotalAlloc))
		}
	})
	return peak
}

func (p *pass) check() error {
	if p.Check == nil {
		return nil
	}
	return p.Check()
}

// timeAsGoTestAsks makes each of package testing's iterations a pass, and then counts the calls in their place.
// A slow variant makes do with the start of the pool.
func (p *pass) timeAsGoTestAsks() {
	const longestPass = 100 * time.Millisecond
	if p.Inputs > 1 {
		p.Inputs = max(p.sampleInputs(p.Inputs, longestPass, func(input int) { p.Run(input, input+1) }), 1)
		p.rewind()
	}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	p.b.ResetTimer()
	p.run(p.b.N * p.Inputs)
	p.b.StopTimer()
	runtime.ReadMemStats(&after)
	calls := float64(p.b.N) * float64(p.Inputs)
	p.b.ReportMetric(float64(p.b.Elapsed())/calls, "ns/op")
	p.b.ReportMetric(float64(after.NumGC-before.NumGC)/calls, "GCs/op")
	p.b.ReportMetric(float64(int(float64(after.TotalAlloc-before.TotalAlloc)/calls)), "B/op")
	p.b.ReportMetric(float64(int(float64(after.Mallocs-before.Mallocs)/calls)), "allocs/op")
	if err := p.check(); err != nil {
		p.b.Fatal(err)
	}
}

// peakSince is the most heap and stack that was needed, by a process that had just handed back all it could.
func peakSince(before *runtime.MemStats) int {
	var after runtime.MemStats
	runtime.ReadMemStats(&after)
	if after.NumGC == before.NumGC { // nothing was freed, so the exact totals are the peak
		return int(after.TotalAlloc-before.TotalAlloc) + max(int(after.StackInuse)-int(before.StackInuse), 0)
	}
	// The runtime returns memory to the system slowly, so what it holds now is its high-water mark.
	held := func(m *runtime.MemStats) int { return int(m.HeapSys + m.StackSys - m.HeapReleased) }
	return max(held(&after)-held(before), 0)
}
