package schedule

import (
	"slices"

	"puzzlebench/bench/results"
)

// A pause can falsify a figure in more ways than could be listed: the copy of the loop compiles otherwise, a rival
// empties the cache or overwrites a file, work goes on while the clock stands. So none of them is looked for.
// Each of a paused case's first samples is followed by a whole run, the referee, in the same layout and on the same
// inputs. The case stays paused only while the two agree.

func (s *step) refereeRuns() int { return len(s.times.Referee) }

// awaitsReferee reports whether a paused case must run whole before its samples can be trusted.
func (s *step) awaitsReferee() bool {
	runs := s.refereeRuns()
	switch {
	case s.Way != results.Paused, runs >= s.count(), runs >= Tuning.MostReferees:
		return false
	case runs < Tuning.FewestReferees:
		return true
	default:
		return s.gapToReferee() > Tuning.Agreement || !s.allocatesAsReferee()
	}
}

// gapToReferee is the ratio between the quickest of the samples and of the referee's runs, whichever is the slower.
// A busy machine can make any run slow, but none quick.
func (s *step) gapToReferee() float64 {
	var aligned []float64 // in a loose layout the same loop can have quite another speed
	for i, value := range s.times.Values {
		if len(s.times.Layouts) == 0 || results.IsAligned(s.times.Layouts[i]) || i < s.refereeRuns() {
			aligned = append(aligned, value)
		}
	}
	ratio := slices.Min(aligned) / slices.Min(s.times.Referee)
	return max(ratio, 1/ratio)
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
	switch gap := s.gapToReferee(); {
	case !s.allocatesAsReferee():
		return results.OtherAllocations
	case gap > Tuning.Near, gap > Tuning.Agreement && runs >= Tuning.MostReferees:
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
