package harness

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"
)

func TestASpreadComesFromDearInputsAndNotFromAccidents(t *testing.T) {
	napIf := func(naps bool) int {
		if naps {
			time.Sleep(10 * time.Millisecond)
		}
		return 0
	}
	calls := 0
	f := bind(func(_ int, rng *rand.Rand) int { return rng.IntN(32) },
		func(n int) int { return napIf(n == 0) },
		func(int) int { calls++; return napIf(calls == 1 || calls == 50) })
	f.Order.Inputs = 128
	found := f.examine().Variants
	if dear, unlucky := found["a"].Spread, found["b"].Spread; dear < 3 || unlucky > 2 {
		t.Errorf("the spreads are %.1f and %.1f", dear, unlucky)
	}
}

func TestAFewCallsOrTinyOnesShowNoSpread(t *testing.T) {
	for name, test := range map[string]struct {
		times      []float64
		haveSpread bool
	}{
		"uneven":   {slices.Repeat([]float64{1e-3, 3e-3}, 4), true},
		"too few":  {slices.Repeat([]float64{1e-3, 3e-3}, 3), false},
		"too tiny": {slices.Repeat([]float64{10e-9, 30e-9}, 4), false},
	} {
		l := &lane{Finding: &Finding{}, times: test.times}
		c := &checker{session: &session{binding: &Binding{}}, lanes: []*lane{l}}
		if c.measureSpreads(); (l.Spread > 0.1) != test.haveSpread {
			t.Errorf("%s: the spread is %.2f", name, l.Spread)
		}
	}
}

func TestADearInputThatEndsTheCheckEarlyIsFollowedUp(t *testing.T) {
	seen := map[uint64]int{}
	f := bind(func(_ int, rng *rand.Rand) uint64 { return rng.Uint64() },
		func(id uint64) int {
			if _, met := seen[id]; !met {
				seen[id] = len(seen)
			}
			if seen[id] == 9 {
				time.Sleep(110 * time.Millisecond)
			}
			return 0
		},
		func(uint64) int { return 0 })
	f.Order.Inputs, f.Seconds = 32, 0.1
	if found := f.examine().Variants["a"]; found.Inputs <= 10 || found.Spread <= 3 {
		t.Errorf("the spread is %.1f, from %d inputs", found.Spread, found.Inputs)
	}
}
