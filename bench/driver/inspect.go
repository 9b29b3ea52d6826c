package driver

import (
	"io"
	"os"
	"runtime"
	"runtime/metrics"
	"strings"
	"time"
)

// Inspection is what the pilot learns of a process, beside its time.
type Inspection struct {
	// Faults, Allocations and Collections are those of the timed iterations.
	Faults, Allocations, Collections int
	// Company is set if the loop started goroutines, or ran beside others than those of package testing.
	Company bool
	// Runway is the bytes that can be allocated between two collections, and Collection how long one takes.
	// Both are 0 if nothing was allocated, or the collector is off.
	Runway     int
	Collection time.Duration
	// Resident is the most memory that the process held, and Peak the heap and stack of one call of a task.
	Resident, Peak int
	// Empty is the nanoseconds of an iteration that does nothing, where the compiler may have dropped the work.
	Empty float64
}

// StartProfile and StopProfile are those of package pprof, and WriteAllocations writes its heap profile.
// A test file sets them, since the package under test may be one that pprof imports.
var (
	StartProfile     func(io.Writer) error
	StopProfile      func()
	WriteAllocations func(io.Writer) error
)

// watch looks at the process around the timed iterations.
type watch struct {
	cpu    time.Duration
	faults int
	// started counts the goroutines so far, and expected those that package testing keeps alive.
	started, expected int
	memory            runtime.MemStats
	profile           *os.File
	recordsMemory     bool
}

func (w *watch) start(r Request) {
	if r.CPUProfile != "" && StartProfile != nil {
		w.startProfile(r.CPUProfile)
	}
	if w.recordsMemory = r.MemoryRate > 0; w.recordsMemory {
		runtime.MemProfileRate = r.MemoryRate
	}
	// Package testing has the main goroutine, and one for each level of a name.
	w.started, w.expected = goroutinesStarted(), 2+strings.Count(r.Name, "/")
	runtime.ReadMemStats(&w.memory)
	w.cpu, w.faults = usage()
}

// startProfile reports no error: the runner will find that the profile is missing.
func (w *watch) startProfile(path string) {
	const hertz = 1000
	w.profile, _ = os.Create(path)
	if cpu, _ := usage(); cpu > 0 { // only then can the true rate be worked out
		runtime.SetCPUProfileRate(hertz) // pprof then fails to set its own 100, and says so
	}
	_ = StartProfile(w.profile)
}

func (w *watch) stop(report *Report) {
	cpu, faults := usage()
	report.CPU, report.Faults = cpu-w.cpu, faults-w.faults
	if w.recordsMemory { // what follows the loop, such as the check of its answers, is not the call's
		runtime.MemProfileRate = 0
	}
	if w.profile != nil {
		StopProfile()
		_ = w.profile.Close()
	}
	bytes, allocations, collections := w.memory.TotalAlloc, w.memory.Mallocs, w.memory.NumGC
	runtime.ReadMemStats(&w.memory)
	report.Bytes, report.Allocations = int(w.memory.TotalAlloc-bytes), int(w.memory.Mallocs-allocations)
	report.Collections, report.Runway = int(w.memory.NumGC-collections), int(w.memory.NextGC)
	report.Company = goroutinesStarted() > w.started || runtime.NumGoroutine() > w.expected
}

// created is made once, since it is read while package testing counts allocations.
var created = []metrics.Sample{{Name: "/sched/goroutines-created:goroutines"}}

// goroutinesStarted is 0 before Go 1.26, which is the first to count them.
func goroutinesStarted() int {
	if metrics.Read(created); created[0].Value.Kind() != metrics.KindUint64 {
		return 0
	}
	return int(created[0].Value.Uint64())
}

func (i *Inspection) inspectProcess() {
	const noGoal = 1 << 40 // with the collector off, the goal is near the largest integer
	i.Resident = peakResident()
	if i.Allocations == 0 || i.Runway < 0 || uint64(i.Runway) > noGoal {
		i.Runway = 0
		return
	}
	cpuBefore, _ := usage()
	began := now()
	runtime.GC()
	i.Collection = now() - began
	if cpu, _ := usage(); cpu > cpuBefore { // on a busy machine it may have waited for most of that
		i.Collection = min(i.Collection, cpu-cpuBefore)
	}
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	// The goal was read while the benchmark's data was alive, and half of a large one is that data.
	i.Runway = max(i.Runway-int(memory.HeapAlloc), i.Runway/2)
}

//go:noinline
func spin(iterations int) {
	for range iterations {
		continue
	}
}

// paceOf is the nanoseconds of an iteration in the quickest of a few short runs.
func paceOf(loop func(iterations int)) float64 {
	const tries, iterations = 10, 10_000
	quickest := time.Hour
	for range tries {
		began := now()
		loop(iterations)
		quickest = min(quickest, now()-began)
	}
	return float64(quickest) / iterations
}

// writeAllocations reports no error either. The profile is scaled by the rate that is in force as it is written.
func writeAllocations(path string, rate int) {
	if file, err := os.Create(path); err == nil && WriteAllocations != nil {
		runtime.GC() // the profile is as of the last collection
		runtime.MemProfileRate = rate
		_, _ = WriteAllocations(file), file.Close()
	}
}
