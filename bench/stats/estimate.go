// Package stats gives every interval, floor and verdict. It writes no English and does no I/O.
//
// The unit of evidence is the round: one fresh process for each case, taking
// turns with the others. Turns within a process share its luck, so they make
// one sample, and the rounds on one code layout count as one. A [Ratio] is taken
// round by round, which cancels whatever slowed the whole machine.
//
// [Rule.Compare] is the one judge of two cases. Its [Comparison] has the [Verdict] that reports
// print, the [Clearance] that a gate acts on, and the [Need] that the schedule serves next, so the
// three cannot disagree. Swapping the two sides mirrors the verdict. [Table] judges many as one family.
package stats

import (
	"math"
	"slices"

	descriptive "github.com/montanaflynn/stats"
	"golang.org/x/perf/benchmath"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// Estimate is a value and its 95% interval. Low and High are NaN when there are too few samples for one.
type Estimate struct {
	Value, Low, High float64
	N                int
}

// Bounded reports whether e has an interval.
func (e Estimate) Bounded() bool { return !math.IsNaN(e.Low) }

// IsClose reports whether the whole interval of a ratio lies within [Quotable] of 1.
func (e Estimate) IsClose() bool { return e.Low >= 1/Quotable && e.High <= Quotable }

// Unbounded returns a value with no interval.
func Unbounded(value float64, n int) Estimate { return Estimate{value, math.NaN(), math.NaN(), n} }

// Summary is the median and its interval, as benchstat gives them.
func Summary(values []float64, assumption benchmath.Assumption) Estimate {
	summary := assumption.Summary(newSample(values), Confidence)
	if math.IsInf(summary.Lo, 0) || math.IsInf(summary.Hi, 0) {
		return Unbounded(summary.Center, len(values))
	}
	return Estimate{summary.Center, summary.Lo, summary.Hi, len(values)}
}

// newSample copies, since benchmath sorts in place and the order gives the rounds.
func newSample(values []float64) *benchmath.Sample {
	return benchmath.NewSample(slices.Clone(values), &benchmath.DefaultThresholds)
}

// Median is NaN for no values.
func Median(values []float64) float64 {
	median, _ := descriptive.Median(values)
	return median
}

// centre is a trimmed mean and its standard error, by Yuen's method.
//
// Leaving out the highest and lowest fifth ignores rounds that something disturbed,
// as a median would, but needs far fewer rounds for the same sharpness.
type centre struct{ mean, err, freedom, n float64 }

func trimmedMean(values []float64) centre {
	cut := tuning.trim
	// These fail only for no values, and the mean is then NaN.
	mean, _ := descriptive.TrimmedMean(values, cut)
	winsorised, _ := descriptive.Winsorize(values, cut)
	n := float64(len(values))
	kept := n - 2*math.Floor(cut*n)
	return centre{mean, math.Sqrt(stat.Variance(winsorised, nil) * (n - 1) / (kept * (kept - 1))), kept - 1, n}
}

// interval takes the values for logarithms, and gives the bounds of their ratio at a level.
func (c centre) interval(level float64) (low, high float64) {
	margin := c.err * distuv.StudentsT{Sigma: 1, Nu: c.freedom}.Quantile((1+level)/2)
	return math.Exp(c.mean - margin), math.Exp(c.mean + margin)
}

// deviation is the standard deviation of one undisturbed value.
func (c centre) deviation() float64 { return c.err * math.Sqrt(c.n) }

// p is the two-sided p-value of a true mean of zero.
func (c centre) p() float64 {
	if c.mean == 0 || c.freedom < 1 {
		return 1
	}
	if c.err == 0 {
		return 0
	}
	return 2 * distuv.StudentsT{Sigma: 1, Nu: c.freedom}.CDF(-math.Abs(c.mean)/c.err)
}

// Proportion is a share of so many samples, with Wilson's interval.
func Proportion(share float64, samples int) Estimate {
	z, n := distuv.UnitNormal.Quantile((1+Confidence)/2), float64(samples)
	share = min(share, 1)
	middle, margin := share+z*z/(2*n), z*math.Sqrt(share*(1-share)/n+z*z/(4*n*n))
	return Estimate{share, max((middle-margin)/(1+z*z/n), 0), min((middle+margin)/(1+z*z/n), 1), samples}
}
