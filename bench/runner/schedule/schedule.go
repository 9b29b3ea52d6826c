// Package schedule decides which round comes next. It has no clock and starts no process:
// its answer is a plain function of the plan, the samples so far, and the time left.
//
// A round gives each case of one group a fresh process, and has them take turns.
// Rounds are handed out for three reasons, in this order of right:
//
//  1. Owed: the plan gives a step so many rounds whatever they cost.
//  2. Filling: every step should have the samples that an interval needs, and the steps in focus more while they are blurred.
//  3. Sharpening: what time is left goes where it removes the most doubt a second,
//     until every comparison is settled.
package schedule

import (
	"cmp"
	"math/rand/v2"
	"reflect"
	"slices"
	"time"

	"puzzlebench/bench/results"
	"puzzlebench/bench/stats"
)

// Round is some steps of one group, to be run together.
type Round struct {
	// Number is unique in the run, so samples with the same number ran side by side.
	Number int
	// Layout counts from 1, and is 0 if there is only one.
	Layout int
	Steps  []results.Step
	// Level is the number of samples that its poorest step has, and Sharpening says that this is already enough.
	Level      int
	Sharpening bool

	group   *group
	members []*step
}

// Result is what a step gave in a round: a time in seconds, or its end.
type Result struct {
	Time float64
	// Steady is zero if it has none.
	Steady results.Steady
	Ended  bool
}

// Schedule is a plan and how far it has come.
type Schedule struct {
	settings results.Settings
	rule     stats.Rule
	groups   []*group
	rounds   int
}

type group struct {
	results.PlannedGroup
	index int
	steps []*step
	// pace is the real time of its latest round over the planned time.
	pace float64
	// options are the rounds that it could run next, as of its latest.
	options []option
}

type step struct {
	results.Step
	times results.Samples
	ended bool
	// favoured is set inside the headline groups, and aside outside them in a plan that has any.
	// Neither is set in a comparison of builds, where every case is a question that the user asked.
	favoured, aside bool
}

func (s *step) count() int { return len(s.times.Values) }

// New takes up a plan from what has been recorded of it.
func New(plan *results.Plan, settings results.Settings, recorded *results.File) *Schedule {
	s := &Schedule{settings: settings, rule: stats.Rule{Within: cmp.Or(settings.Within/100, stats.DefaultWithin)}}
	cells := map[results.Key]*results.Cell{}
	for _, cell := range recorded.Cells {
		cells[results.KeyOf(cell)] = cell
	}
	headlines := slices.ContainsFunc(plan.Groups, func(g results.PlannedGroup) bool { return g.Headline })
	for _, i := range rand.New(rand.NewPCG(settings.Seed, 0)).Perm(len(plan.Groups)) {
		g := &group{PlannedGroup: plan.Groups[i], index: i, pace: 1}
		for _, planned := range g.Steps {
			st := s.takeUp(planned, cells[results.StepKey(planned)])
			if headlines && planned.Build == "" {
				st.favoured, st.aside = g.Headline, !g.Headline
			}
			g.steps = append(g.steps, st)
		}
		if len(g.steps) > 0 && g.steps[0].Build != "" { // its verdicts will be corrected for the whole table
			s.rule.Family += len(g.steps) - 2
		}
		s.groups = append(s.groups, g)
	}
	for _, g := range s.groups {
		s.assess(g)
	}
	return s
}

func (s *Schedule) takeUp(planned results.Step, cell *results.Cell) *step {
	st := &step{Step: planned}
	if cell == nil {
		return st
	}
	st.ended = cell.Outcome.Kind != ""
	samples := cell.Samples
	if planned.Control {
		samples = append([]*results.Samples{&cell.Control}, cell.OtherControls...)
	}
	// Time comes first if there is any; a benchmark may suppress it.
	if i := slices.IndexFunc(samples, func(u *results.Samples) bool { return len(u.Rounds) > 0 }); i >= 0 {
		st.times = *samples[i]
		s.rounds = max(s.rounds, slices.Max(st.times.Rounds))
	}
	return st
}

