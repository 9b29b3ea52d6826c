package page

import (
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"puzzlebench/bench/results"
	"puzzlebench/bench/results/store"
	"puzzlebench/reports/analysis"
	"puzzlebench/reports/figure"
)

var update = flag.Bool("update", false, "rewrite the golden files")

var links = Links{Dir: "charts", Format: "svg"}

func checkGolden(t *testing.T, name, got string) {
	t.Helper()
	path := filepath.Join("testdata", name+".golden")
	if *update {
		if err := os.WriteFile(path, []byte(got), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(string(want), got); diff != "" {
		t.Errorf("%s differs; if that is meant, run go test ./reports/page -update\n%s", path, diff)
	}
}

// stored reads some cases of the run that package figure keeps.
func stored(t *testing.T, filter string) *results.File {
	t.Helper()
	file, err := store.Load(filepath.Join("..", "figure", "testdata", "run"), regexp.MustCompile(filter))
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func documentOf(t *testing.T, file *results.File) *Document {
	t.Helper()
	report, err := analysis.Analyse([]*results.File{file}, results.Layout{})
	if err != nil {
		t.Fatal(err)
	}
	return New(report, figure.NewSet(report))
}

func (d *Document) html(t *testing.T) string {
	t.Helper()
	var page strings.Builder
	if err := d.HTML(&page, links); err != nil {
		t.Fatal(err)
	}
	return page.String()
}

// skeleton is a page without its styles, its scripts and its drawings, which have tests of their own.
func skeleton(page string) string {
	return regexp.MustCompile(`(?s)<style>.*?</style>|<script.*?</script>\n?`).ReplaceAllString(page, "")
}

func TestGoldenReport(t *testing.T) {
	d := documentOf(t, stored(t, "^Search"))
	checkGolden(t, "report.md", string(d.Markdown(links)))
	checkGolden(t, "index.html", skeleton(d.html(t)))
}

// sorting is a profile of a recursion through two functions, whose leaf costs so many microseconds.
func sorting(build string, leaf float64) *results.Profile {
	line := results.Line{Number: 4, Text: "\tswap(xs[i:]) // <b>", Seconds: leaf * 1e-6, Bytes: 64}
	line.Assembly = []results.Instruction{{Offset: 8, Text: "MOVQ AX, BX", From: "slices.go:7", In: "p.Sort"}}
	if build == "tree" {
		line.Notes = []results.Note{{Kind: results.BoundsCheck}}
	}
	return &results.Profile{
		Key: results.Key{Name: "Sort", Build: build}, Machine: "A machine", Seconds: (leaf + 1) * 1e-6, Sample: 1e-9,
		Stacks: []results.Stack{
			{Frames: []string{"p.Sort"}, Work: results.OwnCode, Seconds: 1e-6},
			{
				Frames:  strings.Fields("p.Sort p.part p.Sort p.part runtime.memmove"),
				Work:    results.Copying,
				Seconds: line.Seconds,
			},
		},
		Functions: []results.Function{
			{Name: "p.part", File: "p.go", Lines: []results.Line{{Number: 3, Text: "func part() {"}, line}, LeftOut: 2},
			{Name: "p.Sort", File: "p.go", Lines: []results.Line{{Number: 9, Text: "part()", Seconds: 1e-6}}},
		},
	}
}

func TestGoldenProfile(t *testing.T) {
	var page strings.Builder
	if err := NewProfile(analysis.Causes{sorting("main", 2), sorting("tree", 5)}).HTML(&page); err != nil {
		t.Fatal(err)
	}
	checkGolden(t, "profile.html", skeleton(page.String()))
}

func TestEveryLinkLeadsSomewhere(t *testing.T) {
	page := documentOf(t, stored(t, "")).html(t)
	for _, link := range regexp.MustCompile(`href="#([^"]*)"`).FindAllStringSubmatch(page, -1) {
		if !strings.Contains(page, `id="`+link[1]+`"`) {
			t.Errorf("nothing is called %q", link[1])
		}
	}
}

func TestAProfileThatFailedIsWarnedOf(t *testing.T) {
	file := stored(t, "^Search")
	file.Profiles = []*results.Profile{{Failure: "Sort in main: it crashed"}}
	if text := documentOf(t, file).Markdown(links); !strings.Contains(string(text),
		"no profile of Sort in main: it crashed") {
		t.Errorf("the report is\n%s", text)
	}
}

func TestACardLeadsToTheFigureThatItQuotesAndSaysWhatItLeavesOut(t *testing.T) {
	d := documentOf(t, stored(t, ""))
	for _, part := range d.Parts {
		for _, verdict := range part.Verdicts {
			isWhole := strings.Contains(verdict.Text, " cases")
			if !part.has(verdict.ID) || isWhole != strings.Contains(verdict.ID, "winners") ||
				!isWhole && !strings.HasSuffix(verdict.ID, "-overview") {
				t.Errorf("%q leads to %s", verdict.Text, verdict.ID)
			}
		}
	}
	d.Parts = []*Part{{Sections: slices.Repeat([]Section{{Featured: true}}, mostLeads+3)}}
	if !strings.Contains(d.html(t), "And 3 more below") {
		t.Error("a card was cut short and does not say so")
	}
}
