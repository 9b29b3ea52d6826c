package analysis

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"puzzlebench/bench/results"
	"puzzlebench/bench/stats"
)

// Question is a few series of one group, compared with a baseline.
type Question struct {
	Group *Group
	// Name is the comparison's, and is empty when the group has only one question.
	Name, Text string
	// First is set if a summary answers it before all others.
	First    bool
	Series   []*Series
	Baseline *Series
	// Unit is what the series are ranked by: time, if they have it.
	Unit Unit
	// Ranking is the competing series at the largest size that they share, best first.
	Ranking    []*Point
	Crossovers []Crossover

	overview bool
}

// Crossover is a change of leader, somewhere between two sizes.
type Crossover struct {
	Before, After *Series
	From, To      float64
}

// MostSeries is what one chart can label.
const MostSeries = 30

func (g *Group) questions(baseline string) []*Question {
	var questions []*Question
	ask := func(name, text string, series []*Series, base *Series) *Question {
		q := g.Ask(series, base)
		if q != nil {
			q.Name, q.Text = name, text
			questions = append(questions, q)
		}
		return q
	}
	rest := slices.Clone(g.Series)
	if g.Problem != nil {
		for _, c := range g.Problem.Comparisons {
			declared := func(s *Series) bool { return slices.Contains(c.Variants, s.Name) }
			series := slices.DeleteFunc(slices.Clone(g.Series), func(s *Series) bool { return !declared(s) })
			if len(series) < 2 { // a filter has left nothing to compare
				continue
			}
			base := g.Find(c.Baseline)
			if slices.Contains(c.Variants, baseline) {
				base = g.Find(baseline)
			}
			if q := ask(c.Name, c.Question, series, base); q != nil {
				q.First = c.First
			}
			rest = slices.DeleteFunc(rest, declared)
		}
	}
	// Every series is drawn somewhere, whether or not a comparison names it.
	// If that takes several charts, the first gets the best, and each has the one leader of them all.
	var leader *Series
	if whole := g.Ask(rest, g.Baseline); len(rest) > MostSeries && whole != nil && len(whole.Ranking) > 0 && !g.Listed {
		places := map[*Series]int{}
		for place, p := range whole.Ranking {
			places[p.Series] = place - len(rest) // those that are not ranked come last
		}
		slices.SortStableFunc(rest, func(a, b *Series) int { return places[a] - places[b] })
		leader = rest[0]
	}
	for series := range slices.Chunk(rest, MostSeries) {
		name, text := "", ""
		if len(questions) > 0 {
			name, text = fmt.Sprint("more-", len(questions)), "Further variants"
		}
		for _, always := range []*Series{leader, g.Baseline} {
			if always != nil && !slices.Contains(series, always) {
				series = append(series, always)
			}
		}
		ask(name, text, series, g.Baseline)
	}
	return questions
}

// Ask compares some of the group's series. It returns nil if none was measured.
// The first measured series stands in for a baseline that was not.
func (g *Group) Ask(series []*Series, baseline *Series) *Question {
	if baseline == nil || len(baseline.Points) == 0 {
		baseline = firstMeasured(series)
		if baseline == nil {
			return nil
		}
	}
	q := &Question{Group: g, Series: series, Baseline: baseline, Unit: Time}
	if !q.Has(results.TimeUnit) {
		q.Unit = g.Unit(baseline.Points[0].Cell.Samples[0].Unit)
	}
	q.Ranking = q.rankLargest(q.Unit, 2)
	if !g.Listed {
		q.Crossovers = q.findCrossovers()
	}
	return q
}

// Overview ranks all of a group's series, at the largest size that most of them reach.
func (g *Group) Overview() *Question {
	q := g.Ask(g.Series, g.Baseline)
	if q != nil {
		q.Ranking, q.overview = q.rankMost(q.Unit), true
	}
	return q
}

// rankMost ranks at the largest size that three quarters of the series reach.
func (q *Question) rankMost(unit Unit) []*Point {
	most := 0
	for _, size := range q.Sizes() {
		most = max(most, len(q.rank(size, unit)))
	}
	return q.rankLargest(unit, (3*most+3)/4)
}

// Has reports whether any series has values in unit.
func (q *Question) Has(unit string) bool {
	return slices.ContainsFunc(q.Series, func(s *Series) bool {
		return slices.ContainsFunc(s.Points, func(p *Point) bool { return p.Has(unit) })
	})
}

// Sizes returns the nominal sizes at which anything was measured, ascending.
func (q *Question) Sizes() []float64 {
	var sizes []float64
	for _, s := range q.Series {
		for _, p := range s.Points {
			sizes = append(sizes, p.Size)
		}
	}
	slices.Sort(sizes)
	return slices.Compact(sizes)
}

// Size is the nominal size of the ranking, or the largest if nothing competes.
func (q *Question) Size() float64 {
	if len(q.Ranking) > 0 {
		return q.Ranking[0].Size
	}
	return slices.Max(q.Sizes())
}

