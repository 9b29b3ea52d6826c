package figure

import (
	"fmt"
	"math"
	"strings"

	"puzzlebench/bench/results"
	"puzzlebench/reports/analysis"
	"puzzlebench/reports/chart"
	"puzzlebench/reports/words"
)

func sideBySide(side analysis.SideBySide) *chart.Chart {
	c := &chart.Chart{
		Title:    side.Headline(),
		Subtitle: side.Groups[0].Subject + "." + direction(analysis.Time),
		Y:        valueAxis(analysis.Time),
	}
	var shown []*analysis.Point
	for _, row := range side.Rows {
		for i, p := range row {
			if p == nil {
				continue
			}
			label, e := p.Series.Label+" · "+side.Groups[i].Source, p.Time()
			bar := chart.Bar{Label: label, Style: chart.Style(i), Note: e.Text(results.TimeUnit)}
			bar.Point = point(p.X, e, tip(label, bar.Note, e.Range(results.TimeUnit), e.N))
			if i > 0 {
				bar.Note += " · " + analysis.RatioOf(p, row[0], analysis.Time).String() + " " + side.Groups[0].Source
			}
			c.Bars, shown = append(c.Bars, bar), append(shown, p)
		}
	}
	c.Footer = "Colours are sources. " + footer(shown, results.TimeUnit, asBars)
	c.Notes = []string{"The sources are compared unpaired."}
	describeBars(c)
	return c
}

// Change writes a ratio as a change in percent, with a decimal only where the interval supports one.
// Past a factor of ten, percentages hide the size of a change, so it writes the factor.
func Change(ratio float64, within analysis.Estimate, unit string) string {
	const largest = 10
	less, more := " less", " as much"
	if unit == results.TimeUnit {
		less, more = " as fast", " as long"
	}
	switch {
	case math.IsNaN(ratio), math.IsInf(ratio, 0):
		return "from 0"
	case ratio > largest:
		return words.Times(ratio, 3) + more
	case ratio > 0 && ratio < 1.0/largest:
		return words.Times(1/ratio, 3) + less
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

// ChangeInterval writes a change's interval, or nothing if it has none.
func ChangeInterval(r analysis.Ratio, unit string) string {
	if !r.Bounded() || math.IsNaN(r.Value) {
		return ""
	}
	// A decimal keeps an interval that excludes no change from seeming to touch it.
	precision := r.Estimate
	if near := min(math.Abs(r.Low-1), math.Abs(r.High-1)); near < 0.01 {
		precision = analysis.Estimate{}
	}
	from, to := Change(r.Low, precision, unit), Change(r.High, precision, unit)
	if from == to {
		return "no spread"
	}
	if r.High < 1 && strings.Contains(to, "×") { // factors of a gain run the other way
		from, to = to, from
	}
	if factor, wording, isFactor := strings.Cut(from, "× "); isFactor && strings.HasSuffix(to, wording) {
		from = factor + "×"
	}
	return from + " to " + to
}
