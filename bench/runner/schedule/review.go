package schedule

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/dustin/go-humanize"

	"puzzlebench/bench/driver"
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

// Review holds the samples of a round's group against what else is known of it, with so many seconds left.
func (s *Schedule) Review(r Round, left float64) Revision {
	g, revision := r.group, Revision{Cautions: map[results.Key]results.Caution{}}
	for _, st := range g.live() {
		const toConfirm = 2
		if st.chills >= toConfirm {
			revision.restart(g.classOf(st), lengthenTurns)
		}
		if st.count() == st.Rounds && !st.doubted && slices.Min(st.times.Values) < Tuning.Empty*st.EmptySeconds {
			const text = "is as quick as an empty loop, so its time says nothing of the work; " +
				"if the compiler has dropped that, keep the result or use b.Loop"
			revision.caution(st, results.EmptyLoop, text)
		}
	}
	if disputed := s.disputed(g); len(disputed) > 0 {
		s.lengthenSamples(g, disputed, left, &revision)
	}
	// A case's first sample is its dearest, so the pace is not believed until all have one, or half the time is gone.
	if r.Level > 0 || left < s.settings.BudgetSeconds/2 {
		s.shed(left, &revision)
	}
	s.assess(g)
	return revision
}

// Unpause has some cases take whole runs from now on, as when they cannot be alive together.
func (s *Schedule) Unpause(r Round) {
	for _, st := range r.group.steps {
		if st.Way == string(driver.Paused) {
			st.Way = string(driver.Whole)
		}
	}
}

// Fix keeps a case to the count that it has, and spares it long runs.
func (s *Schedule) Fix(p Part) { p.Fixed, p.step.doubted = true, true }

func (v *Revision) restart(steps []*step, change func(*step)) {
	for _, st := range steps {
		change(st)
		for _, samples := range append(st.cell.Samples, &st.cell.Control) {
			samples.Values, samples.Rounds, samples.Layouts = nil, nil, nil
		}
		st.chills, v.Superseded = 0, append(v.Superseded, st.Key)
	}
}

func (v *Revision) caution(st *step, kind results.CautionKind, text string) {
	st.doubted, v.Cautions[st.Key] = true, results.Caution{Kind: kind, Text: text}
}

func (g *group) classOf(members ...*step) []*step {
	return keep(g.live(), func(st *step) bool {
		return slices.ContainsFunc(members, func(member *step) bool { return member.Class == st.Class })
	})
}

// isOnTrial is true for a paused case's first few samples. A call of several turns' length warms the cache by itself.
func (s *step) isOnTrial() bool {
	const trials, longestCall = 3, 5
	return s.Way == string(driver.Paused) && s.count() < trials && !s.Fixed && s.CallSeconds < longestCall*Tuning.Turn
}

// lengthenTurns tries turns of about a millisecond, and then none: still longer ones are hardly sharper than whole runs.
// Rivals that each write through a heap of their own share the cache for as long as they are alive together.
func lengthenTurns(st *step) {
	const growth = 8
	if st.Heap > 0 || st.TurnSeconds > growth*Tuning.Turn/Tuning.Near {
		st.Way = string(driver.Whole)
	}
	st.TurnSeconds *= growth
}

func (s *Schedule) isLevelDisputed(st *step) bool {
	return s.settings.Rounds == 0 && !st.isLong() && !st.doubted && stats.LevelDisputed(st.times)
}

// isTrifle reports whether all that a case's long runs dispute is some kilobytes that each run allocates once.
func (s *Schedule) isTrifle(st *step) bool {
	const byTheRuntime = 32 << 10
	bytes := st.cell.Ensure(bytesUnit)
	excess := stats.Median(bytes.Values) - longMedian(bytes)
	return stats.LevelDisputed(bytes) && !s.isLevelDisputed(st) && excess > 0 &&
		excess*float64(st.Iterations) < byTheRuntime
}

func longMedian(s *results.Samples) float64 { return stats.Median(slices.Collect(maps.Values(s.Long))) }

// awaitsFreshSample reports whether a long run disagrees with samples that are all older. The machine may have
// changed its speed since, and the next sample would show that.
func (s *Schedule) awaitsFreshSample(st *step) bool {
	return s.isLevelDisputed(st) && slices.Max(st.times.Rounds) < slices.Max(slices.Collect(maps.Keys(st.times.Long)))
}

