package schedule

import (
	"cmp"
	"math"
	"slices"

	"puzzlebench/bench/results"
	"puzzlebench/bench/stats"
)

// option is a round that a group could run next.
type option struct {
	group   *group
	purpose Purpose
	members []*step
	level   int
	seconds float64
	// gain is the doubt that a second of it removes.
	gain float64
	// urgent is set for a long run on which a verdict waits.
	urgent bool
	// controlled is set if the controls among its members are measured twice.
	controlled bool
}

// pair is a comparison that a report may make.
type pair struct {
	a, b  *step
	ratio stats.Ratio
}

func keep(steps []*step, wanted func(*step) bool) []*step {
	return slices.DeleteFunc(slices.Clone(steps), func(s *step) bool { return !wanted(s) })
}

func lowest(steps []*step) int {
	return slices.MinFunc(steps, func(a, b *step) int { return a.count() - b.count() }).count()
}

func (g *group) live() []*step { return keep(g.steps, func(st *step) bool { return !st.ended }) }

func (s *step) isQuick() bool { return s.Length() < Tuning.SlowCall }

func (s *step) isLong() bool { return s.Length() >= Tuning.LongRun/2 }

// longCount goes by the samples where they tell more than the pilot, which may have met a slow moment.
func (s *step) longCount() int {
	call := s.CallSeconds
	if median := stats.Median(s.times.Values); median < call && median > call/Tuning.Near {
		call = median
	}
	return int(min(math.Ceil(Tuning.LongRun/call), MostIterations))
}

// MostIterations is package testing's own limit.
const MostIterations = 1e9

// assess works out a group's options.
func (s *Schedule) assess(g *group) {
	g.options = nil
	live := g.live()
	lacking := keep(live, func(st *step) bool { return st.count() < st.Rounds || s.awaitsFreshSample(st) })
	if len(lacking) > 0 {
		// Quick steps go along, so that one which had to start again has partners.
		members := keep(live, func(st *step) bool {
			return slices.Contains(lacking, st) || st.isQuick() && s.settings.Rounds == 0
		})
		g.offer(option{purpose: Filling, members: members, level: lowest(lacking), controlled: true})
		return
	}
	pairs := pairsOf(live)
	s.offerChecking(g, live, pairs)
	if s.settings.Rounds > 0 {
		return
	}
	quick := slices.DeleteFunc(slices.Clone(pairs), func(p pair) bool { return !p.a.isQuick() || !p.b.isQuick() })
	s.offerSharpening(g, quick)
	if len(quick) < len(pairs) {
		s.offerSharpening(g, pairs)
	}
	if len(live) == 1 {
		g.offerAlone(live[0])
	}
}

// offer is given the doubt that the round would remove in place of its gain.
func (g *group) offer(o option) {
	for _, st := range o.members {
		switch {
		case o.purpose == Checking:
			o.seconds += st.Seconds() + Tuning.LongRun
		case o.controlled:
			o.seconds += st.roundSeconds()
		default:
			o.seconds += st.Seconds()
		}
	}
	o.group, o.gain = g, o.gain/max(o.seconds, 1e-6)
	g.options = append(g.options, o)
}

// pairsOf sets each case against the first, and against its neighbour in the ranking.
// They do not depend on the report's baseline, so neither does the run.
func pairsOf(steps []*step) (pairs []pair) {
	ranked := slices.SortedStableFunc(slices.Values(steps), func(a, b *step) int {
		return cmp.Compare(stats.Median(a.times.Values), stats.Median(b.times.Values))
	})
	add := func(a, b *step) { pairs = append(pairs, pair{a, b, stats.Paired(a.times, b.times)}) }
	for i := 1; i < len(steps); i++ {
		add(steps[i], steps[0])
		if ranked[i] != steps[0] && ranked[i-1] != steps[0] {
			add(ranked[i], ranked[i-1])
		}
	}
	return pairs
}

