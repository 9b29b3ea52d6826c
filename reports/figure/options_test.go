package figure

import (
	"strings"
	"testing"

	"puzzlebench/reports/chart"
)

func TestEveryTextCanBeChangedOrDropped(t *testing.T) {
	drawn := &chart.Chart{
		Title: "Title", Subtitle: "Subtitle", Footer: "Footer", Y: chart.Axis{Label: "Axis"},
		Bars: []chart.Bar{{Label: "Label", Note: "Note", Point: chart.Point{Value: 1}}},
	}
	for settings, gone := range map[string]string{
		"title=Mine": "Title", "reword=Title=>Mine": "Title",
		"title=": ">Title<", "subtitle=": "Subtitle", "footer=Mine": "Footer",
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

func find(t *testing.T, set *Set, name string, settings ...string) *chart.Chart {
	t.Helper()
	f, err := set.Find(name, settings)
	if err != nil {
		t.Fatal(err)
	}
	return f.Chart()
}

func TestARewordingLeavesTheOldWordsNowhere(t *testing.T) {
	flame := &chart.Chart{
		Title: "ring is hot", Description: "ring is hot.",
		Frames: []chart.Frame{{Name: "ring", Label: "ring  5 ms", To: 1, Meaning: "ring"}},
	}
	ranking := find(t, NewSet(storedReport(t)), "search-queue-grid-ranking")
	for _, drawn := range []*chart.Chart{flame, ranking} {
		f, err := Tailor(Single("f", drawn), []string{"reword=ring=>circle"})
		if err != nil {
			t.Fatal(err)
		}
		all := f.Chart().Description + string(f.Chart().SVG(chart.Light))
		if strings.Contains(all, "ring") || !strings.Contains(f.Chart().Description, "circle") {
			t.Errorf("the old word is still in\n%s", all)
		}
	}
}

func TestABaselineIsDrawnAtOneEvenIfItWasNotChosen(t *testing.T) {
	c := find(t, NewSet(storedReport(t)), "search-queue-grid-ratio", "variants=index", "baseline=ring")
	if len(c.Curves) != 2 || c.Curves[1].Note != "baseline" || !strings.HasSuffix(c.Y.Label, "ring buffer") {
		t.Fatal(spell("", c))
	}
	if last := c.Curves[0].Points[3].Value; last < 2.2 || last > 2.4 {
		t.Errorf("the index takes %v times as long as the ring", last)
	}
}

func TestARangeIsReadInTheAxisUnit(t *testing.T) {
	set := NewSet(storedReport(t))
	for _, test := range []struct {
		name, text string
		from, to   float64
	}{
		{"search-queue-grid-time", "0.5ns..100 s", 0.5e-9, 100},
		{"search-queue-tree-ranking", "0..10s", 0, 10},
		{"search-queue-grid-peak-memory", "1B..1GiB", 1, 1 << 30},
		{"search-queue-grid-close-up", "0.25x..4×", 0.25, 4},
	} {
		if y := find(t, set, test.name, "y-range="+test.text).Y; y.From != test.from || y.To != test.to {
			t.Errorf("%s gives %v to %v", test.text, y.From, y.To)
		}
	}
}

func TestBadOptionsGetAClearError(t *testing.T) {
	set := NewSet(storedReport(t))
	for settings, want := range map[string]string{
		"search-queue-grid-time y-range=1s":           "from low to high",
		"search-queue-grid-time y-range=1s..1ms":      "from low to high",
		"search-queue-grid-time y-range=NaNns..1s":    "from low to high",
		"search-queue-grid-time y-range=1ns..1s":      "would hide values",
		"search-queue-grid-time y-range=1ms..100s":    "would hide values",
		"search-queue-grid-ratio baseline=rnig":       "the nearest are ring",
		"search-queue-grid-time variants=rnig":        "the nearest are ring",
		"search-queue-grid-time from=big":             "not a size",
		"search-queue-grid-time from=1e9":             "leave nothing",
		"search-queue-grid-time size=3x3":             "1280x720",
		"search-queue-grid-time theme=blue":           "light or dark",
		"search-queue-grid-time label=ring":           "an equals sign",
		"search-queue-grid-time reword=ring":          "=>",
		"search-queue-grid-time colour=red":           "no option",
		"search-ladder baseline=ring":                 "takes no variants",
		"search-queue-grid-close-up y-range=0.1..0.9": "would hide values",
	} {
		words := strings.Fields(settings)
		if _, err := set.Find(words[0], words[1:]); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", settings, err)
		}
	}
}
