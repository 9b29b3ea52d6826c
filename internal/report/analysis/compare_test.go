package analysis

import (
	"slices"
	"strings"
	"testing"

	"puzzlebench/internal/stats"
)

func TestManyUnchangedCasesRarelyGiveAVerdict(t *testing.T) {
	rng, fooled := seeded(), 0
	for range 100 {
		c, err := Compare(synthetic(rng, 10, decades, power(1, 1)), synthetic(rng, 10, decades, power(1, 1)))
		if err != nil {
			t.Fatal(err)
		}
		if slices.ContainsFunc(c.Time().Changes, func(change Change) bool { return change.Ratio.Verdict != stats.Unresolved }) {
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
		if few, needed := c.Time().TooFew(); [2]int{few, needed} != want || (c.Time().Changes[0].Ratio.Verdict == stats.Worse) != (few == 0) {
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
