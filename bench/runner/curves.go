package runner

import (
	"cmp"
	"math"
	"slices"

	"puzzlebench/bench/results"
)

// curve is one variant across sizes. The pilot goes up it without skipping, so it has no gaps.
type curve struct {
	waiting  []results.Case // ascending by size
	measured []Point
	// end is the outcome that all further sizes share.
	end results.Outcome
	// urgency is lowest for the curve to advance next.
	urgency float64
}

type curveID struct {
	Source
	series string
	procs  int
}

func curveOf(c results.Case) curveID { return curveID{SourceOf(c.Key), c.Series, c.Procs} }

// Point is the seconds of a call at a size.
type Point struct{ Size, Seconds float64 }

// curvesOf sorts some cases into curves, each of which goes on from the sizes that a plan already has.
func (s *session) curvesOf(cases []results.Case, plan *results.Plan) []*curve {
	var all []*curve
	known := map[curveID]*curve{}
	for _, c := range cases {
		if known[curveOf(c)] == nil {
			known[curveOf(c)] = &curve{}
			all = append(all, known[curveOf(c)])
		}
		known[curveOf(c)].waiting = append(known[curveOf(c)].waiting, c)
	}
	for _, group := range plan.Groups {
		for _, step := range group.Steps {
			if c := s.cases[step.Key]; known[curveOf(c)] != nil {
				known[curveOf(c)].measured = append(known[curveOf(c)].measured, Point{c.Size, step.CallSeconds})
			}
		}
	}
	for _, c := range all {
		slices.SortStableFunc(c.waiting, func(a, b results.Case) int { return cmp.Compare(a.Size, b.Size) })
		slices.SortStableFunc(c.measured, func(a, b Point) int { return cmp.Compare(a.Size, b.Size) })
		c.rank()
	}
	return all
}

// pop also returns the likely seconds of a pass over the case's inputs, and the most that growth could explain.
func (c *curve) pop() (next results.Case, likely, utmost float64) {
	next = c.waiting[0]
	c.waiting = c.waiting[1:]
	likely, utmost = Predict(c.measured, next.Size)
	inputs := float64(max(next.Inputs, 1))
	return next, likely * inputs, utmost * inputs
}

func (c *curve) add(t *trial) {
	if t != nil {
		c.measured = append(c.measured, Point{t.Size, t.step.CallSeconds})
	}
}

// rank puts cheap cases first, so that a tight budget drops the dearest. Those that are
// shorter than a sample all cost alike, and go size by size so that all curves grow together.
func (c *curve) rank() {
	if len(c.waiting) == 0 {
		return
	}
	next := c.waiting[0]
	likely, _ := Predict(c.measured, next.Size)
	cost := max(likely*float64(max(next.Inputs, 1))+next.Seen.Seconds(), tuning.Sample)
	c.urgency = cost + 1e-9*float64(len(c.measured))
}

// Predict extrapolates the seconds of a call from the smaller sizes of its curve. The likely time follows a power law.
// The utmost is that of a cubic cost, or of an exponential one if the curve is already steep.
func Predict(smaller []Point, size float64) (likely, utmost float64) {
	const farLonger, fewestSizes, steep = 3, 3, 2.5
	n := len(smaller)
	if n == 0 {
		return 0, 0
	}
	last := smaller[n-1]
	if last.Size <= 0 || size <= last.Size {
		return last.Seconds, last.Seconds
	}
	step := size / last.Size
	growth, most := step, step*step*step
	if before := smaller[max(n-2, 0)]; before.Size > 0 && before.Size < last.Size {
		seen := max(last.Seconds/before.Seconds, 1)
		exponent := math.Log(seen) / math.Log(last.Size/before.Size)
		// Noise between two close sizes makes a wild exponent, so growth past quadratic is believed only as far as it was seen.
		growth = min(math.Pow(step, exponent), max(step*step, seen*seen))
		if exponent > steep {
			most = max(most, math.Pow(seen, (size-last.Size)/(last.Size-before.Size)))
		}
	}
	// One size that took far longer than was foretold is a cache's edge or a disturbed pilot more often than a trend.
	if n >= fewestSizes {
		earlier := smaller[:n-1]
		if foretold, _ := Predict(earlier[max(n-3, 0):], last.Size); last.Seconds > farLonger*foretold {
			further, _ := Predict(earlier[max(n-3, 0):], size)
			growth = min(growth, further/foretold)
		}
	}
	return last.Seconds * growth, last.Seconds * max(most, growth)
}
