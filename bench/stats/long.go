package stats

import (
	"maps"
	"math"
	"slices"

	descriptive "github.com/montanaflynn/stats"

	"puzzlebench/bench/results"
)

// longRuns is what the long runs that two cases took in the same rounds say of their ratio.
//
// A sample is too short for a cost that comes once in 100 ms, and a trimmed mean would leave out the few samples that
// met it. So cases also take a long run or two. Those are too few to estimate anything, but they can contradict.
type longRuns struct {
	runs int
	// lowest and highest are the extremes of their ratios.
	lowest, highest float64
	// typical is the median of their ratios, or 0 if there is none. A rare cost is in every long run, whereas a
	// disturbance is in some. One lucky pair must not outvote the others.
	typical float64
	// slack is the factor by which the machine's changes of speed may move a ratio of runs that did not take turns.
	slack float64
}

// longRunsOf goes by the whole runs. Two of those may have met different speeds of the machine. So where each lies
// among its own samples, and such a change could explain it, runs that took turns have the last word.
func longRunsOf(a, b *results.Samples) longRuns {
	if a == nil || b == nil {
		return longRuns{}
	}
	ratios := ratiosByRound(a.Long, b.Long)
	if len(ratios) == 0 {
		return longRuns{}
	}
	long := longRuns{
		runs:    len(ratios),
		typical: Median(ratios),
		slack:   1 + min(2*(spreadOf(a)+spreadOf(b)), tuning.longSlack),
	}
	paused := ratiosByRound(a.PausedLong, b.PausedLong)
	if long.runs += len(paused); len(paused) > 0 && !LevelDisputed(a) && !LevelDisputed(b) {
		ratios, long.typical = append(ratios, paused...), Median(paused)
	}
	long.lowest, long.highest = slices.Min(ratios), slices.Max(ratios)
	return long
}

func ratiosByRound(a, b map[int]float64) (ratios []float64) {
	for round, value := range a {
		if other := b[round]; value > 0 && other > 0 {
			ratios = append(ratios, value/other)
		}
	}
	return ratios
}

// spreadOf is how far a typical sample lies from the median, as a fraction.
func spreadOf(s *results.Samples) float64 {
	deviation, _ := descriptive.MedianAbsoluteDeviation(s.Values) // it fails only for no values
	return deviation / Median(s.Values)
}

// LongRuns is the number of long runs behind a ratio.
func (r Ratio) LongRuns() int { return r.long.runs }

// longRunFault says why long runs do not bear out a ratio between two bounds, or nothing if they do or need not.
func (c Comparison) longRunFault(low, high float64) Reason {
	isTimed := c.rule.unit() == results.TimeUnit || c.rule.Unit == rateUnit
	switch long := c.long; {
	case long.typical == 0 && c.Paired && c.rule.NeedsLongRun && isTimed:
		return NoLongRun
	case long.typical > 0 && (long.typical < low/long.slack || long.typical > high*long.slack):
		return LongRunDisagrees
	default:
		return ""
	}
}

// Disputed reports whether all of the long runs, of which there are some, lie on one side of the ratio beyond noise.
func (c Comparison) Disputed() bool {
	if c.long.runs == 0 || !c.Bounded() {
		return false
	}
	margin := math.Exp(max(
		tuning.clearOfNoise*c.logs.deviation(),
		math.Log((1+c.rule.Within)*c.long.slack),
		tuning.longShare*math.Abs(c.logs.mean),
	))
	return c.long.lowest > c.Value*margin || c.long.highest < c.Value/margin
}

// LevelDisputed reports whether all of a case's long runs, of which it has some, lie on one side of its samples.
func LevelDisputed(s *results.Samples) bool {
	if s == nil || len(s.Long) == 0 || len(s.Values) < FewestSamples {
		return false
	}
	low, high := slices.Min(s.Values)/tuning.quickerLong, slices.Max(s.Values)*tuning.slowerLong
	// Once a rare cost has shown, a few samples that meet it must not vouch for a median that does not.
	if WereRetaken(s) {
		high = min(high, Median(s.Values)*tuning.slowerLong)
	}
	if s.Unit != results.TimeUnit { // bytes do not follow the machine's speed
		e := SideOf(s).Summary
		low, high = min(e.Low, e.Value/(1+DefaultWithin)), max(e.High, e.Value*(1+DefaultWithin))
	}
	long := slices.Collect(maps.Values(s.Long))
	return slices.Min(long) > high || slices.Max(long) < low
}

// LongMedian is the median of a case's whole long runs.
func LongMedian(s *results.Samples) float64 { return Median(slices.Collect(maps.Values(s.Long))) }

// WereRetaken reports whether a case's samples were given up after a long run, and started again.
func WereRetaken(s *results.Samples) bool {
	return len(s.Long) > 0 && (len(s.Values) == 0 ||
		len(s.Rounds) > 0 && slices.Min(slices.Collect(maps.Keys(s.Long))) < slices.Min(s.Rounds))
}

// losesItsLead reports whether a case is ahead of another in its samples, while all of its long runs contradict those,
// and are slower than the other. One such run may be an accident, but then another must show that.
func losesItsLead(leader, other *results.Cell) bool {
	own, others := leader.Unit(results.TimeUnit), other.Unit(results.TimeUnit)
	if !LevelDisputed(own) || !hasValues(others) || Median(own.Values) >= Median(others.Values) {
		return false
	}
	toBeat := append(slices.Collect(maps.Values(others.Long)), Median(others.Values))
	return slices.Min(slices.Collect(maps.Values(own.Long))) > slices.Max(toBeat)
}
