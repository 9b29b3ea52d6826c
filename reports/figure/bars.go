package figure

import (
	"math"
	"slices"

	"puzzlebench/bench/results"
	"puzzlebench/bench/stats"
	"puzzlebench/reports/analysis"
	"puzzlebench/reports/chart"
)

// bars ranks the series at the question's size. Those that compete with nothing come last, then those not measured.
func bars(q *analysis.Question, unit analysis.Unit, title string) *chart.Chart {
	c := &chart.Chart{Title: title, Subtitle: subtitle(q, unit), Y: valueAxis(unit)}
	var shown []*analysis.Point
	leaders := q.Leaders()
	blue := "Blue: the best, and any that cannot be told from it. "
	if len(leaders) > 0 && !leaders[0].Values[q.Unit.Name].Bounded() { // nothing is resolved
		best := leaders[0].Text(q.Unit.Name)
		leaders = slices.DeleteFunc(
			slices.Clone(leaders),
			func(p *analysis.Point) bool { return p.Text(q.Unit.Name) != best },
		)
		blue = "Blue: the best figure. "
	}
	for _, series := range inRankOrder(q, unit) {
		bar, p := chart.Bar{Label: series.Label, Style: chart.Neutral}, series.At(q.Size())
		switch {
		case !series.Ranked():
			bar.Style = chart.Quiet
		case q.Group.Listed || unit == q.Unit && slices.Contains(leaders, p):
			bar.Style = chart.Plain
		}
		if !p.Has(unit.Name) {
			bar.Absent, bar.Note = true, whyAbsent(c, series, q.Size())
		} else {
			e := p.Values[unit.Name]
			bar.Note = e.Text(unit.Name) + standing(q, p, unit)
			shown, bar.Point = append(shown, p),
				point(p.X, e, tip(series.Label, e.Text(unit.Name), e.Range(unit.Name), e.N))
		}
		c.Bars = append(c.Bars, bar)
	}
	c.Footer = footer(shown, unit.Name, "whiskers")
	if isPaired(q) && unit == analysis.Time {
		c.Notes = append(c.Notes, pairedNote)
	}
	if unit == q.Unit && len(leaders) > 0 && len(q.Ranking) > 1 && !q.Group.Listed {
		c.Footer = blue + c.Footer
	}
	describeBars(c)
	return c
}

// whyAbsent stands in the place of a bar. Of a curve that stops earlier, it says what the curve's own label does.
func whyAbsent(c *chart.Chart, series *analysis.Series, size float64) string {
	if n := len(series.Points); n > 0 && series.Points[n-1].Size < size {
		return results.JoinNonEmpty("; ", "stops at "+series.Points[n-1].Where(), whyItStops(c, series))
	}
	why := series.WhyAbsent(size)
	if results.Cause(why) == results.OverBudget {
		c.Notes = append(c.Notes, "The run had no time for "+series.Label+".")
		return "not measured"
	}
	return "not measured: " + why
}

func inRankOrder(q *analysis.Question, unit analysis.Unit) []*analysis.Series {
	key := func(s *analysis.Series) []float64 {
		p := s.At(q.Size())
		switch {
		case !p.Has(unit.Name):
			return []float64{2}
		case !s.Ranked():
			return []float64{1}
		case unit.Better > 0:
			return []float64{0, -p.Values[unit.Name].Value}
		default:
			return []float64{0, p.Values[unit.Name].Value}
		}
	}
	return slices.SortedStableFunc(slices.Values(q.Series),
		func(a, b *analysis.Series) int { return slices.Compare(key(a), key(b)) })
}

// standing follows a time on its bar.
func standing(q *analysis.Question, p *analysis.Point, unit analysis.Unit) string {
	switch {
	case !p.Series.Ranked():
		return " · not ranked"
	case unit.Name != results.TimeUnit || len(q.Ranking) < 2 || p == q.Ranking[0] || q.Group.Listed:
		return ""
	}
	r := q.Behind(p)
	switch {
	case math.IsNaN(r.Value):
		return ""
	case r.Verdict == stats.Unresolved && r.Bounded():
		return " · unresolved"
	case r.Verdict == stats.Same:
		return " · the same"
	default:
		return " · " + r.String() + " the fastest"
	}
}
