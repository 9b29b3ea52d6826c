package bench

import (
	"bytes"
	"regexp"
	"runtime"
	"runtime/pprof"
	"time"

	"github.com/google/pprof/profile"

	"puzzlebench/variants"
)

// Profiles are the profiles of one case, in pprof's format.
type Profiles struct{ CPU, Allocations []byte }

// Profile runs a case in this process for at least duration under the CPU
// profiler, then briefly again to record allocations, which would distort the first.
func Profile(c variants.Case, duration time.Duration) (Profiles, error) {
	runtime.MemProfileRate = 0
	job, err := c.Load()
	if err != nil {
		return Profiles{}, err
	}
	task := job.Start()
	runtime.GC()

	var cpu, allocations bytes.Buffer
	if err := pprof.StartCPUProfile(&cpu); err != nil {
		return Profiles{}, err
	}
	repeat(task.Pass, duration)
	pprof.StopCPUProfile()

	runtime.MemProfileRate = 4 << 10
	repeat(task.Pass, duration/10)
	runtime.GC() // the profile holds only what a collection has seen
	if err := pprof.Lookup("allocs").WriteTo(&allocations, 0); err != nil {
		return Profiles{}, err
	}
	ofTheCase, err := underRepeat(&allocations)
	return Profiles{cpu.Bytes(), ofTheCase}, err
}

// underRepeat drops from an allocation profile what the program allocated as it started.
func underRepeat(whole *bytes.Buffer) ([]byte, error) {
	p, err := profile.Parse(whole)
	if err != nil {
		return nil, err
	}
	p.FilterSamplesByName(regexp.MustCompile(`/bench\.repeat$`), nil, nil, nil)
	var kept bytes.Buffer
	err = p.Compact().Write(&kept)
	return kept.Bytes(), err
}

// repeat runs pass in growing batches, so that reading the clock stays out of the profile.
func repeat(pass func(), duration time.Duration) {
	began := time.Now()
	for batch := 1; ; {
		for range batch {
			pass()
		}
		if elapsed := time.Since(began); elapsed >= duration {
			return
		} else if elapsed < duration/20 {
			batch *= 2
		}
	}
}
