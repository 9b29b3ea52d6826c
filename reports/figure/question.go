package figure

import (
	"slices"
	"strings"

	"puzzlebench/bench/naming"
	"puzzlebench/bench/results"
	"puzzlebench/reports/analysis"
	"puzzlebench/reports/chart"
)

func (s *Set) figuresOf(q *analysis.Question) []*Figure {
	g := q.Group
	stem := g.Name + " " + q.Name
	if g.Problem != nil {
		stem = strings.Join([]string{g.Problem.Function, q.Name, g.Workload.Name, g.Source}, " ")
	}
	var figures []*Figure
	add := func(kind string, build func(*analysis.Question) *chart.Chart) {
		figures = append(figures, s.addOf(q, stem, kind, build))
	}
	sized, timed := g.SizeKey != "", q.Has(results.TimeUnit)
	swept := len(q.Sizes()) > 1
	ranking := func(q *analysis.Question) *chart.Chart { return bars(q, q.Unit, q.LeadHeadline()) }
	if timed && !swept {
		add("Ranking", ranking)
	}
	if timed && sized {
		add("Time", s.time)
	}
	if timed && swept {
		if len(q.Series) > 1 && !g.Listed {
			add("Ratio", s.ratio)
		}
		add("Ranking", ranking)
		if g.SizeKey != "procs" && g.CountsWork() && g.Scale != naming.Seconds {
			add("Per element", s.perElement)
		}
	}
	for _, unit := range slices.Concat(g.Units, []analysis.Unit{g.Unit(results.PeakUnit), g.Unit(results.ResidentUnit)}) {
		if unit.Name == results.TimeUnit || unit.Name == "GCs/op" && g.Problem != nil || !q.Has(unit.Name) {
			continue
		}
		add(analysis.UnitTitle(unit.Name), func(q *analysis.Question) *chart.Chart {
			if !sized {
				return bars(q, unit, q.UnitHeadline(unit))
			}
			c := s.lines(q, unit, q.UnitHeadline(unit), plain(unit.Name))
			if unit.Name == results.PeakUnit {
				markCaches(c, q)
			}
			return c
		})
		figures[len(figures)-1].Blank = len(figures) > 1 && allZero(q, unit.Name)
	}
	if timed && slices.ContainsFunc(q.Ranking, func(p *analysis.Point) bool { return p.Time().Low < p.Time().High }) {
		add("Samples", samples)
	}
	return figures
}

func allZero(q *analysis.Question, unit string) bool {
	return !slices.ContainsFunc(q.Series, func(s *analysis.Series) bool {
		return slices.ContainsFunc(s.Points, func(p *analysis.Point) bool { return p.Values[unit].Value != 0 })
	})
}
