package harness

import (
	"math"
	"slices"
)

// WideSpread is the spread above which the inputs' costs have a tail, which the median of short pools would leave out.
const WideSpread = 2

// measureSpreads finds how unevenly the inputs cost, which says how many a pool needs. Queries have long pools anyway.
// It comes after all answers have been judged, since it makes some calls again.
func (c *checker) measureSpreads() {
	const fewestInputs = 8
	for _, l := range c.lanes {
		if len(l.times) >= fewestInputs && l.Fault == nil && c.found.Refusal == nil && !c.hasQueries() {
			l.Spread = spreadOf(c.confirmedTimes(l))
		}
		if l.Spread > WideSpread {
			l.Spread = spreadOf(c.followTail(l))
		}
	}
}

// followTail times a lane alone on further inputs, and returns all its confirmed times.
// One dear input uses up a check's time, and the few before it do not tell how rare it is.
func (c *checker) followTail(l *lane) []float64 {
	const mostSeconds = 0.3
	for index, spent := slices.Max(l.answered)+1, 0.0; index < c.Inputs && spent < mostSeconds; index++ {
		spent += c.seconds(func() {
			remake := func() { c.makeInput(index) }
			if remake(); refusalOf(l.Limit) == "" {
				_, seconds := c.call(l, c.newTrial(remake, nil))
				l.noteTime(index, seconds)
			}
		})
	}
	return c.confirmedTimes(l)
}

// confirmedTimes are those of a lane's calls. One that stands out is repeated, since a dear input is dear
// every time, and a collection, a cold cache or a busy machine is not.
func (c *checker) confirmedTimes(l *lane) []float64 {
	// A call is taken to last grain more, so that what the clock and the cache do to a tiny one makes no spread.
	const grain, standsOut, repeats = 1e-6, 4, 3
	sorted := slices.Clone(l.times)
	slices.Sort(sorted)
	usual := standsOut * (sorted[len(sorted)/2] + grain)
	var times []float64
	for i, seconds := range l.times {
		remake := func() { c.makeInput(l.answered[i]) }
		for n := 0; n < repeats && seconds > usual; n++ {
			remake()
			_, again := c.call(l, c.newTrial(remake, nil))
			seconds = min(seconds, again)
		}
		times = append(times, seconds+grain)
	}
	return times
}

func spreadOf(times []float64) float64 {
	sum, squares, n := 0.0, 0.0, float64(len(times))
	for _, seconds := range times {
		sum, squares = sum+seconds, squares+seconds*seconds
	}
	return math.Sqrt(max(n*squares/(sum*sum)-1, 0))
}
