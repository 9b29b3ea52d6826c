package figure

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"puzzlebench/bench/results"
	"puzzlebench/bench/results/benchtext"
	"puzzlebench/reports/analysis"
	"puzzlebench/reports/chart"
)

func TestAMapShowsLeadsTiesAndDoubtsAsSuch(t *testing.T) {
	c := find(t, NewSet(storedReport(t)), "topk-random-winners")
	narrow, wide := c.Grid.Tiles[1][0], c.Grid.Tiles[1][2]
	if narrow.Label != "Heap" || wide.Style != narrow.Style || wide.Strength <= narrow.Strength || wide.InDoubt {
		t.Errorf("two clear leads are %+v and %+v", narrow, wide)
	}
	other, tie, doubt := c.Grid.Tiles[2][0], c.Grid.Tiles[2][1], c.Grid.Tiles[2][2]
	if other.Label != "Quickselect" || other.Style.Colour() == wide.Style.Colour() || other.Style < 0 {
		t.Errorf("another's lead is %+v", other)
	}
	if tie.Style != chart.Neutral || tie.InDoubt || !strings.Contains(tie.Note, "same") {
		t.Errorf("the tie is %+v", tie)
	}
	if !doubt.InDoubt || !strings.Contains(doubt.Note, "doubt") {
		t.Errorf("the doubt is %+v", doubt)
	}
}

func TestAMapsKeyAndTitleFollowWhatIsLeft(t *testing.T) {
	set := NewSet(storedReport(t))
	whole := find(t, set, "topk-winners")
	part := find(t, set, "topk-winners", "variants=Sort,Quickselect", "from=1e5", "label=Sort=slices.Sort")
	for _, phrase := range []string{"Grey", "Dashed", "Heap", "10,000 |"} {
		if !strings.Contains(spell("", whole), phrase) || strings.Contains(part.Footer+part.Title, phrase) {
			t.Errorf("%q is wrong in\n%s%s", phrase, spell("", whole), spell("", part))
		}
	}
	if len(part.Grid.Columns) != 2 || part.Grid.Tiles[3][0].Label != "slices.Sort" {
		t.Error(spell("", part))
	}
}

func TestHighlightsCoverEveryWorkloadOfAProblem(t *testing.T) {
	var names []string
	for _, f := range NewSet(storedReport(t)).Highlights {
		names = append(names, f.Name)
	}
	for _, name := range []string{"topk-winners", "topk", "topk-sorted-k-100"} {
		if !slices.Contains(names, name) {
			t.Errorf("%s is not among %q", name, names)
		}
	}
}

func TestSavedResultsWithTwoNumbersGetAMap(t *testing.T) {
	var text strings.Builder
	for round := range 8 {
		for _, n := range []int{10, 100, 1000} {
			for _, m := range []int{1, 50} {
				fmt.Fprintf(&text, "BenchmarkF/impl=scan/m=%d/n=%d 1 %d ns/op\n", m, n, 100*n*m+round)
				fmt.Fprintf(&text, "BenchmarkF/impl=sort/m=%d/n=%d 1 %d ns/op\n", m, n, 900*n+round)
			}
		}
	}
	c := find(t, savedSet(t, text.String()), "f-winners")
	if tiles := c.Grid.Tiles; tiles[0][2].Label != "scan" || tiles[1][2].Label != "sort" {
		t.Error(spell("", c))
	}
}

func savedSet(t *testing.T, text string) *Set {
	t.Helper()
	file, err := benchtext.Read(strings.NewReader(text), "in.txt", nil)
	if err != nil {
		t.Fatal(err)
	}
	report, err := analysis.Analyse([]*results.File{file}, results.Layout{})
	if err != nil {
		t.Fatal(err)
	}
	return NewSet(report)
}
