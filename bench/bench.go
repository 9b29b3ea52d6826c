// Package bench turns the puzzles into Go benchmarks.
//
// There is one timed loop. "go test -bench . ./bench" reaches it through
// ordinary Benchmark functions. The puzzlebench command reaches it through
// [Main], which makes the command act as a test binary, so the runner measures
// it as it would any package and an installed copy needs no Go toolchain.
//
// One iteration is one pass over a case's pool of inputs, and all figures are
// reported per input. Every sample's answers are checked after its timer stops.
package bench

import (
	"fmt"
	"math"
	"math/bits"
	"os"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"testing"

	"puzzlebench/bench/runner"
	"puzzlebench/variants"
	"puzzlebench/variants/convert"
	"puzzlebench/variants/elevator"
	"puzzlebench/variants/password"
)

// digestVariable hands a child the digest of the right answers, which saves it
// running the oracle for every sample.
const digestVariable = "PUZZLEBENCH_ANSWERS"

// Puzzles returns the built-in puzzles.
func Puzzles() []variants.Puzzle {
	return []variants.Puzzle{convert.Puzzle(), password.Puzzle(), elevator.Puzzle()}
}

func runPuzzle(b *testing.B, puzzle variants.Puzzle) {
	cases := puzzle.Cases()
	for i, c := range cases {
		cases[i] = variants.Case{} // so that finished inputs do not stay on the heap and slow the collector
		var job variants.Job
		start := sync.OnceValues(func() (task variants.Task, err error) {
			if job, err = c.Load(); err != nil {
				return task, err
			}
			return job.Start(), nil
		})
		b.Run(strings.TrimPrefix(c.Name(), c.Function+"/"), func(b *testing.B) {
			task, err := start()
			if err != nil {
				b.Skip(err)
			}
			if os.Getenv(runner.PilotVariable) != "" {
				pilotTask(b, task, c.Inputs)
			} else {
				timeTask(b, task, c.Inputs)
			}
			if err := checkAnswers(job, task.Answers()); err != nil {
				b.Fatal(err)
			}
		})
	}
}

// timeTask is the timed loop. Pass is called through a variable and stores its
// answers, so the compiler can neither fold nor drop the work.
func timeTask(b *testing.B, task variants.Task, inputs int) {
	b.ReportAllocs()
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	for b.Loop() {
		task.Pass()
	}
	runtime.ReadMemStats(&after)

	calls := float64(b.N) * float64(inputs)
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/calls, "ns/op")
	b.ReportMetric(math.Round(float64(after.TotalAlloc-before.TotalAlloc)/calls), "B/op")
	b.ReportMetric(math.Round(float64(after.Mallocs-before.Mallocs)/calls), "allocs/op")
	b.ReportMetric(float64(after.NumGC-before.NumGC)/calls, "GCs/op")
}

func checkAnswers(job variants.Job, answers []int) error {
	if job.Expected == nil || digest(answers) == os.Getenv(digestVariable) {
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
