package stats

import (
	"maps"
	"math"
	"slices"

	descriptive "github.com/montanaflynn/stats"

	"puzzlebench/bench/results"
)

// Paired is the trimmed mean of the log ratios of the rounds that a and b share. N is 0 if there are none.
//
// Loose layouts leave a function's place in a cache line to chance. There one loop can differ from itself
// by a factor of two, which would drown any ordinary change, so the aligned layouts give the ratio.
func Paired(a, b *results.Samples) Ratio {
	aligned, loose := logRatios(a, b)
	rounds := len(slices.Concat(aligned...)) + len(slices.Concat(loose...))
	if rounds == 0 {
		return Ratio{Estimate: Unbounded(math.NaN(), 0), P: 1}
	}
	if len(aligned) < FewestSamples {
		aligned, loose = append(aligned, loose...), nil
	}
	c := trimmedMean(medians(undisturbed(aligned)))
	r := Ratio{
		Estimate: Unbounded(math.Exp(c.mean), len(aligned)),
		P:        1, Paired: true, Rounds: rounds, logs: c, long: longRunsOf(a, b),
	}
	if r.N < FewestSamples {
		return r
	}
	r.Low, r.High = c.interval(Confidence)
	r.P, r.LayoutLuck = c.p(), vanishes(c, slices.Concat(loose...))
	if r.LayoutLuck {
		r.Low, r.High = min(r.Low, 1), max(r.High, 1)
	}
	r.direction = directionOf(r.Estimate)
	return r
}

// vanishes reports whether a difference is gone in loose layouts. Aligning freezes the luck of a function
// that was edited. A difference in the source stays in every layout, with the luck on top; mere luck does not.
func vanishes(c centre, loose []float64) bool {
	const twice = 2 // a disturbance can hide a difference once
	difference, gone := math.Abs(c.mean), 0
	for _, value := range loose {
		if math.Abs(value) < tuning.luckGone*difference {
			gone++
		}
	}
	notable := difference > max(2*tuning.clearOfNoise*c.deviation(), tuning.leastLuck)
	return notable && gone >= max(twice, len(loose)/4)
}

// logRatios has the log ratios of the shared rounds, by unit of evidence: a layout, or a round if there are no layouts.
func logRatios(a, b *results.Samples) (aligned, loose [][]float64) {
	if a == nil || b == nil || len(a.Rounds) != len(a.Values) || len(b.Rounds) != len(b.Values) {
		return nil, nil
	}
	others := make(map[int]float64, len(b.Rounds))
	for i, round := range b.Rounds {
		others[round] = b.Values[i]
	}
	// A user who asks for too few layouts for an interval has chosen to go by rounds.
	layouts := len(slices.Compact(slices.Sorted(slices.Values(a.Layouts))))
	units, hasLayouts := a.Rounds, len(a.Layouts) == len(a.Values) && layouts >= FewestSamples
	if hasLayouts {
		units = a.Layouts
	}
	byUnit := map[int][]float64{}
	for i, round := range a.Rounds {
		other, shared := others[round]
		if !shared {
			continue
		}
		if other <= 0 || a.Values[i] <= 0 {
			return nil, nil
		}
		byUnit[units[i]] = append(byUnit[units[i]], math.Log(a.Values[i])-math.Log(other))
	}
	for _, unit := range slices.Sorted(maps.Keys(byUnit)) {
		if !hasLayouts || results.IsAligned(unit) {
			aligned = append(aligned, byUnit[unit])
		} else {
			loose = append(loose, byUnit[unit])
		}
	}
	return aligned, loose
}

// undisturbed leaves out the stray rounds of each layout that also has an ordinary one. What a layout does, it does
// in every round. Without this, a layout's second round would only double its chance of being disturbed.
func undisturbed(units [][]float64) [][]float64 {
	all := slices.Concat(units...)
	if len(all) == len(units) {
		return units
	}
	const toDeviation = 1.4826                             // for a normal distribution
	typical, _ := descriptive.MedianAbsoluteDeviation(all) // it fails only for no values
	middle, reach := Median(all), tuning.stray*toDeviation*typical
	isStray := func(value float64) bool { return math.Abs(value-middle) > reach }
	kept := slices.Clone(units)
	for i, values := range units {
		if ordinary := slices.DeleteFunc(slices.Clone(values), isStray); len(ordinary) > 0 {
			kept[i] = ordinary
		}
	}
	return kept
}

func medians(units [][]float64) []float64 {
	all := make([]float64, len(units))
	for i, values := range units {
		if all[i] = values[0]; len(values) > 1 {
			all[i] = Median(values)
		}
	}
	return all
}
