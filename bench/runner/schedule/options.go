package schedule

import (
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
	// doubt is what the round would remove. It is 0 for a long run on which no verdict waits.
	doubt float64
	claim claim
	// controlled is set if the controls among its members are measured twice.
	controlled bool
	// paused is set if its long runs take turns.
	paused bool
	// forLeader is set for the first long run that a leader takes alone, if there is no time for those of all.
	forLeader bool
	// farApart is set if no layout could explain any of the differences that it serves.
	farApart bool
	cuts     cuts
}

// rank is lowest for the option to run first. ForLeaders is the seconds that are left of their share.
func (o *option) rank(checkFirst bool, forLeaders float64) [3]float64 {
	const owed, forRatios, forVerdicts, forTables, idle = 0, 1, 2, 3, 4
	purpose, gain := float64(o.purpose), o.doubt/o.seconds
	switch {
	case o.purpose.isOwed(): // level by level, so that every group's samples are spread over the run
		return [3]float64{owed, purpose, float64(o.level)}
	case o.forLeader && o.seconds > forLeaders:
		return [3]float64{idle, purpose, -gain}
	case o.claim == ofRatio, o.purpose == Checking && checkFirst && !o.forLeader:
		return [3]float64{forRatios, purpose, -gain}
	case o.claim == ofVerdict:
		return [3]float64{forVerdicts, purpose, -gain}
	case o.doubt > 0:
		return [3]float64{forTables, purpose, -gain}
	default:
		return [3]float64{idle, purpose, o.seconds}
	}
}

// assess works out a group's options.
func (s *Schedule) assess(g *group) {
	g.options = nil
	live, rule := g.live(), s.ruleOf(g)
	g.rank(rule)
	if doubted := keep(g.liveOnAnyCores(), (*step).awaitsReferee); len(doubted) > 0 {
		g.offer(option{purpose: Refereeing, members: doubted, level: least(doubted, (*step).refereeRuns)})
		return
	}
	if lacking := keep(live, s.lacksSample); len(lacking) > 0 {
		// Quick steps go along, so that one which had to start again has partners.
		members := keep(live, func(st *step) bool {
			return slices.Contains(lacking, st) || st.isQuick() && s.settings.Rounds == 0
		})
		o := option{purpose: Filling, members: members, level: least(lacking, (*step).count), controlled: true}
		if s.settings.WholeCurves && s.settings.Rounds == 0 { // under a budget, the pilot has not allowed for pieces
			o.cuts = g.cutsOf(members)
		}
		g.offer(o)
		return
	}
	wants := s.wantsOf(g, rule)
	s.offerChecking(g, wants, rule)
	if s.settings.Rounds == 0 {
		s.offerSharpening(g, wants, rule)
	}
}

func (s *Schedule) lacksSample(st *step) bool {
	return st.count() < st.Rounds || s.awaitsFreshSample(st)
}

func least(steps []*step, of func(*step) int) int {
	return of(slices.MinFunc(steps, func(a, b *step) int { return of(a) - of(b) }))
}

func (g *group) offer(o option) {
	if len(o.members) == 0 {
		return
	}
	for _, st := range o.members {
		switch pieces := float64(o.cuts.piecesOf(st)); {
		case o.purpose == Checking:
			o.seconds += st.Pilot.Start + Tuning.Margin*Tuning.LongRun
		case o.controlled:
			o.seconds += pieces * st.roundSeconds()
		default:
			o.seconds += pieces * st.Seconds()
		}
	}
	o.group = g
	g.options = append(g.options, o)
}

