package stats

import (
	"math"
	"slices"

	"puzzlebench/bench/results"
)

// mostHidden is the largest rare cost that steady times may hide when they
// show two cases to be the same, or end a comparison.
const mostHidden = 0.08

// steadied is the ratio of two cases' steady times, and whether it may stand for that of their samples.
//
// Steady times resolve a few percent in a fraction of the rounds, but leave out whatever is rare: a collection, a
// flush, a table that grows. That cancels only between cases that are much alike. So the two must be close in time and
// in garbage, and their samples, which leave nothing out, must not contradict the result (Hausman's test).
func steadied(a, b *results.Samples, plain Ratio) (_ Ratio, safe bool) {
	const closeInTime, contradiction = 1.25, 0.02
	if !plain.Bounded() || len(a.Steady) == 0 || len(b.Steady) == 0 || !makeLikeGarbage(a, b) {
		return Ratio{}, false
	}
	steadyA, steadyB := steadyTimes(a), steadyTimes(b)
	steady := pairedOn(steadyA, steadyB)
	if !steady.Bounded() || math.Abs(math.Log(steady.Value)) > math.Log(closeInTime) {
		return Ratio{}, false
	}
	samples, gaps := logRatios(a, b), []float64{}
	for unit, value := range logRatios(steadyA, steadyB) {
		gaps = append(gaps, samples[unit]-value)
	}
	gap := trimmedMean(gaps)
	steady.hidden = math.Abs(gap.mean) + gap.margin(Confidence)
	// A rare cost looks just like no difference. Until the samples rule out a large one, the doubt is theirs.
	if steady.hidden > mostHidden && math.Abs(math.Log(steady.Value)) < math.Log1p(DefaultWithin) {
		steady.Low, steady.High = min(steady.Low, plain.Low), max(steady.High, plain.High)
		steady.direction = directionOf(steady.Estimate)
	}
	return steady, gap.p() >= contradiction
}

// steadyTimes puts the steady time in place of each sample that has one.
func steadyTimes(s *results.Samples) *results.Samples {
	times := *s
	times.Values = slices.Clone(s.Values)
	for i, round := range s.Rounds {
		if steady, known := s.Steady[round]; known && i < len(times.Values) {
			times.Values[i] = steady.Seconds
		}
	}
	return &times
}

// makeLikeGarbage reports whether two cases keep the collector about equally busy.
func makeLikeGarbage(a, b *results.Samples) bool {
	// At 20 MB a second, Go's smallest heap is collected five times a second, which costs well under 1%.
	const alike, negligible = 1.12, 20e6
	var ratios, rates []float64
	for round := range a.Steady {
		other, shared := b.Steady[round]
		if !shared {
			continue
		}
		rate, otherRate := a.Steady[round].Bytes/a.Steady[round].Seconds, other.Bytes/other.Seconds
		ratios = append(ratios, math.Log(max(rate, 1))-math.Log(max(otherRate, 1)))
		rates = append(rates, max(rate, otherRate))
	}
	return Median(rates) < negligible || math.Abs(Median(ratios)) < math.Log(alike)
}
