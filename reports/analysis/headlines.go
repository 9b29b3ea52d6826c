package analysis

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"puzzlebench/bench/results"
	"puzzlebench/bench/stats"
	"puzzlebench/reports/words"
)

// at writes a sentence about p's size. With no size to open it, a label may, and keeps its case.
func at(p *Point, format string, phrases ...string) string {
	args := make([]any, len(phrases))
	for i, phrase := range phrases {
		args[i] = phrase
	}
	if p.Series.Group.SizeKey == "" {
		return fmt.Sprintf(strings.ToUpper(format[:1])+format[1:], args...)
	}
	return "At " + p.Where() + ", " + fmt.Sprintf(format, args...)
}

func labels(points []*Point) string {
	var names []string
	for _, p := range points {
		names = append(names, p.Series.Label)
	}
	return words.List(names)
}

// Headline states the ranking in one line: the leader, and how far the last is behind.
func (q *Question) Headline() string {
	return q.standing(len(q.Ranking)-1, Ratio.String) + q.Reservation()
}

// Reservation follows any naming of a winner, if the ranking lacks a rival that failed or rests on a figure in doubt.
func (q *Question) Reservation() string {
	var failed, doubts []string
	failedHere := func(p *Point) bool { return p.Size == q.Size() && p.Cell.Outcome.IsFailure() }
	for _, s := range q.Series {
		if slices.ContainsFunc(s.Missing, failedHere) {
			failed = append(failed, s.Label)
		}
	}
	for _, p := range q.Ranking {
		for _, caution := range p.Cell.Cautions {
			if !slices.Contains(doubts, string(caution.Kind)) {
				doubts = append(doubts, string(caution.Kind))
			}
		}
	}
	switch {
	case q.Group.Listed:
		return ""
	case len(failed) > 0:
		return " (" + words.List(failed) + " failed)"
	case len(doubts) > 0:
		return " (caution: " + strings.Join(doubts, ", ") + ")"
	default:
		return ""
	}
}

// TimeHeadline is the headline, or when building once pays if that is the question.
func (q *Question) TimeHeadline() string {
	if payoffs := q.payoffs(); len(payoffs) > 0 {
		return strings.TrimSuffix(payoffs[0], ".")
	}
	return cmp.Or(q.earlyEnd(Ratio.String), q.standing(len(q.Ranking)-1, Ratio.String)+q.otherSizes()) + q.Reservation()
}

// earlyEnd speaks of the curve that was too slow to reach the ranking, since that is then the larger lesson.
func (q *Question) earlyEnd(write func(Ratio) string) string {
	if len(q.Ranking) == 0 || q.Unit != Time || q.Group.Listed {
		return ""
	}
	var last *Point
	for _, s := range q.Series {
		points := slices.DeleteFunc(slices.Clone(s.With(results.TimeUnit)), lacksInterval)
		if !s.Ranked() || len(points) == 0 || s.Stop() == nil || s.Stop().Cell.Outcome.Kind != results.Skipped {
			continue
		}
		p := points[len(points)-1]
		if p.Size < q.Size() &&
			(last == nil || p.Size > last.Size || p.Size == last.Size && p.Time().Value > last.Time().Value) {
			last = p
		}
	}
	if last == nil {
		return ""
	}
	reference := q.Baseline
	if reference.At(q.Size()) == nil {
		reference = q.Ranking[0].Series
	}
	base, worst := reference.At(last.Size), q.Ranking[len(q.Ranking)-1].Series.At(last.Size)
	if !base.Has(results.TimeUnit) || !worst.Has(results.TimeUnit) || !slower(last, base) || !slower(last, worst) {
		return ""
	}
	text := at(last, "%s already takes %s as long as %s",
		last.Series.Label, write(RatioOf(last, base, Time)), base.Series.Label)
	if slower(worst, base) {
		text += fmt.Sprintf("; %s takes %s", worst.Series.Label, write(RatioOf(worst, base, Time)))
	}
	return text
}

