package figure

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"puzzlebench/bench/results"
	"puzzlebench/reports/analysis"
	"puzzlebench/reports/chart"
	"puzzlebench/reports/words"
)

// reading is what a chart shows of a point. It is false for a point that the chart leaves out.
type reading func(*analysis.Point) (value analysis.Estimate, text, interval string, shown bool)

func plain(unit string) reading {
	return func(p *analysis.Point) (analysis.Estimate, string, string, bool) {
		e := p.Values[unit]
		return e, e.Text(unit), e.Range(unit), p.Has(unit)
	}
}

func (s *Set) time(q *analysis.Question) *chart.Chart {
	c := s.lines(q, analysis.Time, q.TimeHeadline(), plain(results.TimeUnit))
	markCrossovers(c, q)
	if isPaired(q) {
		c.Notes, c.Footer = append(c.Notes, pairedNote), overruledMedians(q)+c.Footer
	}
	return c
}

// overruledMedians explains a ranking that the times on its chart would seem to contradict. It is empty if they do not.
func overruledMedians(q *analysis.Question) string {
	for i, behind := range q.Ranking[1:] {
		ahead := q.Ranking[i]
		if ahead.Time().Value > behind.Time().Value && ahead.Text(results.TimeUnit) != behind.Text(results.TimeUnit) {
			return "Timed side by side, " + words.Name(ahead.Series.Label) + " beats " +
				words.Name(behind.Series.Label) + ", although its median is higher. "
		}
	}
	return ""
}

const pairedNote = "Ratios are taken round by round, so they can differ from the quotient of two times."

func isPaired(q *analysis.Question) bool {
	return len(q.Ranking) > 1 && q.Unit == analysis.Time && q.Behind(q.Ranking[1]).Paired
}

// markCaches tags the first point of each curve at which a call's memory no longer fits a cache.
func markCaches(c *chart.Chart, q *analysis.Question) {
	passed := map[string]bool{}
	for _, series := range q.Series {
		i := slices.IndexFunc(c.Curves, func(curve chart.Curve) bool { return curve.Label == series.Label })
		for j := 1; j < len(series.Points) && i >= 0; j++ {
			before, p := series.Points[j-1], series.Points[j]
			k := slices.IndexFunc(c.Curves[i].Points, func(drawn chart.Point) bool { return drawn.X == p.X })
			for _, level := range slices.Sorted(maps.Keys(p.Caches())) {
				size := p.Caches()[level]
				if k >= 0 && before.Values[results.PeakUnit].Value <= size && size < p.Values[results.PeakUnit].Value {
					c.Curves[i].Points[k].Tag = level
					passed["the "+level+" cache ("+words.Tick(size, "B")+")"] = true
				}
			}
		}
	}
	if len(passed) > 0 {
		caches := strings.Join(slices.Sorted(maps.Keys(passed)), " or ")
		c.Footer = "Rings: peak memory first passes " + caches + ". " + c.Footer
	}
}

func markCrossovers(c *chart.Chart, q *analysis.Question) {
	label := "lead changes"
	isPartOfAJob := func(s *analysis.Series) bool { return s.Role == results.Query && !q.Competes(s) }
	switch {
	case q.Group.Guessed: // only rivals can lead
		label = "curves cross"
	case slices.ContainsFunc(q.Series, isPartOfAJob): // the lowest curve may be that of a query
		label = "lead changes among whole jobs"
	}
	for _, crossover := range q.Crossovers {
		reaches := func(curve chart.Curve) bool { return curve.Points[len(curve.Points)-1].X >= crossover.To }
		if !slices.ContainsFunc(c.Curves, reaches) { // ratios end with their baseline
			continue
		}
		c.Marks = append(c.Marks, chart.Mark{From: crossover.From, To: crossover.To, Label: label})
		c.Description += " " + crossover.Sentence()
	}
}

func (s *Set) perElement(q *analysis.Question) *chart.Chart {
	c := s.lines(
		q,
		analysis.Time,
		q.PerElementHeadline(),
		func(p *analysis.Point) (analysis.Estimate, string, string, bool) {
			e, valid := p.PerElement()
			if !valid {
				return e, "", "", false
			}
			return e, e.Text(results.TimeUnit), e.Range(results.TimeUnit), true
		},
	)
	c.Y.Label = "Time per " + q.Group.Element()
	return c
}