// Next returns the round to run with so much time left, or false if the run is over.
func (s *Schedule) Next(left time.Duration) (Round, bool) {
	reserved := s.reserved()
	var best *option
	for _, g := range s.groups {
		for i := range g.options {
			o := &g.options[i]
			if s.affords(o, left.Seconds()-reserved[o]) && (best == nil || o.before(best)) {
				best = o
			}
		}
	}
	if best == nil {
		return Round{}, false
	}
	return s.round(best), true
}

// affords reports whether an option may run with so many seconds free.
//
// Five samples give no interval, so a run passes its budget by a little if that finishes a group.
// Slow cases are not worth it, and layouts are always more than an interval needs.
func (s *Schedule) affords(o *option, free float64) bool {
	const overrun = 0.05
	if o.claim == owed || o.seconds <= free {
		return true
	}
	return o.claim <= filling && s.settings.Layouts <= 1 && o.toFinish <= free+overrun*s.settings.BudgetSeconds
}

// reserved is, for each option, the time that those with a better right still need.
//
// Five samples give no interval, so within one claim the groups that are cheapest to finish have the better right.
// A short budget then finishes most groups, instead of leaving all of them just short. Layouts are another matter:
// a group needs far fewer than all of them for a verdict.
func (s *Schedule) reserved() map[*option]float64 {
	// Rounds vary in length. What is not used goes to the others at the end.
	const margin = 1.3
	var options []*option
	for _, g := range s.groups {
		for i := range g.options {
			options = append(options, &g.options[i])
		}
	}
	slices.SortStableFunc(options, func(a, b *option) int {
		return cmp.Or(cmp.Compare(a.claim, b.claim), cmp.Compare(a.toFinish, b.toFinish))
	})
	reserved := make(map[*option]float64, len(options))
	var ahead, stronger float64
	for i, o := range options {
		if i > 0 && o.claim != options[i-1].claim {
			stronger = ahead
		}
		reserved[o] = ahead
		if s.settings.Layouts > 1 {
			reserved[o] = stronger
		}
		ahead += margin * o.toFinish
	}
	return reserved
}

func (s *Schedule) round(o *option) Round {
	r := Round{Number: s.rounds + 1, Level: o.level, Sharpening: o.claim == sharpening, group: o.group}
	if s.settings.Layouts > 1 {
		r.Layout = o.level%s.settings.Layouts + 1
	}
	shuffled := slices.Clone(o.members)
	rand.New(rand.NewPCG(^s.settings.Seed, uint64(o.group.index))).Shuffle(len(shuffled), reflect.Swapper(shuffled))
	r.members = balance(shuffled, o.level)
	for _, member := range r.members {
		r.Steps = append(r.Steps, member.Step)
	}
	return r
}

// Record takes the results of a round, in the order of its steps, and how long it took.
func (s *Schedule) Record(r Round, taken []Result, took time.Duration) {
	s.rounds = r.Number
	r.group.pace = took.Seconds() / max(plannedSeconds(r.members), 1e-6)
	for i, member := range r.members {
		if taken[i].Ended {
			for _, twin := range r.group.steps {
				twin.ended = twin.ended || results.StepKey(twin.Step) == results.StepKey(member.Step)
			}
			continue
		}
		times := &member.times
		times.Values, times.Rounds = append(times.Values, taken[i].Time), append(times.Rounds, r.Number)
		if taken[i].Steady.Seconds > 0 {
			results.AddSteady(times, r.Number, taken[i].Steady)
		}
		if r.Layout > 0 {
			times.Layouts = append(times.Layouts, r.Layout)
		}
	}
	s.assess(r.group)
}

// Needed is the time that the owed and filling rounds still take, and whether any comparison is unsettled beyond them.
func (s *Schedule) Needed() (needed time.Duration, doubts bool) {
	for _, g := range s.groups {
		for _, o := range g.options {
			needed += time.Duration(o.toFinish * float64(time.Second))
			doubts = doubts || s.settings.Rounds == 0
		}
	}
	return needed, doubts
}

func plannedSeconds(steps []*step) (total float64) {
	for _, s := range steps {
		total += s.Seconds
	}
	return total
}
