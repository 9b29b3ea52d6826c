// Package gate says whether a change may go in.
//
// A [Gate] has a limit for each unit that it judges. It gives every case of some comparisons one [stats.Standing]:
// a case with a ratio has it from package stats, and one without from why it has none. Only evidence clears a
// case. The [Ruling] then follows from the worst standing, and names each case that was not cleared.
package gate

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"golang.org/x/perf/benchunit"

	"puzzlebench/bench/results"
	"puzzlebench/bench/stats"
	"puzzlebench/reports/analysis"
)

// Gate lets a change through if no case is worse by more than its limits.
type Gate struct {
	// Limits are percentages, by unit.
	Limits map[string]float64
	// Strict refuses a case that is merely not cleared.
	Strict bool
}

// ParseLimits reads limits such as "10" for time, and "allocs/op=0".
func ParseLimits(texts []string) (map[string]float64, error) {
	limits := map[string]float64{}
	for _, limit := range texts {
		unit, number := results.TimeUnit, limit
		if i := strings.LastIndexByte(limit, '='); i >= 0 {
			_, unit = benchunit.Tidy(1, limit[:i])
			number = limit[i+1:]
		}
		percent, err := strconv.ParseFloat(strings.TrimSuffix(number, "%"), 64)
		if err != nil || !(percent >= 0) || math.IsInf(percent, 0) || unit == "" {
			return nil, fmt.Errorf("--fail-above %q must be a percentage of 0 or more, "+
				"with a unit before it if that is not time, as in allocs/op=0", limit)
		}
		limits[unit] = percent
	}
	return limits, nil
}

// Status is a gate's answer.
type Status int

// The answers.
const (
	// Undecided means that the change may be worse than a limit, by far or in a way that nothing measured.
	Undecided Status = iota
	// Failed means that it was shown to be.
	Failed
	// Passed means that some case was cleared, and that every other is at least likely to be within the limits.
	Passed
)

// Ruling is a gate's answer and its grounds.
type Ruling struct {
	Status Status
	// Summary is one short line. Details has a line for each finding, if the summary cannot hold them all.
	Summary string
	Details []string
}

// Judge rules on some comparisons together, as those of a run's builds against the first.
func (g Gate) Judge(comparisons ...*analysis.Comparison) Ruling {
	all := findings{said: map[stats.Standing][]finding{}}
	for _, c := range comparisons {
		found := g.examine(c)
		for i, f := range found {
			if c.OfBuilds && (f.standing == stats.Over || len(comparisons) > 1) {
				found[i].heading = c.New + " against " + c.Old + ": " + f.heading
			}
		}
		all.add(found)
	}
	return all.ruling(g.statusOf(all))
}

func (g Gate) statusOf(all findings) Status {
	switch {
	case all.has(stats.Over):
		return Failed
	case all.has(stats.Unjudged), g.Strict && all.has(stats.Uncleared):
		return Undecided
	case all.cleared > 0:
		return Passed
	default:
		return Undecided
	}
}

// JudgeAlone rules on a new side that shares no case with the old. Only its failures can be known.
func JudgeAlone(file *results.File) Ruling {
	return Gate{}.Judge(&analysis.Comparison{Failures: analysis.FailuresOf(file)})
}
