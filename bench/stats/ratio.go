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
	LayoutLuck bool

	// direction is 1 or -1 if the interval lies wholly above or below 1, and otherwise 0.
	direction int
	logs      centre
	// long holds the log ratios of the long runs that the two sides took together.
	long []float64
}

// Side is one side of a comparison: its samples, and their [Summary]. A fact has no samples.
type Side struct {
	Samples *results.Samples
	Summary Estimate
}

// SideOf summarises samples.
func SideOf(samples *results.Samples) Side {
	return Side{samples, Summary(samples.Values, benchmath.AssumeNothing)}
}

// Compare returns a over b. With together set, samples that have the same round ran side by side.
func Compare(a, b Side, together bool) Ratio {
	r := Ratio{Estimate: Quotient(a.Summary, b.Summary), P: 1}
	if isExact(a) && isExact(b) {
		r.Exact, r.direction = true, cmp.Compare(a.Summary.Value, b.Summary.Value)
		r.Low, r.High, r.Paired = r.Value, r.Value, together
		// Among megabytes, the runtime's own few bytes vary from build to build.
		if a.Samples.Unit == "B/op" && math.Abs(r.Value-1) < 0.0005 {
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

// Paired is the trimmed mean of the log ratios of the rounds that a and b share. N is 0 if there are none.
func Paired(a, b *results.Samples) Ratio {
	logs, loose := byAlignment(a, logRatios(a, b))
	if len(logs) < FewestSamples {
		logs, loose = append(logs, loose...), nil
	}
	if len(logs) == 0 {
		return Ratio{Estimate: Unbounded(math.NaN(), 0), P: 1}
	}
	c := trimmedMean(logs)
	r := Ratio{Estimate: Unbounded(math.Exp(c.mean), len(logs)), P: 1, Paired: true, logs: c, long: longRatios(a, b)}
	if len(logs) >= FewestSamples {
		margin := c.margin(Confidence)
		r.Low, r.High, r.P = math.Exp(c.mean-margin), math.Exp(c.mean+margin), c.p()
		r.direction = directionOf(r.Estimate)
		r.LayoutLuck = vanishes(c, len(logs), loose)
	}
	return r
}

// byAlignment sets apart the layouts that leave a function's place in a cache line to chance. There one loop can differ
// from itself by a factor of two, which would drown any ordinary change, so the aligned layouts give the ratio.
func byAlignment(a *results.Samples, logs map[int]float64) (aligned, loose []float64) {
	for unit, value := range logs {
		if len(a.Layouts) == 0 || results.IsAligned(unit) {
			aligned = append(aligned, value)
		} else {
			loose = append(loose, value)
		}
	}
	return aligned, loose
}

// vanishes reports whether a difference is gone in some loose layout. Aligning freezes the luck of a function
// that was edited. A difference in the source stays in every layout, with the luck on top; mere luck does not.
func vanishes(c centre, n int, loose []float64) bool {
	const clearOfNoise, gone = 6, 4
	spread := c.err * math.Sqrt(float64(n))
	notable := math.Abs(c.mean) > max(clearOfNoise*spread, math.Log(1.1))
	return notable &&
		slices.ContainsFunc(loose, func(value float64) bool { return math.Abs(value) < math.Abs(c.mean)/gone })
}

// logRatios has one value for each unit of evidence: a round, or the median of the rounds on one layout.
func logRatios(a, b *results.Samples) map[int]float64 {
	if a == nil || b == nil || len(a.Rounds) != len(a.Values) || len(b.Rounds) != len(b.Values) {
		return nil
	}
	others := make(map[int]float64, len(b.Rounds))
	for i, round := range b.Rounds {
		others[round] = b.Values[i]
	}
	units := a.Rounds
	if len(a.Layouts) == len(a.Values) {
		units = a.Layouts
	}
	byUnit := map[int][]float64{}
	for i, round := range a.Rounds {
		other, shared := others[round]
		if !shared {
			continue
		}
		if other <= 0 || a.Values[i] <= 0 {
			return nil
		}
		byUnit[units[i]] = append(byUnit[units[i]], math.Log(a.Values[i])-math.Log(other))
	}
	logs := make(map[int]float64, len(byUnit))
	for unit, values := range byUnit {
		logs[unit] = Median(values)
	}
	return logs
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
	return centre{x.mean - y.mean, math.Hypot(x.err, y.err), min(x.freedom, y.freedom)}.p()
}
