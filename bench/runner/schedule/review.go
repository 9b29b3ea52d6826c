package schedule

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/dustin/go-humanize"

	"puzzlebench/bench/results"
	"puzzlebench/bench/stats"
)

// Revision is a change of plan.
type Revision struct {
	// Superseded are the cases whose samples so far no longer count. Their steps may have changed.
	Superseded []results.Key
	// Dropped are those of them that will get no others.
	Dropped  []results.Key
	Cautions map[results.Key]results.Caution
}

// Review holds the samples of a round's group against what else is known of it.
func (s *Schedule) Review(r Round, spare Spare) Revision {
	g, left, revision := r.group, spare.ForOthers, Revision{}
	for _, st := range g.liveOnAnyCores() {
		if why := st.overruled(); why != "" {
			g.unpause(st, why, &revision)
		}
	}
	for _, st := range g.live() {
		if st.count() >= st.Rounds && st.isAsQuickAsEmpty() {
			const text = "is as quick as an empty loop, so its time says nothing of the work; " +
				"if the compiler has dropped that, keep the result or use b.Loop"
			revision.caution(st, results.EmptyLoop, text)
		}
	}
	if disputed := s.disputed(g); len(disputed) > 0 {
		allowed := left
		if slices.ContainsFunc(disputed, g.isNamedLeader) {
			allowed = spare.ForRatios
		}
		s.lengthenSamples(g, disputed, allowed, &revision)
		s.assessAll() // their other sizes are now suspect
	}
	// A case's first sample is its dearest, so the pace is not believed until all have one, or half the time is gone.
	if r.Level > 0 || left < s.settings.BudgetSeconds/2 {
		s.shed(left, &revision)
	}
	s.assess(g)
	return revision
}

// isAsQuickAsEmpty goes by a benchmark's quickest run, since a dropped call shows in any.
// A problem's results are kept, and its inputs differ from round to round, so there it goes by the median.
func (s *step) isAsQuickAsEmpty() bool {
	seconds := min(slices.Min(s.times.Values), s.Pilot.Timed)
	if s.Pilot.Inputs > 0 {
		seconds = stats.Median(s.times.Values)
	}
	return seconds < Tuning.Empty*s.Pilot.Empty
}

// Outgrew takes note that a part's long run passed its time or memory. It keeps the count that it has from now on.
func (s *Schedule) Outgrew(p Part) Revision {
	var revision Revision
	p.Fixed = true
	revision.caution(p.step, results.Unchecked, "outgrew its time or memory in a long run, so it has a rare or "+
		"growing cost that its samples miss; --benchtime 2s takes longer ones")
	return revision
}

func (v *Revision) restart(steps []*step, change func(*step)) {
	for _, st := range steps {
		change(st)
		for _, samples := range append(st.cell.Samples, &st.cell.Control) {
			samples.Values, samples.Rounds, samples.Layouts = nil, nil, nil
		}
		v.Superseded = append(v.Superseded, st.Key)
	}
}

func (v *Revision) caution(st *step, kind results.CautionKind, text string) {
	if results.HasCaution(st.cell, kind) {
		return
	}
	if v.Cautions == nil {
		v.Cautions = map[results.Key]results.Caution{}
	}
	v.Cautions[st.Key] = results.Caution{Kind: kind, Text: text}
	st.cell.Cautions = append(st.cell.Cautions, v.Cautions[st.Key])
}

// classOf returns some steps and their close rivals.
func (g *group) classOf(members ...*step) []*step {
	return keep(g.liveOnAnyCores(), func(st *step) bool {
		return slices.ContainsFunc(members, func(member *step) bool { return member.Class == st.Class })
	})
}

func (s *Schedule) isLevelDisputed(st *step) bool {
	return s.settings.Rounds == 0 && !st.isLong() && len(st.cell.Cautions) == 0 && stats.LevelDisputed(st.times)
}

// hasOtherBytes reports whether a case's long runs allocate more than its samples, or fewer by more than stray bytes.
func (s *step) hasOtherBytes() bool {
	bytes := s.cell.Ensure(bytesUnit)
	if s.Pilot.Inputs > 0 && repeatsFirstSamples(bytes) {
		return false
	}
	excess := stats.Median(bytes.Values) - stats.LongMedian(bytes)
	return stats.LevelDisputed(bytes) && (excess < 0 || excess*float64(s.Iterations) > Tuning.StrayBytes)
}

// repeatsFirstSamples reports whether each long run gave what one of the first samples did. A problem's long runs have
// the inputs of those, and its bytes follow its inputs, so the other samples are no measure for them.
func repeatsFirstSamples(s *results.Samples) bool {
	first := s.Values[:min(len(s.Values), stats.MostLongRuns)]
	for _, long := range s.Long {
		isEqual := func(value float64) bool { return max(value, long) <= Tuning.Allocations*min(value, long) }
		if !slices.ContainsFunc(first, isEqual) {
			return false
		}
	}
	return true
}

