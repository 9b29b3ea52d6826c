package schedule

import (
	"slices"

	"puzzlebench/bench/results"
	"puzzlebench/bench/stats"
)

// A pause can falsify a figure in more ways than could be listed: the copy of the loop compiles otherwise, a rival
// empties the cache or overwrites a file, work goes on while the clock stands. So none of them is looked for.
// Each of a paused case's first samples is followed by a whole run, the referee, in the same layout and on the same
// inputs. The case stays paused only while the two agree.

func (s *step) refereeRuns() int { return len(s.times.Referee) }

// awaitsReferee reports whether a paused case must run whole before its samples can be trusted.
func (s *step) awaitsReferee() bool {
	runs := s.refereeRuns()
	if s.Way != results.Paused || runs >= s.count() || runs >= Tuning.MostReferees {
		return false
	}
	agreeing, opposing := s.votes()
	return agreeing < Tuning.FewestReferees || agreeing <= opposing || !s.allocatesAsReferee()
}

// votes sets each of the referee's runs against the sample just before it. It counts those that agree, and the most
// that disagree in one direction. A machine that changes speed between the two spoils a pair, but few and either way.
func (s *step) votes() (agreeing, opposing int) {
	slower, quicker := 0, 0
	for i := range min(s.refereeRuns(), s.count()) {
		switch ratio := s.times.Values[i] / s.times.Referee[i]; {
		case ratio > Tuning.Agreement:
			slower++
		case ratio < 1/Tuning.Agreement:
			quicker++
		default:
			agreeing++
		}
	}
	return agreeing, max(slower, quicker)
}

func (s *step) allocatesAsReferee() bool {
	counts := s.cell.Unit(allocationsUnit)
	if counts == nil || len(counts.Values) == 0 || len(counts.Referee) == 0 {
		return false
	}
	return slices.Min(counts.Values) <= slices.Max(counts.Referee)*Tuning.Allocations &&
		slices.Min(counts.Referee) <= slices.Max(counts.Values)*Tuning.Allocations
}

// overruled says why the referee forbids a case to pause, or nothing if it does not.
func (s *step) overruled() results.Why {
	runs := s.refereeRuns()
	if s.Way != results.Paused || runs < Tuning.FewestReferees || s.count() == 0 {
		return ""
	}
	_, opposing := s.votes()
	switch ratio := stats.Median(s.times.Values) / stats.Median(s.times.Referee); {
	case !s.allocatesAsReferee():
		return results.OtherAllocations
	case opposing > Tuning.MostReferees/2, max(ratio, 1/ratio) > Tuning.Near:
		return results.OtherTime
	default:
		return ""
	}
}

// Unpause has a part and its close rivals start again with whole runs.
func (s *Schedule) Unpause(r Round, p Part, why results.Why) Revision {
	var revision Revision
	r.group.unpause(p.step, why, &revision)
	return revision
}

func (g *group) unpause(culprit *step, why results.Why, revision *Revision) {
	revision.restart(g.classOf(culprit), func(st *step) { st.Way, st.Why = results.Whole, results.RivalIsWhole })
	culprit.Why = why
}
