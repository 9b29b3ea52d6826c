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

// Headline states the ranking in one line: the leader, and how far the last is behind.
func (q *Question) Headline() string { return q.standing(brief.field) }

// LeadHeadline states the leader's margin over the next. Where rivals are a guess, no place is special.
func (q *Question) LeadHeadline() string {
	if q.Group.Guessed {
		return q.Headline()
	}
	return q.standing(brief.lead)
}

// standing says something of the lead, where there is a ranking by time.
func (q *Question) standing(say func(*Lead) string) string {
	switch {
	case len(q.Ranking) == 0:
		return UnitTitle(
			q.Unit.Name,
		) + " of " + words.Count(
			len(q.Series),
			"variant",
		) + ", with none that can be ranked"
	case q.Unit != Time:
		return q.UnitHeadline(q.Unit) + q.Reservation()
	default:
		return at(q.Ranking[0], "%s", say(q.Lead())) + q.Reservation()
	}
}

// Reservation follows any naming of a winner, if the ranking lacks a rival that failed or rests on a figure in doubt.
func (q *Question) Reservation() string {
	var failed, doubts []string
	failedHere := func(p *Point) bool { return p.Size == q.Size() && p.Cell.Outcome.IsFailure() }
	for _, s := range q.Series {
		if slices.ContainsFunc(s.Missing, failedHere) {
			failed = append(failed, words.Name(s.Label))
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
	case len(failed) > 0:
		return " (" + words.List(failed) + " failed)"
	case len(doubts) > 0:
		return " (caution: " + strings.Join(doubts, ", ") + ")"
	default:
		return ""
	}
}

// TimeHeadline is the largest lesson of the curves: when a build pays, a change of lead, or who is far behind.
func (q *Question) TimeHeadline() string {
	if payoff := q.mainPayoff(); payoff != "" {
		return strings.TrimSuffix(payoff, ".")
	}
	if lesson := cmp.Or(q.changeOfLead(), q.leaderThatStops(brief), q.earlyEnd(brief)); lesson != "" {
		return lesson + q.Reservation()
	}
	return q.Headline()
}

// mainPayoff is the answer of a question that sets a build beside the variants that need none, and else empty.
func (q *Question) mainPayoff() string {
	payoffs := q.payoffs()
	if len(payoffs) == 0 || !slices.ContainsFunc(q.Series, isBuild) {
		return ""
	}
	best := q.Ranking[0]
	paysAgainstBest := func(s *Series) bool { return payoffSentence(s.At(best.Size), best) != "" }
	if best.Series.Ranked() && !slices.ContainsFunc(q.Series, paysAgainstBest) {
		return strings.TrimSuffix(payoffs[0], ".") + ", but is not shown to pay against " + best.name() + "."
	}
	return payoffs[0]
}

// leaderThatStops speaks of a curve that is ahead where it ends, before the size of the ranking.
func (q *Question) leaderThatStops(v voice) string {
	for _, l := range slices.Backward(q.leads()) {
		points := l.Best.Series.With(results.TimeUnit)
		if l.Kind == Clear && l.Best.Size < q.Size() && l.Best == points[len(points)-1] {
			return at(l.Best, "%s, but was measured no further", v.lead(l))
		}
	}
	return ""
}

// earlyEnd speaks of the curve that was too slow to reach the ranking.
func (q *Question) earlyEnd(v voice) string {
	if len(q.Ranking) == 0 || q.Unit != Time {
		return ""
	}
	var last *Point
	for _, s := range q.Series {
		points := slices.DeleteFunc(slices.Clone(s.With(results.TimeUnit)), lacksInterval)
		if !q.Competes(s) || len(points) == 0 || s.Stop() == nil || s.Stop().Cell.Outcome.Kind != results.Skipped {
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
	return at(last, "%s already takes %s as long as %s", last.name(), v.ratio(RatioOf(last, base, Time)), base.name())
}

// RatioHeadline states the largest resolved gain over the baseline, or else the largest loss, or else the doubt.
func (q *Question) RatioHeadline() string {
	for _, base := range slices.Backward(q.Baseline.With(results.TimeUnit)) {
		points := q.rank(base.Size, Time)
		if len(points) < 2 || !slices.Contains(points, base) {
			continue
		}
		best, worst := points[0], points[len(points)-1]
		gain, loss := ratioAmong(base, best, Time, len(points)), ratioAmong(worst, base, Time, len(points))
		switch {
		case gain.Verdict != stats.Worse && loss.Verdict == stats.Worse:
			return at(base, "%s", brief.longer(worst, base, loss))
		case best == base:
			return at(base, "%s", brief.pair(base, worst, loss))
		default:
			return at(base, "%s", brief.pair(best, base, gain))
		}
	}
	return "Time relative to " + q.Baseline.Label
}

// PerElementHeadline names the curve whose cost per element rises most from its lowest.
func (q *Question) PerElementHeadline() string {
	steepest, headline := 1.5, ""
	for _, s := range q.Series {
		points := s.With(results.TimeUnit)
		if len(points) == 0 || !q.Competes(s) {
			continue
		}
		last := points[len(points)-1]
		end, _ := last.PerElement()
		for _, p := range points {
			start, valid := p.PerElement()
			if rise := quotient(end, start); valid && rise.Low > 1 && rise.Value > steepest {
				steepest = rise.Value
				headline = fmt.Sprintf("For %s, time per %s rises %s from %s to %s",
					last.name(), q.Group.Element(), rise, p.Where(), last.Where())
			}
		}
	}
	if headline != "" {
		return headline
	}
	if len(q.Ranking) > 0 {
		if cost, valid := q.Ranking[0].PerElement(); valid {
			return at(q.Ranking[0], "%s takes %s per %s",
				q.Ranking[0].name(), cost.Text(results.TimeUnit), q.Group.Element())
		}
	}
	return "Time per " + q.Group.Element()
}

// UnitHeadline states the best and the worst value in a unit other than time.
func (q *Question) UnitHeadline(unit Unit) string {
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
		return at(best, "%s %s", best.name(), spending(best, unit.Name))
	case best.Text(unit.Name) == worst.Text(unit.Name):
		return at(best, "each of %s %s", brief.names(points), spending(best, unit.Name))
	default:
		return at(best, "%s %s; %s %s",
			best.name(), spending(best, unit.Name), worst.name(), spending(worst, unit.Name))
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
	case unit == results.RetainedUnit:
		return "keeps " + amount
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
	results.RetainedUnit:  "Retained memory",
	results.FirstCallFact: "First call",
}

// Winner names the fastest, and one margin: that over the baseline if the lead is clear and not the baseline's.
func (q *Question) Winner() string {
	l, base := q.Lead(), q.Baseline.At(q.Size())
	if l == nil || l.Kind != Clear || q.Unit != Time || q.Group.Guessed || !slices.Contains(l.Behind, base) {
		return q.LeadHeadline()
	}
	return at(l.Best, "%s is fastest, at %s: %s as fast as %s",
		l.Best.name(), l.Best.Text(results.TimeUnit), l.over(base).String(), base.name()) + q.Reservation()
}
