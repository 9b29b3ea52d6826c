// Package schedule decides which round comes next. It has no clock and starts no process:
// its answer is a plain function of the plan, the samples so far, and the time left.
//
// A round takes one sample of each of some cases of one group. Rounds are handed out for three reasons:
//
//  1. Filling: every case gets the six samples that an interval needs, or is given up.
//  2. Checking: a case takes a long run, which meets the costs that are too rare for a sample.
//  3. Sharpening: time goes where it removes the most doubt a second, until every comparison is settled.
//
// Checking comes before sharpening if it leaves half of the time, and after it otherwise.
// [Schedule.Review] then corrects the plan where the samples turn out not to be what a long run gives.
package schedule

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"puzzlebench/bench/results"
	"puzzlebench/bench/stats"
)

// Round is some cases of one group, to be sampled together and in this order.
type Round struct {
	// Number is unique in the run, so samples with the same number ran side by side.
	Number int
	// Layout counts from 1, and is 0 if there is only one.
	Layout  int
	Purpose Purpose
	// Level is the number of samples that its poorest case has.
	Level int
	// Phase is how far from one collection to the next its heaps start, from 0 to 1.
	Phase float64
	Parts []Part

	group *group
}

// Purpose is why a round is wanted.
type Purpose int

// The purposes.
const (
	Filling Purpose = iota
	Checking
	Sharpening
)

// Part is one process of a round.
type Part struct {
	*results.Step
	// Twin is set for the control's second measurement.
	Twin bool
	// Count and Warmup are this round's own.
	Count, Warmup int
	// OnTrial is set while it is not known whether the case's turns are long enough.
	OnTrial bool

	step *step
}

// Result is what a part gave: the seconds and bytes of a call, or its end.
type Result struct {
	Time, Bytes float64
	// Cold is set if its turns were slower than an unbroken stretch.
	Cold  bool
	Ended bool
}

// Settings are what the user asked of a run.
type Settings struct {
	results.Settings
	// Limit is the greatest ratio of times that a gate lets through, or 0 if there is no gate.
	Limit float64
}

// Schedule is a plan and how far it has come.
type Schedule struct {
	settings Settings
	rule     stats.Rule
	groups   []*group
	rounds   int
	// The cost of a quick case is mostly that of its process, so its plan errs otherwise than a slow one's.
	quick, slow tally
}

// tally is the seconds that some samples should have taken, and did.
type tally struct{ planned, took float64 }

// pace is how much longer than planned they take. The first second is taken on trust.
func (t tally) pace() float64 { return (t.took + 1) / (t.planned + 1) }

func (s *Schedule) tallyOf(st *step) *tally {
	if st.isQuick() {
		return &s.quick
	}
	return &s.slow
}

type group struct {
	*results.PlannedGroup
	index int
	steps []*step
	// options are the rounds that it could run next, as of its latest.
	options []option
}

type step struct {
	*results.Step
	// cell has its times, its bytes and its control.
	cell  *results.Cell
	times *results.Samples
	ended bool
	// chills counts the samples that were cold, and doubted is set once it has a caution from a review.
	chills  int
	doubted bool
}

func (s *step) count() int { return len(s.times.Values) }

// New takes up a plan from what has been recorded of it.
func New(plan *results.Plan, settings Settings, recorded *results.File) *Schedule {
	s := &Schedule{settings: settings, rounds: recorded.Rounds}
	s.rule = stats.Rule{
		Within:       cmp.Or(settings.Within/100, stats.DefaultWithin),
		NeedsLongRun: settings.Benchtime == "",
	}
	cells := map[results.Key]*results.Cell{}
	for _, cell := range recorded.Cells {
		cells[results.KeyOf(cell)] = cell
	}
	for _, i := range rand.New(rand.NewPCG(settings.Seed, 0)).Perm(len(plan.Groups)) {
		g := &group{PlannedGroup: plan.Groups[i], index: i}
		for _, planned := range g.Steps {
			g.steps = append(g.steps, takeUp(planned, cmp.Or(cells[planned.Key], &results.Cell{})))
		}
		if len(g.steps) > 0 && g.steps[0].Build != "" { // its verdicts will be corrected for the whole table
			s.rule.Family += len(g.steps) - 1
		}
		s.groups = append(s.groups, g)
	}
	for _, g := range s.groups {
		s.assess(g)
	}
	return s
}

func takeUp(planned *results.Step, cell *results.Cell) *step {
	st := &step{Step: planned, cell: cell, ended: cell.Outcome.Kind != "", doubted: len(cell.Cautions) > 0}
	if cell.Unit(results.TimeUnit) == nil && len(cell.Samples) > 0 { // a benchmark may suppress its time
		st.times = cell.Samples[0]
	} else {
		st.times = cell.Ensure(results.TimeUnit)
	}
	return st
}