// disputed returns the cases whose long runs contradict their samples. One long time may be an accident.
func (s *Schedule) disputed(g *group) (steps []*step) {
	const toConfirm = 2
	live := keep(g.live(), func(st *step) bool { return st.count() >= stats.FewestSamples })
	for _, st := range live {
		inTime := len(st.times.Long) >= toConfirm && s.isLevelDisputed(st) && !s.awaitsFreshSample(st)
		if inTime || stats.LevelDisputed(st.cell.Unit(bytesUnit)) {
			steps = append(steps, st)
		}
	}
	for _, p := range pairsOf(live) {
		if p.ratio.LongRuns() >= toConfirm && s.rule.Disputed(p.ratio) {
			steps = append(steps, p.a, p.b)
		}
	}
	return keep(steps, func(st *step) bool { return !st.isLong() && !st.Fixed })
}

// lengthenSamples starts some cases again with samples several times as long, or says that there is no time to.
func (s *Schedule) lengthenSamples(g *group, disputed []*step, left float64, revision *Revision) {
	const growth, leastGrowth, shareOfLeft = 8, 3, 0.8
	members := keep(g.classOf(disputed...), func(st *step) bool { return !st.Fixed })
	shortest, fixed, growing := math.Inf(1), 0.0, 0.0
	for _, st := range members {
		all := float64(st.Rounds) * st.roundSeconds() * s.tallyOf(st).pace()
		share := st.Length() / st.Seconds()
		shortest, fixed, growing = min(shortest, st.Length()), fixed+all*(1-share), growing+all*share
	}
	longest := Tuning.LongRun / shortest
	affordable := (shareOfLeft*(left-s.Needed()) - fixed) / growing
	if factor := min(growth, longest, affordable); factor >= min(leastGrowth, longest) {
		revision.restart(members, func(st *step) {
			longest := float64(max(st.longCount(), st.Iterations))
			st.Iterations = int(min(math.Ceil(float64(st.Iterations)*factor), longest))
		})
		return
	}
	for _, st := range keep(disputed, func(st *step) bool { return !st.doubted && !s.isTrifle(st) }) {
		revision.caution(st, results.Unchecked, fmt.Sprintf(
			"may miss a rare cost: long runs, at %s and %.0f B a call, disagree with its samples or those of a rival; "+
				"raise --budget for longer samples",
			humanize.SIWithDigits(longMedian(st.times), 1, "s"), longMedian(st.cell.Ensure(bytesUnit))))
	}
}

// shed gives up the dearest cases if the machine has become too slow for all to get their samples.
func (s *Schedule) shed(left float64, revision *Revision) {
	const trifle = 0.25 // seconds
	// The allowance grows as the run goes on, so that what must go does so early, before much was spent on it.
	allowed := max(left+max(Tuning.Overrun*(s.settings.BudgetSeconds-left), Tuning.LeastOverrun), trifle)
	// Early samples cost about a tenth more than later ones, and a case that was given up does not come back.
	const surely = 0.9
	for s.settings.Rounds == 0 && surely*s.Needed() > allowed {
		dearest, owner := s.dearest()
		switch {
		case dearest == nil:
			return
		case dearest.owesExtras():
			dearest.Rounds = max(dearest.count(), stats.FewestSamples)
		default:
			revision.restart([]*step{dearest}, func(st *step) { st.ended = true })
			revision.Dropped = append(revision.Dropped, dearest.Key)
		}
		s.assess(owner)
	}
}

// owesExtras reports whether a step is still owed samples beyond those that an interval needs.
func (s *step) owesExtras() bool { return s.Rounds > max(s.count(), stats.FewestSamples) }

// dearest returns the step with the slowest call, of those that may be given up or spared their extra samples.
// A curve loses only its end, so that it gets no gap, and a point that write-ups quote goes after all others.
func (s *Schedule) dearest() (dearest *step, owner *group) {
	ends := map[int]float64{}
	for _, g := range s.groups {
		for _, st := range g.live() {
			ends[st.Curve] = max(ends[st.Curve], st.Size)
		}
	}
	var most []float64
	for _, g := range s.groups {
		for _, st := range g.steps {
			rank := []float64{0, st.CallSeconds}
			spare := st.owesExtras() || !st.Essential && st.Size >= ends[st.Curve]
			if st.owing() > 0 && spare && slices.Compare(rank, most) > 0 {
				dearest, owner, most = st, g, rank
			}
		}
	}
	return dearest, owner
}
