// Package schedule decides which round comes next. It has no clock and starts no process:
// its answer is a plain function of the plan, the samples so far, and the time left.
//
// A round runs each of some cases of one group once. Rounds are handed out for four purposes, in this order:
//
//  1. Refereeing: a paused case runs whole, until it is known whether the two ways agree.
//  2. Filling: every case gets the six samples that an interval needs, or is given up.
//  3. Checking: a case takes a long run, which meets the costs that are too rare for a sample.
//  4. Sharpening: time goes where it removes the most doubt a second, until every comparison is settled.
//
// Package stats says what each comparison lacks, by the rule that the report judges it with. Those that a sentence
// quotes are served before the others. [Schedule.Review] corrects the plan where the samples turn out not to be what
// go test gives.
package schedule

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"puzzlebench/bench/results"
	"puzzlebench/bench/stats"
)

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
	// curves are the groups' steps again, by the number of their curve.
	curves map[int][]*step
	// forLeaders is the seconds in which leaders' long runs still go before sharpening.
	forLeaders float64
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
	// rankings are those of its quotes, as of the same round.
	rankings [][]*step
}

// step is a planned case, and what has been measured of it.
type step struct {
	*results.Step
	cell  *results.Cell
	times *results.Samples
	ended bool
	// oneCore is the same case with GOMAXPROCS=1, if the plan allows for that.
	oneCore *step
}

func (s *step) count() int { return len(s.times.Values) }

func (s *step) isQuick() bool { return s.Length() < Tuning.SlowCall }

func (s *step) isLong() bool { return s.Length() >= Tuning.LongRun/2 }

func (g *group) live() []*step { return keep(g.steps, func(st *step) bool { return !st.ended }) }

// liveOnAnyCores adds their twins on one core.
func (g *group) liveOnAnyCores() []*step {
	steps := g.live()
	for _, st := range g.live() {
		if st.oneCore != nil && !st.oneCore.ended {
			steps = append(steps, st.oneCore)
		}
	}
	return steps
}

func keep(steps []*step, wanted func(*step) bool) []*step {
	return slices.DeleteFunc(slices.Clone(steps), func(s *step) bool { return !wanted(s) })
}

// New takes up a plan from what has been recorded of it.
func New(plan *results.Plan, settings Settings, recorded *results.File) *Schedule {
	s := &Schedule{settings: settings, rounds: recorded.Rounds, rule: stats.RuleOf(settings.Settings)}
	s.curves, s.forLeaders = map[int][]*step{}, Tuning.ForLeaders*settings.BudgetSeconds
	cells := map[results.Key]*results.Cell{}
	for _, cell := range recorded.Cells {
		cells[results.KeyOf(cell)] = cell
	}
	for _, i := range rand.New(rand.NewPCG(settings.Seed, 0)).Perm(len(plan.Groups)) {
		g := &group{PlannedGroup: plan.Groups[i], index: i}
		for _, planned := range g.Steps {
			st := takeUp(planned, cells)
			g.steps, s.curves[st.Curve] = append(g.steps, st), append(s.curves[st.Curve], st)
		}
		if g.comparesBuilds() { // its verdicts will be corrected for the whole table
			s.rule.Family += len(g.steps) - 1
		}
		s.groups = append(s.groups, g)
	}
	s.assessAll()
	return s
}

func (s *Schedule) assessAll() {
	for _, g := range s.groups {
		s.assess(g)
	}
}

// endsItsCurve reports whether no larger size of a step is still measured.
func (s *Schedule) endsItsCurve(st *step) bool {
	isLarger := func(other *step) bool { return !other.ended && other.Size > st.Size }
	return !slices.ContainsFunc(s.curves[st.Curve], isLarger)
}

func (g *group) comparesBuilds() bool { return g.steps[0].Build != "" }

