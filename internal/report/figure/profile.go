package figure

import (
	"fmt"
	"math"
	"slices"

	"puzzlebench/internal/record"
	"puzzlebench/internal/report/analysis"
	"puzzlebench/internal/report/chart"
	"puzzlebench/internal/report/words"
)

// ShareText writes a share to the whole percent, which is all that a few hundred samples support.
func ShareText(fraction float64) string {
	if fraction > 0 && fraction < 0.005 {
		return "<1%"
	}
	return fmt.Sprintf("%.0f%%", 100*fraction)
}

// Profile charts where a case's CPU time goes. There must be at least one share.
func Profile(shares []analysis.Share, name string, samples int, machine string) *chart.Chart {
	c := &chart.Chart{
		Title: fmt.Sprintf("%s of the CPU time goes to %s",
			ShareText(shares[0].Fraction), analysis.WorkText(shares[0].Name)),
		Subtitle: name + ".",
		Footer: fmt.Sprintf("%s of all threads, so background GC counts too. %s.",
			words.Count(samples, "profile sample"), machine),
		Y: chart.Axis{Label: "Share of CPU time", Unit: chart.Share, Linear: true},
	}
	const alwaysShown = 5 // a kind's absence is a finding too
	for _, kind := range analysis.KindsOfWork[:alwaysShown] {
		if !slices.ContainsFunc(shares, func(s analysis.Share) bool { return s.Name == string(kind) }) {
			shares = append(shares, analysis.Share{Name: string(kind)})
		}
	}
	for _, share := range shares {
		c.Bars = append(c.Bars, chart.Bar{
			Label: share.Name, Note: ShareText(share.Fraction), Style: workStyle(record.Work(share.Name)),
			Point: chart.Point{Value: 100 * share.Fraction, Low: math.NaN(), High: math.NaN()},
		})
	}
	describeBars(c)
	return c
}
