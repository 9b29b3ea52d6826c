package results

import (
	"slices"
	"testing"
)

func TestAControlMovesToAnotherLayoutThatIsAlignedAlike(t *testing.T) {
	for layout := 1; layout <= 16; layout++ {
		if twin := TwinLayout(layout, 16); twin == layout || twin > 16 || IsAligned(twin) != IsAligned(layout) {
			t.Errorf("layout %d has the twin %d", layout, twin)
		}
	}
	if twin := TwinLayout(4, 6); twin != 4 {
		t.Errorf("the only loose layout has the twin %d", twin)
	}
}

func TestOnlyTodaysFailuresCount(t *testing.T) {
	run := &Run{
		Builds: []Build{{Name: "main", Commit: "c"}, {Name: TreeBuild, SameAs: map[string]string{"same": "main"}}},
	}
	cell := func(name, build, pkg string, outcome Outcome) *Cell {
		return &Cell{Name: name, Config: Config{Build: build, Pkg: pkg}, Outcome: outcome}
	}
	failed := Outcome{Kind: Failed}
	file := &File{Run: run, Cells: []*Cell{
		cell("then", "main", "p", failed), cell("now", TreeBuild, "p", failed), cell("for both",
			"main", "same", failed),
		cell("slow", TreeBuild, "p", SlowerThan(2)), cell("idle", TreeBuild, "p", Outcome{Kind: Untouched}),
	}}
	var names []string
	for _, c := range file.Failed() {
		names = append(names, c.Name)
	}
	if !slices.Equal(names, []string{"now", "for both"}) {
		t.Errorf("got %q", names)
	}
}

func TestACauseIsReadBackWhateverItsDetail(t *testing.T) {
	for _, detail := range []string{"", "a: b"} {
		if got := Skip(OverBudget, detail).Cause(); got != OverBudget {
			t.Errorf("with %q it is %q", detail, got)
		}
	}
}

func TestSamplesKeepRoundsAndLayoutsOnlyWhereThereAreAny(t *testing.T) {
	var cell Cell
	cell.Ensure(TimeUnit).Add(1, 3, 0)
	cell.Ensure(TimeUnit).AddLong(2, 4)
	got := cell.Unit(TimeUnit)
	if len(cell.Samples) != 1 || !slices.Equal(got.Rounds, []int{3}) || got.Layouts != nil || got.Long[4] != 2 {
		t.Errorf("got %+v", got)
	}
}

func TestTextIsFitForAnyOutput(t *testing.T) {
	if got := Printable("a\tb\nc\x1b[0m"); got != "a\tb c\uFFFD[0m" {
		t.Errorf("got %q", got)
	}
	if Fingerprint([]byte("a\r\n")) != Fingerprint([]byte("a\n")) ||
		Fingerprint([]byte("a")) == Fingerprint([]byte("b")) {
		t.Error("a fingerprint must go by the text, and not by its line ends")
	}
	if got := (Config{OS: "linux"}).String(); got != "CPU not recorded, linux, Go version not recorded" {
		t.Errorf("got %q", got)
	}
}
