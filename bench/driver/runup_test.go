package driver

import (
	"testing"
	"time"
)

func TestARunUpLastsUntilTheCacheIsWarm(t *testing.T) {
	const turn, warm = 32, 25 * time.Microsecond
	for name, c := range map[string]struct {
		// lost is what the first pass pays, of which the nth still pays one nth.
		lost time.Duration
		most int
	}{
		"warm":        {0, 2},
		"cooled":      {20 * time.Microsecond, 2 * turn},
		"cold":        {130 * time.Microsecond, 8 * turn},
		"never warms": {time.Hour, 16 * turn},
	} {
		passes := 0
		run := func(iterations int) (took time.Duration) {
			for range iterations {
				passes++
				took += warm + c.lost/time.Duration(passes)
			}
			return took
		}
		RunUp(turn, run)
		if passes > c.most {
			t.Errorf("%s: the run-up took %d passes", name, passes)
		}
		if timed := run(turn) / turn; c.lost < time.Second && timed > warm*21/20 {
			t.Errorf("%s: a pass then takes %v", name, timed)
		}
	}
}

func TestATurnThatAsksForNoRunUpGetsNone(t *testing.T) {
	RunUp(0, func(int) time.Duration { t.Error("it ran"); return 0 })
}
