package analysis

import (
	"math"
	"math/bits"
	"slices"
	"strings"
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
			if all++; distance(mask) >= observed {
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
		if math.Abs(pValue(a, b)-want) > 1e-9 || math.Abs(pValue(b, a)-want) > 1e-9 {
			t.Fatalf("%v against %v: %v and %v, want %v", a, b, pValue(a, b), pValue(b, a), want)
		}
		if theirs := benchmath.AssumeNothing.Compare(newSample(a), newSample(b)).P; len(a) == len(b) && want < 0.5 && math.Abs(theirs-want) > 1e-9 {
			t.Fatalf("%v against %v: benchstat has %v, not %v", a, b, theirs, want)
		}
	}
}

func TestManyUnchangedCasesRarelyGiveAVerdict(t *testing.T) {
	rng, fooled := seeded(), 0
	for range 100 {
		c, err := Compare(synthetic(rng, 10, decades, power(1, 1)), synthetic(rng, 10, decades, power(1, 1)))
		if err != nil {
			t.Fatal(err)
		}
		if slices.ContainsFunc(c.Time().Changes, func(change Change) bool { return change.Ratio.Verdict != Unresolved }) {
			fooled++
		}
	}
	if fooled > 9 {
		t.Errorf("%d of 100 comparisons of identical code had a verdict", fooled)
	}
}

func TestTheSamplesNeededRiseWithTheCases(t *testing.T) {
	for cases, want := range map[int][2]int{1: {0, 4}, 11: {11, 6}} {
		c, _ := Compare(synthetic(seeded(), 5, decades[:cases], power(1, 1)), synthetic(seeded(), 5, decades[:cases], power(2, 1)))
		if few, needed := c.Time().TooFew(); [2]int{few, needed} != want || (c.Time().Changes[0].Ratio.Verdict == Worse) != (few == 0) {
			t.Errorf("%d cases: %d too few, %d needed, %+v", cases, few, needed, c.Time().Changes[0])
		}
	}
}

func TestAWholeRunThatMovedIsWarnedOf(t *testing.T) {
	rng := seeded()
	for scale, want := range map[float64]bool{1: false, 1.2: true, 0.8: true} {
		c, _ := Compare(synthetic(rng, 10, decades, power(1, 1)), synthetic(rng, 10, decades, power(scale, 1)))
		if strings.Contains(strings.Join(c.Warnings, " "), "drifted") != want {
			t.Errorf("at %v: %q", scale, c.Warnings)
		}
	}
}
