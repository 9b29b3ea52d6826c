package stats

import (
	"math"
	"slices"

	descriptive "github.com/montanaflynn/stats"

	"puzzlebench/bench/results"
)

// Floor is how far apart identical code came out in one unit, as a fraction, and the number of controls that show it.
// A control is a case that was measured twice in every round, so all of its difference is noise.
// The floor is the controls' typical difference. Their scatter is no part of it: a comparison has its own interval.
func Floor(cells []*results.Cell, unit string) (floor float64, controls int) {
	var floors []float64
	for _, cell := range cells {
		r := Paired(results.ControlOf(cell, unit), cell.Unit(unit))
		if r.Bounded() && cell.Outcome.Kind != results.Failed {
			floors = append(floors, math.Abs(math.Log(r.Value)))
		}
	}
	if len(floors) == 0 {
		return LeastFloor, 0
	}
	return math.Expm1(Median(floors)), len(floors)
}

// LayoutEffect is how far code layout alone moves a case, as a fraction, or 0 if it is not seen to pass the tolerance.
//
// The control is the same source in another layout. On aligned layouts a function always
// starts at the same place in a cache line, so those show what mere noise does.
func LayoutEffect(cell *results.Cell, within float64) float64 {
	// A layout is met once as the case's and once as its twin's, whereas a disturbance shows only once.
	const fewestAligned, twice = 4, 2
	if len(cell.Control.Layouts) == 0 {
		return 0
	}
	alignedRounds, looseRounds := logRatios(&cell.Control, cell.Unit(results.TimeUnit))
	aligned, loose := medians(alignedRounds), medians(looseRounds)
	if len(aligned) < fewestAligned || len(loose) == 0 {
		return 0
	}
	for _, differences := range [][]float64{aligned, loose} {
		for i := range differences {
			differences[i] = math.Abs(differences[i])
		}
	}
	noise, _ := descriptive.PercentileNearestRank(aligned, 85)
	least := max(math.Log1p(within), tuning.clearOfNoise*noise)
	moved := slices.DeleteFunc(loose, func(d float64) bool { return d <= least })
	if len(moved) < twice {
		return 0
	}
	return math.Expm1(Median(moved))
}