// awaitsFreshSample reports whether a long run disagrees with samples that are all older. The machine may have
// changed its speed since, and the next sample would show that.
func (s *Schedule) awaitsFreshSample(st *step) bool {
	return s.isLevelDisputed(st) && slices.Max(st.times.Rounds) < slices.Max(slices.Collect(maps.Keys(st.times.Long)))
}

// disputed returns the cases whose long runs contradict their samples. One long time may be an accident.
func (s *Schedule) disputed(g *group) (steps []*step) {
	live := keep(g.live(), func(st *step) bool { return st.count() >= stats.FewestSamples && st.longRuns() > 0 })
	for _, st := range live {
		if st.longRuns() > 1 && s.isLevelDisputed(st) && !s.awaitsFreshSample(st) || st.hasOtherBytes() {
			steps = append(steps, st)
		}
	}
	for _, p := range s.pairsOf(s.rule, live) {
		if p.LongRuns() > 1 && p.Disputed() {
			steps = append(steps, p.a, p.base)
		}
	}
	return keep(steps, (*step).canBeLengthened)
}

// canBeLengthened is false once a sample is about a long run. A task's can be that while its pilot says otherwise.
func (s *step) canBeLengthened() bool {
	return !s.Fixed && !s.isLong() && 2*s.Iterations < s.longCount(false)
}

// lengthenSamples starts some cases again with whole runs that are longer by a factor, or says that there is no time to.
//
// The samples that they are owed cost fixed + factor × growing seconds, which must fit into what is spare.
func (s *Schedule) lengthenSamples(g *group, disputed []*step, left float64, revision *Revision) {
	members := keep(g.classOf(disputed...), func(st *step) bool { return !st.Fixed })
	shortest, fixed, growing := math.Inf(1), 0.0, 0.0
	for _, st := range members {
		all := float64(st.Rounds) * st.roundSeconds() * s.tallyOf(st).pace()
		share := st.Length() / st.Seconds()
		shortest, fixed, growing = min(shortest, st.Length()), fixed+all*(1-share), growing+all*share
	}
	affordable := ((left-s.Needed())/Tuning.Margin - fixed) / growing
	enough := Tuning.LongRun / shortest
	if factor := min(Tuning.Growth*Tuning.Growth, enough, affordable); factor >= min(Tuning.Growth, enough) {
		revision.restart(members, func(st *step) {
			longest := float64(max(st.longCount(false), st.Iterations))
			st.Iterations = int(min(math.Ceil(float64(st.Iterations)*factor), longest))
			if st.Way == results.Paused {
				st.Way, st.Why = results.Whole, results.LongRunDisagreed
			}
		})
		return
	}
	for _, st := range disputed {
		revision.caution(st, results.Unchecked, fmt.Sprintf(
			"may not be what go test gives: long runs, at %s and %.0f B a call, disagree with its samples or those of "+
				"a rival; raise --budget for longer samples",
			humanize.SIWithDigits(stats.LongMedian(st.times), 1, "s"), stats.LongMedian(st.cell.Ensure(bytesUnit))))
	}
}

// shed gives up the slowest cases if the machine has become too slow for all to get their samples.
func (s *Schedule) shed(left float64, revision *Revision) {
	// The allowance grows as the run goes on, so that what must go does so early, before much was spent on it.
	overrun := max(Tuning.Overrun*(s.settings.BudgetSeconds-left), Tuning.LeastOverrun)
	allowed := max(left+overrun, Tuning.LeastOverrun/2)
	for s.settings.Rounds == 0 && s.Needed() > allowed {
		slowest, owner := s.slowest()
		if slowest == nil {
			return
		}
		dropped := []*step{slowest}
		if owner.comparesBuilds() { // one side alone compares nothing
			dropped = owner.live()
		}
		revision.restart(dropped, func(st *step) {
			st.ended, revision.Dropped = true, append(revision.Dropped, st.Key)
		})
		s.assess(owner)
	}
}

// slowest returns the step with the slowest call, of those that may be given up. A curve loses only its end.
func (s *Schedule) slowest() (slowest *step, owner *group) {
	for _, g := range s.groups {
		for _, st := range g.steps {
			// One that has most of its samples would save little, and many would have to go.
			mayGo := st.owing() > 0 && 2*st.count() <= st.Rounds && !st.Keep && s.endsItsCurve(st)
			if mayGo && (slowest == nil || st.Pilot.Call > slowest.Pilot.Call) {
				slowest, owner = st, g
			}
		}
	}
	return slowest, owner
}