// rank returns the competing series' points at a size, best first.
func (q *Question) rank(size float64, unit Unit) []*Point {
	var points []*Point
	for _, s := range q.Series {
		if p := s.At(size); s.Ranked() && p.Has(unit.Name) {
			points = append(points, p)
		}
	}
	direction := cmp.Or(-unit.Better, 1)
	slices.SortStableFunc(points, func(a, b *Point) int {
		return direction * cmp.Compare(a.Values[unit.Name].Value, b.Values[unit.Name].Value)
	})
	// Heavy drift can put medians in an order that the paired rounds refute.
	for i := 1; i < len(points) && !q.Group.Listed; i++ {
		for j := i; j > 0 && RatioOf(points[j], points[j-1], unit).Verdict == stats.Better; j-- {
			points[j], points[j-1] = points[j-1], points[j]
		}
	}
	return points
}

// rankLargest ranks at the largest size with enough points, or else at the largest with any.
func (q *Question) rankLargest(unit Unit, enough int) []*Point {
	var fallback, thin []*Point
	for _, size := range slices.Backward(q.Sizes()) {
		points := q.rank(size, unit)
		// A run of the puzzles may leave its slowest side cases a sample or two, which answer no question.
		solid := q.Group.Problem == nil || !slices.ContainsFunc(points, lacksInterval)
		switch {
		case len(points) >= enough && solid:
			return points
		case len(points) >= enough && thin == nil:
			thin, fallback = points, points
		case fallback == nil:
			fallback = points
		}
	}
	return fallback
}

func lacksInterval(p *Point) bool { return !p.Time().Bounded() }

// Leaders returns the best point of the ranking and those that cannot be told from it.
func (q *Question) Leaders() []*Point {
	return slices.DeleteFunc(slices.Clone(q.Ranking),
		func(p *Point) bool { return q.Group.Listed || q.Behind(p).Verdict == stats.Worse })
}

// Behind compares p with the best point, allowing for that having been picked as the best of many.
func (q *Question) Behind(p *Point) Ratio { return ratioAmong(p, q.Ranking[0], q.Unit, len(q.Ranking)) }

func (q *Question) findCrossovers() []Crossover {
	var crossovers []Crossover
	var leader *Series
	sizes := q.Sizes()
	for i, size := range sizes {
		points := q.rank(size, Time)
		if len(points) == 0 {
			continue
		}
		best := points[0]
		if leader != nil && leader.At(size).Has(results.TimeUnit) {
			if !clearlySlower(leader.At(size), best) {
				continue
			}
			for _, earlier := range slices.Backward(sizes[:i]) {
				if was := leader.At(earlier); clearlySlower(best.Series.At(earlier), was) {
					crossovers = append(crossovers, Crossover{leader, best.Series, was.X, best.X})
					break
				}
			}
		}
		leader = best.Series
	}
	return crossovers
}

// clearlySlower wants the whole interval above the noise floor. A crossover is sought
// at every size, so a test that errs once in twenty would find some between equal curves.
func clearlySlower(p, other *Point) bool {
	return p.Has(results.TimeUnit) && other.Has(results.TimeUnit) &&
		RatioOf(p, other, Time).Low > 1+max(p.Noise.Floor, stats.LeastFloor)
}

// Payoff is the number of queries after which building once is cheaper than doing
// the whole job each time, as rival does. It is false unless a query is resolved to be faster.
func Payoff(rival *Point) (Estimate, bool) {
	var built, asked *Point
	for _, s := range rival.Series.Group.Series {
		switch s.Role {
		case results.Setup:
			built = s.At(rival.Size)
		case results.Query:
			asked = s.At(rival.Size)
		}
	}
	if !built.Has(results.TimeUnit) || !asked.Has(results.TimeUnit) || !slower(rival, asked) {
		return Estimate{}, false
	}
	b, q, r := built.Time(), asked.Time(), rival.Time()
	queries := func(building, saving float64) float64 { return math.Ceil(building / max(saving, 0)) }
	return Estimate{
		queries(b.Value, r.Value-q.Value),
		queries(b.Low, r.High-q.Low),
		queries(b.High, r.Low-q.High),
		b.N,
	}, r.Value > q.Value
}

// Narrow asks the question anew of some of its group's series, under other labels and between two sizes.
// It returns nil if nothing is left. Each series is a copy, so that every sentence follows what is shown.
func (q *Question) Narrow(series []*Series, labels map[string]string, from, to float64) *Question {
	g := *q.Group
	g.Series = nil
	for _, original := range series {
		s := *original
		s.Group, s.Label = &g, cmp.Or(labels[s.Name], s.Label)
		within := func(points []*Point) (kept []*Point) {
			for _, p := range points {
				if copied := *p; from <= max(p.Size, p.X) && min(p.Size, p.X) <= to {
					copied.Series, kept = &s, append(kept, &copied)
				}
			}
			return kept
		}
		s.Points, s.Missing = within(s.Points), within(s.Missing)
		g.Series = append(g.Series, &s)
	}
	g.Baseline = g.Find(q.Baseline.Name)
	if q.overview {
		return g.Overview()
	}
	return g.Ask(g.Series, g.Baseline)
}
