package stats

import (
	"math"
	"math/bits"
	"slices"
	"testing"

	"golang.org/x/perf/benchmath"
)

// enumeratedP tries every way to split the pooled values.
func enumeratedP(a, b []float64) float64 {
	pooled := slices.Concat(a, b)
	distance := func(mask uint) (u float64) {
		for i, x := range pooled {
			for j, y := range pooled {
				if mask>>i&1 == 1 && mask>>j&1 == 0 && x != y {
					u += math.Copysign(1, x-y)
				}
			}
		}
		return math.Abs(u)
	}
	extreme, all, observed := 0.0, 0.0, distance(1<<len(a)-1)
	for mask := range uint(1) << len(pooled) {
		if bits.OnesCount(mask) == len(a) {
			all++
			if distance(mask) >= observed {
				extreme++
			}
		}
	}
	return extreme / all
}

func TestPValuesWithTiesAreExactInEitherOrder(t *testing.T) {
	rng := seeded()
	for range 150 {
		draw := func(shift int) (values []float64) {
			for range 2 + rng.IntN(5) {
				values = append(values, float64(shift+rng.IntN(4)))
			}
			return values
		}
		a, b := draw(0), draw(1)
		want := enumeratedP(a, b)
		if math.Abs(RankSumP(a, b)-want) > 1e-9 || math.Abs(RankSumP(b, a)-want) > 1e-9 {
			t.Fatalf("%v against %v: %v and %v, want %v", a, b, RankSumP(a, b), RankSumP(b, a), want)
		}
		theirs := benchmath.AssumeNothing.Compare(newSample(a), newSample(b)).P
		if len(a) == len(b) && want < 0.5 && math.Abs(theirs-want) > 1e-9 {
			t.Fatalf("%v against %v: benchstat has %v, not %v", a, b, theirs, want)
		}
	}
}
