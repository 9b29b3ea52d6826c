package runner

import (
	"cmp"
	"math"
	"slices"
	"time"

	"puzzlebench/bench/results"
)

// curve is one variant across sizes. The pilot goes up it without skipping, so it has no gaps.
type curve struct {
	waiting  []Case // ascending by size
	measured []*estimate
	// end is the outcome that all further sizes share.
	end results.Outcome
	// urgency is lowest for the curve to advance next.
	urgency time.Duration
}

func curvesOf(cases []Case) []*curve {
	type id struct {
		Source
		series string
		procs  int
	}
	var all []*curve
	known := map[id]*curve{}
	for _, c := range cases {
		key := id{sourceOf(c.Key), c.Series, c.Procs}
		if known[key] == nil {
			known[key] = &curve{}
			all = append(all, known[key])
		}
		known[key].waiting = append(known[key].waiting, c)
	}
	for _, c := range all {
		slices.SortStableFunc(c.waiting, func(a, b Case) int { return cmp.Compare(a.Size, b.Size) })
		c.rank()
	}
	return all
}

func (c *curve) pop() (Case, time.Duration) {
	next := c.waiting[0]
	c.waiting = c.waiting[1:]
	predicted := predict(next, c.measured)
	if n := len(c.measured); c.jumped() { // it is expected to go on as it did before the jump
		latest, before := c.measured[n-1], c.measured[:n-1]
		growth := float64(predict(next, before)) / float64(max(predict(latest.Case, before), 1))
		predicted = min(predicted, time.Duration(growth*float64(latest.iteration)))
	}
	return next, predicted
}

func (c *curve) add(e *estimate) {
	if e != nil {
		c.measured = append(c.measured, e)
	}
}

// jumped reports whether the latest size took far longer than the ones before it foretold. That is a cache's edge
// or a disturbed pilot more often than a trend.
func (c *curve) jumped() bool {
	const farLonger, fewestSizes = 3, 3
	n := len(c.measured)
	return n >= fewestSizes && c.measured[n-1].iteration > farLonger*predict(c.measured[n-1].Case, c.measured[:n-1])
}

// rank puts cheap cases first, so that a tight budget drops the dearest. Those that are
// shorter than a turn all cost alike, and go size by size so that all curves grow together.
func (c *curve) rank() {
	const headlineDiscount = 8
	if len(c.waiting) == 0 {
		return
	}
	cost := predict(c.waiting[0], c.measured)
	if c.waiting[0].Headline {
		cost /= headlineDiscount
	}
	c.urgency = max(cost, 10*shortestTurn) + time.Duration(len(c.measured))
}

// predict extrapolates the time of one of c's iterations from the smaller sizes of its curve, as a power law.
func predict(c Case, smaller []*estimate) time.Duration {
	if c.Seen.Iterations > 0 || len(smaller) == 0 {
		return c.Seen.Wall
	}
	perCall := func(e *estimate) float64 { return float64(max(e.iteration, 1)) / float64(max(e.Calls, 1)) }
	last := smaller[len(smaller)-1]
	if last.Size <= 0 || c.Size <= last.Size {
		return last.iteration
	}
	growth := c.Size / last.Size
	if len(smaller) > 1 {
		if before := smaller[len(smaller)-2]; before.Size > 0 && before.Size < last.Size {
			seen := max(perCall(last)/perCall(before), 1)
			// Noise between two close sizes makes a wild exponent, so growth past
			// quadratic is believed only as far as it was seen.
			growth = min(math.Pow(growth, math.Log(seen)/math.Log(last.Size/before.Size)),
				max(growth*growth, seen*seen))
		}
	}
	const longest = float64(1000 * time.Hour)
	return time.Duration(min(perCall(last)*growth*float64(max(c.Calls, 1)), longest))
}
