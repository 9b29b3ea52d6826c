package analysis

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"puzzlebench/bench/results"
	"puzzlebench/reports/words"
)

// Answer is the question's main finding, with its interval.
func (q *Question) Answer() string {
	if payoffs := q.payoffs(); len(payoffs) > 0 {
		return payoffs[0]
	}
	if q.Group.Listed {
		return "These benchmarks seem unrelated, so they are listed and not compared."
	}
	answer := q.standing(len(q.Ranking)-1, Ratio.WithInterval) + q.otherSizes() + q.Reservation() + "."
	return strings.TrimPrefix(q.earlyEnd(Ratio.WithInterval)+". "+answer, ". ")
}

// Findings are the sentences that follow the answer.
func (q *Question) Findings() []string {
	if q.Group.Listed {
		return q.stops()
	}
	sentences := slices.Concat(q.payoffs(), []string{q.standing(1, Ratio.WithInterval) + "."})
	sentences = slices.DeleteFunc(sentences,
		func(s string) bool { return strings.Contains(q.Answer(), strings.TrimSuffix(s, ".")) })
	for _, c := range q.Crossovers {
		sentences = append(sentences, c.Sentence())
	}
	return slices.Concat(sentences, q.memoryTradeOff(), q.bytesMoved(), q.firstCalls(), q.stops())
}

// Sentence says where the lead changes.
func (c Crossover) Sentence() string {
	g := c.Before.Group
	return fmt.Sprintf("The lead passes from %s to %s between %s and %s.",
		c.Before.Label, c.After.Label, g.Where(c.From), g.Where(c.To))
}

func (q *Question) payoffs() []string {
	if !slices.ContainsFunc(q.Series, func(s *Series) bool { return s.Role == results.Setup }) {
		return nil
	}
	var sentences []string
	for _, rival := range q.Ranking {
		if queries, pays := Payoff(rival); pays {
			sentences = append(sentences,
				at(rival, "building once pays after %s against %s.", PayoffText(queries), rival.Series.Label))
		}
	}
	return sentences
}

// PayoffText writes a number of queries and its range.
func PayoffText(queries Estimate) string {
	text := words.Count(int(words.Round(queries.Value, 2)), "call")
	if queries.Bounded() && queries.Low != queries.High && !math.IsInf(queries.High, 0) {
		text += fmt.Sprintf(" (%s–%s)",
			words.Exact(words.Round(queries.Low, 2)), words.Exact(words.Round(queries.High, 2)))
	}
	return text
}

// memoryTradeOff speaks up when the fastest variant is far from the leanest.
func (q *Question) memoryTradeOff() []string {
	const notable, negligible = 1.25, 1 << 10
	unit := q.Group.Unit("B/op")
	if q.Has(results.PeakUnit) {
		unit = q.Group.Unit(results.PeakUnit)
	}
	lean := q.rank(q.Size(), unit)
	if len(lean) == 0 || len(q.Ranking) == 0 || !q.Ranking[0].Has(unit.Name) || q.Unit.Name != results.TimeUnit {
		return nil
	}
	fastest, leanest := q.Ranking[0], lean[0]
	if !leanest.Has(results.TimeUnit) || !slower(leanest, fastest) ||
		fastest.Values[unit.Name].Value <= notable*leanest.Values[unit.Name].Value+negligible {
		return nil
	}
	return []string{fmt.Sprintf("Time and memory disagree: %s is faster but %s, while %s %s.",
		fastest.Series.Label, spending(fastest, unit.Name), leanest.Series.Label, spending(leanest, unit.Name))}
}

// bytesMoved explains a far slower variant by the bytes that its work counts say it moves.
func (q *Question) bytesMoved() []string {
	const dominant = 2
	var sentences []string
	for _, p := range q.Ranking {
		for _, fact := range slices.Sorted(maps.Keys(p.Cell.Facts)) {
			traffic := words.IsBytes(fact) && fact != results.PeakUnit && fact != results.ResidentUnit
			if traffic && RatioOf(p, q.Ranking[0], Time).Low > dominant {
				rate := words.Quantity(p.Values[fact].Value/p.Time().Value, "B/s", 2)
				sentences = append(
					sentences,
					at(p, "%s has %s of %s: %s over its whole time.",
						p.Series.Label, p.Text(fact), UnitTitle(fact), rate),
				)
			}
		}
	}
	return sentences
}

// firstCalls speaks of what only a process's first call pays for, such as growing a deep stack.
func (q *Question) firstCalls() []string {
	var sentences []string
	for _, p := range q.Ranking {
		if first := p.Values[results.FirstCallFact].Value; p.HasSlowStart() {
			sentences = append(sentences, at(p, "the first call of %s took %s, measured once; warm calls take %s.",
				p.Series.Label, words.Quantity(first, results.TimeUnit, 2), p.Text(results.TimeUnit)))
		}
	}
	return sentences
}

func (q *Question) stops() []string {
	var sentences []string
	for _, s := range q.Series {
		switch stop := s.Stop(); {
		case stop == nil:
		case len(s.Points) == 0:
			sentences = append(sentences,
				fmt.Sprintf("There is no result for %s (%s).", s.Label, stop.Cell.Outcome.Reason))
		default:
			sentences = append(
				sentences,
				fmt.Sprintf("The curve of %s ends at %s (next size: %s).",
					s.Label, s.Points[len(s.Points)-1].Where(), stop.Cell.Outcome.Reason),
			)
		}
	}
	return sentences
}