// Next returns the round to run with so many seconds left, or false if the run is over.
func (s *Schedule) Next(left float64) (Round, bool) {
	var options []*option
	var urgent, all float64
	for _, g := range s.groups {
		for i := range g.options {
			o := &g.options[i]
			if o.purpose == Filling || o.seconds*s.quick.pace() <= left {
				options = append(options, o)
			}
			if o.purpose == Checking {
				all += o.seconds
			}
			if o.urgent {
				urgent += o.seconds
			}
		}
	}
	if len(options) == 0 {
		return Round{}, false
	}
	rank := func(o *option) []float64 {
		switch early := left / 2 / s.quick.pace(); {
		case o.purpose == Filling: // level by level, so that every group's samples are spread over the run
			return []float64{0, float64(o.level)}
		case o.purpose == Sharpening:
			return []float64{2, -o.gain}
		case all <= early || o.urgent && urgent <= early:
			return []float64{1, -o.gain}
		default:
			return []float64{3, -o.gain}
		}
	}
	return s.round(slices.MinFunc(options, func(a, b *option) int { return slices.Compare(rank(a), rank(b)) })), true
}

func (s *Schedule) round(o *option) Round {
	r := Round{Number: s.rounds + 1, Level: o.level, Purpose: o.purpose, group: o.group}
	if s.settings.Layouts > 1 {
		r.Layout = layoutAt(o.level, s.settings.Layouts)
	}
	// A cost with a period must not fall inside or outside every sample alike, so lengths and warm-ups vary.
	random := rand.New(rand.NewPCG(s.settings.Seed, uint64(r.Number)))
	length, warmth := 0.7+0.6*random.Float64(), 0.75+0.5*random.Float64()
	r.Phase = random.Float64()
	for _, st := range o.members {
		part := Part{Step: st.Step, Count: st.Iterations, Warmup: st.Warmups, step: st}
		if !st.Fixed {
			part.Count = max(int(math.Round(float64(st.Iterations)*length)), 1)
			part.Warmup = int(math.Round(float64(st.Warmups) * warmth))
		}
		if o.purpose == Checking {
			part.Count = st.longCount()
		}
		part.OnTrial = o.purpose != Checking && st.isOnTrial()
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

// layoutAt visits every layout once, and from then on only the aligned ones, which give the ratios.
func layoutAt(level, layouts int) int {
	if level < layouts {
		return level + 1
	}
	var aligned []int
	for layout := 1; layout <= layouts; layout++ {
		if results.IsAligned(layout) {
			aligned = append(aligned, layout)
		}
	}
	return aligned[(level-layouts)%len(aligned)]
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

// IsLong reports whether a part's sample is also a long run.
func (r Round) IsLong(p Part) bool { return !p.Twin && (r.Purpose == Checking || p.step.isLong()) }

// Record takes the results of a round, in the order of its parts, and how many seconds it took.
func (s *Schedule) Record(r Round, taken []Result, took float64) {
	s.rounds = r.Number
	planned := 0.0
	for _, part := range r.Parts {
		planned += part.Seconds()
	}
	for i, part := range r.Parts {
		st, result := part.step, taken[i]
		if t := s.tallyOf(st); r.Purpose != Checking && planned > 0 {
			t.planned, t.took = t.planned+st.Seconds(), t.took+took*st.Seconds()/planned
		}
		bytes := st.cell.Ensure(bytesUnit)
		switch {
		case result.Ended:
			st.ended = true
		case result.Time == 0: // a long run that was given up
		case part.Twin:
			st.cell.Control.Add(result.Time, r.Number, r.Layout)
		case r.Purpose != Checking:
			st.times.Add(result.Time, r.Number, r.Layout)
			bytes.Add(result.Bytes, r.Number, r.Layout)
			if result.Cold {
				st.chills++
			}
		}
		if r.IsLong(part) && result.Time > 0 {
			st.times.AddLong(result.Time, r.Number)
			bytes.AddLong(result.Bytes, r.Number)
		}
	}
	s.assess(r.group)
}

const bytesUnit = "B/op"

// Needed is the seconds that filling still takes.
func (s *Schedule) Needed() (seconds float64) {
	for _, g := range s.groups {
		for _, st := range g.steps {
			seconds += st.owing() * s.tallyOf(st).pace()
		}
	}
	return seconds
}

// owing is the planned seconds of the samples that a step still lacks.
func (s *step) owing() float64 {
	if s.ended {
		return 0
	}
	return s.roundSeconds() * float64(max(s.Rounds-s.count(), 0))
}

func (s *step) roundSeconds() float64 {
	if s.Control {
		return 2 * s.Seconds()
	}
	return s.Seconds()
}
