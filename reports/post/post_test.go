package post

import (
	"fmt"
	"strings"
	"testing"

	"puzzlebench/bench/results"
	"puzzlebench/bench/results/benchtext"
	"puzzlebench/reports/analysis"
	"puzzlebench/reports/figure"
)

// run is "F/impl=NAME/n=SIZE" for a cubic variant and one that is a fifth slower, with so many samples.
func run(t *testing.T, samples int) *results.File {
	text := "# puzzlebench procs=1\n# skipped BenchmarkF/impl=simd/n=64 unavailable: no such processor\n"
	for i := range samples {
		for n := 64.0; n <= 512; n *= 2 {
			for name, scale := range map[string]float64{"a": 1, "b": 1.2} {
				time := scale * n * n * n * (1 + float64(i)/1000)
				text += fmt.Sprintf("BenchmarkF/impl=%s/n=%.0f 1 %.0f ns/op 5 MB/s %.0f p99-ns\n",
					name, n, time, 2*time)
			}
		}
	}
	file, err := benchtext.Read(strings.NewReader(text), "in.txt", nil)
	if err != nil {
		t.Fatal(err)
	}
	return file
}

const sourceText = "package p\n\nfunc a() {\n\tone()\n\ttwo()\n}\n\nfunc b() {\n\tone()\n\ttwo()\n}\n"

func fill(t *testing.T, file *results.File, text string) (Post, error) {
	report, err := analysis.Analyse([]*results.File{file}, results.Layout{})
	if err != nil {
		t.Fatal(err)
	}
	text = `{{$a := case "F" "a" 64}}{{$b := case "F" "b" 64}}` + text
	read := func(string) ([]byte, error) { return []byte(sourceText), nil }
	return Fill(
		Template{
			Name:     "t",
			Text:     text,
			ReadFile: read,
			Picture:  func(f *figure.Figure) string { return f.Chart().Title },
		},
		report,
	)
}

var trueClaims = []string{
	`claimFaster $a $b`,
	`claimWithin $a $b 2`,
	`claimLess "p99-sec" $a $b`,
	`claimGrows "F" "a" "n^3"`,
	`claimExponent "F" "a" 2.9 3.1`,
}

func TestClaimsHoldOnlyIfTrueAndOnEnoughSamples(t *testing.T) {
	check := func(claim string, samples int, want bool) {
		filled, err := fill(t, run(t, samples), "{{"+claim+"}}")
		if err != nil || len(filled.Checks) != 1 || filled.Checks[0].Holds != want {
			t.Errorf("%s on %d samples: %+v, %v", claim, samples, filled.Checks, err)
		}
	}
	for _, claim := range trueClaims {
		check(claim, 8, true)
		check(claim, 1, false)
	}
	for _, claim := range []string{
		`claimGrows "F" "a" "n"`, `claimGrows "F" "a" "exponential"`,
		`claimSame $a $b`, `claimTie $b $a`, `claimLess "p99-sec" $b $a`,
	} {
		check(claim, 8, false)
	}
}

func TestWhatTemplatesWrite(t *testing.T) {
	for text, want := range map[string]string{
		`{{percent $a $b}}, {{percent $b $a}}`:  "20% faster (19–21%), 20% slower (19–21%)",
		`{{< note >}}{{% x t="{{time $a}}" %}}`: `{{< note >}}{{% x t="263 µs" %}}`,
		`{{size $a}} {{exponent "F" "a"}}`:      "64 3.00 (2.99 to 3.01)",
		`{{diffFile "p.go" "a" "b"}}`: "```diff\n--- a\n+++ b\n@@ -1,4 +1,4 @@\n" +
			"-func a() {\n+func b() {\n \tone()\n \ttwo()\n }\n```",
		`{{"{{< note >}}"}}`:                          "{{< note >}}",
		"---\ntitle: x\n---\n{{claimFaster $a $b}}\n": "---\ntitle: x\n---\n",
	} {
		if filled, err := fill(t, run(t, 8), text); err != nil || filled.Markdown != want {
			t.Errorf("%s gives %q, %v", text, filled.Markdown, err)
		}
	}
}