func (s *Schedule) offerChecking(g *group, live []*step, pairs []pair) {
	const toConfirm, most = 2, 3
	needed, urgent := map[*step]bool{}, map[*step]bool{}
	for _, st := range live {
		runs := len(st.times.Long)
		needed[st] = runs == 0 && s.settings.Rounds == 0
		urgent[st] = runs < toConfirm && s.isLevelDisputed(st)
	}
	for _, p := range pairs {
		runs := p.ratio.LongRuns()
		unproved := s.rule.AwaitsLongRun(p.ratio) || s.awaitsLongRunToPass(g, p)
		if runs < toConfirm && s.rule.Disputed(p.ratio) || runs < most && unproved {
			urgent[p.a], urgent[p.b] = true, true
		}
	}
	// Two cases with no long run in common cannot be checked against each other, so none is spared for having had one.
	o := option{purpose: Checking, gain: 1}
	able := keep(live, func(st *step) bool {
		return !st.Fixed && !st.isLong() && st.count() >= stats.FewestSamples && len(st.times.Long) < most
	})
	o.urgent = slices.ContainsFunc(able, func(st *step) bool { return urgent[st] })
	o.members = keep(able, func(st *step) bool { return urgent[st] || needed[st] && !o.urgent })
	if len(o.members) == 0 {
		return
	}
	if o.urgent {
		o.gain = 1e3
	}
	o.level = len(o.members[0].times.Long) // the first layouts are the aligned ones
	g.offer(o)
}

// isGated reports whether a gate judges the pair.
func (s *Schedule) isGated(g *group, p pair) bool { return s.settings.Limit > 0 && p.b == g.steps[0] }

func (s *Schedule) awaitsLongRunToPass(g *group, p pair) bool {
	limit := max(s.settings.Limit, 1+s.rule.Within)
	return s.isGated(g, p) && s.rule.NeedsLongRun && p.ratio.Value <= limit && !p.ratio.LongWithin(0, limit)
}

func (s *Schedule) offerSharpening(g *group, pairs []pair) {
	rule := s.rule
	var cells []*results.Cell
	for _, st := range g.steps {
		cells = append(cells, st.cell)
	}
	rule.Floor, _ = stats.Floor(cells, results.TimeUnit)
	o, wanted := option{purpose: Sharpening}, map[*step]bool{}
	for _, p := range pairs {
		if doubt := s.doubt(g, rule, p); doubt > 0 {
			o.gain += doubt / float64(len(pairs))
			wanted[p.a], wanted[p.b] = true, true
		}
	}
	if len(wanted) == 0 {
		return
	}
	o.level = lowest(keep(g.live(), func(st *step) bool { return wanted[st] }))
	// The control goes along until it has met every layout, and its floor holds back no verdict.
	o.controlled = o.level < s.settings.Layouts || rule.Floor > rule.Within
	o.members = keep(g.live(), func(st *step) bool { return wanted[st] || st.Control && o.controlled })
	// One more round takes about 1/level off the square of an interval's width.
	o.gain /= float64(o.level)
	g.offer(o)
}

// doubt is the weighted square of how far a pair's interval is too wide, or 0 if it is settled.
func (s *Schedule) doubt(g *group, rule stats.Rule, p pair) float64 {
	// A doubt is capped, or one hopeless pair would take the whole budget.
	const greatestDoubt, leastDoubt, weightAtTheGate = 4, 0.5, 1000
	r, rounds := p.ratio, min(p.a.count(), p.b.count())
	straddles := s.isGated(g, p) && !(r.High <= s.settings.Limit || r.Low > s.settings.Limit)
	// Layout alone can double a time, so a smaller difference must be seen in every one.
	unseen := rounds < s.settings.Layouts && math.Abs(math.Log(r.Value)) < math.Log(Tuning.Near)
	switch {
	case rounds >= stats.MostRounds, r.LayoutLuck && !unseen:
		return 0
	case straddles:
		return weightAtTheGate
	case !unseen && stats.IsLook(rounds) && rule.Settled(r):
		return 0
	}
	return math.Pow(min(max(rule.Doubt(r), leastDoubt), greatestDoubt), 2)
}

// offerAlone sharpens a case that has no rival, until its median is as good as the machine allows.
func (g *group) offerAlone(st *step) {
	const sharp, mostRounds = 1.06, 16
	if e := stats.SideOf(st.times).Summary; st.count() < mostRounds && e.High > sharp*e.Low {
		level := st.count()
		g.offer(
			option{purpose: Sharpening, members: []*step{st}, level: level, gain: 1 / float64(level), controlled: true},
		)
	}
}
