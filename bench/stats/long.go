package stats

import (
	"maps"
	"math"
	"slices"

	"puzzlebench/bench/results"
)

// A sample is too short for a cost that comes once in 100 ms, and a trimmed mean would leave out the few samples that
// met it. So cases also take a long run or two. Those are too few to estimate anything, but they can contradict.

// longRatios has the log ratio of each long run that two cases took together.
func longRatios(a, b *results.Samples) (logs []float64) {
	for round, value := range a.Long {
		if other := b.Long[round]; value > 0 && other > 0 {
			logs = append(logs, math.Log(value/other))
		}
	}
	return logs
}

// LongRuns is the number of long runs behind a ratio.
func (r Ratio) LongRuns() int { return len(r.long) }

// LongWithin reports whether some long run gave a ratio between two bounds.
func (r Ratio) LongWithin(low, high float64) bool {
	return slices.ContainsFunc(
		r.long,
		func(long float64) bool { return low <= math.Exp(long) && math.Exp(long) <= high },
	)
}

// Disputed reports whether all of a ratio's long runs, of which it has some, lie on one side of it beyond noise.
// A long run should vary no more than a round does.
func (rule Rule) Disputed(r Ratio) bool {
	const deviations, shareOfTolerance, shareOfDifference = 2.5, 0.5, 0.1
	if len(r.long) == 0 || !r.Bounded() {
		return false
	}
	noise := deviations * r.logs.err * math.Sqrt(float64(r.N))
	trifle := max(shareOfTolerance*math.Log1p(rule.Within), LeastFloor, shareOfDifference*math.Abs(r.logs.mean))
	margin := max(noise, trifle)
	return slices.Min(r.long) > r.logs.mean+margin || slices.Max(r.long) < r.logs.mean-margin
}

// AwaitsLongRun reports whether only a long run keeps a ratio from being called the same.
func (rule Rule) AwaitsLongRun(r Ratio) bool {
	needed := r.Paired && (rule.NeedsLongRun || len(r.long) > 0)
	return needed && rule.tolerates(r.Low, r.High) && !r.LongWithin(1/(1+rule.Within), 1+rule.Within)
}

// LevelDisputed reports whether all of a case's long runs, of which it has some, lie on one side of its samples.
//
// Nothing pairs the two, so a time must lie well outside all of them. A rare cost makes a long run slower, whereas
// one that is quicker has more often met a quicker machine. Bytes do not follow the machine's speed.
func LevelDisputed(s *results.Samples) bool {
	const slower, quicker, forBytes, noisyBytes = 1.1, 2, 1.03, 1.5
	if s == nil || len(s.Long) == 0 || len(s.Values) < FewestSamples {
		return false
	}
	low, high := slices.Min(s.Values)/quicker, slices.Max(s.Values)*slower
	if s.Unit != results.TimeUnit {
		e := SideOf(s).Summary
		low, high = e.Value/forBytes, e.Value*forBytes
		if e.Low > 0 && e.High > noisyBytes*e.Low {
			low, high = e.Low, e.High
		}
	}
	long := slices.Collect(maps.Values(s.Long))
	return slices.Min(long) > high || slices.Max(long) < low
}
