package figure

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"puzzlebench/bench/naming"
	"puzzlebench/bench/results"
	"puzzlebench/bench/stats"
	"puzzlebench/reports/analysis"
	"puzzlebench/reports/chart"
	"puzzlebench/reports/words"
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
			bar.Absent, bar.Note = true, "not measured: "+series.WhyAbsent(q.Size())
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
		c.Footer = "Ratios to the fastest are taken round by round, " +
			"so they can differ from the quotient of the times. " + c.Footer
	}
	if unit == q.Unit && len(leaders) > 0 && len(q.Ranking) > 1 && !q.Group.Listed {
		c.Footer = blue + c.Footer
	}
	describeBars(c)
	return c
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
