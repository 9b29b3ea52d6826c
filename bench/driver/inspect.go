package driver

import (
	"io"
	"os"
	"runtime"
	"strings"
	"time"
)

// Inspection is what the pilot learns of a process, beside its time.
type Inspection struct {
	// Faults, Allocations and Collections are those of the timed iterations.
	Faults, Allocations, Collections int
	// Company is set if goroutines other than those of package testing were alive at the end.
	Company bool
	// Runway is the bytes that can be allocated between two collections, and Collection how long one takes.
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
	cpu     time.Duration
	faults  int
	memory  runtime.MemStats
	profile *os.File
}

func (w *watch) start(r Request) {
	if r.CPUProfile != "" && StartProfile != nil {
		w.startProfile(r.CPUProfile)
	}
	if r.MemoryRate > 0 {
		runtime.MemProfileRate = r.MemoryRate
	}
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
	if w.profile != nil {
		StopProfile()
		_ = w.profile.Close()
	}
	bytes, allocations, collections := w.memory.TotalAlloc, w.memory.Mallocs, w.memory.NumGC
	runtime.ReadMemStats(&w.memory)
	report.Bytes, report.Allocations = int(w.memory.TotalAlloc-bytes), int(w.memory.Mallocs-allocations)
	report.Collections, report.Runway = int(w.memory.NumGC-collections), int(w.memory.NextGC)
}

func (i *Inspection) inspectProcess(name string) {
	// Package testing has the main goroutine, and one for each level of a name.
	i.Company = runtime.NumGoroutine() > 2+strings.Count(name, "/")
	i.Resident = peakResident()
	if i.Allocations == 0 {
		return
	}
	began := now()
	runtime.GC()
	i.Collection = now() - began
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

// writeAllocations reports no error either.
func writeAllocations(path string) {
	if file, err := os.Create(path); err == nil && WriteAllocations != nil {
		runtime.GC() // the profile is as of the last collection
		_, _ = WriteAllocations(file), file.Close()
	}
}
