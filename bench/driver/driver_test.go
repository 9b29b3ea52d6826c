package driver

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

// sampleOf runs a benchmark as a process would under a request, and returns its report beside package testing's.
func sampleOf(t *testing.T, r Request, count int, benchmark func(*testing.B)) (Report, testing.BenchmarkResult) {
	t.Helper()
	file, err := os.Create(t.TempDir() + "/out")
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	r.Token = "token "
	request, out = r, file
	defer func() { request, out = Request{}, os.Stdout }()
	if err := flag.Set("test.benchtime", fmt.Sprint(count, "x")); err != nil {
		t.Fatal(err)
	}
	result := testing.Benchmark(benchmark)
	text, _ := os.ReadFile(file.Name())
	report, err := Decode[Report](string(text[bytes.LastIndex(text, []byte(r.Token))+len(r.Token):]))
	if err != nil {
		t.Fatal(err)
	}
	return report, result
}

// counted is a loop as package build rewrites it.
func counted(step int, body func(i int)) func(*testing.B) {
	return func(b *testing.B) {
		left := Enter(b, Counted)
		if left == 0 {
			return
		}
		for i := 0; i < b.N; i += step {
			if left--; left == 0 {
				left = Pause()
			}
			body(i)
		}
		Leave(left)
	}
}

var kept []byte

func TestExactlyTheCountIsTimedHoweverItIsCut(t *testing.T) {
	for _, r := range []Request{
		{Count: 1, Laps: 1, Turns: 1},
		{Warmup: 50, Count: 100, Laps: 7, Turns: 7},
		{Warmup: 1, Count: 3, Laps: 240, Turns: 3},
		{Warmup: 300, Count: 1000, Laps: 240, Turns: 30},
	} {
		r.Way = Whole
		calls := 0
		report, _ := sampleOf(t, r, r.Total(), counted(1, func(i int) {
			if calls++; i < r.Warmup {
				kept = make([]byte, 1<<16)
			} else {
				kept = make([]byte, 1<<12)
			}
		}))
		if !report.Regular || report.Iterations != r.Count || calls != r.Total() || (report.Bytes/r.Count)>>12 != 1 {
			t.Errorf("%+v: %d calls gave %+v", r, calls, report)
		}
	}
}

func TestTheBenchmarkKeepsItsOwnCount(t *testing.T) {
	r, calls, count := Request{Way: Whole, Warmup: 4, Count: 20, Laps: 2, Turns: 2}, 0, 0
	sampleOf(t, r, r.Total(), func(b *testing.B) {
		b.Cleanup(func() { count = b.N })
		counted(1, func(int) { calls++ })(b)
	})
	if count != calls {
		t.Errorf("after %d calls, b.N is %d", calls, count)
	}
}

func TestTheFirstCallOfALoopIsTimedAfterItsReset(t *testing.T) {
	const nap = 2 * time.Millisecond
	report, _ := sampleOf(t, Request{Way: Whole, Count: 1, Laps: 1, Turns: 1}, 1, func(b *testing.B) {
		time.Sleep(10 * nap)
		left := Enter(b, Looping)
		for b.Loop() {
			if left--; left == 0 {
				left = Pause()
			}
			time.Sleep(nap)
		}
		Leave(left)
	})
	if !report.Regular || report.Timed < nap {
		t.Errorf("got %+v", report)
	}
}

func TestInspectionSeesGoroutinesAndAnIdleCollector(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	r := Request{Way: Whole, Count: 20, Laps: 1, Turns: 1, Inspect: true}
	report, _ := sampleOf(t, r, r.Total(), counted(1, func(int) {
		var done sync.WaitGroup
		done.Go(func() { kept = make([]byte, 100) })
		done.Wait()
	}))
	if !report.Company || report.Runway != 0 || report.Allocations == 0 {
		t.Errorf("got %+v", report)
	}
}

func TestALoopThatIsNotWhatItSeemsIsIrregular(t *testing.T) {
	r, nothing := Request{Way: Whole, Warmup: 4, Count: 20, Laps: 2, Turns: 2}, func(int) {}
	for name, benchmark := range map[string]func(*testing.B){
		"it takes strides":     counted(4, nothing),
		"its timer is stopped": func(b *testing.B) { b.StopTimer(); counted(1, nothing)(b) },
		"it ends in its last turn": func(b *testing.B) {
			if left := Enter(b, Counted); left != 0 {
				for range b.N - 1 {
					if left--; left == 0 {
						left = Pause()
					}
				}
				Leave(left)
			}
		},
		"it runs twice": func(b *testing.B) { counted(1, nothing)(b); counted(1, nothing)(b) },
	} {
		if report, _ := sampleOf(t, r, r.Total(), benchmark); report.Regular {
			t.Error(name)
		}
	}
}

