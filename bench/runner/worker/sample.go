package worker

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"puzzlebench/bench/driver"
)

// Sample is one run of a benchmark's loop.
type Sample struct {
	Iterations int
	Values     []Value
	// Wall is how long it took to come, with all set-up, and CPU what its whole process used.
	Wall, CPU time.Duration
	// Resident is the most memory that the process held, or 0 if that is not known.
	Resident uint64
	// Report is zero unless the driver met the loop.
	Report driver.Report
}

// Value is a measurement as the benchmark printed it.
type Value struct {
	Amount float64
	Unit   string
}

// Units that package testing prints, and the one that a task adds.
const (
	Nanoseconds = "ns/op"
	Bytes       = "B/op"
	Allocations = "allocs/op"
	Throughput  = "MB/s"
	Collections = "GCs/op"
)

// Value returns the amount in a unit, or 0.
func (s Sample) Value(unit string) float64 {
	if i := slices.IndexFunc(s.Values, func(v Value) bool { return v.Unit == unit }); i >= 0 {
		return s.Values[i].Amount
	}
	return 0
}

// PerOp is the nanoseconds that the benchmark reported, or else those that the clock gives.
func (s Sample) PerOp() float64 {
	if reported := s.Value(Nanoseconds); reported > 0 && reported < 1e18 {
		return reported
	}
	return float64(s.Wall) / float64(s.Iterations)
}

// takeFromReport replaces what package testing measured, which holds the pauses and counts the warm-up,
// with the figures of the timed turns.
func (s *Sample) takeFromReport() {
	r := s.Report
	perOp := func(total int) float64 { return float64(total) / float64(r.Iterations) }
	withPauses := float64(r.Elapsed) / float64(s.Iterations)
	for i, v := range s.Values {
		switch {
		case v.Unit == Nanoseconds:
			s.Values[i].Amount = perOp(int(r.Timed))
		case v.Unit == Throughput:
			s.Values[i].Amount *= withPauses / perOp(int(r.Timed))
		case r.Loop == driver.Tasked: // it told package testing its count, which leaves out what is not timed
		case v.Unit == Allocations:
			s.Values[i].Amount = math.Floor(perOp(r.Allocations))
		case v.Unit == Bytes && perOp(r.Bytes) >= 1:
			// Rounding down would make 15 of a sample that just missed a slab of 16 a call.
			s.Values[i].Amount = math.Round(perOp(r.Bytes))
		}
	}
	s.Iterations = r.Iterations
}

// meanWith is what one run with the iterations of both would have given, for figures that are per iteration.
func (s Sample) meanWith(other Sample) Sample {
	s.Iterations, s.Values = s.Iterations+other.Iterations, slices.Clone(s.Values)
	share := float64(other.Iterations) / float64(s.Iterations)
	for i, v := range s.Values {
		s.Values[i].Amount += share * (other.Value(v.Unit) - v.Amount)
		if v.Unit == Bytes || v.Unit == Allocations { // package testing prints whole ones
			s.Values[i].Amount = math.Round(s.Values[i].Amount)
		}
	}
	return s
}

// HasOwnUnits reports whether the benchmark reported a figure in a unit of its own.
func (s Sample) HasOwnUnits() bool {
	usual := []string{Nanoseconds, Bytes, Allocations, Throughput}
	return slices.ContainsFunc(s.Values, func(v Value) bool { return !slices.Contains(usual, v.Unit) })
}

// String writes the sample as a line of benchmark output, from the iteration count on.
func (s Sample) String() string {
	const digits = 6
	text := strconv.Itoa(s.Iterations)
	for _, v := range s.Values {
		amount := v.Amount
		if amount != math.Trunc(amount) {
			amount, _ = strconv.ParseFloat(strconv.FormatFloat(amount, 'e', digits-1, 64), 64)
		}
		text += "\t" + strconv.FormatFloat(amount, 'f', -1, 64) + " " + v.Unit
	}
	return text
}

func parseSample(text string) (Sample, bool) {
	fields := strings.Fields(text)
	if len(fields) < 3 || len(fields)%2 == 0 {
		return Sample{}, false
	}
	iterations, err := strconv.Atoi(fields[0])
	s := Sample{Iterations: iterations}
	for i := 1; i < len(fields) && err == nil; i += 2 {
		v := Value{Unit: fields[i+1]}
		v.Amount, err = strconv.ParseFloat(fields[i], 64)
		s.Values = append(s.Values, v)
	}
	return s, err == nil && iterations > 0
}

// Pattern matches one case: -test.bench matches each level apart, and unanchored.
func Pattern(name string) string {
	levels := strings.Split("Benchmark"+name, "/")
	keyed := !slices.ContainsFunc(levels[1:], func(level string) bool { return !strings.Contains(level, "=") })
	for i, level := range levels {
		levels[i] = "^" + regexp.QuoteMeta(level) + "$"
	}
	// Package testing keeps one compiled expression, and so compiles each level anew for each of maybe thousands of
	// names. Where no level can pass for another, one expression serves them all.
	if keyed || len(levels) == 2 {
		levels = slices.Repeat([]string{"(" + strings.Join(levels, "|") + ")"}, len(levels))
	}
	return strings.Join(levels, "/")
}