// otherSizes keeps a headline from passing one size off as all of them.
func (q *Question) otherSizes() string {
	const fewestSizes, alike = 2, 1.3
	if len(q.Ranking) < 2 || q.Unit != Time || q.Group.Listed {
		return ""
	}
	best, worst := q.Ranking[0], q.Ranking[len(q.Ranking)-1]
	var ratios []float64
	for _, p := range worst.Series.With(results.TimeUnit) {
		if base := best.Series.At(p.Size); p != worst && base.Has(results.TimeUnit) && base.Time().Value > 0 {
			// The chart shows medians. Where noise has them in the other order, the range must allow for both.
			paired, drawn := RatioOf(p, base, Time).Value, p.Time().Value/base.Time().Value
			if ratios = append(ratios, paired); (paired > 1) != (drawn > 1) {
				ratios = append(ratios, drawn)
			}
		}
	}
	here := q.Behind(worst)
	if len(ratios) < fewestSizes || here.Verdict != stats.Worse ||
		max(here.Value/slices.Min(ratios), slices.Max(ratios)/here.Value) < alike {
		return ""
	}
	return fmt.Sprintf("; at the other sizes, %s–%s",
		words.Number(slices.Min(ratios), 2), words.Times(slices.Max(ratios), 2))
}

// LeadHeadline states the leader's margin over the next.
func (q *Question) LeadHeadline() string { return q.standing(1, Ratio.String) + q.Reservation() }

// standing compares the leader with the point at a place in the ranking, or the first behind it that is resolved.
func (q *Question) standing(place int, write func(Ratio) string) string {
	if len(q.Ranking) == 0 {
		return "Nothing here does the whole job, so nothing is ranked"
	}
	if q.Group.Listed {
		return q.listing(q.Unit)
	}
	if q.Unit.Name != results.TimeUnit {
		return q.UnitHeadline(q.Unit)
	}
	best, leaders := q.Ranking[0], q.Leaders()
	behind := slices.DeleteFunc(slices.Clone(q.Ranking), func(p *Point) bool { return slices.Contains(leaders, p) })
	switch {
	case len(q.Ranking) == 1:
		return at(best, "%s takes %s", best.Series.Label, best.Text(results.TimeUnit))
	case slices.ContainsFunc(leaders, lacksInterval):
		return at(best, "%s came out fastest, at %s", best.Series.Label, best.Text(results.TimeUnit))
	case len(behind) == 0:
		return at(best, "%s %s", labels(leaders), q.closeness(leaders))
	}
	other := behind[min(place-1, len(behind)-1)]
	ratio := write(RatioOf(other, best, Time))
	if len(leaders) > 1 {
		return at(best, "%s %s; %s takes %s as long", labels(leaders), q.closeness(leaders), other.Series.Label, ratio)
	}
	return at(best, "%s is %s as fast as %s", best.Series.Label, ratio, other.Series.Label)
}

// listing is the headline of unrelated benchmarks, which compares none with another.
func (q *Question) listing(unit Unit) string {
	return UnitTitle(unit.Name) + " of " + words.Count(len(q.Series), "benchmark")
}

// closeness says that points are the same only if every pair of them is shown to be.
func (q *Question) closeness(points []*Point) string {
	for i, p := range points {
		for _, other := range points[:i] {
			if RatioOf(p, other, q.Unit).Verdict != stats.Same {
				return "cannot be told apart"
			}
		}
	}
	return "are the same within " + words.Percent(q.Group.Within)
}