func TestATaskCoversItsPoolAndRestoresItOutsideTheCount(t *testing.T) {
	spoiled, timed := make([]bool, 7), make([]int, 7)
	calls := 0
	task := Task{
		Inputs: 7,
		Run: func(from, to int) {
			for i := from; i < to; i++ {
				if calls++; spoiled[i] {
					t.Errorf("call %d met a spoiled input", calls)
				} else if calls > 3 {
					timed[i]++
				}
				spoiled[i] = true
			}
		},
		Restore: func() { clear(spoiled); kept = make([]byte, 1<<20) },
		Check:   func() error { return errors.New("wrong answer: no") },
	}
	r := Request{Way: Whole, Warmup: 3, Count: 30, Laps: 4, Turns: 4}
	report, result := sampleOf(t, r, 1, func(b *testing.B) { Time(b, func() Task { return task }) })
	if report.Iterations != 35 || slices.Min(timed) != 5 || slices.Max(timed) != 5 ||
		result.AllocedBytesPerOp() > 1000 || report.Failure != "wrong answer: no" {
		t.Errorf("%v gave %+v and %d B/op", timed, report, result.AllocedBytesPerOp())
	}
}

func TestAMemoryProfileEndsWithTheLoop(t *testing.T) {
	defer func(rate int) { runtime.MemProfileRate, WriteAllocations = rate, nil }(runtime.MemProfileRate)
	rates := map[string]int{}
	WriteAllocations = func(io.Writer) error { rates["writing"] = runtime.MemProfileRate; return nil }
	task := Task{
		Inputs: 1,
		Run:    func(int, int) { rates["calling"] = runtime.MemProfileRate },
		Check:  func() error { rates["checking"] = runtime.MemProfileRate; return nil },
	}
	r := Request{Way: Whole, Count: 1, Laps: 1, Turns: 1, MemoryRate: 64, MemoryProfile: t.TempDir() + "/memory"}
	sampleOf(t, r, 1, func(b *testing.B) { Time(b, func() Task { return task }) })
	if got := fmt.Sprint(rates); got != "map[calling:64 checking:0 writing:64]" {
		t.Errorf("the rates were %s", got)
	}
}

func TestTheDriverAllocatesNothingThatASingleCallIsChargedFor(t *testing.T) {
	task := Task{Inputs: 1, Run: func(int, int) { time.Sleep(0) }}
	fewest := int64(1)
	for range 5 { // the runtime may allocate meanwhile, but not every time
		_, result := sampleOf(t, Request{Way: Whole, Count: 1, Laps: 1, Turns: 1}, 1, func(b *testing.B) {
			Time(b, func() Task { return task })
		})
		fewest = min(fewest, result.AllocsPerOp())
	}
	if fewest > 0 {
		t.Error("a call that allocates nothing is charged for an allocation")
	}
}

func TestAMessageComesBackAsItWasSent(t *testing.T) {
	sent := Report{Name: "Benchmark \"a\"\n%d 큐", Regular: true, Timed: time.Second}
	sent.Runway, sent.Empty = 9, 1.5e-7
	line := Encode(sent)
	if got, err := Decode[Report](line); err != nil || got != sent || strings.Contains(line, "\n") {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestAnInspectedTaskThatAllocatesGetsItsPaceOnAnAgedHeap(t *testing.T) {
	for bytes, isAged := range map[int]bool{0: false, 64: true} {
		var before, atSecondCall runtime.MemStats
		calls := 0
		task := Task{Inputs: 1, Run: func(int, int) {
			if kept = make([]byte, bytes); calls == 1 {
				runtime.ReadMemStats(&atSecondCall)
			}
			calls++
		}}
		runtime.ReadMemStats(&before)
		r := Request{Way: Whole, Count: 1, Laps: 1, Turns: 1, Inspect: true, Steady: time.Microsecond}
		sampleOf(t, r, 1, func(b *testing.B) { Time(b, func() Task { return task }) })
		if touched := atSecondCall.TotalAlloc - before.TotalAlloc; (touched >= 8<<20) != isAged {
			t.Errorf("with %d bytes a call, %d were allocated before its second", bytes, touched)
		}
	}
}

func TestAnInspectedTaskGoesOnPastASlowFirstCall(t *testing.T) {
	const steady = 4 * time.Millisecond
	for _, inputs := range []int{1, 5} {
		calls, checks := 0, 0
		task := Task{Inputs: inputs, Check: func() error { checks++; return nil }, Run: func(from, to int) {
			if calls == 0 {
				kept = make([]byte, 1<<20)
				time.Sleep(10 * steady)
			}
			calls += to - from
		}}
		r := Request{Way: Whole, Count: 1, Laps: 1, Turns: 1, Inspect: true, Steady: steady}
		last, result := sampleOf(t, r, 1, func(b *testing.B) { Time(b, func() Task { return task }) })
		// Only the first call allocates, and the peak is still that call's.
		if last.Bytes >= 1<<20 || last.Peak < 1<<20 || last.Wall < steady/2 ||
			!last.Regular || result.N != last.Iterations || checks != 1 {
			t.Errorf("with %d inputs: %d checks and %+v", inputs, checks, last)
		}
	}
}
