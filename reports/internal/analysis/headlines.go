package analysis

import (
	"fmt"
	"slices"

	"puzzlebench/bench/results"
	"puzzlebench/reports/internal/words"
)

// at opens a sentence about p's size. Labels never open one, since they cannot take a capital.
func at(p *Point) string {
	if p.Series.Group.SizeKey == "" {
		return "Here,"
	}
	return "At " + p.Where() + ","
}

func labels(points []*Point) string {
	var names []string
	for _, p := range points {
		names = append(names, p.Series.Label)
	}
	return words.List(names)
}

// Headline states the ranking in one line: the leader, and how far the last is behind.
func (q *Question) Headline() string { return q.standing(len(q.Ranking)-1, Ratio.String) }

// LeadHeadline states the leader's margin over the next.
func (q *Question) LeadHeadline() string { return q.standing(1, Ratio.String) }

// standing compares the leader with the point at a place in the ranking, or the first behind it that is resolved.
func (q *Question) standing(place int, write func(Ratio) string) string {
	if len(q.Ranking) == 0 {
		return "Nothing here does the whole job, so nothing is ranked"
	}
	if q.Unit.Name != results.TimeUnit {
		return q.UnitHeadline(q.Unit)
	}
	best, leaders := q.Ranking[0], q.Leaders()
	behind := slices.DeleteFunc(slices.Clone(q.Ranking), func(p *Point) bool { return slices.Contains(leaders, p) })
	switch {
	case len(q.Ranking) == 1:
		return fmt.Sprintf("%s %s takes %s", at(best), best.Series.Label, best.Text(results.TimeUnit))
	case slices.ContainsFunc(leaders, func(p *Point) bool { return !p.Time().Bounded() }):
		return fmt.Sprintf("%s %s came out fastest, on too few samples to be sure", at(best), best.Series.Label)
	case len(behind) == 0:
		return fmt.Sprintf("%s %s cannot be told apart", at(best), labels(leaders))
	}
	other := behind[min(place-1, len(behind)-1)]
	ratio := write(RatioOf(other, best, Time))
	if len(leaders) > 1 {
		return fmt.Sprintf("%s %s tie; %s takes %s as long", at(best), labels(leaders), other.Series.Label, ratio)
	}
	return fmt.Sprintf("%s %s is %s as fast as %s", at(best), best.Series.Label, ratio, other.Series.Label)
}

// RatioHeadline states the largest resolved gain over the baseline, or else the largest loss.
func (q *Question) RatioHeadline() string {
	for _, base := range slices.Backward(q.Baseline.With(results.TimeUnit)) {
		points := q.rank(base.Size, Time)
		if points = slices.DeleteFunc(points, func(p *Point) bool { return p == base }); len(points) == 0 || !q.Baseline.Ranked() {
			continue
		}
		switch best, worst := points[0], points[len(points)-1]; {
		case slower(base, best):
			return fmt.Sprintf("%s %s is %s as fast as %s", at(base), best.Series.Label, RatioOf(base, best, Time), base.Series.Label)
		case slower(worst, base):
			return fmt.Sprintf("%s %s takes %s as long as %s", at(base), worst.Series.Label, RatioOf(worst, base, Time), base.Series.Label)
		case !base.Time().Bounded():
			return fmt.Sprintf("%s there are too few samples to resolve a difference from %s", at(base), base.Series.Label)
		default:
			return fmt.Sprintf("%s neither the fastest nor the slowest can be told from %s", at(base), base.Series.Label)
		}
	}
	return "Time relative to " + q.Baseline.Label
}

// PerElementHeadline names the curve whose cost per element rises most from its lowest.
func (q *Question) PerElementHeadline() string {
	steepest, headline := 1.5, ""
	for _, s := range q.Series {
		points := s.With(results.TimeUnit)
		if len(points) == 0 || !s.Ranked() {
			continue
		}
		last := points[len(points)-1]
		end, _ := last.PerElement()
		for _, p := range points {
			start, valid := p.PerElement()
			if rise := (Ratio{Estimate: unpairedRatio(end, start)}); valid && rise.Low > 1 && rise.Value > steepest {
				steepest = rise.Value
				headline = fmt.Sprintf("For %s, time per %s rises %s from %s to %s", s.Label, q.Group.Element(), rise, p.Where(), last.Where())
			}
		}
	}
	if headline != "" {
		return headline
	}
	if len(q.Ranking) > 0 {
		if cost, valid := q.Ranking[0].PerElement(); valid {
			return fmt.Sprintf("%s %s takes %s per %s", at(q.Ranking[0]), q.Ranking[0].Series.Label, cost.Text(results.TimeUnit), q.Group.Element())
		}
	}
	return "Time per " + q.Group.Element()
}

// UnitHeadline states the best and the worst value in a unit other than time.
func (q *Question) UnitHeadline(unit Unit) string {
	points := q.rankLargest(unit, 2)
	if len(points) == 0 {
		return UnitTitle(unit.Name)
	}
	best, worst := points[0], points[len(points)-1]
	switch {
	case len(points) == 1:
		return fmt.Sprintf("%s %s %s", at(best), best.Series.Label, spending(best, unit.Name))
	case best.Text(unit.Name) == worst.Text(unit.Name):
		return fmt.Sprintf("%s each of %s %s", at(best), labels(points), spending(best, unit.Name))
	default:
		return fmt.Sprintf("%s %s %s; %s %s", at(best), best.Series.Label, spending(best, unit.Name), worst.Series.Label, spending(worst, unit.Name))
	}
}

// spending is what p does in a unit, as the predicate of a sentence.
func spending(p *Point, unit string) string {
	amount, none := p.Text(unit), p.Values[unit].Value == 0
	switch {
	case none && (unit == "B/op" || unit == "allocs/op"):
		return "allocates nothing"
	case unit == "B/op":
		return "allocates " + amount
	case unit == "allocs/op" && amount == "1":
		return "allocates once"
	case unit == "allocs/op":
		return "allocates " + amount + " times"
	case unit == results.PeakUnit, unit == results.ResidentUnit:
		return "peaks at " + amount
	case unit == "B/s":
		return "handles " + amount
	case words.IsTime(unit), words.IsBytes(unit):
		return "has " + amount + " (" + unit + ")"
	default:
		return "has " + amount + " " + unit
	}
}

// UnitTitle names a unit for an axis or a column.
func UnitTitle(unit string) string {
	if title, known := unitTitles[unit]; known {
		return title
	}
	return unit
}

var unitTitles = map[string]string{
	results.TimeUnit:     "Time",
	"B/op":               "Allocated bytes",
	"allocs/op":          "Allocations",
	"B/s":                "Throughput",
	"GCs/op":             "GC cycles",
	results.PeakUnit:     "Peak memory",
	results.ResidentUnit: "Peak process memory",
	"moved-B":            "bytes moved",
}
