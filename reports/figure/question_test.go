package figure

import (
	"slices"
	"strings"
	"testing"

	"puzzlebench/bench/results"
	"puzzlebench/reports/analysis"
	"puzzlebench/reports/chart"
)

func TestACurveThatStopsGivesItsSizeAndOneReason(t *testing.T) {
	set := NewSet(storedReport(t))
	stops := map[string][2]string{"no visited check": {"n = 1,000", "too slow"}, "memo": {"n = 100,000", ""}}
	check := func(label, note string) {
		if want, stopped := stops[label]; stopped != strings.Contains(note, "n = ") ||
			!strings.Contains(note, want[0]) || strings.Contains(note, "too slow") != (want[1] != "") {
			t.Errorf("%s has the note %q", label, note)
		}
	}
	for _, kind := range []string{"time", "ratio", "per-element", "allocated-bytes", "ranking"} {
		c := find(t, set, "search-mistakes-grid-"+kind, "variants=index,ring,revisit,memo")
		for _, curve := range c.Curves {
			check(curve.Label, curve.Note)
		}
		for _, bar := range c.Bars {
			check(bar.Label, bar.Note)
		}
		if !strings.Contains(strings.Join(c.Notes, " "), "memo stops at n = 100,000, since the run had no time") {
			t.Errorf("%s has the notes %q", kind, c.Notes)
		}
	}
}

func TestRatiosThatEndWithTheirBaselineAreNotCrossedOut(t *testing.T) {
	c := find(t, NewSet(storedReport(t)), "search-mistakes-grid-ratio", "baseline=revisit")
	for _, curve := range c.Curves {
		if curve.Cut != (curve.Label == "no visited check") {
			t.Errorf("%s: %q", curve.Label, curve.Note)
		}
	}
}

func TestNoPictureSpeaksOfOurMethodOrBudget(t *testing.T) {
	for _, f := range NewSet(storedReport(t)).named {
		drawn := spell(f.Name, f.Chart())
		drawn, _, _ = strings.Cut(drawn, "  notes:")
		for _, phrase := range []string{"round by round", "budget", "no time"} {
			if strings.Contains(drawn, phrase) {
				t.Errorf("%q is in %s", phrase, drawn)
			}
		}
	}
}

func TestAStripIsNamedOnlyIfItShows(t *testing.T) {
	for widest, want := range map[float64]bool{2: true, 1e5: false} {
		c := &chart.Chart{Curves: []chart.Curve{{Points: []chart.Point{{Value: widest}}}}}
		if isVisible(0.03, c) != want {
			t.Errorf("beside a ratio of %v, visible is not %t", widest, want)
		}
	}
}

func TestChartsThatNobodyWouldReadAreNotListedButCanBeNamed(t *testing.T) {
	set := NewSet(storedReport(t))
	for _, f := range set.All {
		hasALine := func(curve chart.Curve) bool { return len(curve.Points) > 1 }
		if curves := f.Chart().Curves; len(curves) > 0 && !slices.ContainsFunc(curves, hasALine) {
			t.Errorf("%s has only curves of one point", f.Name)
		}
	}
	for _, kind := range []string{"time", "ratio", "per-element"} {
		if c := find(t, set, "search-queue-tree-"+kind); len(c.Curves) != 3 {
			t.Error(spell(kind, c))
		}
	}
}

func TestACloseUpLeavesOutWhatIsFarBehind(t *testing.T) {
	set := NewSet(storedReport(t))
	c := find(t, set, "which-queue-close-up")
	if len(c.Curves) != 2 || !strings.Contains(c.Subtitle, "Without copy-down shift.") {
		t.Error(spell("", c))
	}
	if _, err := set.Find("search-mistakes-grid-close-up", nil); err == nil {
		t.Error("a question with no wide gap has a close-up")
	}
}

func TestABuildHasTheLookOfItsQuery(t *testing.T) {
	set := NewSet(storedReport(t))
	builds, queries := find(t, set, "sets-build-evens-time").Curves, find(t, set, "sets-query-evens-time").Curves
	if builds[0].Style != queries[0].Style || builds[1].Style != queries[1].Style ||
		builds[0].Style == builds[1].Style {
		t.Errorf("builds are %+v, and queries %+v", builds, queries)
	}
}

func TestOnlyDeclaredRivalsHaveABarSingledOut(t *testing.T) {
	for key, declared := range map[string]bool{"impl=": true, "": false} {
		text := strings.Repeat("BenchmarkF/"+key+"a 1 10 ns/op\nBenchmarkF/"+key+"b 1 90 ns/op\n", 8)
		c := find(t, savedSet(t, text), "f-ranking")
		if (c.Bars[0].Style != c.Bars[1].Style) != declared || strings.Contains(c.Footer, "Blue") != declared {
			t.Error(spell(key, c))
		}
	}
}

func TestAChartSaysWhenItsLeaderHasNotTheLowestMedian(t *testing.T) {
	for laterRounds, isOverruled := range map[int]bool{0: false, 20: true} {
		file := &results.File{}
		for _, size := range []string{"10", "100"} {
			a, b := &results.Samples{Unit: results.TimeUnit}, &results.Samples{Unit: results.TimeUnit}
			for round := 1; round <= 10; round++ {
				a.Add(1.2+float64(round)/1000, round, 0)
				b.Add(1, round, 0)
			}
			for round := range laterRounds { // only b goes on, while the machine is slow
				b.Add(2, 11+round, 0)
			}
			file.Cells = append(file.Cells,
				&results.Cell{Name: "F/impl=a/n=" + size, Samples: []*results.Samples{a}},
				&results.Cell{Name: "F/impl=b/n=" + size, Samples: []*results.Samples{b}})
		}
		report, err := analysis.Analyse([]*results.File{file}, results.Layout{})
		if err != nil {
			t.Fatal(err)
		}
		for _, name := range []string{"f-time", "f-ranking"} {
			footer := find(t, NewSet(report), name).Footer
			if strings.Contains(footer, "b beats a, although its median is higher") != isOverruled {
				t.Errorf("after %d later rounds, %s says %q", laterRounds, name, footer)
			}
		}
	}
}

func TestAFloorThatNoQuestionNamesIsDrawnButNotFeatured(t *testing.T) {
	for role, featured := range map[results.Role]int{results.Floor: 1, results.Ranked: 2} {
		problem := results.Problem{
			Function: "P", SizeKey: "n", Baseline: "a", Workloads: []results.Workload{{Name: "W"}},
			Variants:    []results.Variant{{Name: "a", Role: results.Ranked}, {Name: "b", Role: results.Ranked}},
			Comparisons: []results.Comparison{{Name: "which", Variants: []string{"a", "b"}, Baseline: "a"}},
		}
		problem.Variants = append(problem.Variants, results.Variant{Name: "c", Role: role})
		file := &results.File{Run: &results.Run{Problems: []results.Problem{problem}}}
		for _, v := range problem.Variants {
			c := problem.CaseAt(results.Place{Workload: "W", Variant: v.Name, Size: 10})
			times := []*results.Samples{{Unit: results.TimeUnit, Values: []float64{1}}}
			file.Cells = append(file.Cells, &results.Cell{Name: c.Name, Place: c.Place, Samples: times})
		}
		report, err := analysis.Analyse([]*results.File{file}, results.Layout{})
		if err != nil {
			t.Fatal(err)
		}
		if len(report.Questions) != 2 || len(Featured(report)) != featured {
			t.Errorf("with a %s: %d of %d questions are featured", role, len(Featured(report)), len(report.Questions))
		}
	}
}
