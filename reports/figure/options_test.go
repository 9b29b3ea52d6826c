package figure

import (
	"strings"
	"testing"

	"puzzlebench/reports/chart"
)

func TestEveryTextCanBeChangedOrDropped(t *testing.T) {
	drawn := &chart.Chart{
		Title: "Title", Subtitle: "Subtitle", Footer: titleNote + "Footer", Y: chart.Axis{Label: "Axis"},
		Bars: []chart.Bar{{Label: "Label", Note: "Note", Point: chart.Point{Value: 1}}},
	}
	for settings, gone := range map[string]string{
		"title=Mine": "round by round", "title=": ">Title<", "subtitle=": "Subtitle", "footer=Mine": "Footer",
		"x-label=": "Axis", "reword=Note=>Mine": "Note",
	} {
		f, err := Tailor(Single("f", drawn), []string{settings})
		if err != nil {
			t.Fatal(err)
		}
		before, after := string(drawn.SVG(chart.Light)), string(f.Chart().SVG(chart.Light))
		if !strings.Contains(before, gone) || strings.Contains(after, gone) ||
			strings.Contains(settings, "Mine") != strings.Contains(after, "Mine") {
			t.Errorf("%s gives\n%s", settings, after)
		}
	}
}
