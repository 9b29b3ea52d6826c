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
		return cmp.Compare(stats.Median(a.times.Values), stats.Median(b.times.Values))
	})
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
	for _, quote := range g.Quotes {
		ranked := g.rankingOf(quote)
		for place := 1; place < len(ranked); place++ {
			st, isSecond, isLast := ranked[place], place == 1, place == len(ranked)-1
			isClose := quote.Close && stats.Median(st.times.Values) < Tuning.Near*stats.Median(ranked[0].times.Values)
			p := pair{st, ranked[0], rule.Among(len(ranked)).Compare(st.cell, ranked[0].cell)}
			isQuoted := isClose || quote.Field && (isSecond || isLast) || slices.Contains(quote.Always, st.Name)
			wants = append(wants, p.wantOfSentence(isQuoted, quote.NamesLeader()))
		}
	}
	return wants
}

// rankingOf leaves out what a report would: a case with a caution that keeps it from leading.
func (g *group) rankingOf(quote results.Quote) []*step {
	return quickestFirst(keep(g.live(), func(st *step) bool {
		return slices.Contains(quote.Ranked, st.Name) && results.MayLead(st.cell)
	}))
}

// isNamedLeader reports whether a sentence or a map will call a case the fastest, as the samples stand.
func (g *group) isNamedLeader(st *step) bool {
	return slices.ContainsFunc(g.Quotes, func(quote results.Quote) bool {
		return quote.NamesLeader() && slices.Index(g.rankingOf(quote), st) == 0
	})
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

// wantOfSentence asks for a ratio that is fit to quote and, where a leader is named, for a verdict against each rival.
// A tie counts as a ratio until it is shown to be close.
func (p pair) wantOfSentence(isQuoted, namesLeader bool) want {
	var w want
	width := math.Log(p.High/p.Low) / 2 / math.Log(stats.Quotable)
	switch isTie := namesLeader && p.Verdict == stats.Unresolved; {
	case isQuoted && !(width <= 1) && p.Rounds < Tuning.MostRoundsToQuote:
		w = want{a: p.a, base: p.base, need: stats.MoreRounds, doubt: weigh(width), claim: ofRatio}
		w.farApart = p.Low > Tuning.Near
	case isTie && !p.IsClose() && p.Needs() != stats.NoRemedy:
		reach := math.Log(max(p.High, 1/p.Low)) / math.Log(stats.Quotable)
		w = want{a: p.a, base: p.base, need: stats.MoreRounds, doubt: weigh(reach), claim: ofRatio}
	case isTie:
		w = p.want()
		w.claim = ofVerdict
	}
	return w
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
