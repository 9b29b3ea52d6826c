package profiler

import (
	"os"
	"runtime/pprof"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"puzzlebench/bench/driver"
	"puzzlebench/bench/results"
	"puzzlebench/bench/runner/worker"
)

// This test binary is its own subject.
const subjectVariable = "PROFILER_TEST_SUBJECT"

func init() {
	driver.StartProfile, driver.StopProfile = pprof.StartCPUProfile, pprof.StopCPUProfile
	driver.WriteAllocations = pprof.WriteHeapProfile
}

var kept *[1024]int

//go:noinline
func churn() {
	kept = new([1024]int)
	for i := range 100 * len(kept) {
		kept[i%len(kept)] += i * i
	}
}

func timedPass(from, to int) {
	for range to - from {
		var elsewhere sync.WaitGroup
		elsewhere.Go(churn)
		elsewhere.Wait()
	}
}

func BenchmarkSubject(b *testing.B) {
	if os.Getenv(subjectVariable) == "" {
		b.Skip("it is for the tests")
	}
	b.Run("task", func(b *testing.B) {
		driver.Time(b, func() driver.Task { return driver.Task{Inputs: 1, Run: timedPass} })
	})
	b.Run("plain", func(b *testing.B) {
		for range b.N {
			churn()
		}
	})
	b.Run("ignores", func(*testing.B) {})
}

func profileOf(t *testing.T, name, timedIn string) ([]Result, error) {
	subject := Subject{
		Key:     results.Key{Name: "Subject/" + name, Package: "puzzlebench/bench/profiler", Build: "old"},
		Program: worker.Program{Binary: os.Args[0], Env: []string{subjectVariable + "=1"}},
		TimedIn: timedIn, Locate: strings.Clone, Source: os.ReadFile,
	}
	return Profile(t.Context(), []Subject{subject}, Options{
		Duration: time.Second, Scratch: t.TempDir(), Limits: worker.Limits{Deadline: time.Minute}, Scrub: strings.Clone,
	})
}

func TestWorkIsFoundInAnotherGoroutineAndInAPlainLoop(t *testing.T) {
	for name, timedIn := range map[string]string{"task": ".timedPass", "plain": ""} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			taken, err := profileOf(t, name, timedIn)
			if err != nil {
				t.Fatal(err)
			}
			functions := taken[0].Functions
			i := slices.IndexFunc(functions,
				func(f results.Function) bool { return strings.HasSuffix(f.Name, ".churn") })
			if i < 0 {
				t.Fatalf("the functions are %+v", functions)
			}
			if seconds, bytes := functions[i].Cost(); seconds <= 0 || bytes < 7000 || bytes > 9000 {
				t.Errorf("churn takes %g s and %g bytes", seconds, bytes)
			}
		})
	}
}

func TestALoopThatIgnoresItsCountIsRefusedByNameAndBuild(t *testing.T) {
	_, err := profileOf(t, "ignores", "")
	if err == nil || !strings.HasPrefix(err.Error(), "Subject/ignores in old ") &&
		!strings.Contains(err.Error(), "of Subject/ignores in old") {
		t.Error(err)
	}
}

func TestAShortRunIsNoEvidenceThatTheCountIsIgnored(t *testing.T) {
	for _, c := range []struct {
		run
		refused bool
	}{{run{count: 1e3, wall: 1e-9}, false}, {run{count: 1e9, wall: 0.25}, false}, {run{count: 1e9, wall: 1e-3}, true}} {
		if err := (&pass{last: c.run}).checkPace(); (err != nil) != c.refused {
			t.Errorf("%g iterations in %g s: %v", c.count, c.wall, err)
		}
	}
}

func TestAProfileOfAWholeProcessIsDividedByAllItsIterations(t *testing.T) {
	onN := strings.Replace(benchmarkFile, "b.Loop()", "range b.N", 1)
	final := run{Sample: worker.Sample{Wall: 5 * time.Second}, count: 10, timed: 2}
	for _, c := range []struct {
		source string
		ramp   bool
		want   float64
	}{{benchmarkFile, false, 10}, {onN, false, 11}, {onN, true, 20}} {
		cpu := sampled(map[int64]int64{6: 1e6, 8: 4e6}) // a second of set-up, and four in the loop
		if got := newDigest(subjectOf(c.source), cpu).callsBehind(cpu, final, c.ramp); got < c.want-0.01 ||
			got > c.want+0.01 {
			t.Errorf("%g calls, want %g", got, c.want)
		}
	}
}
