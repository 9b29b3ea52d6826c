package analysis

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"puzzlebench/bench/stats"
	"puzzlebench/reports/words"
)

// A group is one input at every size. What holds on one input need not on the next, so findings look at them all.

// families gathers the groups that differ only in their input: a problem's, or those that differ only in numbers.
func families(groups []*Group) [][]*Group {
	groups = slices.DeleteFunc(slices.Clone(groups), func(g *Group) bool { return g.Aside || g.SizeKey == "" })
	return gather(groups, func(g *Group) string {
		id := fmt.Sprintf("%q %p", []string{g.function, g.Source, g.SeriesKey, g.SizeKey}, g.Problem)
		for _, key := range g.keys {
			if g.Problem == nil && key.Numeric {
				id += fmt.Sprintf(" %q", key.Name)
			} else if g.Problem == nil {
				id += fmt.Sprintf(" %q=%q", key.Name, key.Value)
			}
		}
		return id
	})
}

// gather sorts groups into those with the same id, in the order of their first.
func gather(groups []*Group, id func(*Group) string) (sets [][]*Group) {
	places := map[string]int{}
	for _, g := range groups {
		i, known := places[id(g)]
		if !known {
			i, places[id(g)], sets = len(sets), len(sets), append(sets, nil)
		}
		sets[i] = append(sets[i], g)
	}
	return sets
}

// Upset returns the question's leader on the input where it is furthest behind, and the best there.
// They are nil unless it is resolved to be behind somewhere, and the question is of its problem's first workload.
func (q *Question) Upset() (loser, winner *Point) {
	if len(q.Ranking) < 2 || q.Unit != Time {
		return nil, nil
	}
	var elsewhere []*Question
	for _, g := range q.Group.others {
		same := slices.DeleteFunc(slices.Clone(g.Series), func(s *Series) bool {
			return !slices.ContainsFunc(q.Series, func(own *Series) bool { return own.Name == s.Name })
		})
		elsewhere = append(elsewhere, &Question{Group: g, Series: same, Unit: Time, ofBuilds: q.ofBuilds})
	}
	return worstLoss(q.Ranking[0].Series.Name, elsewhere)
}

// worstLoss looks at the largest size that a variant reached in each question.
func worstLoss(variant string, questions []*Question) (loser, winner *Point) {
	worst := 0.0
	for _, q := range questions {
		s := q.Group.Find(variant)
		if s == nil || len(s.Points) == 0 {
			continue
		}
		last := s.Points[len(s.Points)-1]
		ranking := q.rank(last.Size, Time)
		if !slices.Contains(ranking, last) {
			continue
		}
		if r := ratioAmong(last, ranking[0], Time, len(ranking)); r.Verdict == stats.Worse && r.Value > worst {
			loser, winner, worst = last, ranking[0], r.Value
		}
	}
	return loser, winner
}

func lossText(loser, winner *Point) string {
	if loser == nil {
		return ""
	}
	return "On " + loser.Series.Group.Input() + " at " + loser.Where() + ", " +
		inFull.longer(loser, winner, RatioOf(loser, winner, Time)) + "."
}

// Input names what a group is given: its workload and further parameters, as in "Random, k = 100".
func (g *Group) Input() string { return g.spell(func(string) bool { return true }) }

// spell writes those of a group's keys that are wanted.
func (g *Group) spell(wanted func(name string) bool) string {
	var parts []string
	for i, key := range g.keys {
		switch {
		case !wanted(key.Name):
		case g.Problem != nil && i == 0, isPosition(key.Name) && !key.Numeric: // a workload's name says what it is
			parts = append(parts, key.Value)
		default:
			parts = append(parts, key.Name+" = "+groupDigits(key.Value))
		}
	}
	return strings.Join(parts, ", ")
}

func isPosition(key string) bool { return strings.Trim(key, "0123456789") == "" }

func groupDigits(value string) string {
	if n, err := strconv.Atoi(value); err == nil {
		return words.Exact(float64(n))
	}
	return value
}
