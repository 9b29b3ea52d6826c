package figure

import (
	"fmt"
	"slices"
	"strings"

	"puzzlebench/bench/results"
	"puzzlebench/reports/analysis"
	"puzzlebench/reports/chart"
	"puzzlebench/reports/words"
)

// Subject says what a group measures.
func Subject(g *analysis.Group) string {
	if g.Problem == nil {
		return g.Name + "."
	}
	subject := g.Problem.Title + ". " + g.Workload.Summary + strings.TrimPrefix(g.Input(), g.Workload.Name) + "."
	if g.Source != "" {
		subject += " Run: " + g.Source + "."
	}
	return subject
}

func subtitle(q *analysis.Question, unit analysis.Unit) string {
	some := ""
	if all := len(q.Group.Series); q.Group.Problem == nil && len(q.Series) < all && all > analysis.MostSeries {
		some = fmt.Sprintf(" %d of its %d variants are shown.", len(q.Series), all)
	}
	if q.Group.Guessed { // nothing says that one of them is better than another
		return Subject(q.Group) + some
	}
	return Subject(q.Group) + some + direction(unit)
}

func direction(unit analysis.Unit) string {
	return [...]string{" Lower is better.", "", " Higher is better."}[unit.Better+1]
}

func valueAxis(unit analysis.Unit) chart.Axis {
	label := analysis.UnitTitle(unit.Name)
	switch unit.Name {
	case results.TimeUnit, "B/op", "allocs/op":
		label += " per call"
	case results.PeakUnit:
		label += " of one call, heap and stack"
	}
	return chart.Axis{Label: label, Unit: unit.Name}
}

// drawing is what a chart's figures are, and what it calls their intervals.
type drawing struct{ figures, marks string }

var (
	asCurves = drawing{"Medians of", "bands"}
	asBars   = drawing{"Medians of", "whiskers"}
	asSteps  = drawing{"Ratios from", "whiskers"}
)

// footer says how the points were measured.
func footer(points []*analysis.Point, unit string, as drawing) string {
	if len(points) == 0 {
		return "No values."
	}
	var estimates []analysis.Estimate
	preview := ""
	for _, p := range points {
		estimates = append(estimates, p.Values[unit])
		if p.File.Run != nil && p.File.Run.Quick {
			preview = "Preview run. "
		}
	}
	how := "Measured once."
	if points[0].Cell.Unit(unit) != nil { // or it is a fact, which needs no samples
		how = sampling(estimates, as)
	}
	return preview + how + "\n" + analysis.Machines(points) + "."
}

func sampling(estimates []analysis.Estimate, as drawing) string {
	fewest, most := estimates[0].N, 0
	for _, e := range estimates {
		fewest, most = min(fewest, e.N), max(most, e.N)
	}
	count := words.Exact(float64(most))
	if fewest < most {
		count = words.Exact(float64(fewest)) + "–" + count
	}
	switch {
	case slices.ContainsFunc(estimates, func(e analysis.Estimate) bool { return e.Low < e.High }):
		return fmt.Sprintf("%s %s samples; %s are 95%% intervals.", as.figures, count, as.marks)
	case slices.ContainsFunc(estimates, analysis.Estimate.Bounded):
		return fmt.Sprintf("%s %s samples.", as.figures, count)
	case most == 1:
		return "One sample each, so no intervals, and too few to be sure of any order."
	default:
		return fmt.Sprintf("%s %s samples, too few for intervals or to be sure of any order.", as.figures, count)
	}
}

// describeBars lists a chart's bars after its title.
func describeBars(c *chart.Chart) {
	var values []string
	for _, bar := range c.Bars {
		values = append(values, bar.Label+": "+bar.Note)
	}
	c.Description = c.Title + ". " + strings.Join(values, "; ") + "."
}
