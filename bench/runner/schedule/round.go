package schedule

import (
	"math"
	"math/rand/v2"
	"slices"

	"puzzlebench/bench/results"
	"puzzlebench/bench/stats"
)

// Round is some cases of one group, to be run together and in this order.
type Round struct {
	// Number is unique in the run, so samples with the same number ran side by side.
	Number int
	// Layout counts from 1, and is 0 if there is only one.
	Layout  int
	Purpose Purpose
	// Level is the number of such runs that its poorest case has had. Rounds of one level share a layout and inputs.
	Level int
	// Phase is how far from one collection to the next its heaps start, from 0 to 1.
	Phase float64
	Parts []Part
	// ForRatio is set if it narrows a ratio that a sentence quotes.
	ForRatio bool

	group *group
	// pausesLong is set if it is a long run that takes turns.
	pausesLong bool
	forLeader  bool
}

// Purpose is why a round is wanted.
type Purpose int

// The purposes, as the package's comment explains them.
const (
	Refereeing Purpose = iota
	Filling
	Checking
	Sharpening
)

// isOwed reports whether a round is run even if no time is left.
func (p Purpose) isOwed() bool { return p == Refereeing || p == Filling }

// Part is one sample of a round.
type Part struct {
	*results.Step
	// Twin is set for the control's second measurement.
	Twin bool
	// Count and Warmup are this round's own.
	Count, Warmup int
	// Timed is the seconds of an iteration, by which a whole run is given its count as a duration.
	Timed float64

	step *step
	// pieces is how many processes its sample is made of.
	pieces int
}

// Seconds is what one such process should cost.
func (p Part) Seconds() float64 { return p.Pilot.Start + float64(p.Warmup+p.Count)*p.Pilot.Call }

func (p Part) allSeconds() float64 { return float64(p.pieces) * p.Seconds() }

// Pauses reports whether a part takes turns with its close rivals.
func (r Round) Pauses(p Part) bool {
	return p.Way == results.Paused && (r.Purpose == Filling || r.Purpose == Sharpening || r.pausesLong)
}

// IsLong reports whether a part is a whole long run, as a slow case's every sample is.
func (r Round) IsLong(p Part) bool {
	return !r.Pauses(p) && (r.Purpose == Checking || !p.Twin && p.Way == results.Whole && p.step.isLong())
}

func (s *Schedule) round(o *option) Round {
	r := Round{Number: s.rounds + 1, Level: o.level, Purpose: o.purpose, group: o.group, pausesLong: o.paused}
	r.ForRatio, r.forLeader = o.claim == ofRatio, o.forLeader
	if s.settings.Layouts > 1 {
		r.Layout = layoutAt(o.level, s.settings.Layouts, o.farApart)
	}
	// A cost with a period must not fall inside or outside every sample alike, so lengths and warm-ups vary.
	random := rand.New(rand.NewPCG(s.settings.Seed, uint64(r.Number)))
	vary := func() float64 { return 1 + Tuning.Jitter*(2*random.Float64()-1) }
	length, warmth := vary(), vary()
	r.Phase = random.Float64()
	for _, st := range o.members {
		part := Part{Step: st.Step, Count: st.Iterations, Warmup: st.Warmups, Timed: st.Pilot.Timed, step: st}
		part.pieces = o.cuts.piecesOf(st)
		if !st.Fixed {
			pool := max(st.Pilot.Inputs, 1) // a task takes whole passes
			passes := math.Round(min(float64(st.Iterations)*length, MostIterations) / float64(pool))
			part.Count = pool * max(int(passes), 1)
			part.Warmup = int(math.Round(float64(st.Warmups) * warmth))
		}
		switch {
		case o.purpose == Checking:
			part.Count = st.longCount(o.paused)
		case !r.Pauses(part) && !st.isLong():
			part.Timed = st.quickest()
			call := st.Pilot.Call * part.Timed / st.Pilot.Timed
			part.Count = max(part.Count, int(length*st.LeastWhole/call))
			// A young runtime hands large blocks back to the system for about half as long, and calls must take them again.
			part.Warmup = max(part.Warmup, int(warmth*st.LeastWhole/2/call))
		}
		r.Parts = append(r.Parts, part)
		if st.Control && o.controlled {
			part.Twin = true
			r.Parts = append(r.Parts, part)
		}
	}
	order := rand.New(rand.NewPCG(^s.settings.Seed, uint64(o.group.index)))
	order.Shuffle(len(r.Parts), func(i, j int) { r.Parts[i], r.Parts[j] = r.Parts[j], r.Parts[i] })
	r.Parts = balance(r.Parts, o.level)
	return r
}

// quickest is the seconds of an iteration at the machine's full speed. If each rival went by its own pilot, one
// that met a slow moment there would get more iterations in every round, and a smaller share of what is paid once.
func (s *step) quickest() float64 {
	seconds := slices.Min(append([]float64{s.Pilot.Timed}, s.times.Values...))
	return max(seconds, s.Pilot.Timed/Tuning.Near) // a benchmark may report any time that it likes
}

// longCount is the iterations of a long run. The driver is given the count itself, so there
// it goes by the samples where they tell more than the pilot, which may have met a slow moment.
func (s *step) longCount(paused bool) int {
	call := s.Pilot.Call
	switch median := stats.Median(s.times.Values); {
	case s.Pilot.Inputs > 0 && median > 0: // a task's time is the driver's own, so it can be believed however small
		call = median + max(s.Pilot.Call-s.Pilot.Timed, 0)
	case paused && median < call && median > call/Tuning.Near:
		call = median
	}
	return int(min(math.Ceil(Tuning.LongRun/call), MostIterations))
}

// layoutAt visits every layout twice, since luck must show twice to be believed. From then on, and for cases that are
// farther apart than luck could make them, it visits only the aligned ones, which give the ratios.
func layoutAt(level, layouts int, farApart bool) int {
	if level < 2*layouts && !farApart {
		return level%layouts + 1
	}
	var aligned []int
	for layout := 1; layout <= layouts; layout++ {
		if results.IsAligned(layout) {
			aligned = append(aligned, layout)
		}
	}
	return aligned[level%len(aligned)]
}

// balance returns a row of a Williams design: over n rounds, each of n parts takes
// every position once, and its predecessor keeps changing.
func balance(parts []Part, round int) []Part {
	n := len(parts)
	row := make([]Part, n)
	for i := range row {
		offset := (i + 1) / 2
		if i%2 == 0 {
			offset = n - offset
		}
		row[i] = parts[(offset+round)%n]
	}
	if n%2 == 1 && round/n%2 == 1 {
		slices.Reverse(row)
	}
	return row
}
