// Package bench turns the puzzles into Go benchmarks.
//
// "go test -bench . ./bench" runs them as ordinary Benchmark functions. The
// puzzlebench command runs them through [Main], which speaks the runner's
// protocol itself, so an installed copy needs no Go toolchain.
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
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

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
			timeTask(b, task, c.Inputs)
			if err := checkAnswers(job, task.Answers(), os.Environ()); err != nil {
				b.Fatal(err)
			}
		})
	}
}

// timeTask is the timed loop. Pass is called through a variable and stores its
// answers, so the compiler can neither fold nor drop the work.
func timeTask(b *testing.B, task variants.Task, inputs int) {
	b.ReportAllocs()
	used := watch(func() {
		for b.Loop() {
			task.Pass()
		}
	})
	for _, m := range used.perCall(b.Elapsed(), b.N, inputs) {
		b.ReportMetric(m.amount, m.unit)
	}
}

// usage is the state of the heap around some work.
type usage struct{ before, after runtime.MemStats }

func watch(work func()) (u usage) {
	runtime.ReadMemStats(&u.before)
	work()
	runtime.ReadMemStats(&u.after)
	return u
}

type metric struct {
	amount float64
	unit   string
}

// perCall shares out what some passes over a pool of inputs took.
func (u *usage) perCall(elapsed time.Duration, passes, inputs int) []metric {
	calls := float64(passes) * float64(inputs)
	return []metric{
		{float64(elapsed) / calls, "ns/op"},
		{float64(u.after.NumGC-u.before.NumGC) / calls, "GCs/op"},
		{math.Round(float64(u.after.TotalAlloc-u.before.TotalAlloc) / calls), "B/op"},
		{math.Round(float64(u.after.Mallocs-u.before.Mallocs) / calls), "allocs/op"},
	}
}

func checkAnswers(job variants.Job, answers []int, env []string) error {
	if job.Expected == nil || slices.Contains(env, digestVariable+"="+digest(answers)) {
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