// offerChecking offers the long runs that verdicts and leaders wait for. Failing those, every case is offered one.
func (s *Schedule) offerChecking(g *group, wants []want, rule stats.Rule) {
	offer := func(members []*step, o option) {
		members = keep(members, func(st *step) bool {
			return !st.Fixed && !st.isLong() && st.count() >= stats.FewestSamples && st.checks() < stats.MostLongRuns
		})
		if len(members) == 0 {
			return
		}
		o.purpose, o.members = Checking, members
		o.level = least(members, (*step).checks) // the first layouts are the aligned ones
		o.paused = len(keep(members, (*step).mayPauseLong)) == len(members)
		g.offer(o)
	}
	// Two cases with no long run in common cannot be checked against each other, so none is spared for having had one.
	for _, batch := range batchesOf(wants, stats.LongRun) {
		offer(batch.members, option{doubt: 1, claim: batch.claim})
	}
	if s.settings.Rounds > 0 {
		return
	}
	live, disputes := g.live(), ofTable
	if len(g.Quotes) > 0 {
		disputes = ofVerdict
	}
	isUnchecked := func(st *step) bool { return st.longRuns() == 0 }
	isDisputed := func(st *step) bool { return st.longRuns() == 1 && s.isLevelDisputed(st) }
	// A cost that the samples miss would make a false winner, however far ahead it seems.
	// If only one size of a curve were corrected for it, the others would make a false crossover.
	for _, st := range live {
		isSuspect := !g.comparesBuilds() && slices.ContainsFunc(s.curves[st.Curve], (*step).wasOverturned)
		if (g.isNamedLeader(st) || isSuspect) && (isUnchecked(st) || isDisputed(st)) {
			offer([]*step{st}, option{doubt: 1, claim: ofRatio})
		}
	}
	offer(keep(live, isDisputed), option{doubt: 1, claim: disputes})
	if len(g.options) == 0 {
		offer(keep(live, isUnchecked), option{})
	}
	// Other winners have a share of the budget, so that pairs which stay in doubt cannot take all of it.
	if leader := g.plainLeader(rule); leader != nil && (isUnchecked(leader) || isDisputed(leader)) {
		doubt := weigh(Tuning.MostDoubt)
		if !s.endsItsCurve(leader) { // where no headline stands
			doubt /= 2
		}
		offer([]*step{leader}, option{doubt: doubt, forLeader: isUnchecked(leader)})
	}
}

// longRuns counts a step's whole long runs, and checks those that took turns too.
func (s *step) longRuns() int { return len(s.times.Long) }
func (s *step) checks() int   { return s.longRuns() + len(s.times.PausedLong) }

// wasOverturned reports whether long runs have shown a step's first samples to be wrong.
func (s *step) wasOverturned() bool {
	return stats.WereRetaken(s.times) || results.HasCaution(s.cell, results.Unchecked)
}

// mayPauseLong reports whether a paused step has had its whole long run, and that lay among its samples.
func (s *step) mayPauseLong() bool {
	return s.Way == results.Paused && s.longRuns() > 0 && !stats.LevelDisputed(s.times)
}

// batch is the cases of some pairs that are served by one round.
type batch struct {
	kind
	members  []*step
	doubt    float64
	farApart bool
}

// kind sets pairs apart that must not hold one another up.
type kind struct {
	claim   claim
	oneCore bool
	// slowness is 0 for quick samples, and one more for each power of ten by which the longer of the two is slow.
	slowness int
}

func kindOf(w want) kind {
	decades := math.Log10(max(w.a.Seconds(), w.base.Seconds()) / Tuning.SlowCall)
	return kind{claim: w.claim, oneCore: w.a.Rounds == 0, slowness: int(max(math.Ceil(decades), 0))}
}

func batchesOf(wants []want, need stats.Need) (batches []*batch) {
	for _, w := range wants {
		if w.need != need {
			continue
		}
		k := kindOf(w)
		i := slices.IndexFunc(batches, func(b *batch) bool { return b.kind == k })
		if i < 0 {
			i, batches = len(batches), append(batches, &batch{kind: k, farApart: true})
		}
		b := batches[i]
		b.doubt, b.farApart = b.doubt+w.doubt, b.farApart && w.farApart
		b.members = append(b.members, keep([]*step{w.base, w.a}, func(st *step) bool {
			return !slices.Contains(b.members, st)
		})...)
	}
	return batches
}

func (s *Schedule) offerSharpening(g *group, wants []want, rule stats.Rule) {
	live := g.live()
	for _, b := range batchesOf(wants, stats.MoreRounds) {
		o := option{purpose: Sharpening, members: b.members, claim: b.claim, level: least(b.members, (*step).count)}
		if o.farApart = b.farApart; !b.oneCore {
			// The control goes along until it has met enough layouts, and its floor holds back no verdict.
			o.controlled = !b.farApart && (o.level < rule.Layouts || rule.Floor > rule.Within)
			o.members = keep(live,
				func(st *step) bool { return slices.Contains(b.members, st) || st.Control && o.controlled })
			o.cuts = g.cutsOf(o.members)
		}
		// One more round takes about 1/level off the square of an interval's width.
		o.doubt = b.doubt / float64(max(o.level, stats.FewestSamples))
		g.offer(o)
	}
	// A case with no rival is sampled until its median is as good as the machine allows.
	if len(live) == 1 && live[0].count() < Tuning.AmpleRounds {
		level := live[0].count()
		if e := stats.SideOf(live[0].times).Summary; e.High > e.Low*(1+rule.Within)*(1+rule.Within) {
			g.offer(
				option{purpose: Sharpening, members: live, level: level, doubt: 1 / float64(level), controlled: true},
			)
		}
	}
}
