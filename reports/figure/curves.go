package figure

import (
	"cmp"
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
		c.Footer = titleNote + c.Footer
	}
	return c
}

const titleNote = "The title's ratio is taken round by round, so it can differ from the quotient of the labels. "

func isPaired(q *analysis.Question) bool {
	return len(q.Ranking) > 1 && !q.Group.Listed && q.Unit == analysis.Time && q.Behind(q.Ranking[1]).Paired
}

// markCaches tags the first point of each curve at which a call's memory no longer fits a cache.
func markCaches(c *chart.Chart, q *analysis.Question) {
	var caches map[string]float64
	for _, series := range q.Series {
		i := slices.IndexFunc(c.Curves, func(curve chart.Curve) bool { return curve.Label == series.Label })
		for j := 1; j < len(series.Points) && i >= 0; j++ {
			before, p := series.Points[j-1], series.Points[j]
			k := slices.IndexFunc(c.Curves[i].Points, func(drawn chart.Point) bool { return drawn.X == p.X })
			for _, level := range slices.Sorted(maps.Keys(p.Caches())) {
				size := p.Caches()[level]
				if k >= 0 && before.Values[results.PeakUnit].Value <= size && size < p.Values[results.PeakUnit].Value {
					c.Curves[i].Points[k].Tag, caches = level, p.Caches()
				}
			}
		}
	}
	if caches != nil {
		c.Footer = fmt.Sprintf("Rings: peak memory first passes the L2 cache (%s) or the L3 (%s). %s",
			words.Tick(caches["L2"], "B"), words.Tick(caches["L3"], "B"), c.Footer)
	}
}

func markCrossovers(c *chart.Chart, q *analysis.Question) {
	for _, crossover := range q.Crossovers {
		c.Marks = append(c.Marks, chart.Mark{From: crossover.From, To: crossover.To})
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
	paired := true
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
			paired = paired && r.Paired
			_, interval, _ := strings.Cut(strings.TrimSuffix(r.WithInterval(), ")"), " (")
			return r.Estimate, r.String(), interval, !math.IsNaN(r.Value)
		},
	)
	c.Y = chart.Axis{Label: "Time relative to " + q.Baseline.Label, Unit: chart.Ratio}
	markCrossovers(c, q)
	if !paired {
		c.Footer = "Ratios of medians, unpaired. " + c.Footer
	} else {
		c.Footer = "Ratios are taken round by round. " + c.Footer
	}
	if noise := q.Group.Noise; noise.Controls > 0 {
		c.Noise = noise.Floor
		c.Footer = "Grey strip: the noise floor, " + words.Percent(noise.Floor) + ". " + c.Footer
	}
	return c
}

func (s *Set) lines(q *analysis.Question, unit analysis.Unit, title string, read reading) *chart.Chart {
	g := q.Group
	c := &chart.Chart{Title: title, Subtitle: subtitle(q, unit), Y: valueAxis(unit)}
	c.X = chart.Axis{Label: g.SizeLabel(), Unit: g.SizeUnit(), Linear: g.IsLinear(q.Sizes()), Names: g.SizeNames()}
	var shown []*analysis.Point
	var ends, absent []string
	gaps := false
	for _, series := range q.Series {
		curve, end := chart.Curve{Label: series.Label, Style: s.style(series)}, ""
		for _, p := range series.Points {
			if value, text, interval, ok := read(p); ok {
				shown, curve.Note, end = append(shown, p), text, series.Label+": "+text+" at "+p.Where()
				drawn := point(p.X, value, tip(series.Label+" at "+p.Where(), text, interval, value.N))
				drawn.AfterGap = len(curve.Points) > 0 && series.SkipsBetween(shown[len(shown)-2].Size, p.Size)
				curve.Points, gaps = append(curve.Points, drawn), gaps || drawn.AfterGap
			}
		}
		if len(curve.Points) == 0 {
			if stop := series.Stop(); stop != nil && len(series.Points) == 0 {
				absent = append(absent, series.Label+" ("+string(stop.Cell.Outcome.Cause())+")")
			}
			continue
		}
		if why := whyCut(q, series); why != "" {
			curve.Cut, curve.Note, end = true, curve.Note+"; "+why, end+" ("+why+")"
		}
		c.Curves, ends = append(c.Curves, curve), append(ends, end)
	}
	c.Description = title + ". " + strings.Join(ends, "; ") + "."
	c.Footer = footer(shown, unit.Name, "bands")
	if gaps {
		c.Footer = "Dotted lines cross sizes that were not measured. " + c.Footer
	}
	if len(absent) > 0 {
		c.Footer = "Not measured: " + words.List(absent) + ". " + c.Footer
	}
	return c
}

// whyCut says why a curve ends before the others do, if it does.
func whyCut(q *analysis.Question, series *analysis.Series) string {
	if stop := series.Stop(); stop != nil && stop.Cell.Outcome.Kind == results.Skipped {
		cause := stop.Cell.Outcome.Cause()
		return cmp.Or(map[results.Cause]string{
			results.BeyondLimit: "takes no larger input", results.OverBudget: "no time was left for more",
		}[cause], "the next size: "+string(cause))
	} else if stop != nil {
		return "stops: " + string(stop.Cell.Outcome.Cause())
	}
	if series.Points[len(series.Points)-1].Size < slices.Max(q.Sizes()) {
		return "no further results"
	}
	return ""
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
