package analysis

import (
	"slices"
	"strings"
	"testing"

	"puzzlebench/bench/results"
	"puzzlebench/bench/stats"
)

func TestManyUnchangedCasesRarelyGiveAVerdict(t *testing.T) {
	rng, fooled := seeded(), 0
	for range 100 {
		c, err := Compare(synthetic(rng, 10, decades, power(1, 1)), synthetic(rng, 10, decades, power(1, 1)), false)
		if err != nil {
			t.Fatal(err)
		}
		if slices.ContainsFunc(c.Time().Changes, func(change Change) bool { return change.Ratio.Verdict.Differs() }) {
			fooled++
		}
	}
	if fooled > 9 {
		t.Errorf("%d of 100 comparisons of identical code had a verdict", fooled)
	}
}

func TestTheSamplesNeededRiseWithTheCases(t *testing.T) {
	for cases, want := range map[int][2]int{1: {0, 4}, 11: {11, 6}} {
		c, _ := Compare(synthetic(seeded(), 5, decades[:cases], power(1, 1)),
			synthetic(seeded(), 5, decades[:cases], power(2, 1)), false)
		few := len(
			slices.DeleteFunc(slices.Clone(c.Time().Changes),
				func(change Change) bool { return change.Ratio.Reason != stats.TooFew }),
		)
		needed := c.Time().Needed()
		if [2]int{few, needed} != want || (c.Time().Changes[0].Ratio.Verdict == stats.Worse) != (few == 0) {
			t.Errorf("%d cases: %d too few, %d needed, %+v", cases, few, needed, c.Time().Changes[0])
		}
	}
}

func TestAWholeRunThatMovedIsWarnedOf(t *testing.T) {
	rng := seeded()
	for scale, want := range map[float64]bool{1: false, 1.2: true, 0.8: true} {
		c, _ := Compare(synthetic(rng, 10, decades, power(1, 1)), synthetic(rng, 10, decades, power(scale, 1)), false)
		if strings.Contains(strings.Join(c.Warnings, " "), "drifted") != want {
			t.Errorf("at %v: %q", scale, c.Warnings)
		}
	}
}

func TestNoRowDiffersBesideAnIntervalThatIncludesNoChange(t *testing.T) {
	rng := seeded()
	for range 300 {
		c, _ := Compare(synthetic(rng, 7, decades[:1], power(1, 1)), synthetic(rng, 7, decades[:1], power(1.08, 1)),
			false)
		if r := c.Time().Changes[0].Ratio; r.Verdict.Differs() && r.Low <= 1 {
			t.Fatalf("got %+v", r)
		}
	}
}

func TestACaseThatDependsOnItsCountIsNotJudgedAcrossCounts(t *testing.T) {
	old, now := synthetic(seeded(), 10, decades[:1], power(1, 1)), synthetic(seeded(), 10, decades[:1], power(4, 1))
	old.Cells[0].Cautions, old.Cells[0].Iterations = []results.Caution{{Kind: results.DependsOnN}}, 100
	for count, want := range map[int]Verdict{100: stats.Worse, 400: stats.Unresolved} {
		now.Cells[0].Iterations = count
		if c, _ := Compare(old, now, false); c.Time().Changes[0].Ratio.Verdict != want {
			t.Errorf("at %d: %+v", count, c.Time().Changes[0])
		}
	}
}
