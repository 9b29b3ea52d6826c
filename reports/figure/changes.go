package figure

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"puzzlebench/bench/results"
	"puzzlebench/bench/stats"
	"puzzlebench/reports/analysis"
	"puzzlebench/reports/chart"
	"puzzlebench/reports/words"
)

// mostChanges is the rows of one chart of changes.
const mostChanges = 40

var verdictStyles = map[analysis.Verdict]chart.Style{
	stats.Better:     chart.Good,
	stats.Worse:      chart.Bad,
	stats.Changed:    chart.Plain,
	stats.Same:       chart.Neutral,
	stats.Unresolved: chart.Quiet,
}

// ChangePages returns charts of new over old in one unit. The resolved and the largest changes come first.
// Past the first, a page is drawn only if it has a resolved change.
func ChangePages(c *analysis.Comparison, u *analysis.UnitChanges) (pages []*chart.Chart) {
	weight := func(change analysis.Change) float64 {
		size := math.Abs(math.Log(change.Ratio.Value))
		switch {
		case !change.Ratio.Verdict.Differs():
			return -1 / size
		case math.IsNaN(size): // from zero
			return math.Inf(1)
		default:
			return size
		}
	}
	changes := slices.SortedStableFunc(slices.Values(u.Rows()),
		func(a, b analysis.Change) int { return cmp.Compare(weight(b), weight(a)) })
	for page := range slices.Chunk(changes, mostChanges) {
		if len(pages) == 0 || page[0].Ratio.Verdict.Differs() {
			pages = append(pages, changesChart(c, u, page))
		}
	}
	return pages
}

func changesChart(comparison *analysis.Comparison, u *analysis.UnitChanges, changes []analysis.Change) *chart.Chart {
	c := &chart.Chart{
		Title:    countOfVerdicts(u),
		Subtitle: sides(comparison) + direction(u.Unit),
		Y:        chart.Axis{Label: "New over old", Unit: chart.Ratio},
	}
	if rows := len(u.Rows()); len(changes) < rows {
		c.Subtitle += fmt.Sprintf(" %d of the %d rows are shown.", len(changes), rows)
	}
	slices.SortStableFunc(changes, func(a, b analysis.Change) int { return cmp.Compare(a.Ratio.Value, b.Ratio.Value) })
	var estimates []analysis.Estimate
	for _, change := range changes {
		r, unit := change.Ratio, u.Unit.Name
		bar := chart.Bar{Label: change.Name, Style: verdictStyles[r.Verdict], Note: Change(r.Value, r.Estimate, unit)}
		bar.Point = point(0, r.Estimate, tip(change.Name, bar.Note, ChangeInterval(r, unit), r.N))
		if change.Old.Value <= 0 || change.New.Value <= 0 { // the axis is a quotient's
			bar.Absent, bar.Note = true, change.Old.Text(unit)+" to "+change.New.Text(unit)
		}
		bar.Note += " · " + string(r.Verdict)
		c.Bars, estimates = append(c.Bars, bar), append(estimates, change.Old, change.New)
	}
	method := " Verdicts: Mann-Whitney test with Holm's correction."
	if comparison.OfBuilds {
		c.Noise = comparison.Within
		method = " Ratios are taken round by round. Grey strip: the same within " + words.Percent(comparison.Within) +
			"."
	}
	c.Footer = sampling(estimates, asBars) + method + "\n" + comparison.Machines + "."
	describeBars(c)
	return c
}

func sides(c *analysis.Comparison) string { return fmt.Sprintf("From %s to %s.", c.Old, c.New) }

// addChanges names the charts of one build against the baseline: every case
// in each unit, and each sweep across its sizes.
func (s *Set) addChanges(report *analysis.Report, c *analysis.Comparison) (figures []*Figure) {
	for _, u := range c.Units {
		u = c.Shown(u.Unit)
		differs := slices.ContainsFunc(u.Changes,
			func(change analysis.Change) bool { return change.Ratio.Verdict.Differs() })
		if u.Unit.Name != results.TimeUnit && !differs {
			continue
		}
		for _, page := range ChangePages(c, u) {
			figures = append(figures,
				s.add("changes "+c.New, analysis.UnitTitle(u.Unit.Name), func() *chart.Chart { return page }))
		}
	}
	var groups []*analysis.Group
	changes := map[*analysis.Point]analysis.Change{}
	for _, change := range c.Time().Changes {
		p := report.PointOf(change.Key)
		changes[p] = change
		if g := p.Series.Group; len(p.Series.Points) > 1 && !slices.Contains(groups, g) {
			groups = append(groups, g)
		}
	}
	for _, g := range groups {
		figures = append(figures,
			s.add("changes "+c.New, g.Subject+" by size", func() *chart.Chart { return s.sweep(c, g, changes) }))
	}
	return figures
}

func (s *Set) sweep(
	comparison *analysis.Comparison,
	g *analysis.Group,
	changes map[*analysis.Point]analysis.Change,
) *chart.Chart {
	shown := &analysis.UnitChanges{Unit: analysis.Time}
	q := g.Ask(g.Series[:min(len(g.Series), analysis.MostSeries)], nil)
	c := s.lines(q, analysis.Time, "", func(p *analysis.Point) (analysis.Estimate, string, string, bool) {
		change, compared := changes[p]
		if r := change.Ratio; compared && r.Value > 0 {
			shown.Changes = append(shown.Changes, change)
			return r.Estimate, Change(r.Value, r.Estimate, results.TimeUnit), ChangeInterval(r, results.TimeUnit), true
		}
		return analysis.Estimate{}, "", "", false
	})
	c.Title, c.Subtitle = countOfVerdicts(shown), g.Subject+". "+sides(comparison)+direction(analysis.Time)
	c.Description = c.Title + c.Description
	c.Y, c.Noise = chart.Axis{Label: "Time, new over old", Unit: chart.Ratio}, comparison.Within
	c.Footer = "Ratios are taken round by round. Grey strip: the same within " + words.Percent(comparison.Within) +
		". " + c.Footer
	return c
}
