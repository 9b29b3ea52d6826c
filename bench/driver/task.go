package driver

import (
	"math"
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
	s := p.sample(request, request.Inspect)
	if request.Inspect {
		s = p.settle(s)
	}
	b.ReportMetric(float64(max(s.report.Collections-p.restoring, 0))/float64(s.Count), "GCs/op")
	if err := p.check(); err != nil {
		s.report.Failure = err.Error()
	}
	if request.Inspect && p.Idle != nil {
		s.report.Empty = paceOf((&pass{Task: Task{Inputs: p.Inputs, Run: p.Idle}}).run)
	}
}

// sample times whole passes, and leaves the timer stopped. If asked to, it measures the peak memory of the first call.
func (p *pass) sample(r Request, withPeak bool) *sample {
	r.Count = (r.Count + p.Inputs - 1) / p.Inputs * p.Inputs
	s := begin(p.b, Tasked, r)
	s.report.Inputs = p.Inputs
	if withPeak {
		debug.FreeOSMemory()
	}
	var before runtime.MemStats
	for turn := s.nextTurn(); turn > 0; turn = s.nextTurn() {
		if s.report.Iterations == 0 { // the warm-up's collections are not counted
			p.restoring = 0
		}
		if withPeak {
			runtime.ReadMemStats(&before)
			s.resumed = p.b.Elapsed()
			p.run(1)
			p.b.StopTimer()
			p.firstCall = p.b.Elapsed() - s.resumed
			s.report.Peak, withPeak, turn = peakSince(&before), false, turn-1
			p.b.StartTimer()
		}
		p.run(turn)
	}
	p.b.StopTimer()
	return s
}

// settle goes on from an inspection's first pass until a run is long enough to give the pace, and returns that run.
// The earlier ones are its warm-up, and have reports of their own.
func (p *pass) settle(s *sample) *sample {
	const mostCalls, notableShare = 1e9, 1.0 / 3
	peak := s.report.Peak
	if p.Inputs > 1 {
		peak = max(peak, p.laterPeak())
	}
	// Until a young heap has all its pages, a call that allocates can take seven times as long.
	const youngHeap = 8 << 20
	heap := youngHeap * min(s.report.Bytes, 1)
	// A first call may pay for what no later one does, however long it takes.
	mayMislead := notableShare*float64(s.report.Timed) < float64(p.firstCall)
	for ; mayMislead || s.report.Wall < s.Steady/2 && s.Count < mostCalls; mayMislead = false {
		next := s.Request
		growth := float64(s.Steady) / float64(max(s.report.Wall, 1))
		next.Count = int(min(math.Ceil(growth*float64(s.Count)), mostCalls))
		next.Heap, heap = heap, 0
		s.Inspect = false // only the last is worth that
		s.finish()
		p.b.StartTimer()
		s = p.sample(next, false)
	}
	s.report.Peak = peak
	return s
}

// pass goes round and round a task's pool.
type pass struct {
	Task
	b    *testing.B
	next int
	// restoring counts the collections that ended while the pool was made again.
	restoring int
	// firstCall is what an inspection's took.
	firstCall time.Duration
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
