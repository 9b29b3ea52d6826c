package runner

import (
	"cmp"
	"math"
	"slices"

	"puzzlebench/bench/results"
)

// curve is one variant across sizes, in one build.
type curve struct {
	// waiting are its cases in the order to try them.
	waiting []results.Case
	// fill are those of them that a short budget leaves out first: every second size, counted from the largest.
	fill     map[results.Key]bool
	measured []Point
	// end is the outcome of every size from endSize on.
	end     results.Outcome
	endSize float64
	// urgency is lowest for the curve to advance next.
	urgency [2]float64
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
func (p *pilot) curvesOf(cases []results.Case, plan *results.Plan) (all []*curve) {
	for _, c := range cases {
		id := curveOf(c)
		if p.curves[id] == nil {
			p.curves[id] = &curve{fill: map[results.Key]bool{}, endSize: math.Inf(1)}
			all = append(all, p.curves[id])
		}
		p.curves[id].waiting = append(p.curves[id].waiting, c)
	}
	for _, group := range plan.Groups {
		for _, step := range group.Steps {
			if on := p.curves[curveOf(p.cases[step.Key])]; on != nil {
				on.measured = append(on.measured, Point{step.Size, step.Pilot.Call})
			}
		}
	}
	for _, on := range all {
		slices.SortStableFunc(on.waiting, func(a, b results.Case) int { return cmp.Compare(a.Size, b.Size) })
		var first, later []results.Case
		for i, c := range on.waiting {
			if c.Problem != "" && !p.keeps(c) && !results.InPreview(i, len(on.waiting)) {
				on.fill[c.Key], later = true, append(later, c)
			} else {
				first = append(first, c)
			}
		}
		on.waiting = append(first, later...)
		on.rank()
	}
	return all
}

// remove takes a case off the waiting list.
func (c *curve) remove(key results.Key) {
	c.waiting = slices.DeleteFunc(c.waiting, func(waiting results.Case) bool { return waiting.Key == key })
	c.rank()
}

func (c *curve) endAt(size float64, outcome results.Outcome) {
	if size < c.endSize {
		c.end, c.endSize = outcome, size
	}
}

// below returns what was measured up to a size, ascending.
func (c *curve) below(size float64) []Point {
	smaller := slices.DeleteFunc(slices.Clone(c.measured), func(p Point) bool { return p.Size > size })
	slices.SortStableFunc(smaller, func(a, b Point) int { return cmp.Compare(a.Size, b.Size) })
	return smaller
}

// atLeast is the seconds that a call was measured to take at the nearest smaller size, or 0.
func (c *curve) atLeast(size float64) float64 {
	if smaller := c.below(size); len(smaller) > 0 {
		return smaller[len(smaller)-1].Seconds
	}
	return 0
}

// rank puts cheap cases first, so that a tight budget drops the dearest. Those that are
// shorter than a sample all cost alike, and go size by size so that all curves grow together.
func (c *curve) rank() {
	const kept, ordinary, filling = 0, 1, 2
	if len(c.waiting) == 0 {
		return
	}
	next := c.waiting[0]
	likely, _ := Predict(c.below(next.Size), next.Size)
	cost := max(likely*float64(max(next.Inputs, 1))+next.Seen.Seconds(), tuning.Sample)
	c.urgency = [2]float64{ordinary, cost + 1e-9*float64(len(c.measured))}
	if next.Keep {
		c.urgency[0] = kept
	} else if c.fill[next.Key] {
		c.urgency[0] = filling
	}
}

// Predict extrapolates the seconds of a call from the smaller sizes of its curve. No size is given up on its word.
// The likely time follows a power law. The utmost is the most that growth could explain, so that more is a hang:
// that of a cubic cost, or of an exponential one if the curve is already steeper than a square.
func Predict(smaller []Point, size float64) (likely, utmost float64) {
	n := len(smaller)
	if n == 0 {
		return 0, 0
	}
	last, before := smaller[n-1], smaller[max(n-2, 0)]
	if last.Size <= 0 || size <= last.Size {
		return last.Seconds, last.Seconds
	}
	step := size / last.Size
	growth, most := step, step*step*step
	if before.Size > 0 && before.Size < last.Size {
		seen := max(last.Seconds/before.Seconds, 1)
		exponent := math.Log(seen) / math.Log(last.Size/before.Size)
		// Noise between two close sizes makes a wild exponent, so growth past a square is believed only as far as it was seen.
		growth = min(math.Pow(step, exponent), max(step*step, seen*seen))
		if exponent > 2*tuning.Settled {
			most = max(most, math.Pow(seen, (size-last.Size)/(last.Size-before.Size)))
		}
	}
	return last.Seconds * growth, last.Seconds * max(most, growth)
}
