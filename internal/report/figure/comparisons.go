package figure

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"puzzlebench/internal/record"
	"puzzlebench/internal/report/analysis"
	"puzzlebench/internal/report/chart"
	"puzzlebench/internal/report/words"
	"puzzlebench/internal/stats"
)

func sideBySide(side analysis.SideBySide) *chart.Chart {
	c := &chart.Chart{Title: side.Headline(), Subtitle: side.Groups[0].Subject + "." + direction(analysis.Time), Y: valueAxis(analysis.Time)}
	var shown []*analysis.Point
	for _, row := range side.Rows {
		for i, p := range row {
			if p == nil {
				continue
			}
			label, e := p.Series.Label+" · "+side.Groups[i].Source, p.Time()
			bar := chart.Bar{Label: label, Style: chart.Style(i), Note: e.Text(record.TimeUnit)}
			bar.Point = point(p.X, e, tip(label, bar.Note, e.Range(record.TimeUnit), e.N))
			if i > 0 {
				bar.Note += " · " + analysis.RatioOf(p, row[0], analysis.Time).String()
			}
			c.Bars, shown = append(c.Bars, bar), append(shown, p)
		}
	}
	c.Footer = "Colours are sources, compared unpaired. " + footer(shown, record.TimeUnit, "whiskers")
	describeBars(c)
	return c
}

// Change writes a ratio as a change in percent, with a decimal only where the interval supports one.
func Change(ratio float64, within analysis.Estimate) string {
	if math.IsNaN(ratio) {
		return "?"
	}
	decimals := 1
	if within.High-within.Low > 0.2 {
		decimals = 0
	}
	text := fmt.Sprintf("%+.*f%%", decimals, 100*(ratio-1))
	if strings.Trim(text, "+-0.%") == "" {
		return text[1:] // what rounds to nothing has no direction
	}
	return text
}

// changesHeadline counts the verdicts in one unit.
func changesHeadline(u *analysis.UnitChanges) string {
	counts := map[analysis.Verdict]int{}
	for _, c := range u.Changes {
		counts[c.Ratio.Verdict]++
	}
	resolved := fmt.Sprintf("%d better, %d worse", counts[stats.Better], counts[stats.Worse])
	if u.Unit.Better == 0 {
		resolved = fmt.Sprintf("%d changed", counts[""])
	}
	headline := fmt.Sprintf("%s: %s, %d unresolved", analysis.UnitTitle(u.Unit.Name), resolved, counts[stats.Unresolved])
	if mean, cases := u.Geomean(); cases > 0 {
		headline += fmt.Sprintf("; geometric mean %s over %s", Change(mean, analysis.Estimate{}), words.Count(cases, "case"))
	}
	return headline
}

// Changes charts new over old in one unit. Of many cases it shows the resolved and the largest changes.
func Changes(u *analysis.UnitChanges, subject, machines string) *chart.Chart {
	const mostBars = 40
	c := &chart.Chart{Title: changesHeadline(u), Subtitle: subject + direction(u.Unit), Y: chart.Axis{Label: "New over old", Unit: chart.Ratio}}
	weight := func(change analysis.Change) float64 {
		if size := math.Abs(math.Log(change.Ratio.Value)); change.Ratio.Verdict == stats.Unresolved {
			return -1 / size
		} else if size > 0 {
			return size
		}
		return math.Inf(1) // from zero
	}
	changes := slices.SortedStableFunc(slices.Values(u.Changes), func(a, b analysis.Change) int { return cmp.Compare(weight(b), weight(a)) })
	if len(changes) > mostBars {
		changes, c.Subtitle = changes[:mostBars], c.Subtitle+fmt.Sprintf(" The %d clearest changes of %d are shown.", mostBars, len(changes))
	}
	slices.SortStableFunc(changes, func(a, b analysis.Change) int { return cmp.Compare(a.Ratio.Value, b.Ratio.Value) })
	styles := map[analysis.Verdict]chart.Style{stats.Better: chart.Good, stats.Worse: chart.Bad, stats.Unresolved: chart.Quiet, "": chart.Plain}
	var estimates []analysis.Estimate
	for _, change := range changes {
		r := change.Ratio
		bar := chart.Bar{Label: change.Name, Style: styles[r.Verdict], Point: point(0, r.Estimate, ""), Note: Change(r.Value, r.Estimate)}
		if bar.Absent = !(r.Value > 0); bar.Absent {
			bar.Note = change.Old.Text(u.Unit.Name) + " to " + change.New.Text(u.Unit.Name)
		}
		bar.Note += " · " + string(r.Verdict)
		c.Bars, estimates = append(c.Bars, bar), append(estimates, change.Old, change.New)
	}
	c.Footer = sampling(estimates, "whiskers") + " Verdicts: Mann-Whitney test with Holm's correction.\n" + machines + "."
	describeBars(c)
	return c
}
