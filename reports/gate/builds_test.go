package gate

import (
	"fmt"
	"strings"
	"testing"

	"puzzlebench/bench/results"
	"puzzlebench/reports/analysis"
)

// timed is a case with twelve rounds around a time, and a long run at it.
func timed(level, wobble float64) *results.Cell {
	cell := &results.Cell{}
	for i := range 12 {
		cell.Ensure(results.TimeUnit).Add(level*(1+wobble*[]float64{-1, 0, 1}[i%3]), i+1, 0)
	}
	cell.Samples[0].AddLong(level, 13)
	return cell
}

func plain() *results.Cell { return timed(1, 0.001) }

func with(cell *results.Cell, change func(*results.Cell)) *results.Cell {
	change(cell)
	return cell
}

func skipped(cause results.Cause) *results.Cell {
	return &results.Cell{Outcome: results.Skip(cause, "")}
}

func ended(kind results.OutcomeKind) *results.Cell {
	return &results.Cell{Outcome: results.Outcome{Kind: kind, Reason: string(kind)}}
}

// run has two builds, and no cases yet.
func run() *results.File {
	builds := []results.Build{{Name: "main", Commit: "abc"}, {Name: results.TreeBuild}}
	return &results.File{Run: &results.Run{Format: 4, Builds: builds}}
}

func add(file *results.File, name string, sides ...*results.Cell) {
	for i, cell := range sides {
		if cell != nil {
			cell.Name, cell.Config.Build = name, file.Run.Builds[i].Name
			file.Cells = append(file.Cells, cell)
		}
	}
}

func judge(file *results.File, strict bool) Ruling {
	return Gate{map[string]float64{results.TimeUnit: 10}, strict}.Judge(analysis.CompareBuilds(file)...)
}

func TestOneCaseBesideAClearedOne(t *testing.T) {
	cautioned := func(c *results.Cell) { c.Cautions = []results.Caution{{Kind: results.FirstCall}} }
	noLongRun := func(c *results.Cell) { c.Samples[0].Long = nil }
	hung := func(c *results.Cell) { c.Outcome = results.Outcome{Kind: results.TimedOut, Reason: "no answer"} }
	oneCore := func(level float64) func(*results.Cell) {
		return func(c *results.Cell) { c.OneCore = timed(level, 0.001) }
	}
	for name, c := range map[string]struct {
		old, now       *results.Cell
		status, strict Status
		says           string
	}{
		"the same":     {plain(), plain(), Passed, Passed, "The gate passed. Cleared: 2 cases."},
		"untouched":    {ended(results.Untouched), ended(results.Untouched), Passed, Passed, "2 cases (1 untouched)."},
		"new":          {skipped(results.NotInBuild), plain(), Passed, Passed, "Cleared: 1 case."},
		"new, no time": {nil, skipped(results.OverBudget), Passed, Passed, "Cleared: 1 case."},
		"too large":    {skipped(results.BeyondLimit), skipped(results.BeyondLimit), Passed, Passed, "1 case."},

		"slower":          {plain(), timed(1.3, 0.001), Failed, Failed, "tree against main: slower by over 10%: X +30"},
		"far too slow":    {plain(), skipped(results.TooSlow), Failed, Failed, "far slower: X"},
		"hangs":           {plain(), ended(results.TimedOut), Failed, Failed, "the new side failed: X"},
		"hangs at last":   {plain(), with(plain(), hung), Failed, Failed, "X (no answer)"},
		"new, and broken": {nil, ended(results.Failed), Failed, Failed, "the new side failed: X"},

		"a caution":     {plain(), with(plain(), cautioned), Passed, Undecided, "Not cleared: X 0.0% (caution: first-call)"},
		"skips itself":  {skipped("no database"), skipped("no database"), Passed, Undecided, "no database"},
		"was too slow":  {skipped(results.TooSlow), plain(), Passed, Undecided, "Not cleared: X"},
		"no long run":   {plain(), with(plain(), noLongRun), Undecided, Undecided, "no long run"},
		"no time":       {skipped(results.OverBudget), skipped(results.OverBudget), Undecided, Undecided, "raise --budget"},
		"never begun":   {plain(), &results.Cell{}, Undecided, Undecided, "no time"},
		"both too slow": {skipped(results.TooSlow), skipped(results.TooSlow), Undecided, Undecided, "on both sides"},
		"gone":          {plain(), skipped(results.NotInBuild), Undecided, Undecided, "missing from the new side"},
		"skips now":     {plain(), skipped("no database"), Undecided, Undecided, "skipped on one side"},
		"failed before": {ended(results.Failed), plain(), Undecided, Undecided, "only on the old side"},

		"cleared on one core": {
			with(plain(), oneCore(1)), with(timed(1.02, 0.15), oneCore(1.01)),
			Passed, Passed, "X +1.0% on one core; with all cores, -",
		},
		"over on one core": {
			with(plain(), oneCore(1)), with(timed(1.09, 0.15), oneCore(1.15)),
			Failed, Failed, "X +15.0% on one core; with all cores, -",
		},
	} {
		file := run()
		add(file, "Cleared", plain(), plain())
		add(file, "X", c.old, c.now)
		for strict, want := range map[bool]Status{false: c.status, true: c.strict} {
			if got := judge(file, strict); got.Status != want || !strings.Contains(got.Summary, c.says) {
				t.Errorf("%s, strict %v: %+v", name, strict, got)
			}
		}
	}
}

func TestARunThatClearedNothingDoesNotPass(t *testing.T) {
	file := run()
	add(file, "X", nil, plain())
	if got := judge(file, false); got.Status != Undecided {
		t.Errorf("%+v", got)
	}
}

func TestABenchmarkThatTheRevisionCouldNotBeGivenIsNotCleared(t *testing.T) {
	for _, old := range []*results.Cell{plain(), nil} {
		file := run()
		file.Run.Builds[0].OwnBenchmarks = map[string][]string{"": {"X"}}
		add(file, "Cleared", plain(), plain())
		add(file, "X/n=1", old, plain())
		if got := judge(file, false); got.Status != Undecided || !strings.Contains(got.Summary, "does not compile") {
			t.Errorf("%+v", got)
		}
	}
}

func TestABuildWithTheBaselinesBinaryIsUntouched(t *testing.T) {
	file := run()
	file.Run.Builds[1].SameAs = map[string]string{"": "main"}
	add(file, "X", plain())
	if got := judge(file, true); got.Status != Passed || !strings.Contains(got.Summary, "1 untouched") {
		t.Errorf("%+v", got)
	}
}

func TestTheLastLineIsShortAndTheDetailsAreWhole(t *testing.T) {
	file := run()
	for i := range 300 {
		name := fmt.Sprint(strings.Repeat("Long", 100*(i%2)), i)
		add(file, "Slow"+name, plain(), timed(2, 0.001))
		add(file, "Late"+name, skipped(results.OverBudget), skipped(results.OverBudget))
	}
	got := judge(file, false)
	if len(got.Summary) > 700 || len(got.Details) != 600 || strings.Count(got.Summary, "; and 299 more") != 2 {
		t.Errorf("%d details, and %s", len(got.Details), got.Summary)
	}
}
