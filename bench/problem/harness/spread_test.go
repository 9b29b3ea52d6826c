package harness

import (
	"math/rand/v2"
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
