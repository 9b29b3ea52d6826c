package runner

import (
	"testing"
	"time"
)

func TestWarmUpAndHeapFollowWhatACaseAllocates(t *testing.T) {
	for _, c := range []struct {
		iteration    time.Duration
		allocated    float64
		leastUntimed int
		keepHeap     bool
	}{
		{time.Microsecond, 0, 1000, true},
		{100 * time.Microsecond, 100 << 10, 10, true},
		{100 * time.Microsecond, 1 << 20, 10, false},
		{4 * time.Millisecond, 4 << 20, 4, false},
		{20 * time.Millisecond, 20 << 20, 2, false},
		{80 * time.Millisecond, 20 << 20, 1, false},
		{time.Second, 1 << 10, 0, false},
	} {
		for _, scripted := range []bool{false, true} {
			e := &estimate{allocated: c.allocated}
			e.setIteration(float64(c.iteration))
			step := planner{scripted: scripted}.step(e, preferredSample, fewestRounds)
			untimed := untimedIterations(step, scripted)
			if untimed < c.leastUntimed || time.Duration(untimed)*c.iteration > slowIteration || step.KeepHeap != c.keepHeap {
				t.Errorf("%+v, scripted %v: %d untimed iterations in %+v", c, scripted, untimed, step)
			}
		}
	}
}
