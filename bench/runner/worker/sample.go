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

// Sample is the result of one turn.
type Sample struct {
	Iterations int
	Values     []Value
	// Wall is how long the turn took, with its set-up and whatever ran while the timer was stopped.
	Wall time.Duration
	// Glimpses stand in place of Values if a relay was asked for and finished. Each is the nanoseconds of a call.
	Glimpses []float64
	// Concurrent, Heap and Facts are set for a turn that asked to inspect.
	Concurrent bool
	Heap       driver.Heap
	Facts      map[string]float64
}

// Value is a measurement as the benchmark printed it.
type Value struct {
	Amount float64
	Unit   string
}

// Units that package testing prints, and the one that the puzzles add.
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
	return float64(max(s.Wall, 1)) / float64(s.Iterations)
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
	for i, level := range levels {
		levels[i] = "^" + regexp.QuoteMeta(level) + "$"
	}
	return strings.Join(levels, "/")
}