// RatioHeadline states the largest resolved gain over the baseline, or else the largest loss.
func (q *Question) RatioHeadline() string {
	for _, base := range slices.Backward(q.Baseline.With(results.TimeUnit)) {
		points := q.rank(base.Size, Time)
		points = slices.DeleteFunc(points, func(p *Point) bool { return p == base })
		if len(points) == 0 || !q.Baseline.Ranked() {
			continue
		}
		switch best, worst := points[0], points[len(points)-1]; {
		case ratioAmong(base, best, Time, len(points)+1).Verdict == stats.Worse:
			return at(base, "%s is %s as fast as %s",
				best.Series.Label, RatioOf(base, best, Time).String(), base.Series.Label)
		case ratioAmong(worst, base, Time, len(points)+1).Verdict == stats.Worse:
			return at(base, "%s takes %s as long as %s",
				worst.Series.Label, RatioOf(worst, base, Time).String(), base.Series.Label)
		case !base.Time().Bounded():
			return "Time relative to " + q.Baseline.Label
		default:
			return at(base, "neither the fastest nor the slowest can be told from %s", base.Series.Label)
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
			if rise := quotient(end, start); valid && rise.Low > 1 && rise.Value > steepest {
				steepest = rise.Value
				headline = fmt.Sprintf("For %s, time per %s rises %s from %s to %s",
					s.Label, q.Group.Element(), rise, p.Where(), last.Where())
			}
		}
	}
	if headline != "" {
		return headline
	}
	if len(q.Ranking) > 0 {
		if cost, valid := q.Ranking[0].PerElement(); valid {
			return at(q.Ranking[0], "%s takes %s per %s",
				q.Ranking[0].Series.Label, cost.Text(results.TimeUnit), q.Group.Element())
		}
	}
	return "Time per " + q.Group.Element()
}

// UnitHeadline states the best and the worst value in a unit other than time.
func (q *Question) UnitHeadline(unit Unit) string {
	if q.Group.Listed {
		return q.listing(unit)
	}
	points := q.rankMost(unit)
	if unit == q.Unit { // as in the ranking
		points = q.rankLargest(unit, 2)
	}
	if len(points) == 0 {
		return UnitTitle(unit.Name)
	}
	best, worst := points[0], points[len(points)-1]
	switch {
	case len(points) == 1:
		return at(best, "%s %s", best.Series.Label, spending(best, unit.Name))
	case best.Text(unit.Name) == worst.Text(unit.Name):
		return at(best, "each of %s %s", labels(points), spending(best, unit.Name))
	default:
		return at(best, "%s %s; %s %s",
			best.Series.Label, spending(best, unit.Name), worst.Series.Label, spending(worst, unit.Name))
	}
}

// spending is what p does in a unit, as the predicate of a sentence.
func spending(p *Point, unit string) string {
	amount, none := p.Text(unit), p.Values[unit].Value == 0
	switch {
	case none && unit == "allocs/op" && p.Values["B/op"].Value > 0: // package testing rounds the count down
		return "allocates less than once a call"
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
	if what, inBytes := strings.CutSuffix(unit, "-B"); inBytes {
		return "bytes " + what
	}
	return unit
}

var unitTitles = map[string]string{
	results.TimeUnit:      "Time",
	"B/op":                "Allocated bytes",
	"allocs/op":           "Allocations",
	"B/s":                 "Throughput",
	"GCs/op":              "GC cycles",
	results.PeakUnit:      "Peak memory",
	results.ResidentUnit:  "Peak process memory",
	results.FirstCallFact: "First call",
}

// Winner names the fastest, and one margin: that over the baseline or, if the baseline wins, over the next.
func (q *Question) Winner() string {
	if len(q.Ranking) < 2 || q.Unit != Time || q.Group.Listed {
		return q.LeadHeadline()
	}
	best, leaders := q.Ranking[0], q.Leaders()
	base := q.Baseline.At(best.Size)
	if !base.Has(results.TimeUnit) || slices.Contains(leaders, base) {
		return q.LeadHeadline()
	}
	margin := RatioOf(base, best, Time).String() + " as fast as " + base.Series.Label
	if len(leaders) > 1 {
		return at(best, "%s share the lead, at up to %s", labels(leaders), margin) + q.Reservation()
	}
	return at(
		best, "%s is fastest, at %s: %s", best.Series.Label, best.Text(results.TimeUnit), margin,
	) + q.Reservation()
}
