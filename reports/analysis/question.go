package analysis

import (
	"cmp"
	"fmt"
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
	First bool
	// Further is set if it only draws the series that earlier questions leave over.
	Further  bool
	Series   []*Series
	Baseline *Series
	// Unit is what the series are ranked by: time, if they have it.
	Unit Unit
	// Ranking is the competing series at the largest size that they share, best first.
	Ranking    []*Point
	Crossovers []Crossover

	overview, ofBuilds, crossoversTellAll bool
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
			if !g.ranksQueries { // "Which answers a query fastest?" is asked of them all
				rest = slices.DeleteFunc(rest, declared)
			}
		}
	}
	// Every series is drawn somewhere, whether or not a comparison names it.
	for _, c := range g.contests(rest) {
		for page, series := range g.pages(c) {
			name, text := c.name, c.text
			isFurther := page > 0 || name == "" && len(questions) > 0
			if isFurther {
				name, text = fmt.Sprint("more-", len(questions)), "Further variants"
			}
			if q := ask(name, text, series, c.baseline); q != nil {
				q.Further = isFurther
			}
		}
	}
	return questions
}

// pages cuts a contest into what charts can hold. The first gets the best, and each has the one leader of them all.
func (g *Group) pages(c contest) (pages [][]*Series) {
	var leader *Series
	if whole := g.Ask(c.series, c.baseline); len(c.series) > MostSeries && whole != nil && len(whole.Ranking) > 0 {
		places := map[*Series]int{}
		for place, p := range whole.Ranking {
			places[p.Series] = place - len(c.series) // those that are not ranked come last
		}
		slices.SortStableFunc(c.series, func(a, b *Series) int { return places[a] - places[b] })
		leader = c.series[0]
	}
	for series := range slices.Chunk(c.series, MostSeries) {
		for _, always := range []*Series{leader, c.baseline} {
			if always != nil && !slices.Contains(series, always) {
				series = append(series, always)
			}
		}
		pages = append(pages, series)
	}
	return pages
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
	q.ofBuilds = !slices.ContainsFunc(series, func(s *Series) bool { return !isBuild(s) })
	q.Ranking = q.rankLargest(q.Unit, 2)
	q.Crossovers, q.crossoversTellAll = q.findCrossovers(clearlySlower)
	return q
}

// Overview ranks all of a group's series, at the largest size that most of them reach. Ranked builds are left out.
func (g *Group) Overview() *Question { return g.overview(g.contests(g.Series)[0]) }

// Overviews is the overview, and that of the builds if they are ranked. It leaves out what was not measured.
func (g *Group) Overviews() (overviews []*Question) {
	for _, c := range g.contests(g.Series) {
		if q := g.overview(c); q != nil {
			overviews = append(overviews, q)
		}
	}
	return overviews
}

func (g *Group) overview(c contest) *Question {
	q := g.Ask(c.series, c.baseline)
	if q != nil {
		q.Name, q.Ranking, q.overview = c.name, q.rankMost(q.Unit), true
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
		if p := s.At(size); q.Competes(s) && p.Has(unit.Name) && results.MayLead(p.Cell) {
			points = append(points, p)
		}
	}
	direction := cmp.Or(-unit.Better, 1)
	slices.SortStableFunc(points, func(a, b *Point) int {
		return direction * cmp.Compare(a.Values[unit.Name].Value, b.Values[unit.Name].Value)
	})
	stats.Reorder(points, func(a, base *Point) stats.Verdict { return RatioOf(a, base, unit).Verdict })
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

// Behind compares p with the best point, allowing for that having been picked as the best of many.
func (q *Question) Behind(p *Point) Ratio { return ratioAmong(p, q.Ranking[0], q.Unit, len(q.Ranking)) }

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
		return g.overview(contest{q.Name, q.Text, g.Series, g.Baseline})
	}
	return g.Ask(g.Series, g.Baseline)
}
