package analysis

import (
	"strings"
	"testing"

	"puzzlebench/bench/results"
	"puzzlebench/bench/stats"
)

// runOfBuilds holds one case, with a cell for each build that has it.
func runOfBuilds(old, now *results.Cell) *results.File {
	builds := []results.Build{{Name: "main", Commit: "0123456789abcdef", Subject: "Begin"}, {Name: results.TreeBuild}}
	file := &results.File{Run: &results.Run{Format: 4, Builds: builds}}
	for i, cell := range []*results.Cell{old, now} {
		if cell != nil {
			cell.Name, cell.Procs, cell.Config.Build = "A", 2, builds[i].Name
			file.Cells = append(file.Cells, cell)
		}
	}
	return file
}

// wobbling is a case with twelve rounds, whose values wobble evenly around a level by a fraction.
func wobbling(unit string, level, wobble float64) *results.Cell {
	cell := &results.Cell{}
	for i := range 12 {
		cell.Ensure(unit).Add(level*(1+wobble*[]float64{-1, 0, 1}[i%3]), i+1, 0)
	}
	return cell
}

func TestACaseWithNoRatioSaysWhy(t *testing.T) {
	timed := func() *results.Cell { return wobbling(results.TimeUnit, 1, 0) }
	skip := func(cause results.Cause) *results.Cell { return &results.Cell{Outcome: results.Skip(cause, "")} }
	end := func(kind results.OutcomeKind) *results.Cell {
		return &results.Cell{Outcome: results.Outcome{Kind: kind}}
	}
	for gap, c := range map[Gap]struct {
		old, now *results.Cell
		verdict  Verdict
		side     string
	}{
		Untouched:     {end(results.Untouched), end(results.Untouched), stats.Same, "tree"},
		FailsNow:      {end(results.Failed), end(results.OutOfMemory), Failed, "tree"},
		FailedBefore:  {end(results.TimedOut), timed(), Failed, "main"},
		TooSlowNow:    {timed(), skip(results.TooSlow), OnlyOld, "tree"},
		TooSlowBefore: {skip(results.TooSlow), timed(), OnlyNew, "main"},
		TooSlowAlways: {skip(results.TooSlow), skip(results.TooSlow), NotCompared, "tree"},
		NoTime:        {skip(results.OverBudget), skip(results.TooSlow), NotCompared, "tree"},
		Added:         {nil, timed(), OnlyNew, "main"},
		Removed:       {timed(), nil, OnlyOld, "tree"},
		SkippedOnce:   {timed(), skip(results.BeyondLimit), OnlyOld, "tree"},
		SkippedAlways: {skip("no network"), skip(results.Unavailable), NotCompared, "tree"},
		NotApplicable: {skip(results.Unavailable), skip(results.Unavailable), NotCompared, "tree"},
		OtherUnits:    {timed(), wobbling("things/op", 1, 0), NotCompared, "main"},
	} {
		absent := CompareBuilds(runOfBuilds(c.old, c.now))[0].Absent
		if len(absent) != 1 || absent[0].Gap != gap || absent[0].Verdict != c.verdict || absent[0].Side != c.side ||
			absent[0].String() == "" {
			t.Errorf("%s: %+v", gap, absent)
		}
	}
}

func TestUntouchedInOneRunSaysNothingOfAnother(t *testing.T) {
	before := &results.File{Name: "before", Cells: []*results.Cell{wobbling("ns", 1, 0), wobbling("ns", 1, 0)}}
	after := &results.File{Name: "after", Cells: []*results.Cell{wobbling("ns", 1, 0), {}}}
	before.Cells[1].Name, after.Cells[1].Name, after.Cells[1].Outcome.Kind = "B", "B", results.Untouched
	if c, err := Compare(before, after, false); err != nil || len(c.NotCompared()) != 1 {
		t.Errorf("got %+v, %v", c, err)
	}
}

func TestOneCoreIsARowOfItsOwnAndDecidesOnlyIfAllCoresAgree(t *testing.T) {
	for oneCore, decides := range map[float64]bool{1.05: true, 2: false} {
		old, now := wobbling(results.TimeUnit, 1, 0), wobbling(results.TimeUnit, 1.05, 0.2)
		old.OneCore, now.OneCore = wobbling(results.TimeUnit, 1, 0), wobbling(results.TimeUnit, oneCore, 0.001)
		now.Control = *wobbling(results.TimeUnit, 1.3, 0.2).Samples[0] // a floor that one core is free of
		rows := CompareBuilds(runOfBuilds(old, now))[0].Time().Rows()
		if len(rows) != 2 || rows[0].Ratio.Verdict != stats.Unresolved || rows[0].IsDecidedOnOneCore() != decides ||
			rows[1].Ratio.Verdict != stats.Worse || rows[1].Key.Procs != 1 || rows[1].Name != "A (one core)" {
			t.Errorf("%v: %+v", oneCore, rows)
		}
	}
}

func TestThroughputIsShownOnlyIfItIsNotTheTimeAgain(t *testing.T) {
	for rate, want := range map[float64]int{0.5: 1, 1: 2} {
		old, now := wobbling(results.TimeUnit, 1, 0), wobbling(results.TimeUnit, 2, 0.001)
		old.Samples = append(old.Samples, wobbling("B/s", 1, 0.001).Samples...)
		now.Samples = append(now.Samples, wobbling("B/s", rate, 0.001).Samples...)
		if cases := CompareBuilds(runOfBuilds(old, now))[0].Cases(); len(cases) != 1 || len(cases[0]) != want {
			t.Errorf("%v: %+v", rate, cases)
		}
	}
}

func TestTheNotesSayWhatStoodOnTheOldSide(t *testing.T) {
	run := runOfBuilds(nil, nil).Run
	run.Builds[0].Tip, run.Builds[0].OwnBenchmarks = "fedcba", map[string][]string{"p": {"Parse"}}
	text := DescribeBuild(run, "main") + strings.Join(BuildNotes(run), " ")
	for _, want := range []string{"main (0123456789ab, Begin)", "merge base 0123456789ab was", "own or none for Parse"} {
		if !strings.Contains(text, want) {
			t.Errorf("%q is not in %q", want, text)
		}
	}
}
