package figure

import (
	"slices"

	"puzzlebench/bench/results"
	"puzzlebench/bench/stats"
	"puzzlebench/reports/analysis"
	"puzzlebench/reports/chart"
)

// Steps is a ladder and its chart.
type Steps struct {
	*analysis.Ladder
	Figure *Figure
}

// LadderChart has a row for each rung. Its line runs from the rung that it improves on, so its length is the step.
func LadderChart(l *analysis.Ladder, subject string) *chart.Chart {
	c := &chart.Chart{
		Title:    l.Headline(),
		Subtitle: subject + " Higher is better.",
		Y:        chart.Axis{Label: "Times as fast as the start", Unit: chart.Ratio},
		Headings: []string{"Time", "This step", "In all"},
	}
	// A rung's ratio is the time before over the time after, so "worse" there is a gain.
	styles := map[analysis.Verdict]chart.Style{stats.Worse: chart.Good, stats.Better: chart.Bad}
	var shown []*analysis.Point
	for i, r := range l.Rungs {
		bar := chart.Bar{Label: r.Label, Style: chart.Neutral, Note: r.TimeText()}
		bar.Columns = []string{bar.Note, "the start", ""}
		if style, resolved := styles[r.Step.Verdict]; resolved {
			bar.Style = style
		}
		if r.Below != nil {
			bar.From, bar.Columns = r.Below.Total.Value, []string{
				bar.Note,
				r.StepText(analysis.Ratio.String),
				r.Total.String(),
			}
			bar.Note += " · step " + r.StepText(analysis.Ratio.String) + " · total " + r.Total.String()
		}
		if r.Below != nil && r.Below != l.Rungs[i-1] {
			bar.Label += " (from " + r.Below.Label + ")"
		}
		bar.Point = point(r.X, r.Total.Estimate,
			r.Label+": "+r.TimeText()+"; step "+r.StepText(analysis.Ratio.WithInterval))
		c.Bars, shown = append(c.Bars, bar), append(shown, r.Point)
	}
	if floor := l.Floor; floor != nil {
		bar := chart.Bar{
			Label:   floor.Series.Label,
			Style:   chart.Quiet,
			Note:    floor.Text(results.TimeUnit) + " · the floor",
			Columns: []string{floor.Text(results.TimeUnit), "the floor", ""},
		}
		bar.Point = point(floor.X, l.AtFloor(), bar.Label+": "+bar.Note)
		c.Bars = append(c.Bars, bar)
	}
	c.Footer = "Each line runs from the version that a step improves on. " + colours(c.Bars) +
		footer(shown, results.TimeUnit, asSteps)
	c.Notes = []string{"Steps are taken round by round, so a time here can differ from that case's median."}
	describeBars(c)
	return c
}

// colours explains those that a ladder has.
func colours(bars []chart.Bar) (text string) {
	if slices.ContainsFunc(bars, func(b chart.Bar) bool { return b.Style == chart.Good }) {
		text = "Green is a gain. "
	}
	if slices.ContainsFunc(bars, func(b chart.Bar) bool { return b.Style == chart.Bad }) {
		text += "Orange is a loss. "
	}
	return text
}

func (s *Set) addLadder(l *analysis.Ladder, stem, kind, subject string) Steps {
	return Steps{l, s.add(stem, kind, func() *chart.Chart { return LadderChart(l, subject) })}
}

// LadderTable gives each step with its interval.
func LadderTable(l *analysis.Ladder) Table {
	t := Table{Rows: [][]string{{"Step", "Improves on", "Time", "Times as fast", "In all"}}}
	for _, r := range l.Rungs {
		below, total := "", ""
		if r.Below != nil {
			below, total = r.Below.Label, r.Total.WithInterval()
		}
		t.Rows = append(t.Rows,
			[]string{r.Label, below, r.TimeText(), r.StepText(analysis.Ratio.WithInterval), total})
	}
	return t
}
