// Package bench holds the puzzles' Go benchmarks. The packages below it measure any benchmark.
//
// The benchmarks are the code that package problem generates for any problem, committed by cmd/generate so that
// "go test -bench . ./bench" runs them. The puzzlebench command measures that same test binary where it can build it,
// and otherwise itself, through [Main], so an installed copy needs no Go.
package bench

//go:generate go run ../cmd/generate -root ..

import (
	"regexp"
	"runtime/pprof"
	"testing"

	"puzzlebench/bench/driver"
)

func init() {
	driver.StartProfile, driver.StopProfile = pprof.StartCPUProfile, pprof.StopCPUProfile
	driver.WriteAllocations = pprof.WriteHeapProfile
}

// Main acts as a test binary that holds the puzzles' benchmarks, and then exits.
func Main() {
	testing.Main(regexp.MatchString, nil, []testing.InternalBenchmark{
		{Name: "BenchmarkConvert", F: serveConvert},
		{Name: "BenchmarkPassword", F: servePassword},
		{Name: "BenchmarkElevator", F: serveElevator},
	}, nil)
}
