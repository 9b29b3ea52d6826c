package driver

import (
	"math"
	"os"
	"runtime"
	"testing"
)

var (
	// request has no token in a process that the runner did not start.
	request = readRequest()
	// out is kept from the start, since a benchmark may send standard output elsewhere.
	out = os.Stdout
	// current is the sample of the call of the benchmark that is under way.
	current *sample
)

func readRequest() Request {
	r, err := Decode[Request](os.Getenv(RequestVariable))
	if err != nil {
		return Request{}
	}
	if r.MemoryRate > 0 {
		runtime.MemProfileRate = 0
	}
	return r
}

// Requested reports whether the runner started this process.
func Requested() bool { return request.Token != "" }

// Draw returns the number of the inputs that a task is to take. It is 0 under go test.
func Draw() int { return request.Draw }

// Wants reports whether a benchmark is worth running: it is the one to sample, or none was asked for by name.
func Wants(name string) bool { return request.Name == "" || request.Name == name }

// endless is a turn that never ends.
const endless = math.MaxInt

// Enter is called before a loop. It returns 0 if the unchanged loop is to run, and otherwise a count
// that the loop lowers by one as each iteration begins, calling [Pause] when it reaches 0.
func Enter(b *testing.B, loop Loop) int {
	if !Requested() || !isOwnGoroutine() || !isRequested(b) {
		return 0
	}
	// Package testing tries one iteration of a b.N loop before the count that it was given.
	if loop != Looping && b.N != request.Total() {
		return 0
	}
	if current != nil { // a second loop, as when a helper is called twice
		current.irregular = true
		return 0
	}
	current = begin(b, loop, request)
	return 1 // the first turn begins inside the loop, since the first b.Loop resets the timer
}

// isOwnGoroutine reports whether package testing started the caller. Only there may a benchmark be skipped.
func isOwnGoroutine() bool {
	var callers [64]uintptr
	frames := runtime.CallersFrames(callers[:runtime.Callers(0, callers[:])])
	for more := true; more; {
		var frame runtime.Frame
		if frame, more = frames.Next(); frame.Function == "testing.(*B).runN" {
			return true
		}
	}
	return false
}

// isRequested reports whether b is the benchmark to sample. In a listing it does not return.
func isRequested(b *testing.B) bool {
	if !Requested() {
		return false
	}
	_ = os.Unsetenv(RequestVariable) // a process that the benchmark starts has no sample to give
	if request.Way == Listing {
		send(Report{Name: b.Name(), Procs: runtime.GOMAXPROCS(0)})
		b.SkipNow()
	}
	return b.Name() == request.Name
}

// Pause ends a turn, and returns the iterations of the next.
func Pause() int {
	if turn := current.nextTurn(); turn > 0 {
		return turn
	}
	current.irregular = true
	return endless
}

// Leave is called after the loop, with what is left of the count.
func Leave(left int) {
	if left != 1 || current.nextTurn() != 0 {
		current.irregular = true
	}
}
