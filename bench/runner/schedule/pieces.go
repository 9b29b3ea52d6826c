package schedule

import "math"

// A call of seconds meets many speeds of a shared machine, and a quick sample after it only one. Their ratio is then
// as noisy as the quick side, and each round to make up for that costs another slow call. So the quick side's sample
// is taken in pieces, as many before the slow call as after it, and is their mean.

// cuts has the number of pieces for each class that is cut.
type cuts map[int]int

func (c cuts) piecesOf(st *step) int { return max(c[st.Class], 1) }

// cutsOf says how a round with these members takes its samples.
//
// With equal noise on both sides, a ratio narrows fastest if each is measured as often as 1/√(its cost).
// Close rivals are cut alike, so that they still meet the same noise.
func (g *group) cutsOf(members []*step) cuts {
	seconds, pieces := map[int]float64{}, cuts{}
	isMember := map[*step]bool{}
	for _, st := range members {
		seconds[st.Class], isMember[st] = seconds[st.Class]+st.Seconds(), true
	}
	for _, m := range g.mentions() {
		if quick := m.leader.Class; m.isQuoted && isMember[m.leader] && isMember[m.rival] {
			eachSide := int(math.Sqrt(m.rival.Seconds()/seconds[quick]) / 2)
			pieces[quick] = max(pieces[quick], 2*min(eachSide, Tuning.MostOnEachSide))
		}
	}
	return pieces
}

// Sweep is one pass over some of a round's parts.
type Sweep struct {
	Round
	// Places are those of its parts in the whole round.
	Places []int
}

// Sweeps are the passes in which a round is run. The one in the middle has the parts that are not cut into pieces.
func (r Round) Sweeps() (sweeps []Sweep) {
	for offset := -Tuning.MostOnEachSide; offset <= Tuning.MostOnEachSide; offset++ {
		sweep := Sweep{Round: r}
		sweep.Parts = nil
		for place, part := range r.Parts {
			if eachSide := part.pieces / 2; (offset == 0) == (eachSide == 0) && max(offset, -offset) <= eachSide {
				sweep.Parts, sweep.Places = append(sweep.Parts, part), append(sweep.Places, place)
			}
		}
		if len(sweep.Parts) > 0 {
			// Steps of the golden ratio spread any number of heaps evenly between two collections.
			_, sweep.Phase = math.Modf(r.Phase + float64(len(sweeps))*math.Phi)
			sweeps = append(sweeps, sweep)
		}
	}
	return sweeps
}
