package figure

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"puzzlebench/bench/results"
	"puzzlebench/reports/analysis"
	"puzzlebench/reports/chart"
	"puzzlebench/reports/words"
)

// samples shows every sample over its variant's median, so that two peaks or a long tail can be seen.
func samples(q *analysis.Question) *chart.Chart {
	c := &chart.Chart{
		Title:    "The samples",
		Subtitle: strings.TrimSuffix(Subject(q.Group)+" "+caption(q, q.Size())+".", " ."),
		Y:        chart.Axis{Label: "Each sample's time over its variant's median", Unit: chart.Ratio},
	}
	var shown []*analysis.Point
	widest := 1.0
	for _, series := range inRankOrder(q, analysis.Time) {
		p := series.At(q.Size())
		if !p.Has(results.TimeUnit) || p.Time().Low <= 0 || p.Time().Value <= 0 {
			continue
		}
		const mostDots = 300
		values := p.Cell.Unit(results.TimeUnit).Values
		bar := chart.Bar{Label: series.Label, Style: chart.Plain, Note: "median " + p.Text(results.TimeUnit)}
		for i := 0; i < len(values); i += len(values)/mostDots + 1 {
			bar.Samples = append(bar.Samples, values[i]/p.Time().Value)
		}
		low, high := slices.Min(bar.Samples), slices.Max(bar.Samples)
		spread := fmt.Sprintf("from %s to %s its median", words.Times(low, 2), words.Times(high, 2))
		bar.Point = chart.Point{
			X:     p.X,
			Value: 1,
			Low:   math.NaN(),
			High:  math.NaN(),
			Tip:   series.Label + ": " + spread + " of " + p.Text(results.TimeUnit),
		}
		if high/low > widest {
			widest, c.Title = high/low, "The samples of "+series.Label+" vary most: "+spread
		}
		c.Bars, shown = append(c.Bars, bar), append(shown, p)
	}
	c.Footer = "One dot for each sample, at any height in its row.\n" + analysis.Machines(shown) + "."
	describeBars(c)
	return c
}
