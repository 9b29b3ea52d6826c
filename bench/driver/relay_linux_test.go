package driver

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"syscall"
	"testing"
)

// race runs a relay among goroutines, and returns the order of their glimpses and what each was given.
func race(t *testing.T, runners, laps int, givesUp func(place, lap int) bool) (order []int, times [][]float64) {
	// A runner that waits keeps its processor, as it may in a process of its own.
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(runners + 1))
	path := filepath.Join(t.TempDir(), "baton")
	if err := os.WriteFile(path, make([]byte, BatonBytes), 0o600); err != nil {
		t.Fatal(err)
	}
	times = make([][]float64, runners)
	var all sync.WaitGroup
	var mutex sync.Mutex
	for place := range runners {
		relay, lap := Relay{Laps: laps, Baton: path, Place: place, Runners: runners}, 0
		all.Go(func() {
			times[place] = relay.Run(0, func() (float64, bool) {
				mutex.Lock()
				defer mutex.Unlock()
				order, lap = append(order, place), lap+1
				return float64(lap), !givesUp(place, lap)
			})
		})
	}
	all.Wait()
	return order, times
}

func TestRunnersGoRoundInOrderAndDropTheirColdLaps(t *testing.T) {
	order, times := race(t, 3, 2, func(int, int) bool { return false })
	if !slices.Equal(order, slices.Repeat([]int{0, 1, 2}, ColdLaps+2)) || !slices.Equal(times[2], []float64{3, 4}) {
		t.Errorf("they went %v, and gave %v", order, times)
	}
}

func TestARunnerThatGivesUpLeavesNoOtherWaiting(t *testing.T) {
	_, times := race(t, 3, 5, func(place, lap int) bool { return place == 1 && lap == 3 })
	if len(slices.Concat(times...)) > 0 {
		t.Errorf("got %v", times)
	}
}

func TestTheBenchmarkKeepsAllItsCores(t *testing.T) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	var before, during, after cores
	before.call(syscall.SYS_SCHED_GETAFFINITY, 0)
	core := 1
	for word, bit := before.place(core); *word&bit == 0; word, bit = before.place(core) {
		core++
	}
	keepOff(core, true)
	onCore(core, func() { during.call(syscall.SYS_SCHED_GETAFFINITY, 0) })
	keepOff(core, false)
	if word, bit := during.place(core); *word != bit {
		t.Errorf("on core %d it had %v", core, during)
	}
	for _, thread := range []int{0, os.Getpid()} {
		if after.call(syscall.SYS_SCHED_GETAFFINITY, thread); after != before {
			t.Errorf("thread %d had %v, and has %v", thread, before, after)
		}
	}
}