func TestMistakesAndEndlessTemplatesGetAClearError(t *testing.T) {
	for text, want := range map[string]string{
		`{{rate $a "B/s"}}`:                   "already a rate",
		`{{tyme $a}}`:                         "the nearest are time",
		`{{case "F" "a"}}`:                    "needs one size",
		`{{source "F" "a"}}`:                  "holds no source",
		`{{payoff $a $b}}`:                    "not the query",
		`{{chart "f-time" "y-range=1s..2s"}}`: "would hide values",
		`{{build "main" $a}}`:                 "there is no build",
		`{{range 99999999999}}{{end}}`:        "50,000 steps",
		`{{define "x"}}{{template "x"}}{{end}}{{template "x"}}`: "50,000 steps",
		`{{$s := "x"}}{{range 99}}{{$s = print $s $s}}{{end}}`:  "1 MiB",
		`{{range 9999}}{{printf "%99999d" 1}}{{end}}`:           "64 MiB",
	} {
		_, err := fill(t, run(t, 1), text)
		if err == nil || !strings.Contains(err.Error(), want) || !strings.HasPrefix(err.Error(), "t:1:") {
			t.Errorf("%s: %.200v", text, err)
		}
	}
}

func TestAClaimOnAVariantThatTheMachineLacksIsNotApplicable(t *testing.T) {
	filled, err := fill(t, run(t, 8), "{{claimFaster (case `F` `simd` 64) $a}}\n{{claimFaster $b $a}}")
	if err != nil || !filled.Checks[0].Inapplicable || !filled.Checks[0].Holds || filled.Checks[1].Holds {
		t.Errorf("%+v, %v", filled.Checks, err)
	}
}

func TestAnEditedSourceFileIsNoticed(t *testing.T) {
	for measured, warnings := range map[string]int{strings.ReplaceAll(sourceText, "\n", "\r\n"): 0, "package p\n": 1} {
		file := run(t, 1)
		file.Run = &results.Run{Sources: map[string][]string{"p.go": {results.Fingerprint([]byte(measured))}}}
		if filled, err := fill(t, file, `{{sourceFile "dir/p.go"}}`); err != nil || len(filled.Warnings) != warnings {
			t.Errorf("%q: %q, %v", measured, filled.Warnings, err)
		}
	}
}

func TestRelinkingNeedsLayouts(t *testing.T) {
	for _, text := range []string{"{{relinking $a}}", "{{relinked $a}}"} {
		filled, err := fill(t, run(t, 8), text)
		if err != nil || len(filled.Checks) != 1 || filled.Checks[0].Holds {
			t.Errorf("%s: %+v, %v", text, filled.Checks, err)
		}
	}
}

func TestRelinkedIsTheControlOverItsCase(t *testing.T) {
	text := "# puzzlebench procs=1\n"
	for round := 1; round <= 12; round++ {
		text += fmt.Sprintf("# round %d\n# layout %[1]d\n", round) +
			"BenchmarkF/impl=a/n=64 1 100 ns/op\nBenchmarkF/impl=b/n=64 1 300 ns/op\n" +
			fmt.Sprintf("# control BenchmarkF/impl=a/n=64 1 %d ns/op\n# end\n", 149+round%3)
	}
	file, err := benchtext.Read(strings.NewReader(text), "in.txt", nil)
	if err != nil {
		t.Fatal(err)
	}
	filled, err := fill(t, file, "{{relinked $a}}")
	if err != nil || !strings.HasPrefix(filled.Markdown, "1.50× (1.4") {
		t.Errorf("%q, %v", filled.Markdown, err)
	}
	file.Run = &results.Run{Plan: &results.Plan{ControlsInPlace: true}}
	if filled, err = fill(t, file, "{{relinked $a}}"); err != nil || len(filled.Checks) != 1 || filled.Checks[0].Holds {
		t.Errorf("a control in its case's own layout gave %q, %v", filled.Markdown, err)
	}
}

func TestAGuessHasNoFastest(t *testing.T) {
	text := "BenchmarkF/a/n=64 1 10 ns/op\nBenchmarkF/b/n=64 1 90 ns/op\n"
	file, err := benchtext.Read(strings.NewReader(text), "in.txt", nil)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := fill(t, file, `{{fastest "F" 64}}`); err == nil || !strings.Contains(err.Error(), "--series") {
		t.Errorf("the error is %v", err)
	}
}

func TestNoClaimHoldsOfACaseThatMayHaveDoneOtherWork(t *testing.T) {
	file := run(t, 8)
	for _, cell := range file.Cells {
		cell.Cautions = []results.Caution{{Kind: results.Remembers}}
	}
	filled, err := fill(t, file, "{{claimFaster $a $b}}\n{{claimWithin $a $b 2}}")
	if err != nil || filled.Checks[0].Holds || filled.Checks[1].Holds {
		t.Errorf("%+v, %v", filled.Checks, err)
	}
}
