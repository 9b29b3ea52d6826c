package driver

import (
	"fmt"
	"runtime"
	"sync"
	"testing"
	"time"
)

// stage is a part of a sample.
type stage int

const (
	notBegun stage = iota
	warming
	counting
	ended
)

// sample cuts one run of a loop into turns, and keeps the time of each.
type sample struct {
	Request
	b      *testing.B
	report Report

	stage stage
	// lap counts the laps of this stage that have begun, and turn is the iterations of the latest.
	lap, turn int
	// resumed is what the benchmark's timer read as that turn began, and resumedAt the clock.
	resumed, resumedAt time.Duration
	holding            bool // the baton
	isOnOneCore        bool
	irregular          bool
	finished           bool
	watch              watch
}

func begin(b *testing.B, loop Loop, r Request) *sample {
	s := &sample{Request: r, b: b, report: Report{Name: r.Name, Loop: loop}}
	s.isOnOneCore = runtime.GOMAXPROCS(0) == 1
	b.Cleanup(s.finish)
	spareThreads()
	if r.Heap > 0 {
		ageHeap(r.Heap+r.Overshoot, r.Used)
	}
	return s
}

// ageHeap makes a young process's heap like that of a long run, which has its pages from the system already, and
// stands anywhere between two collections. Running the loop until then would take many times as long.
func ageHeap(heap, used int) {
	const page = 4096
	pages := make([]byte, heap)
	for i := 0; i < heap; i += page {
		pages[i] = 1
	}
	runtime.KeepAlive(pages)
	runtime.GC()
	runtime.KeepAlive(make([]byte, used))
}

// spareThreads leaves the runtime some idle threads. It would otherwise start them when this one first waits
// for long or stops the world, and a sample of few calls would show their few kilobytes as the benchmark's.
func spareThreads() {
	const threads = 4
	var locked, done sync.WaitGroup
	locked.Add(threads)
	done.Add(threads)
	for range threads {
		go func() {
			defer done.Done()
			runtime.LockOSThread()
			defer runtime.UnlockOSThread()
			locked.Done()
			locked.Wait()
		}()
	}
	done.Wait()
}

// shape returns the iterations of the current stage, the turns that they are cut into, and its laps.
func (s *sample) shape() (iterations, turns, laps int) {
	const lapsPerWarmupLap = 6
	switch s.stage {
	case warming:
		return s.Warmup, s.Turns/lapsPerWarmupLap + 1, s.Laps/lapsPerWarmupLap + 1
	case counting:
		return s.Count, s.Turns, s.Laps
	default:
		return 0, 0, 0
	}
}

// nextTurn ends the turn that is under way, and returns the iterations of the next, or 0 after the last.
// A case with fewer turns than there are laps lets the baton pass in between.
func (s *sample) nextTurn() int {
	s.endTurn()
	for s.turn = 0; s.turn == 0; {
		iterations, turns, laps := s.shape()
		if s.lap == laps {
			if s.advance(); s.stage == ended {
				return 0
			}
			continue
		}
		s.passBaton()
		if s.stage == counting && s.lap == 0 {
			s.startCounting()
		}
		done := func(lap int) int { return int(int64(iterations) * int64(lap*turns/laps) / int64(turns)) }
		s.turn, s.lap = done(s.lap+1)-done(s.lap), s.lap+1
	}
	s.resumedAt = now()
	s.resumed = s.b.Elapsed()
	return s.turn
}

func (s *sample) endTurn() {
	took, wall := s.b.Elapsed()-s.resumed, now()-s.resumedAt
	if s.turn > 0 && s.stage == counting {
		s.report.Iterations += s.turn
		s.report.Timed += took
		s.report.Wall += wall
	}
}

func (s *sample) advance() {
	if s.stage == ended {
		return
	}
	if s.stage == counting {
		s.stopCounting()
	}
	s.stage, s.lap = s.stage+1, 0
	if s.stage == ended {
		s.passBaton() // one more lap keeps this process's end out of its rivals' last turns
		s.releaseBaton()
		s.resumed = s.b.Elapsed()
	}
}

// startCounting leaves set-up and the warm-up out of the time, and out of the bytes that package testing counts.
func (s *sample) startCounting() {
	s.watch.start(s.Request)
	s.b.ResetTimer()
}

func (s *sample) stopCounting() { s.watch.stop(&s.report) }

func (s *sample) passBaton() {
	came, collecting := false, time.Duration(0)
	switch {
	case s.Way != Paused:
		onCore(s.Core, func() {})
		return
	case s.isOnOneCore:
		came, collecting = exchangeBatonFrozen(s.Core, s.holding)
	default:
		came = exchangeBaton(s.Core, s.holding)
	}
	if !came {
		s.report.Abandoned = true
		s.b.SkipNow()
	}
	if s.holding = true; s.stage == counting {
		s.report.Timed += collecting
		s.report.Wall += collecting
	}
}

func (s *sample) releaseBaton() {
	if s.holding {
		handOnBaton()
	}
}

// finish runs after the benchmark has returned, and before package testing works out its result.
// A sample that another follows is finished before that begins.
func (s *sample) finish() {
	if s.finished {
		return
	}
	s.finished, current = true, nil
	r := &s.report
	r.Elapsed = s.b.Elapsed()
	r.After, r.Regular = r.Elapsed-s.resumed, s.stage == ended && !s.irregular && r.Timed > 0
	if r.Regular && r.Loop == Tasked {
		s.b.N = s.Count //nolint:staticcheck // package testing divides the bytes that it counted by this
	}
	if s.Inspect {
		r.inspectProcess()
	}
	if s.Inspect && r.Loop == Counted {
		r.Empty = paceOf(spin)
	}
	if s.MemoryProfile != "" {
		writeAllocations(s.MemoryProfile, s.MemoryRate)
	}
	send(*r)
}

// send ignores an error: the runner has then gone.
func send(r Report) { _, _ = fmt.Fprintf(out, "\n%s%s\n", request.Token, Encode(r)) }

// stopwatch has package testing's clock, since time.Now ticks too seldom on Windows to time a turn.
var stopwatch *testing.B

func now() time.Duration {
	if stopwatch == nil {
		stopwatch = new(testing.B)
		stopwatch.StartTimer()
	}
	return stopwatch.Elapsed()
}
