package stats

import (
	"math"
	"slices"

	descriptive "github.com/montanaflynn/stats"

	"puzzlebench/bench/results"
)

// LeastFloor is the smallest difference that is ever believed of a value that varies.
const LeastFloor = 0.01

// Floor is the difference that 95% of a run's controls stay within in one unit, and the number of those controls.
// A control is a case that was measured twice in every round, so all of its difference is noise.
func Floor(cells []*results.Cell, unit string) (floor float64, controls int) {
	const fewControls = 10
	var differences, thin, margins []float64
	for _, cell := range cells {
		r := controlRatio(results.ControlOf(cell, unit), cell.Unit(unit))
		if r.N == 0 || cell.Outcome.Kind == results.Failed {
			continue
		}
		if r.Bounded() {
			differences, margins = append(differences, math.Abs(math.Log(r.Value))),
				append(margins, math.Log(r.High/r.Low)/2)
		} else {
			thin = append(thin, math.Abs(math.Log(r.Value)))
		}
	}
	// A group with too few rounds for an interval gets no verdict, so its
	// noise should not hold back those of the others.
	if len(differences) == 0 {
		differences = thin
	}
	if len(differences) == 0 {
		return LeastFloor, 0
	}
	floor, _ = descriptive.PercentileNearestRank(differences, 100*Confidence) // fails only for no data
	// A few controls can agree by luck; the width of their intervals cannot.
	if len(differences) < fewControls && len(margins) > 0 {
		floor = max(floor, Median(margins))
	}
	return max(math.Expm1(floor), LeastFloor), len(differences)
}

// controlRatio goes by the steady times where there are any. Identical code hides no rare cost, so samples that
// contradict them are merely unlucky, and one such control among a few would set the floor for all.
func controlRatio(control, samples *results.Samples) Ratio {
	if control == nil || samples == nil {
		return Paired(control, samples)
	}
	return pairedOn(steadyTimes(control), steadyTimes(samples))
}

// LayoutEffect is how far code layout alone moves a case, as a fraction, or 0 if it is not seen to pass the tolerance.
//
// The control is the same source in another layout. On aligned layouts a function always
// starts at the same place in a cache line, so those show what mere noise does.
func LayoutEffect(cell *results.Cell, within float64) float64 {
	const fewestAligned, clearOfNoise = 4, 3
	if len(cell.Control.Layouts) == 0 {
		return 0
	}
	aligned, loose := byAlignment(&cell.Control, logRatios(&cell.Control, cell.Unit(results.TimeUnit)))
	if len(aligned) < fewestAligned || len(loose) == 0 {
		return 0
	}
	for _, differences := range [][]float64{aligned, loose} {
		for i := range differences {
			differences[i] = math.Abs(differences[i])
		}
	}
	noise, _ := descriptive.PercentileNearestRank(aligned, 85)
	moved := slices.DeleteFunc(loose, func(d float64) bool { return d <= max(math.Log1p(within), clearOfNoise*noise) })
	if len(moved) == 0 {
		return 0
	}
	return math.Expm1(Median(moved))
}
