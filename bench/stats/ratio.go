package stats

import (
	"cmp"
	"math"
	"slices"

	"golang.org/x/perf/benchmath"

	"puzzlebench/bench/results"
)

// Ratio is one side's value over the other's. Value is NaN where no ratio exists, as over zero.
type Ratio struct {
	Estimate
	// P is the chance of so large a difference between equal sides.
	P float64
	// Paired is set when it was taken round by round.
	Paired bool
	// Exact is set for a count that never varied on either side, so that any difference is real.
	Exact bool
	// LayoutLuck is set if the difference is there in some layouts of the code and gone in others.
	// The interval then reaches to no difference.
	LayoutLuck bool
	// Rounds is the number that a paired ratio's sides share. N is smaller if some had the same layout.
	Rounds int

	// direction is 1 or -1 if the interval lies wholly above or below 1, and otherwise 0.
	direction int
	// leastP is the lowest that a rank test of so many samples could have given.
	leastP float64
	logs   centre
	long   longRuns
}

// Side is one side of a comparison: its samples, and their [Summary]. A fact has no samples.
type Side struct {
	Samples *results.Samples
	Summary Estimate
}

// SideOf summarises samples, of which there may be none.
func SideOf(samples *results.Samples) Side {
	if !hasValues(samples) {
		return Side{nil, Unbounded(math.NaN(), 0)}
	}
	return Side{samples, Summary(samples.Values, benchmath.AssumeNothing)}
}

// Compare returns a over b. With together set, samples that have the same round ran side by side.
func Compare(a, b Side, together bool) Ratio {
	r := Ratio{Estimate: Quotient(a.Summary, b.Summary), P: 1}
	if isExact(a) && isExact(b) || areEqualCounts(a, b) {
		r.Exact, r.direction = true, cmp.Compare(a.Summary.Value, b.Summary.Value)
		r.Low, r.High, r.Paired = r.Value, r.Value, together
		if a.Samples.Unit == bytesUnit && math.Abs(r.Value-1) < tuning.strayBytes {
			r.direction = 0
		}
		if r.direction != 0 {
			r.P = 0
		}
		return r
	}
	if together {
		// If a case ended early, the few rounds that the two share may say less than all their samples.
		if paired := Paired(a.Samples, b.Samples); paired.N >= min(FewestSamples, a.Summary.N, b.Summary.N) {
			return paired
		}
	}
	if a.Summary.Low > 0 && b.Summary.Low > 0 {
		r.direction = directionOf(r.Estimate)
		r.P = unpairedP(a.Samples, b.Samples)
		return r
	}
	// Around zero there are no ratios, so the two intervals themselves must be apart.
	if a.Summary.High < b.Summary.Low || a.Summary.Low > b.Summary.High {
		r.direction, r.P = cmp.Compare(a.Summary.Value, b.Summary.Value), 0
	}
	return r
}

func isExact(s Side) bool {
	const fewestRepeats = 3
	if s.Samples == nil || s.Samples.Unit == results.TimeUnit || s.Summary.N < fewestRepeats && !s.Summary.Bounded() {
		return false
	}
	return slices.Min(s.Samples.Values) == slices.Max(s.Samples.Values)
}

// areEqualCounts reports whether two counts are equal, and neither varies by more than the one that rounding makes.
func areEqualCounts(a, b Side) bool {
	isSteady := func(s Side) bool {
		if !hasValues(s.Samples) || !isCount(s.Samples.Unit) {
			return false
		}
		if s.Summary.Bounded() {
			return s.Summary.High-s.Summary.Low <= 1
		}
		return slices.Min(s.Samples.Values) == slices.Max(s.Samples.Values)
	}
	return a.Summary.Value == b.Summary.Value && isSteady(a) && isSteady(b)
}

func directionOf(e Estimate) int {
	switch {
	case e.Low > 1:
		return 1
	case e.High < 1:
		return -1
	default:
		return 0
	}
}

// Quotient is the ratio of two medians. Its interval joins theirs on the log
// scale, by Zou and Donner's method of variance estimates recovery.
func Quotient(a, b Estimate) Estimate {
	n := min(a.N, b.N)
	switch {
	case a.Value == b.Value && b.Value <= 0:
		return Unbounded(1, n)
	case b.Value <= 0 || a.Value < 0:
		return Unbounded(math.NaN(), n)
	case !(a.Low > 0 && b.Low > 0):
		return Unbounded(a.Value/b.Value, n)
	}
	ratio := a.Value / b.Value
	down := math.Hypot(math.Log(a.Value/a.Low), math.Log(b.High/b.Value))
	up := math.Hypot(math.Log(a.High/a.Value), math.Log(b.Value/b.Low))
	return Estimate{ratio, ratio * math.Exp(-down), ratio * math.Exp(up), n}
}

// unpairedP is Yuen's test on the logarithms. Unlike a rank test, it can go low enough
// on six samples to pick a winner among dozens.
func unpairedP(a, b *results.Samples) float64 {
	centreOf := func(s *results.Samples) centre {
		const mostSamples = 200 // more would only make a large file slow
		var logs []float64
		for i := 0; i < len(s.Values); i += len(s.Values)/mostSamples + 1 {
			logs = append(logs, math.Log(max(s.Values[i], math.SmallestNonzeroFloat64)))
		}
		return trimmedMean(logs)
	}
	x, y := centreOf(a), centreOf(b)
	return centre{mean: x.mean - y.mean, err: math.Hypot(x.err, y.err), freedom: min(x.freedom, y.freedom)}.p()
}
