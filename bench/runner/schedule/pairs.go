package schedule

import (
	"cmp"
	"math"
	"slices"

	"puzzlebench/bench/results"
	"puzzlebench/bench/stats"
)

// pair is a comparison that the report may make, as it stands.
type pair struct {
	a, base *step
	stats.Comparison
}

// want is what one pair lacks.
type want struct {
	a, base *step
	need    stats.Need
	// doubt weighs more rounds for it against those for others.
	doubt float64
	claim claim
	// farApart is set for a quoted ratio that is beyond what layout or noise could make.
	farApart bool
}

// claim is how much a report depends on a comparison.
type claim int

const (
	// ofTable is that of any row.
	ofTable claim = iota
	// ofVerdict is that of a leader and a rival that leaves it in doubt. No time may suffice for that.
	ofVerdict
	// ofRatio is that of a quoted ratio whose interval is too wide, of a tie that may not be close,
	// and of a leader that no long run has borne out. A run goes into overtime for it.
	ofRatio
)

// ruleOf returns the rule for a group, with the noise that its controls have shown so far.
func (s *Schedule) ruleOf(g *group) stats.Rule {
	var cells []*results.Cell
	for _, st := range g.steps {
		cells = append(cells, st.cell)
	}
	rule := s.rule
	rule.Floor, _ = stats.Floor(cells, results.TimeUnit)
	return rule
}

func quickestFirst(steps []*step) []*step {
	return slices.SortedStableFunc(slices.Values(steps), func(a, b *step) int {
		return cmp.Compare(a.typical(), b.typical())
	})
}

// typical is a step's median time, or the pilot's until it has a sample.
func (s *step) typical() float64 {
	if s.count() == 0 {
		return s.Pilot.Timed
	}
	return stats.Median(s.times.Values)
}

// pairsOf sets each case against the first, and against its neighbour in the ranking.
// They do not depend on the report's baseline, so neither does the run.
func (s *Schedule) pairsOf(rule stats.Rule, steps []*step) (pairs []pair) {
	gated, ranked := rule, quickestFirst(steps)
	gated.Limit = s.settings.Limit
	for i := 1; i < len(steps); i++ {
		pairs = append(pairs, pair{steps[i], steps[0], gated.Compare(steps[i].cell, steps[0].cell)})
		if a, base := ranked[i], ranked[i-1]; a != steps[0] && base != steps[0] {
			pairs = append(pairs, pair{a, base, rule.Compare(a.cell, base.cell)})
		}
	}
	return pairs
}

// wantsOf lists what a group's comparisons lack.
func (s *Schedule) wantsOf(g *group, rule stats.Rule) (wants []want) {
	for _, p := range s.pairsOf(rule, g.live()) {
		wants = append(wants, p.want())
	}
	for _, m := range g.mentions() {
		wants = append(wants, m.want(rule))
	}
	return wants
}

// want turns to one core where all cores leave a comparison in doubt, and the plan allows for that.
func (p pair) want() want {
	w := want{a: p.a, base: p.base, need: p.Needs(), doubt: doubtOf(p.Comparison)}
	inDoubt := p.Verdict == stats.Unresolved || p.IsAtLimit()
	isPaused := p.a.Way == results.Paused && p.base.Way == results.Paused // which is as sharp as one core
	if w.need != stats.MoreRounds || !inDoubt || isPaused || p.a.oneCore == nil || p.base.oneCore == nil {
		return w
	}
	switch a, base := p.a.oneCore, p.base.oneCore; {
	case a.ended || base.ended:
		return w
	case p.OneCore == nil:
		return want{a: a, base: base, need: stats.MoreRounds, doubt: w.doubt}
	case p.OneCore.Needs() == stats.MoreRounds, p.OneCore.Needs() == stats.LongRun:
		return want{a: a, base: base, need: p.OneCore.Needs(), doubt: doubtOf(*p.OneCore)}
	case p.OneCore.Verdict == stats.Unresolved, p.IsAtLimit() && !p.Clearance().IsDecided():
		return w // one core has said all that it can
	default:
		return want{need: stats.Nothing}
	}
}

func doubtOf(c stats.Comparison) float64 {
	switch {
	case c.IsAtLimit():
		return Tuning.AtTheGate
	case c.Verdict == stats.Unresolved: // one that is near a verdict must not wait for those that are far from any
		return weigh(Tuning.MostDoubt)
	default:
		return weigh(c.Width())
	}
}

// weigh squares how many times too wide an interval is, since its width falls with the root of the rounds.
func weigh(width float64) float64 {
	if !(width < Tuning.MostDoubt) {
		width = Tuning.MostDoubt
	}
	return math.Pow(max(width, 1/Tuning.MostDoubt), 2)
}
