// Package bench turns the puzzles into Go benchmarks. The packages below it measure any benchmark.
//
// "go test -bench . ./bench" runs the puzzles as ordinary Benchmark functions. The puzzlebench command measures that
// same test binary where it can build it, and otherwise itself, through [Main], so an installed copy needs no Go.
// Either way the timed loop is [driver.Time], which a user's own problem shares.
//
// All figures are for one input. Every sample's answers are checked after its timer stops.
package bench

import (
	"fmt"
	"math/bits"
	"os"
	"regexp"
	"runtime/pprof"
	"strconv"
	"strings"
	"sync"
	"testing"

	"puzzlebench/bench/driver"
	"puzzlebench/variants"
	"puzzlebench/variants/convert"
	"puzzlebench/variants/elevator"
	"puzzlebench/variants/password"
)

// digestVariable hands a child the digest of the right answers, which saves it
// running the oracle for every sample.
const digestVariable = "PUZZLEBENCH_ANSWERS"

func init() {
	driver.StartProfile, driver.StopProfile = pprof.StartCPUProfile, pprof.StopCPUProfile
	driver.WriteAllocations = pprof.WriteHeapProfile
}

// Puzzles returns the built-in puzzles.
func Puzzles() []variants.Puzzle {
	return []variants.Puzzle{convert.Puzzle(), password.Puzzle(), elevator.Puzzle()}
}

// Main acts as a test binary that holds the puzzles' benchmarks, and then exits.
func Main(puzzles []variants.Puzzle) {
	var benchmarks []testing.InternalBenchmark
	for _, puzzle := range puzzles {
		benchmarks = append(benchmarks, testing.InternalBenchmark{
			Name: "Benchmark" + puzzle.Function(),
			F:    func(b *testing.B) { runPuzzle(b, puzzle) },
		})
	}
	testing.Main(regexp.MatchString, nil, benchmarks, nil)
}

func runPuzzle(b *testing.B, puzzle variants.Puzzle) {
	cases := puzzle.Cases()
	for i, c := range cases {
		cases[i] = variants.Case{} // so that finished inputs do not stay on the heap and slow the collector
		if !driver.Wants("Benchmark" + c.Name) {
			continue
		}
		load := sync.OnceValues(c.Load)
		b.Run(strings.TrimPrefix(c.Name, c.Problem+"/"), func(b *testing.B) {
			job, err := load()
			if err != nil {
				b.Skip(err)
			}
			driver.Time(b, func() driver.Task {
				task := job.Start()
				check := func() error { return checkAnswers(job, task.Answers()) }
				return driver.Task{Inputs: c.Inputs, Run: task.Run, Check: check}
			})
		})
	}
}

func checkAnswers(job variants.Job, answers []int) error {
	if job.Expected == nil || os.Getenv(digestVariable) == digest(answers) {
		return nil
	}
	for i, want := range job.Expected() {
		if answers[i] != want {
			return fmt.Errorf("wrong answer: %s gives %d, not %d", job.Input(i), answers[i], want)
		}
	}
	return nil
}

func digest(answers []int) string {
	const prime = 1099511628211 // FNV's
	hash := uint64(len(answers))
	for _, answer := range answers {
		hash = bits.RotateLeft64(hash^uint64(answer), 23) * prime
	}
	return strconv.FormatUint(hash, 16)
}