func takeUp(planned *results.Step, cells map[results.Key]*results.Cell) *step {
	cell := cmp.Or(cells[planned.Key], &results.Cell{Name: planned.Name})
	st := &step{Step: planned, cell: cell, ended: cell.Outcome.Kind != "", times: cell.Ensure(results.TimeUnit)}
	if planned.OneCore != nil {
		twin := &results.Step{Key: planned.Key, Pilot: planned.Pilot, Sampling: *planned.OneCore}
		twin.Procs, twin.Class = 1, -1-planned.Class // its close rivals are the other twins
		planned.OneCore = &twin.Sampling             // so that its revisions are saved with the plan
		st.oneCore = takeUp(twin, cells)
		cell.OneCore = st.oneCore.cell
	}
	return st
}

// Spare is the seconds that there are beyond the samples that are owed.
type Spare struct {
	// ForRatios is for the quoted ratios that are too wide, and ForOthers for all else.
	ForRatios, ForOthers float64
}

// Next returns the round to run, or false if the run is over.
func (s *Schedule) Next(left Spare) (Round, bool) {
	spare := left.ForOthers / s.quick.pace()
	var options []*option
	longRuns := 0.0
	for _, g := range s.groups {
		for i, o := range g.options {
			allowed := spare
			if o.claim == ofRatio {
				allowed = left.ForRatios / s.quick.pace()
			}
			if o.purpose.isOwed() || o.seconds <= allowed {
				options = append(options, &g.options[i])
			}
			if o.purpose == Checking && !o.forLeader {
				longRuns += o.seconds
			}
		}
	}
	if len(options) == 0 {
		return Round{}, false
	}
	// A long run may overturn the samples, so all come before any sharpening if that leaves half of the time.
	checkFirst := longRuns <= spare/2
	best := slices.MinFunc(options, func(a, b *option) int {
		first, second := a.rank(checkFirst, s.forLeaders), b.rank(checkFirst, s.forLeaders)
		return slices.Compare(first[:], second[:])
	})
	return s.round(best), true
}

// Result is what a part of a round gave: the seconds, bytes and allocations of a call, or its end.
// It is zero for a long run that was given up.
type Result struct {
	Time, Bytes, Allocations float64
	Iterations               int
	Ended                    bool
}

const bytesUnit, allocationsUnit = "B/op", "allocs/op"

// Record takes the results of a round, in the order of its parts, and how many seconds it took.
func (s *Schedule) Record(r Round, taken []Result, took float64) {
	s.rounds = r.Number
	if r.forLeader {
		s.forLeaders -= took
	}
	planned := 0.0
	for _, part := range r.Parts {
		planned += part.allSeconds()
	}
	for i, part := range r.Parts {
		if t := s.tallyOf(part.step); r.Purpose != Checking {
			t.planned, t.took = t.planned+part.allSeconds(), t.took+took*part.allSeconds()/planned
		}
		part.step.ended = part.step.ended || taken[i].Ended
		if taken[i].Time > 0 {
			part.record(r, taken[i])
		}
	}
	s.assess(r.group)
}

func (p Part) record(r Round, result Result) {
	cell := p.step.cell
	if p.Twin {
		cell.Control.Add(result.Time, r.Number, r.Layout)
		return
	}
	values := map[string]float64{
		results.TimeUnit: result.Time, bytesUnit: result.Bytes, allocationsUnit: result.Allocations,
	}
	for unit, value := range values {
		samples := cell.Ensure(unit)
		switch r.Purpose {
		case Refereeing:
			samples.Referee = append(samples.Referee, value)
		case Filling, Sharpening:
			samples.Add(value, r.Number, r.Layout)
			cell.Iterations = result.Iterations
		case Checking:
			if r.Pauses(p) {
				samples.AddPausedLong(value, r.Number)
			}
		}
		if r.IsLong(p) {
			samples.AddLong(value, r.Number)
		}
	}
}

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
	seconds := s.roundSeconds() * float64(max(s.Rounds-s.count(), 0))
	if s.Way == results.Paused && seconds > 0 {
		seconds += s.Seconds() * float64(max(Tuning.FewestReferees-s.refereeRuns(), 0))
	}
	return seconds
}

func (s *step) roundSeconds() float64 {
	if s.Control {
		return 2 * s.Seconds()
	}
	return s.Seconds()
}
