package schedule

import (
	"cmp"
	"math"
	"slices"
	"time"

	"puzzlebench/bench/results"
	"puzzlebench/bench/stats"
)

// claim is why a round is wanted, strongest first.
type claim int

const (
	owed claim = iota
	fillingHeadline
	// focusing is for the steps in focus, whose ratios must be sharp even if the budget ends before any sharpening.
	focusing
	fillingLeading
	filling
	// fillingSlow is for slow cases outside the headline groups, whose samples cost the most and say the least.
	fillingSlow
	sharpening
)

// SlowTurn is the turn from which a step is left out of rounds that its group can run without it.
const SlowTurn = 250 * time.Millisecond

// Steps in focus get up to focusedRounds before the rest of the curves get their samples,
// until each ratio among them is known within focusedMargin.
const (
	focusedRounds = 32
	focusedMargin = 1.13
)

// slow is stricter with side steps, whose time is taken from the headlines.
func (s *step) slow() bool {
	return s.TurnSeconds >= SlowTurn.Seconds() || s.aside && s.TurnSeconds >= SlowTurn.Seconds()/8
}

// option is a round that a group could run next.
type option struct {
	group   *group
	claim   claim
	members []*step
	level   int
	// seconds is the cost of this round, and toFinish that of all that its claim adds to stronger ones.
	seconds, toFinish float64
	// gain is the doubt that a second of it removes.
	gain float64
}

// before goes level by level, so that every group's samples are spread over the run.
// Of one group's rounds it takes the fullest, which also serves the others.
func (o option) before(other *option) bool {
	switch {
	case o.claim == sharpening || other.claim == sharpening:
		return other.claim == sharpening && (o.claim != sharpening || o.gain > other.gain)
	case o.group == other.group && len(o.members) != len(other.members):
		return len(o.members) > len(other.members)
	default:
		return o.level < other.level
	}
}

func keep(steps []*step, wanted func(*step) bool) []*step {
	return slices.DeleteFunc(slices.Clone(steps), func(s *step) bool { return !wanted(s) })
}

func lowest(steps []*step) int {
	return slices.MinFunc(steps, func(a, b *step) int { return a.count() - b.count() }).count()
}

// demands turns a group's claims, strongest first, into its options.
type demands struct {
	*group
	live []*step
	// fixed is set if the user chose the number of rounds.
	fixed bool
	// wanted is the samples that the claims so far ask for each step, and counted what those will cost.
	wanted  map[*step]int
	counted float64
}

// add claims so many samples for some steps.
func (d *demands) add(c claim, steps []*step, samples func(*step) int) {
	raised := false
	for _, st := range steps {
		raised = raised || samples(st) > max(d.wanted[st], st.count())
		d.wanted[st] = max(d.wanted[st], samples(st))
	}
	if !raised {
		return
	}
	lacking := keep(d.live, func(st *step) bool { return st.count() < d.wanted[st] })
	// Quick steps go along, so that a slow one has partners in every round.
	goesAlong := func(st *step) bool { return !d.fixed && !st.slow() }
	members := keep(d.live, func(st *step) bool { return slices.Contains(lacking, st) || goesAlong(st) })
	rounds := 0
	for _, st := range lacking {
		rounds = max(rounds, d.wanted[st]-st.count())
	}
	total := 0.0
	for _, st := range members {
		own := d.wanted[st] - st.count()
		if goesAlong(st) {
			own = rounds
		}
		total += d.pace * st.Seconds * float64(own)
	}
	d.options = append(d.options, option{
		group: d.group, claim: c, members: members, level: lowest(lacking),
		seconds: d.pace * plannedSeconds(members), toFinish: total - d.counted,
	})
	d.counted = total
}

func each(samples int) func(*step) int { return func(*step) int { return samples } }

// assess works out a group's options.
func (s *Schedule) assess(g *group) {
	g.options = nil
	live := keep(g.steps, func(st *step) bool { return !st.ended })
	quick := keep(live, func(st *step) bool { return !st.slow() })
	d := demands{group: g, live: live, fixed: s.settings.Rounds > 0, wanted: map[*step]int{}}
	d.add(owed, live, func(st *step) int { return st.Rounds })
	if d.fixed {
		return
	}
	// A comparison of builds is about layouts, so each should be seen before any is seen twice.
	enough := max(stats.FewestSamples, s.settings.Layouts)
	if g.Headline {
		d.add(fillingHeadline, live, each(stats.FewestSamples))
	}
	if focused := keep(live, (*step).worthFocusing); isBlurred(focused) {
		d.add(focusing, focused, each(focusedRounds))
	}
	if g.Leading {
		d.add(fillingLeading, quick, each(enough))
	}
	d.add(filling, quick, each(enough))
	d.add(fillingSlow, live, each(stats.FewestSamples))
	s.offerSharpening(g, quick, enough)
	if len(quick) < len(live) {
		s.offerSharpening(g, live, stats.FewestSamples)
	}
}

