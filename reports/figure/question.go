package figure

import (
	"slices"
	"strings"

	"puzzlebench/bench/naming"
	"puzzlebench/bench/results"
	"puzzlebench/reports/analysis"
	"puzzlebench/reports/chart"
	"puzzlebench/reports/words"
)

// figuresOf names a question's figures, and returns those that are worth reading. The first is its answer.
func (s *Set) figuresOf(q *analysis.Question) (figures []*Figure) {
	g := q.Group
	stem := g.Name + " " + q.Name
	if g.Problem != nil {
		stem = strings.Join([]string{g.Problem.Function, q.Name, ungrouped(g.Input()), g.Source}, " ")
	}
	add := func(kind string, worthReading bool, build func(*analysis.Question) *chart.Chart) {
		if f := s.ofQuestion(q, stem, kind, build); worthReading {
			figures = append(figures, s.list(f))
		}
	}
	swept := len(q.Sizes()) > 1
	if q.Has(results.TimeUnit) {
		if g.SizeKey != "" {
			add("Time", swept, s.time)
			if near := closeUp(q); near != nil && swept {
				figures = append(figures, s.list(s.ofQuestion(near, stem, closeUpKind, s.without(q))))
			}
			if len(q.Series) > 1 {
				add("Ratio", swept, s.ratio)
			}
		}
		add("Ranking", true, func(q *analysis.Question) *chart.Chart { return bars(q, q.Unit, q.LeadHeadline()) })
		if g.SizeKey != "" && g.SizeKey != "procs" && g.CountsWork() && g.Scale != naming.Seconds {
			// A query looks at few of the elements, so its time for each of them says nothing.
			isQuery := func(p *analysis.Point) bool { return p.Series.Role == results.Query }
			add("Per element", swept && !slices.ContainsFunc(q.Ranking, isQuery), s.perElement)
		}
	}
	units := slices.Clone(g.Units)
	for _, fact := range []string{results.RetainedUnit, results.PeakUnit, results.ResidentUnit} {
		if !slices.Contains(units, g.Unit(fact)) {
			units = append(units, g.Unit(fact))
		}
	}
	for _, unit := range units {
		if unit.Name == results.TimeUnit || unit.Name == "GCs/op" && g.Problem != nil || !q.Has(unit.Name) {
			continue
		}
		add(analysis.UnitTitle(unit.Name), figures == nil || !allZero(q, unit.Name), s.inUnit(unit))
	}
	varies := func(p *analysis.Point) bool { return p.Time().Low < p.Time().High }
	if slices.ContainsFunc(q.Ranking, varies) {
		add("Samples", true, samples)
	}
	return figures
}

// inUnit draws a unit other than time: as curves, or as bars if there is only one size.
func (s *Set) inUnit(unit analysis.Unit) func(*analysis.Question) *chart.Chart {
	return func(q *analysis.Question) *chart.Chart {
		if len(q.Sizes()) == 1 {
			return bars(q, unit, q.UnitHeadline(unit))
		}
		c := s.lines(q, unit, q.UnitHeadline(unit), plain(unit.Name))
		if unit.Name == results.PeakUnit {
			markCaches(c, q)
		}
		return c
	}
}

const closeUpKind = "Close-up"

// closeUp asks a question anew of the rivals at its front, if the others are so far behind
// that on one axis the front would lie in a single line. Otherwise it returns nil.
func closeUp(q *analysis.Question) *analysis.Question {
	const wideGap = 20
	front := 1
	for front < len(q.Ranking) && q.Ranking[front].Time().Value < wideGap*q.Ranking[front-1].Time().Value {
		front++
	}
	if front < 2 || front == len(q.Ranking) {
		return nil
	}
	series := slices.DeleteFunc(slices.Clone(q.Series),
		func(s *analysis.Series) bool { return !slices.Contains(q.Ranking[:front], s.At(q.Size())) })
	if slices.Contains(series, q.Baseline) {
		return q.Group.Ask(series, q.Baseline)
	}
	return q.Group.Ask(series, q.Ranking[front-1].Series)
}

// without draws a close-up, as ratios, and says who of the whole question is left out.
func (s *Set) without(whole *analysis.Question) func(*analysis.Question) *chart.Chart {
	return func(q *analysis.Question) *chart.Chart {
		var absent []string
		for _, series := range whole.Series {
			isShown := func(shown *analysis.Series) bool { return shown.Name == series.Name }
			if len(series.Points) > 0 && !slices.ContainsFunc(q.Series, isShown) {
				absent = append(absent, words.Name(series.Label))
			}
		}
		c := s.ratio(q)
		if absent != nil {
			c.Subtitle = "Without " + words.List(absent) + ". " + c.Subtitle
		}
		return c
	}
}

func allZero(q *analysis.Question, unit string) bool {
	return !slices.ContainsFunc(q.Series, func(s *analysis.Series) bool {
		return slices.ContainsFunc(s.Points, func(p *analysis.Point) bool { return p.Values[unit].Value != 0 })
	})
}
