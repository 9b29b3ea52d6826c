// Package driver is the part of the runner that lives inside a test binary.
//
// A process takes one sample and ends. The runner puts a [Request] in its environment, and package testing runs the
// benchmark as usual, with a fixed count. The benchmark's loop has been given a second copy, with one more line:
//
//	if left := driver.Enter(b, kind); left != 0 {
//		for b.Loop() { if left--; left == 0 { left = driver.Pause() }; BODY }
//		driver.Leave(left)
//	} else {
//		for b.Loop() { BODY }
//	}
//
// [Pause] ends a turn. It reads the benchmark's own timer, hands a baton to the next rival, and waits for it to come
// round. The loop's state, heap and count run on, so whatever it does now and then is in the sample. When the loop
// has ended, the process prints a [Report]. A problem has no loop of its own, and hands a [Task] to [Time] instead.
//
// The copy is another program than the one that go test runs. So the runner uses it only while it agrees with the
// package's unchanged test binary, and holds no failure of the copy against the benchmark.
//
// These files are copied into the package under test. So they use nothing that package testing does not import
// itself, which could make an import cycle, and no language newer than Go 1.22.
package driver

import (
	"fmt"
	"reflect"
	"strings"
	"time"
)

// RequestVariable holds a process's encoded [Request].
const RequestVariable = "PUZZLEBENCH_REQUEST"

// Way is how a loop is run.
type Way string

// The ways. With none, the driver leaves the benchmark to package testing.
const (
	// Paused hands on a baton between its turns.
	Paused Way = "paused"
	// Whole runs the same loop alone.
	Whole Way = "whole"
	// Listing skips every benchmark as it reaches its loop, so that finding the cases runs none of them.
	Listing Way = "listing"
)

// Loop is what is known of a loop from its source.
type Loop int

// The kinds of loop.
const (
	// NoLoop is that of a benchmark which the driver never met.
	NoLoop Loop = iota
	// Counted runs b.N times, and the compiler may drop its body.
	Counted
	// Accumulating runs b.N times and adds to a variable outside its function, which the compiler must keep.
	Accumulating
	// Looping runs on b.Loop.
	Looping
	// Tasked is the loop of [Time].
	Tasked
)

// Request asks for one sample.
type Request struct {
	// Token opens the line of the report, so that nothing a benchmark prints can pass for one.
	Token string
	// Name is the benchmark's, with its prefix.
	Name string
	Way  Way
	// Draw numbers the inputs of a task. It is the same for all rivals of a round, and 0 in the pilot.
	Draw int
	// The loop runs Warmup untimed iterations, and then Count timed ones.
	Warmup, Count int
	// The baton goes round Laps times during the Count, which is cut into so many Turns.
	Laps, Turns int
	// Core is where its turns start, counted from 1.
	Core int
	// Inspect asks for the [Inspection].
	Inspect bool
	// An inspected task goes on from its first pass until a run lasts about Steady.
	Steady time.Duration
	// CPUProfile and MemoryProfile are paths to write to, and cover only the Count.
	CPUProfile, MemoryProfile string
	// MemoryRate is the bytes between two recorded allocations.
	MemoryRate int
	// Heap is the bytes that the loop allocates between two collections, and Used those of them that are gone at its start.
	Heap, Used int
	// Overshoot is the bytes by which the heap grows past that while a collection is under way.
	Overshoot int
}

// Total is the count that package testing must be given.
func (r Request) Total() int { return r.Warmup + r.Count }

// Report is what a process says of its sample, or in a listing of one benchmark.
type Report struct {
	Name string
	Loop Loop
	// Procs is given in a listing, which has no result to show it.
	Procs int
	// Regular is set if the benchmark had one loop, which ran as often as it was asked to, and with the timer on.
	Regular bool
	// Abandoned is set if a rival ended before the last lap.
	Abandoned bool
	// Failure is a cause of a few words, a colon and the detail.
	Failure string
	// Iterations were timed. Timed is what the benchmark's timer read for them, Wall the clock, and CPU all threads.
	Iterations       int
	Timed, Wall, CPU time.Duration
	// Bytes were allocated meanwhile, whether or not the timer ran.
	Bytes int
	// After is what the timer read after the loop, and Elapsed what it read in all, with the pauses.
	After, Elapsed time.Duration
	// Inputs is the size of a task's pool.
	Inputs int
	Inspection
}

// Encode writes a [Request] or a [Report] as one line.
func Encode[T Request | Report](message T) string {
	var words []string
	for _, field := range fieldsOf(reflect.ValueOf(message)) {
		words = append(words, fmt.Sprintf(verbOf(field), field.Interface()))
	}
	return strings.Join(words, " ")
}

// Decode reads what [Encode] wrote.
func Decode[T Request | Report](line string) (message T, err error) {
	var verbs []string
	var targets []any
	for _, field := range fieldsOf(reflect.ValueOf(&message).Elem()) {
		verbs, targets = append(verbs, verbOf(field)), append(targets, field.Addr().Interface())
	}
	_, err = fmt.Sscanf(line, strings.Join(verbs, " "), targets...)
	return message, err
}

func fieldsOf(message reflect.Value) (fields []reflect.Value) {
	for i := range message.NumField() {
		if field := message.Field(i); field.Kind() == reflect.Struct {
			fields = append(fields, fieldsOf(field)...)
		} else {
			fields = append(fields, field)
		}
	}
	return fields
}

func verbOf(field reflect.Value) string {
	switch {
	case field.Kind() == reflect.String:
		return "%q"
	case field.CanInt():
		return "%d"
	default:
		return "%v"
	}
}