func (s *Set) ratio(q *analysis.Question) *chart.Chart {
	paired := false
	c := s.lines(
		q,
		analysis.Time,
		q.RatioHeadline(),
		func(p *analysis.Point) (analysis.Estimate, string, string, bool) {
			base := q.Baseline.At(p.Size)
			if !base.Has(results.TimeUnit) || !p.Has(results.TimeUnit) {
				return analysis.Estimate{}, "", "", false
			}
			r := analysis.RatioOf(p, base, analysis.Time)
			if p == base {
				return r.Estimate, "baseline", "", true
			}
			paired = paired || r.Paired
			_, interval, _ := strings.Cut(strings.TrimSuffix(r.WithInterval(), ")"), " (")
			return r.Estimate, r.String(), interval, !math.IsNaN(r.Value)
		},
	)
	c.Y = chart.Axis{Label: "Time relative to " + q.Baseline.Label, Unit: chart.Ratio}
	markCrossovers(c, q)
	if paired {
		c.Notes = append(c.Notes, pairedNote)
	} else {
		c.Notes = append(c.Notes, "Ratios are those of medians, unpaired.")
	}
	if noise := q.Group.Noise; noise.Controls > 0 && isVisible(noise.Floor, c) {
		c.Noise = noise.Floor
		c.Footer = "Grey strip: the noise floor, " + words.Percent(noise.Floor) + ". " + c.Footer
	}
	return c
}

// isVisible reports whether a strip around 1 would show from behind the line of a chart of ratios.
func isVisible(strip float64, c *chart.Chart) bool {
	const leastShare = 0.015
	low, high := 1.0, 1.0
	for _, curve := range c.Curves {
		for _, p := range curve.Points {
			if p.Value > 0 {
				low, high = min(low, p.Value), max(high, p.Value)
			}
		}
	}
	return 2*math.Log1p(strip) > leastShare*math.Log(high/low)
}

func (s *Set) lines(q *analysis.Question, unit analysis.Unit, title string, read reading) *chart.Chart {
	g := q.Group
	c := &chart.Chart{Title: title, Subtitle: subtitle(q, unit), Y: valueAxis(unit)}
	c.X = chart.Axis{Label: g.SizeLabel(), Unit: g.SizeUnit(), Linear: g.IsLinear(q.Sizes()), Names: g.SizeNames()}
	var shown, lasts []*analysis.Point
	gaps, furthest := false, math.Inf(-1)
	for _, series := range q.Series {
		curve := chart.Curve{Label: series.Label, Style: s.style(series)}
		var last *analysis.Point
		for _, p := range series.Points {
			if value, text, interval, ok := read(p); ok {
				drawn := point(p.X, value, tip(series.Label+" at "+p.Where(), text, interval, value.N))
				drawn.AfterGap = last != nil && series.SkipsBetween(last.Size, p.Size)
				curve.Points, curve.Note = append(curve.Points, drawn), text
				shown, last, gaps = append(shown, p), p, gaps || drawn.AfterGap
			}
		}
		if last != nil {
			c.Curves, lasts, furthest = append(c.Curves, curve), append(lasts, last), max(furthest, last.Size)
		} else if stop := series.Stop(); stop != nil && len(series.Points) == 0 {
			c.Notes = append(
				c.Notes,
				words.Name(series.Label)+" was not measured: "+string(stop.Cell.Outcome.Cause())+".",
			)
		}
	}
	var ends []string
	for i, last := range lasts {
		curve := &c.Curves[i]
		end := curve.Note + " at " + last.Where()
		reason := ""
		if last == last.Series.Points[len(last.Series.Points)-1] {
			reason = whyItStops(c, last.Series)
		}
		if curve.Cut = reason != "" || last.Size < furthest; curve.Cut {
			curve.Note = results.JoinNonEmpty("\n", end, reason)
		}
		ends = append(ends, curve.Label+": "+results.JoinNonEmpty(", ", end, reason))
	}
	c.Description = title + ". " + strings.Join(ends, "; ") + "."
	c.Footer = footer(shown, unit.Name, asCurves)
	if gaps {
		c.Footer = "Dotted lines cross sizes that were not measured. " + c.Footer
	}
	return c
}

// whyItStops gives the one reason for the end of a measured series, if that lies with its variant.
// The run's lack of time says nothing of the variant, so it goes into the chart's notes instead.
func whyItStops(c *chart.Chart, series *analysis.Series) string {
	stop := series.Stop()
	if stop == nil {
		return ""
	}
	switch cause := stop.Cell.Outcome.Cause(); cause {
	case results.OverBudget:
		last := series.Points[len(series.Points)-1]
		c.Notes = append(c.Notes,
			words.Name(series.Label)+" stops at "+last.Where()+", since the run had no time for more.")
		return ""
	case results.BeyondLimit:
		return "next size: over its limit"
	default:
		return "next size: " + string(cause)
	}
}

func point(x float64, e analysis.Estimate, tip string) chart.Point {
	return chart.Point{X: x, Value: e.Value, Low: e.Low, High: e.High, Tip: tip}
}

func tip(subject, value, interval string, samples int) string {
	if interval == "" {
		return subject + ": " + value
	}
	return fmt.Sprintf("%s: %s (95%%: %s, n = %d)", subject, value, interval, samples)
}
