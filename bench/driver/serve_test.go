package driver

import (
	"testing"
	"time"
)

func TestWaitsForACoreDoNotPassForTheCostOfACollection(t *testing.T) {
	const cost = 200 * time.Microsecond
	for _, wait := range []time.Duration{time.Millisecond, 4 * time.Millisecond, 12 * time.Millisecond} {
		for heldUp := range 4 {
			tries := 0
			got := quickestOf(func() time.Duration {
				if tries++; tries <= heldUp {
					return cost + wait
				}
				return cost
			})
			if got != cost {
				t.Errorf("after %d waits of %v, a collection takes %v", heldUp, wait, got)
			}
		}
	}
}

func TestALargeHeapIsCollectedOnlyOnce(t *testing.T) {
	tries := 0
	quickestOf(func() time.Duration {
		tries++
		return time.Second
	})
	if tries != 1 {
		t.Errorf("it was collected %d times", tries)
	}
}
