package analysis

import (
	"fmt"
	"slices"

	"puzzlebench/bench/results"
	"puzzlebench/bench/stats"
	"puzzlebench/reports/words"
)

// Crossover is a change of leader. Before is ahead of all at the size From, and After at the size To.
type Crossover struct {
	Before, After *Series
	From, To      float64
}

// findCrossovers walks down from the ranking's size, so that the last crossover leads to the ranking's leader.
// It also reports whether they tell the whole story: no other variant is resolved to lead anywhere.
func (q *Question) findCrossovers(isSlower func(p, other *Point) bool) (crossovers []Crossover, whole bool) {
	beats := func(best *Point, rival *Series) bool {
		p := rival.At(best.Size)
		return p.Has(results.TimeUnit) && results.MayLead(p.Cell) && isSlower(p, best)
	}
	var held []*Point // the points at which the present holder is the best, the largest first
	whole = true
	for _, size := range slices.Backward(q.Sizes()) {
		ranking := q.rank(size, Time)
		if size > q.Size() || len(ranking) == 0 {
			continue
		}
		best := ranking[0]
		if held == nil || best.Series == held[0].Series {
			held = append(held, best)
			continue
		}
		if !beats(best, held[0].Series) {
			continue
		}
		slices.Reverse(held)
		won := slices.IndexFunc(held, func(p *Point) bool { return beats(p, best.Series) })
		if won >= 0 {
			crossovers = slices.Insert(crossovers, 0, Crossover{best.Series, held[won].Series, best.X, held[won].X})
		}
		held, whole = []*Point{best}, whole && won >= 0
	}
	return crossovers, whole
}

// clearlySlower wants the whole interval above the noise floor. A crossover is sought
// at every size, so a test that errs once in twenty would find some between equal curves.
func clearlySlower(p, other *Point) bool {
	r := RatioOf(p, other, Time)
	return r.Verdict == stats.Worse && r.Low > 1+max(p.Noise.Floor, stats.LeastFloor)
}

// looksSlower is for cases with too few samples for any verdict, whose curves a reader still sees cross.
func looksSlower(p, other *Point) bool {
	const visible = 1.1
	return lacksInterval(p) && p.Time().Value > visible*other.Time().Value
}

// Sentence says where the lead changes.
func (c Crossover) Sentence() string { return c.clause(c.Before.Group.Guessed) + "." }

func (c Crossover) clause(neutral bool) string {
	g, format := c.Before.Group, "The lead passes from %s to %s between %s and %s"
	if neutral {
		format = "The curves of %s and %s cross between %s and %s"
	}
	return fmt.Sprintf(format, words.Name(c.Before.Label), words.Name(c.After.Label), g.Where(c.From), g.Where(c.To))
}

// changeOfLead says who is ahead at which sizes, or only the last change if that is too much for one sentence.
// It is empty if the lead does not change.
func (q *Question) changeOfLead() string {
	if len(q.Crossovers) == 0 {
		if seen, _ := q.findCrossovers(looksSlower); len(seen) > 0 {
			return seen[len(seen)-1].clause(true) + ", on too few samples for a verdict"
		}
		return ""
	}
	if q.hasOnlyAHeadStart() {
		return ""
	}
	g, first, last := q.Group, q.Crossovers[0], q.Crossovers[len(q.Crossovers)-1]
	if q.leadAtX(first.From).Kind == Tied || q.leadAtX(last.To).Kind == Tied {
		return last.clause(true)
	}
	if g.Guessed || !q.crossoversTellAll || len(q.Crossovers) > 2 {
		return last.clause(g.Guessed)
	}
	before, after := " is ahead at ", " at "
	if q.staysAhead(first.Before, func(x float64) bool { return x < first.From }) {
		before = " is ahead up to "
	}
	if q.staysAhead(last.After, func(x float64) bool { return x >= last.To }) {
		after = " from "
	}
	text := words.Name(first.Before.Label) + before + g.Where(first.From) + ", "
	if first != last {
		text += "then " + words.Name(last.Before.Label) + ", and "
	}
	return text + words.Name(last.After.Label) + after + g.Where(last.To)
}

// leads returns the lead at each size up to the ranking's.
func (q *Question) leads() (all []*Lead) {
	for _, size := range q.Sizes() {
		if l := leadOf(q.rank(size, Time), Time); l != nil && size <= q.Size() {
			all = append(all, l)
		}
	}
	return all
}

// leadAtX returns the lead at one end of a crossover.
func (q *Question) leadAtX(x float64) *Lead {
	leads := q.leads()
	return leads[slices.IndexFunc(leads, func(l *Lead) bool { return l.Best.X == x })]
}

// staysAhead reports whether there are such sizes, and a series is first and alone in that at each.
func (q *Question) staysAhead(s *Series, among func(x float64) bool) bool {
	leads := slices.DeleteFunc(q.leads(), func(l *Lead) bool { return !among(l.Best.X) })
	return len(leads) > 0 &&
		!slices.ContainsFunc(leads, func(l *Lead) bool { return l.Best.Series != s || l.Kind == Tied })
}

// hasOnlyAHeadStart reports whether the one change of lead ends a slight lead in the smallest fifth of the sizes.
// That is a matter of fixed costs, and would take the title from what the rest of the curves show.
func (q *Question) hasOnlyAHeadStart() bool {
	const slight, many = 2, 5
	sizes := q.Sizes()
	if len(q.Crossovers) != 1 {
		return false
	}
	c := q.Crossovers[0]
	for _, size := range sizes[:len(sizes)/many] {
		before, after := c.Before.At(size), c.After.At(size)
		if before == nil || after == nil || !(RatioOf(after, before, Time).Value < slight) {
			return false
		}
		if before.X == c.From {
			return true
		}
	}
	return false
}
