package post

import (
	"path/filepath"
	"strings"
	"testing"

	"puzzlebench/bench/results"
	"puzzlebench/bench/results/store"
	"puzzlebench/reports/analysis"
	"puzzlebench/reports/figure"
)

// fillProblems fills a template from a run of problems with further parameters and with builders.
func fillProblems(t *testing.T, text func(*analysis.Report) string) (Post, error) {
	t.Helper()
	file, err := store.Load(filepath.Join("..", "figure", "testdata", "run"), nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, cell := range file.Cells {
		if strings.Contains(cell.Name, "variant=ring") || strings.Contains(cell.Name, "variant=index") {
			alone := *cell
			alone.Procs, cell.OneCore = 1, &alone
		}
	}
	report, err := analysis.Analyse([]*results.File{file}, results.Layout{})
	if err != nil {
		t.Fatal(err)
	}
	picture := func(f *figure.Figure) string { return "<" + f.Name + ">" }
	return Fill(Template{Name: "t", Text: text(report), Picture: picture}, report)
}

func TestAFirstTemplateCoversEveryWorkloadAndHolds(t *testing.T) {
	filled, err := fillProblems(t, Start)
	if err != nil || len(filled.Checks) == 0 {
		t.Fatal(err, filled.Checks)
	}
	for _, check := range filled.Checks {
		if !check.Holds {
			t.Errorf("%+v", check)
		}
	}
	for _, want := range []string{
		"<topk-winners>", "<topk-sorted-k-100-time>", "On Sorted, k = 100 at n = 1,000,000, Heap takes 50",
		"<search-queue-grid-close-up>", "keeps 22.9 MiB", "after 360,000 calls",
	} {
		if !strings.Contains(filled.Markdown, want) {
			t.Errorf("%q is not in\n%s", want, filled.Markdown)
		}
	}
}

func TestTemplatesQuoteParametersBuildersAndOneCore(t *testing.T) {
	const names = `{{$map := case "Sets/workload=Evens" "Map-query" 1e6}}` +
		`{{$sorted := case "Sets/workload=Evens" "Sorted-query" 1e6}}` +
		`{{$ring := case "Search/workload=grid" "ring" 1e6}}{{$index := case "Search/workload=grid" "index" 1e6}}`
	for text, want := range map[string]string{
		`{{label (fastest "Topk/workload=Random/k=10000" 1e4)}}`:                 "Quickselect",
		`{{label (fastest "Sets/workload=Evens" 1e6)}}`:                          "Map, one query",
		`{{payoff $sorted $map}}`:                                                "360,000 calls",
		`{{value (case "Sets/workload=Evens" "Sorted-build" 1e6) "retained-B"}}`: "7.63 MiB",
		`{{oneCore $ring}}`:                                                      "Search/workload=grid/variant=ring/n=1000000 (on one core)",
		`{{times (oneCore $index) (oneCore $ring)}}`:                             "2.3",
		`{{ladder $index $ring "title=Mine" "linear"}}`:                          "<search-",
	} {
		filled, err := fillProblems(t, func(*analysis.Report) string { return names + text })
		if err != nil || len(filled.Checks) > 0 || !strings.HasPrefix(filled.Markdown, want) {
			t.Errorf("%s gives %q, %+v, %v", text, filled.Markdown, filled.Checks, err)
		}
	}
	for _, text := range []string{`{{payoff $map $sorted}}`, `{{time (oneCore $map)}}`} {
		filled, err := fillProblems(t, func(*analysis.Report) string { return names + text })
		if err != nil || len(filled.Checks) != 1 || filled.Checks[0].Holds {
			t.Errorf("%s gives %+v, %v", text, filled.Checks, err)
		}
	}
}
