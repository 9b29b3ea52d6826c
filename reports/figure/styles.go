package figure

import (
	"slices"
	"strings"

	"puzzlebench/bench/results"
	"puzzlebench/reports/analysis"
	"puzzlebench/reports/chart"
)

// assignStyles gives each variant's name one style for the whole report, unlike those of the
// variants that share a chart with it. The puzzles' styles follow from their declared
// comparisons alone, so they are the same in every run, whatever it measured.
func assignStyles(report *analysis.Report) map[string]chart.Style {
	var names []string
	charts := map[string][][]string{}
	meet := func(together ...string) {
		for _, name := range together {
			if charts[name] == nil {
				names = append(names, name)
			}
			charts[name] = append(charts[name], together)
		}
	}
	for _, file := range report.Files {
		for i := 0; file.Run != nil && i < len(file.Run.Problems); i++ {
			for _, comparison := range file.Run.Problems[i].Comparisons {
				meet(comparison.Variants...)
			}
		}
	}
	for _, q := range report.Questions {
		var together []string
		for _, s := range q.Series {
			together = append(together, s.Name)
		}
		meet(together...)
	}

	styles := map[string]chart.Style{}
	var uses [chart.Colours * chart.Colours]int
	for _, name := range names {
		// Costs rise steeply: a style seen elsewhere, a neighbour's marker or a like colour, its very colour, or both.
		costs := uses
		for style := range costs {
			costs[style] = min(costs[style], 3)*20 + style/chart.Colours
		}
		// A builder's two halves look alike, unless they share a chart.
		if other, styled := styles[otherHalf.Replace(name)]; styled {
			costs[other] -= 1e3
		}
		for _, neighbour := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(charts[name]...)))) {
			other, styled := styles[neighbour]
			for style := chart.Style(0); styled && int(style) < len(costs); style++ {
				switch {
				case style == other:
					costs[style] += 1e8
				case style.Colour() == other.Colour():
					costs[style] += 1e4
				case style.Marker() == other.Marker(), style.Resembles(other):
					costs[style] += 1e2
				}
			}
		}
		best := slices.Index(costs[:], slices.Min(costs[:]))
		styles[name] = chart.Style(best)
		uses[best]++
	}
	return styles
}

var otherHalf = strings.NewReplacer(results.SetupSuffix, results.QuerySuffix, results.QuerySuffix, results.SetupSuffix)

func (s *Set) style(series *analysis.Series) chart.Style {
	if series.IsFloor() {
		return chart.Quiet
	}
	return s.styles[series.Name]
}
