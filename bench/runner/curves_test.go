package runner

import (
	"fmt"
	"math"
	"testing"
	"time"

	"puzzlebench/bench/results"
)

func TestAJumpAtOneSizeDoesNotEndACurve(t *testing.T) {
	for _, jump := range []float64{2, 5, 12, 40} {
		w := newWorld(t)
		for power := range 7 {
			size := math.Pow10(power)
			cost := 50 * size
			if power == 5 {
				cost *= jump
			}
			c := Case{Series: "linear", Group: fmt.Sprint(power), Size: size}
			w.add(c, fmt.Sprint("N", power), behaviour{each: time.Duration(cost)})
		}
		cells, err := w.run(results.Settings{BudgetSeconds: 20}, false)
		if err != nil || len(times(cells["N6"]).Values) == 0 {
			t.Errorf("after a jump of %v, the last size has %v: %v", jump, cells["N6"].Outcome, err)
		}
	}
}

func TestASteepCurveThatJumpsIsNotTriedPastItsEnd(t *testing.T) {
	w := newWorld(t)
	for power, cost := range []time.Duration{200, 2_000, 20_000, 900_000, 9_000_000} {
		c := Case{Series: "steep", Group: fmt.Sprint(power), Size: math.Pow10(power)}
		w.add(c, fmt.Sprint("N", power), behaviour{each: cost * time.Microsecond})
	}
	cells, err := w.run(results.Settings{BudgetSeconds: 20}, false)
	if err != nil || w.started["N4"] > 0 || cells["N4"].Outcome != tooSlow(2*time.Second) {
		t.Errorf("it was started %d times, and has %v: %v", w.started["N4"], cells["N4"].Outcome, err)
	}
}