// worthFocusing leaves out a step that is more than a little slow.
func (s *step) worthFocusing() bool { return s.Focus && s.TurnSeconds < 3*SlowTurn.Seconds() }

// isBlurred reports whether some ratio among the steps is not yet known within [focusedMargin].
func isBlurred(members []*step) bool {
	// The first intervals are too often narrow by luck.
	const fewestRounds = 2 * stats.FewestSamples
	for i, a := range members {
		for _, b := range members[:i] {
			ratio := stats.Paired(&a.times, &b.times)
			if ratio.N < fewestRounds || ratio.High/ratio.Value > focusedMargin {
				return true
			}
		}
	}
	return false
}

func (s *Schedule) offerSharpening(g *group, members []*step, enough int) {
	const roundsPerLayout = 4
	if len(members) == 0 {
		return
	}
	level := lowest(members)
	if level < enough || level >= stats.MostRounds ||
		s.settings.Layouts > 1 && level >= roundsPerLayout*s.settings.Layouts {
		return
	}
	doubt := s.doubt(members, level)
	if doubt == 0 {
		return
	}
	o := option{group: g, claim: sharpening, members: members, level: level, seconds: g.pace * plannedSeconds(members)}
	// One more round takes about 1/level off the square of an interval's width.
	o.gain = doubt / float64(level) / max(o.seconds, 1e-6)
	g.options = append(g.options, o)
}

// doubt is the weighted square of how far a group's intervals are too wide, or 0 if all are settled.
func (s *Schedule) doubt(members []*step, level int) (doubt float64) {
	// A doubt is capped, or one hopeless pair would take the whole budget.
	const greatestDoubt, headlineWeight = 4, 16
	pairs := s.pairs(members)
	weight := 1 / float64(len(pairs))
	if members[0].favoured {
		weight *= headlineWeight
	}
	for _, pair := range pairs {
		ratio := stats.Paired(&pair[0].times, &pair[1].times)
		if ratio.N == 0 || ratio.LayoutLuck || stats.IsLook(level) && s.rule.Settled(ratio) {
			continue
		}
		doubt += weight * math.Pow(min(max(s.rule.Doubt(ratio), 0.1), greatestDoubt), 2)
		// A blurred control may set the floor for the headlines too. What counts is its
		// width: going by its value would stop it just when it had come near zero by luck.
		if pair[0].Control && ratio.Bounded() && (pair[0].favoured || pair[0].aside) {
			excess := (ratio.High/ratio.Value-1)/s.rule.Within - 1
			doubt += headlineWeight * math.Pow(min(max(excess, 0), greatestDoubt), 2)
		}
	}
	return doubt
}

// pairs are the comparisons that a report may make: each case with the first, with its neighbour in
// the ranking, and with its control. They do not depend on the report's baseline, so neither does the run.
func (s *Schedule) pairs(members []*step) (pairs [][2]*step) {
	cases := keep(members, func(st *step) bool { return !st.Control })
	ranked := slices.SortedStableFunc(slices.Values(cases), func(a, b *step) int {
		return cmp.Compare(stats.Median(a.times.Values), stats.Median(b.times.Values))
	})
	for i := 1; i < len(cases); i++ {
		pairs = append(pairs, [2]*step{cases[i], cases[0]})
		if ranked[i] != cases[0] && ranked[i-1] != cases[0] {
			pairs = append(pairs, [2]*step{ranked[i], ranked[i-1]})
		}
	}
	if s.settings.Layouts > 1 && len(pairs) > 0 { // a control in another layout may rightly never settle
		return pairs
	}
	for _, control := range keep(members, func(st *step) bool { return st.Control }) {
		for _, st := range cases {
			if results.StepKey(st.Step) == results.StepKey(control.Step) {
				pairs = append(pairs, [2]*step{control, st})
			}
		}
	}
	return pairs
}
