package figure

import (
	"slices"

	"puzzlebench/bench/results"
	"puzzlebench/reports/analysis"
	"puzzlebench/reports/chart"
)

// bars ranks the series at the question's size. Those that compete with nothing come last, then those not measured.
func bars(q *analysis.Question, unit analysis.Unit, title string) *chart.Chart {
	c := &chart.Chart{Title: title, Subtitle: subtitle(q, unit), Y: valueAxis(unit)}
	var shown []*analysis.Point
	// Only declared rivals have a best one.
	var leaders []*analysis.Point
	if unit == q.Unit && len(q.Ranking) > 1 && !q.Group.Guessed {
		leaders = q.Lead().Same
	}
	for _, series := range inRankOrder(q, unit) {
		bar, p := chart.Bar{Label: series.Label, Style: chart.Neutral}, series.At(q.Size())
		switch {
		case !q.Competes(series):
			bar.Style = chart.Quiet
		case leaders == nil || slices.Contains(leaders, p):
			bar.Style = chart.Plain
		}
		if !p.Has(unit.Name) {
			bar.Absent, bar.Note = true, whyAbsent(c, series, q.Size())
		} else {
			e := p.Values[unit.Name]
			if bar.Note = e.Text(unit.Name); unit == q.Unit {
				bar.Note += q.Note(p)
			}
			shown, bar.Point = append(shown, p),
				point(p.X, e, tip(series.Label, e.Text(unit.Name), e.Range(unit.Name), e.N))
		}
		c.Bars = append(c.Bars, bar)
	}
	c.Footer = footer(shown, unit.Name, asBars)
	if isPaired(q) && unit == analysis.Time {
		c.Notes, c.Footer = append(c.Notes, pairedNote), overruledMedians(q)+c.Footer
	}
	switch {
	case len(leaders) > 1:
		c.Footer = "Blue: the one ahead, and those shown to be the same. " + c.Footer
	case len(leaders) == 1:
		c.Footer = "Blue: the one ahead. " + c.Footer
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
		case !q.Competes(s):
			return []float64{1}
		case unit == q.Unit && slices.Contains(q.Ranking, p): // the rounds may have overruled the medians
			return []float64{-1, float64(slices.Index(q.Ranking, p))}
		case unit.Better > 0:
			return []float64{0, -p.Values[unit.Name].Value}
		default:
			return []float64{0, p.Values[unit.Name].Value}
		}
	}
	return slices.SortedStableFunc(slices.Values(q.Series),
		func(a, b *analysis.Series) int { return slices.Compare(key(a), key(b)) })
}
