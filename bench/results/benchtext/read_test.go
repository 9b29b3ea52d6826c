package benchtext

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"regexp"
	"strings"
	"testing"

	"puzzlebench/bench/naming"
	"puzzlebench/bench/results"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
)

const clean = `goos: linux
goarch: amd64
pkg: example/lib
cpu: Test CPU
BenchmarkPut/n=10-4   	    1000	       120.5 ns/op	       0 B/op
BenchmarkPut/n=10-4   	    1000	       130.5 ns/op	       0 B/op
BenchmarkPut/n=100-4  	    1000	      1300 ns/op	      64 B/op
PASS
ok  	example/lib	1.2s
`

func read(t testing.TB, text string) *results.File {
	t.Helper()
	file, err := Read(strings.NewReader(text), "in.txt", nil)
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func dump(file *results.File) (lines []string) {
	for _, cell := range file.Cells {
		line := fmt.Sprint(cell.Config.Pkg, " ", cell.Name, " ", cell.Procs)
		for _, samples := range cell.Samples {
			line += fmt.Sprintf(" %s%.6g", samples.Unit, samples.Values)
		}
		lines = append(lines, line)
	}
	return lines
}

func eachLineOf(change func(string) string) (out string) {
	for line := range strings.Lines(clean) {
		out += change(line)
	}
	return out
}

func savedForms() map[string]string {
	utf16 := func(order unicode.Endianness, bom unicode.BOMPolicy) string {
		text, _ := unicode.UTF16(order, bom).NewEncoder().String(strings.ReplaceAll(clean, "\n", "\r\n"))
		return text
	}
	event := func(output string) string {
		text, _ := json.Marshal(map[string]string{"Action": "output", "Package": "example/lib", "Output": output})
		return string(text) + "\n"
	}
	return map[string]string{
		"BOM":         "\ufeff" + clean,
		"CRLF":        strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":          strings.ReplaceAll(clean, "\n", "\r"),
		"UTF-16LE":    utf16(unicode.LittleEndian, unicode.UseBOM),
		"UTF-16BE":    utf16(unicode.BigEndian, unicode.UseBOM),
		"indented":    eachLineOf(func(line string) string { return "    " + line }),
		"quoted":      eachLineOf(func(line string) string { return "> " + line }),
		"coloured":    eachLineOf(func(line string) string { return "\x1b[32m" + line[:len(line)-1] + "\x1b[0m\n" }),
		"CI log":      eachLineOf(func(line string) string { return "2026-01-02T03:04:05.678Z " + line }),
		"service log": eachLineOf(func(line string) string { return "web-12  | " + line }),
		"job log": eachLineOf(
			func(line string) string { return fmt.Sprintf("job\tstep one\t[%5d.5] ", len(line)*len(line)) + line },
		),
		"word after":   strings.ReplaceAll(clean, "B/op\n", "B/op\t80B 4.5\n"),
		"word between": strings.ReplaceAll(clean, "ns/op", "ns/op 80B"),
		"columns":      strings.NewReplacer("ns/op\t", "ns/op | 7 | 8 | ", "-4 ", "-4 | ").Replace(clean),
		"other units": strings.NewReplacer("120.5 ns", "0.1205 \u03bcs", "130.5 ns",
			"0.1305 us", "1300 ns", "0.0013 ms").
			Replace(clean),
		"no pkg line":  strings.Replace(clean, "pkg: example/lib\n", "", 1),
		"Markdown":     "# Results\n\nBenchmarks show this.\n\n```\n" + clean + "```\n",
		"non-breaking": strings.ReplaceAll(clean, "  ", "\u00a0 "),
		"json": eachLineOf(
			func(line string) string { return event(line[:len(line)/2]) + event(line[len(line)/2:]) },
		),
		"verbose": strings.ReplaceAll(clean, "BenchmarkPut/n=100-4",
			"BenchmarkPut\nBenchmarkPut/n=100\n    lib_test.go:9: hello\nBenchmarkPut/n=100-4"),
		"logs between": strings.ReplaceAll(clean, "B/op\n",
			"B/op\ninfo: ready\nlog: "+strings.Repeat("x", 100_000)+"\n"),
		"log inside": strings.ReplaceAll(clean, "\t    1000", "\t2026/01/02 connecting\nconnected\n    1000"),
		"bold table": regexp.MustCompile(`(?m)^(Benchmark\S+) +\t +(\d+)\t +(.*)\t +(.*)$`).
			ReplaceAllString(clean, "| $1 | **$2** | **$3** | $4 |"),
		"thousands":         strings.NewReplacer(" 1000", " 1,000", "1300", "1,300").Replace(clean),
		"no count":          strings.ReplaceAll(clean, "    1000", ""),
		"log before a name": strings.ReplaceAll(clean, "BenchmarkPut", "working...BenchmarkPut"),
	}
}

func TestSavedFormsReadLikeTheCleanOne(t *testing.T) {
	want := []string{
		"example/lib Put/n=10 4 sec/op[1.205e-07 1.305e-07] B/op[0 0]",
		"example/lib Put/n=100 4 sec/op[1.3e-06] B/op[64]",
	}
	for name, text := range savedForms() {
		file := read(t, text)
		if diff := cmp.Diff(want, dump(file)); diff != "" || len(file.Warnings) > 0 {
			t.Errorf("%s: %s %q", name, diff, file.Warnings)
		}
	}
}

func TestNothingLikeAResultIsDroppedSilently(t *testing.T) {
	for _, line := range []string{
		"BenchmarkBad-4 100 NaN ns/op", "BenchmarkBad-4 100 +Inf ns/op", "BenchmarkBad-4 100 -5 " +
			"ns/op", "BenchmarkBad-4 0 5 ns/op",
		"BenchmarkBad-4 100 1,5 ns/op", "BenchmarkBad-4 100 1,234 ns/op", "BenchmarkBad-4 100 1 234 " +
			"ns/op", "BenchmarkBad-4 100 5 ns/o",
		"BenchmarkBad-4 100", "BenchmarkBad-4   \t", "BenchmarkBad-4;100;5;ns/op", "100 5 ns/op", "--- " +
			"FAIL: BenchmarkBad", "panic: boom",
	} {
		file := read(t, "BenchmarkGood-4 100 5 ns/op\n"+line+"\n")
		if len(file.Cells) != 1 || len(file.Warnings) != 1 || !strings.HasPrefix(file.Warnings[0], "in.txt:2: ") {
			t.Errorf("%q: cells %q, warnings %q", line, dump(file), file.Warnings)
		}
	}
}

func TestPackagesProcessorsAndMachinesAreNeverPooled(t *testing.T) {
	for _, change := range [][2]string{{"example/lib", "example/other"}, {"-4 ", "-8 "}, {"Test CPU", "Other CPU"}, {"linux", "darwin"}} {
		if file := read(t, clean+strings.ReplaceAll(clean, change[0], change[1])); len(file.Cells) != 4 {
			t.Errorf("changing %s: %q", change[0], dump(file))
		}
	}
	if file := read(t, clean+"round: 2\n"+clean); len(file.Cells) != 2 {
		t.Errorf("the same configuration twice was not pooled: %q", dump(file))
	}
}

func TestAKeyWithADotIsConfigurationAndAFileOrPackageIsNot(t *testing.T) {
	for key, cells := range map[string]int{"go.version": 2, "cache.size": 2, "lib_test.go": 1, "example.com/lib": 1} {
		file := read(t, key+": 1.26\nBenchmarkA 1 240 ns/op\n"+key+": 1.27\nBenchmarkA 1 900 ns/op\n")
		if len(file.Cells) != cells {
			t.Errorf("%s: %q", key, dump(file))
		}
	}
}

func TestATrailingNumberIsNotAlwaysTheProcessorCount(t *testing.T) {
	for names, want := range map[string]string{
		"A/len-64 A/len-64-2 A/len-2 A/len-2-2": "A/len-64:1 A/len-64:2 A/len-2:1 A/len-2:2",
		"A/size-10 A/size-100":                  "A/size-10:1 A/size-100:1",
		"A/users/-2 A/users/me-2":               "A/users/:2 A/users/me:2",
		"A/level=-2 A/level=2":                  "A/level=-2:1 A/level=2:1",
		"A A-2 A-4":                             "A:1 A:2 A:4",
		"A/fast-8 A/slow-8":                     "A/fast:8 A/slow:8",
	} {
		var text string
		var got []string
		for name := range strings.FieldsSeq(names) {
			text += "Benchmark" + name + " 1 1 ns/op\n"
		}
		for _, cell := range read(t, text).Cells {
			got = append(got, fmt.Sprint(cell.Name, ":", cell.Procs))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %s", names, got)
		}
	}
}

func TestLimitsNameTheFlag(t *testing.T) {
	var many strings.Builder
	for i := range maxCases + 1 {
		fmt.Fprintf(&many, "BenchmarkA/n=%d 1 1 ns/op\n", i)
	}
	for _, text := range []string{many.String(), strings.Repeat("x", maxLineBytes+1)} {
		_, err := Read(strings.NewReader(text), "in.txt", nil)
		if err == nil || !strings.Contains(err.Error(), "--filter") {
			t.Errorf("got %v", err)
		}
	}
	file, err := Read(strings.NewReader(many.String()), "in.txt", regexp.MustCompile(`n=7$`))
	if err != nil || len(file.Cells) != 1 {
		t.Errorf("the filter does not narrow: %v", err)
	}
}

func FuzzRead(f *testing.F) {
	for _, text := range savedForms() {
		f.Add(text[:min(len(text), 2000)])
	}
	f.Add(
		"# puzzlebench procs=2\n# round 1\nBenchmarkA-2 1 2 ns/op\n# control BenchmarkA-2 1 2 ns/op\n# facts " +
			"BenchmarkA-2 1 peak-B\n# failed BenchmarkB-2 x\n",
	)
	f.Fuzz(func(t *testing.T, text string) {
		if decoded, _ := io.ReadAll(Decode(strings.NewReader(text))); bytes.IndexByte(decoded, 0) >= 0 {
			t.Skip("what is not text may be refused")
		}
		file := read(t, text)
		for _, cell := range file.Cells {
			for _, samples := range cell.Samples {
				for _, value := range samples.Values {
					if math.IsNaN(value) || math.IsInf(value, 0) || value < 0 && samples.Unit == results.TimeUnit {
						t.Fatalf("%v %s reached the statistics", value, samples.Unit)
					}
				}
			}
			if results.Printable(cell.Name) != cell.Name {
				t.Fatalf("the name %q cannot be printed", cell.Name)
			}
		}
		if _, err := naming.Arrange([]*results.File{file}, results.Layout{}); err != nil {
			t.Fatal(err)
		}
	})
}

func TestUTF16WithNoMarkIsRefusedByName(t *testing.T) {
	for _, order := range []unicode.Endianness{unicode.LittleEndian, unicode.BigEndian} {
		text, _ := unicode.UTF16(order, unicode.IgnoreBOM).NewEncoder().String(clean)
		_, err := Read(strings.NewReader(text), "in.txt", nil)
		if err == nil || !strings.Contains(err.Error(), "UTF-16") {
			t.Errorf("got %v", err)
		}
	}
}

func TestEverySavedFormKeepsTwoPackagesApart(t *testing.T) {
	for name, text := range savedForms() {
		if strings.HasPrefix(name, "UTF-16") || name == "json" {
			continue
		}
		if file := read(t, text+strings.ReplaceAll(text, "example/lib", "example/other")+text); len(file.Cells) != 4 {
			t.Errorf("%s: %q", name, dump(file))
		}
	}
	if file := read(t, clean+"gcflags: -N\nBenchmarkPut/n=10-4 1 5 ns/op\n"); len(file.Cells) != 3 {
		t.Errorf("a late configuration line was ignored: %q", dump(file))
	}
}

func TestATableOfComparisonsIsNamedOnce(t *testing.T) {
	for _, table := range []string{
		"benchmark  old ns/op  new ns/op  delta\nBenchmarkA-4  10  5  -50.00%\n\nBenchmarkB-4  10  20  2.00x\n",
		"name  old time/op  new time/op  delta\nA-4  10.0ns ± 1%  5.0ns ± 0%  -50.00%  (p=0.008 n=5+5)\n",
		"  │ a.txt │\n  │ sec/op │\nA-4  10.00n ± ∞ ¹\n",
	} {
		file := read(t, table)
		if len(file.Cells) > 0 || len(file.Warnings) != 1 || !strings.Contains(file.Warnings[0], "benchstat") {
			t.Errorf("%q: %q %q", table, dump(file), file.Warnings)
		}
	}
}

func TestTimesThatCannotBeOneCaseAreDoubted(t *testing.T) {
	for times, want := range map[string]results.CautionKind{
		"5 6 5 900 950 910": results.Mixed, "900 5": results.Mixed, "0.0004 0.0003": results.IgnoresN,
		"5 6 900 5 6 5": "", "900 5 6 5 6 5": "", "5 6 9 10": "", "0.24 0.25": "", "0.095": results.EmptyLoop,
	} {
		text := ""
		for time := range strings.FieldsSeq(times) {
			text += "BenchmarkA 1000 " + time + " ns/op\n"
		}
		cell := read(t, text).Cells[0]
		if (want == "") != (len(cell.Cautions) == 0) || want != "" && !results.HasCaution(cell, want) {
			t.Errorf("%s: %v", times, cell.Cautions)
		}
	}
}

func TestOnlyABenchmarksOwnMetricMayBeNegative(t *testing.T) {
	file := read(t, "BenchmarkFit 10 5 ns/op -3 error/op -8 B/op\n")
	if cell := file.Cells[0]; cell.Unit("error/op") == nil || cell.Unit("B/op") != nil || len(file.Warnings) != 1 {
		t.Errorf("read %q, with %q", dump(file), file.Warnings)
	}
}
