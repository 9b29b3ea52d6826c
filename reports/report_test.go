package reports

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"puzzlebench/bench/results"
	"puzzlebench/bench/results/benchtext"
	"puzzlebench/bench/results/store"

	"github.com/google/go-cmp/cmp"
)

const reference = "../bench/results/store/testdata/format1"

func load(t testing.TB, filter string) []*results.File {
	t.Helper()
	file, err := store.Load(reference, regexp.MustCompile(filter))
	if err != nil {
		t.Fatal(err)
	}
	return []*results.File{file}
}

func parse(t testing.TB, text string) []*results.File {
	t.Helper()
	file, err := benchtext.Read(strings.NewReader(text), "in.txt", nil)
	if err != nil {
		t.Fatal(err)
	}
	return []*results.File{file}
}

// report returns every file in and beside the folder that it wrote to.
func report(t *testing.T, files []*results.File, dir string, formats ...string) map[string]string {
	t.Helper()
	if _, err := Report(files, dir, Options{Formats: formats}); err != nil {
		t.Fatal(err)
	}
	written, parent := map[string]string{}, os.DirFS(filepath.Dir(dir))
	err := fs.WalkDir(parent, ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			var content []byte
			content, err = fs.ReadFile(parent, path)
			written[path] = string(content)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return written
}

func out(t *testing.T) string { return filepath.Join(t.TempDir(), "out") }

// numbers reduces benchstat's tables to the words of their rows.
func numbers(tables string) (rows []string) {
	for line := range strings.Lines(strings.NewReplacer("¹", "", "²", "", "³", "", "⁴", "").Replace(tables)) {
		if strings.Contains(line, "±") || strings.HasPrefix(line, "geomean") {
			rows = append(rows, strings.Join(strings.Fields(line), " "))
		}
	}
	return rows
}

func TestBenchstatGivesTheSameTables(t *testing.T) {
	tool, err := exec.Command("go", "tool", "-n", "benchstat").Output()
	if err != nil {
		t.Fatal(err)
	}
	command := regexp.MustCompile(`# benchstat -filter '(.*)' -row (\S+) -col '(.*)' results.txt\n`)
	ours := report(t, load(t, "hardest|farthest|ties"), out(t), "svg")["out/benchstat.txt"]
	sections := command.Split(ours, -1)[1:]
	if len(sections) < 10 {
		t.Fatalf("only %d tables", len(sections))
	}
	for i, args := range command.FindAllStringSubmatch(ours, -1) {
		theirs, err := exec.Command(strings.TrimSpace(string(tool)), "-filter", args[1],
			"-row", args[2], "-col", args[3], reference+"/results.txt").
			CombinedOutput()
		diff := cmp.Diff(numbers(string(theirs)), numbers(sections[i]))
		if err != nil || diff != "" || strings.Contains(string(theirs), "results.txt:") {
			t.Errorf("%s%v\n%s", args[0], err, diff)
		}
	}
}

func TestTheSameResultsGiveTheSameBytes(t *testing.T) {
	const filter = "hardest.*dp-"
	first := report(t, load(t, filter), out(t), "svg", "png")
	if len(first) < 30 || !cmp.Equal(first, report(t, load(t, filter), out(t), "svg", "png")) {
		t.Errorf("the %d files differ between two reports", len(first))
	}
}

func TestAVariantKeepsItsLookWhateverElseIsDrawn(t *testing.T) {
	colour := regexp.MustCompile(`fill:(#\w+)">ring buffer<`)
	var seen []string
	for filter, chart := range map[string]string{"hardest.*(ring|array)": "convert-method-hardest-time", "exact.*bfs": "convert-queue-exact-ratio"} {
		seen = append(seen,
			colour.FindStringSubmatch(report(t, load(t, filter), out(t), "svg")["out/charts/"+chart+".svg"])[1])
	}
	if seen[0] != seen[1] {
		t.Errorf("got %v", seen)
	}
}

const awkwardNames = `BenchmarkA/../../x/impl=<b>/n=1 1 5 ns/op 1 <i>/op
BenchmarkA/../../x/impl=a|b/n=1 1 6 ns/op
BenchmarkA/../../x/impl==1+1/n=1 1 7 ns/op
BenchmarkA/../../x/impl=<script>alert(1)/n=2 1 7 ns/op
`

func TestNamesStayTextAndSteerNoPath(t *testing.T) {
	written := report(t, parse(t, "pkg: =cmd\ncpu: <b>\n"+awkwardNames), out(t), "svg")
	for path, content := range written {
		if !regexp.MustCompile(`^out/(charts/|highlights/)?[a-z0-9.-]+$`).MatchString(path) {
			t.Errorf("wrote %s", path)
		}
		markup := slices.Contains([]string{".svg", ".html", ".md"}, filepath.Ext(path))
		if markup && (strings.Contains(content, "<b>") || strings.Contains(content, "<i>")) {
			t.Errorf("%s has a name as markup", path)
		}
	}
	if !strings.Contains(written["out/report.md"], `| a\|b |`) || strings.Contains(written["out/summary.csv"], ",=") ||
		!strings.Contains(written["out/summary.csv"], ",'=1+1,") {
		t.Errorf("got\n%s\n%s", written["out/report.md"], written["out/summary.csv"])
	}
}

func TestAwkwardDataStillGivesCharts(t *testing.T) {
	many := ""
	for i := range 70 {
		many += fmt.Sprintf("BenchmarkA/impl=v%d/n=%d 1 %d ns/op\n", i/2, 1+i%2, i)
	}
	for _, text := range []string{
		"BenchmarkA/n=1 1 1 ns/op 0 B/op\n", "BenchmarkA 1 1 ns/op\n", many,
		strings.Repeat("BenchmarkA/impl=a/n=0 1 0 ns/op\nBenchmarkA/impl=b/n=0 1 0 ns/op\nBenchmarkA/impl=a/n=5 1 "+
			"0 ns/op\nBenchmarkA/impl=b/n=5 1 3 ns/op\n", 6),
		"BenchmarkA/impl=a/n=1 1 -3 drift\nBenchmarkA/impl=b/n=2 1 4 ns/op\nBenchmarkA/impl=b/n=1 1 9 hits/s\n",
		"BenchmarkA/impl=a/n=1 1 1e-80 ns/op\nBenchmarkA/impl=b/n=1e90 1 1e90 ns/op\nBenchmarkA/impl=a/n=1e90 1 " +
			"1e-80 ns/op\n",
	} {
		written := report(t, parse(t, text), out(t), "svg")
		for path, content := range written {
			if found := regexp.MustCompile(`.{0,40}(NaN|[+-]Inf|%!).{0,40}`).FindString(content); found != "" {
				t.Errorf("%.50q: %s has %q", text, path, found)
			}
		}
		if len(written) < 8 {
			t.Errorf("%.50q gave only %d files", text, len(written))
		}
	}
}

func TestANewReportRemovesOnlyItsOwnStaleCharts(t *testing.T) {
	dir := out(t)
	report(t, parse(t, "BenchmarkOld 1 1 ns/op\n"), dir, "svg")
	if err := os.WriteFile(filepath.Join(dir, "charts", "mine.svg"), []byte("mine"), 0o666); err != nil {
		t.Fatal(err)
	}
	written := report(t, parse(t, "BenchmarkNew 1 1 ns/op\n"), dir, "svg")
	if written["out/charts/old-ranking.svg"] != "" || written["out/charts/new-ranking.svg"] == "" ||
		written["out/charts/mine.svg"] != "mine" {
		t.Errorf("the folder holds %s", written["out/.puzzlebench"])
	}
}

func TestTooManyChartsAreRefusedBeforeAnyIsDrawn(t *testing.T) {
	var text strings.Builder
	for i := range maxCharts + 1 {
		fmt.Fprintf(&text, "BenchmarkF%dx/impl=a 1 1 ns/op\n", i)
	}
	dir := out(t)
	_, err := Report(parse(t, text.String()), dir, Options{})
	if _, missing := os.Stat(dir); err == nil || !strings.Contains(err.Error(), "--filter") || missing == nil {
		t.Errorf("got %v", err)
	}
}

func TestAFilterChangesNoVerdictAndNoFloor(t *testing.T) {
	wide, narrow := report(t, load(t, "hardest.*(index|dp-)"), out(t), "svg"),
		report(t, load(t, "hardest.*dp-"), out(t), "svg")
	const chart = "out/charts/convert-table-hardest-ratio.svg"
	if narrow[chart] == "" || narrow[chart] != wide[chart] {
		t.Errorf("the chart depends on what else was selected:\n%s", narrow[chart])
	}
	floor := regexp.MustCompile(`(?s)"comparison": "table".*?"noise_floor": (0\.\d+)`)
	ofNarrow, ofWide := floor.FindStringSubmatch(
		narrow["out/findings.json"],
	), floor.FindStringSubmatch(
		wide["out/findings.json"],
	)
	if ofNarrow == nil || ofWide == nil || ofNarrow[1] != ofWide[1] {
		t.Errorf("the floors are %q and %q", ofNarrow, ofWide)
	}
}
