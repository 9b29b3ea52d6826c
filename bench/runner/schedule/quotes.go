package schedule

import (
	"math"
	"slices"

	"puzzlebench/bench/results"
	"puzzlebench/bench/stats"
)

// mention is a case that a sentence may set against its leader, as the samples stand.
type mention struct {
	rival, leader *step
	// ranked is the number of cases that the leader was picked from.
	ranked int
	// isQuoted is set if their ratio is printed, and namesLeader if the leader is called the fastest.
	isQuoted, namesLeader bool
}

func (g *group) mentions() (all []mention) {
	for i, quote := range g.Quotes {
		ranked := g.rankings[i]
		for place := 1; place < len(ranked); place++ {
			st, isSecond, isLast := ranked[place], place == 1, place == len(ranked)-1
			isClose := quote.Close && st.typical() < Tuning.Near*ranked[0].typical()
			isQuoted := isClose || quote.Field && (isSecond || isLast) || slices.Contains(quote.Always, st.Name)
			all = append(all, mention{st, ranked[0], len(ranked), isQuoted, quote.NamesLeader()})
		}
	}
	return all
}

// rank orders the cases of each quote as a report will. That leaves out one with a caution that keeps it from leading.
func (g *group) rank(rule stats.Rule) {
	g.rankings = nil
	for _, quote := range g.Quotes {
		ranked := quickestFirst(keep(g.live(), func(st *step) bool {
			return slices.Contains(quote.Ranked, st.Name) && results.MayLead(st.cell)
		}))
		stats.Reorder(ranked, func(a, base *step) stats.Verdict { return rule.Compare(a.cell, base.cell).Verdict })
		g.rankings = append(g.rankings, ranked)
	}
}

// isNamedLeader reports whether a sentence or a map will call a case the fastest.
func (g *group) isNamedLeader(st *step) bool {
	for i, quote := range g.Quotes {
		if quote.NamesLeader() && slices.Index(g.rankings[i], st) == 0 {
			return true
		}
	}
	return false
}

// plainLeader returns the quickest of a group that has no quotes, once the samples show it ahead of the slowest.
func (g *group) plainLeader(rule stats.Rule) *step {
	ranked := quickestFirst(g.live())
	if len(g.Quotes) > 0 || g.comparesBuilds() || len(ranked) < 2 {
		return nil
	}
	leader, slowest := ranked[0], ranked[len(ranked)-1]
	if rule.Compare(leader.cell, slowest.cell).Verdict != stats.Better && !stats.LevelDisputed(leader.times) {
		return nil
	}
	return leader
}

// want asks for a ratio that is fit to quote and, where a leader is named, for a verdict against each rival.
// A tie counts as a ratio until it is shown to be close.
func (m mention) want(rule stats.Rule) want {
	var w want
	p := pair{m.rival, m.leader, rule.Among(m.ranked).Compare(m.rival.cell, m.leader.cell)}
	width := math.Log(p.High/p.Low) / 2 / math.Log(stats.Quotable)
	switch isTie := m.namesLeader && p.Verdict == stats.Unresolved; {
	case m.isQuoted && !(width <= 1) && p.Rounds < Tuning.MostRoundsToQuote:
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
