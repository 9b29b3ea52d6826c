package bench

import (
	"flag"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"puzzlebench/bench/problem/harness"
	"puzzlebench/bench/results"
	"puzzlebench/variants"
)

func TestPlainGoTestTimesTheCases(t *testing.T) {
	const pattern = "/=(random|hardest)/=(bfs-ring|prepared-.*|recursive|read-floor)$/=(3|20|100)$"
	out, err := exec.Command(os.Args[0], "-test.run=^$", "-test.benchtime=1x", "-test.bench="+pattern).CombinedOutput()
	for _, name := range []string{
		"Convert/workload=hardest/variant=bfs-ring/y=100",
		"Password/workload=random/variant=prepared-build/digits=3",
		"Password/workload=random/variant=prepared-query/digits=3",
		"Elevator/workload=random/variant=recursive/digits=20",
		"Elevator/workload=random/variant=read-floor/digits=100",
	} {
		if err != nil || !regexp.MustCompile(`(?m)^Benchmark`+name+`\b.* ns/op`).Match(out) {
			t.Fatalf("no time for %s: %v\n%s", name, err, out)
		}
	}
}

func TestEveryVariantIsDescribed(t *testing.T) {
	for _, puzzle := range variants.Puzzles() {
		for _, v := range declared(t, puzzle.Name).Describe().Variants {
			if v.Role != results.Setup && !strings.Contains(v.Idea, "Cost:") {
				t.Errorf("%s %s needs a comment with its idea and its cost", puzzle.Name, v.Name)
			}
		}
	}
}

func TestTheQueuesAndTablesReachAMillion(t *testing.T) {
	kept := 0
	for _, c := range declared(t, "convert").Cases() {
		if c.Keep && c.Size == 1e6 && c.Workload != "random" && c.Outcome.Kind == "" {
			kept++
		}
	}
	if kept != 6*3 {
		t.Errorf("%d cases are kept, want six variants in three workloads", kept)
	}
}

// A case costs up to a third of a second, and what does not fit is cut from the large end of every curve.
func TestAPreviewIsFewEnoughCasesToReachItsLargestSizes(t *testing.T) {
	const most = 110
	cases := 0
	for _, puzzle := range variants.Puzzles() {
		sizes := map[float64]bool{}
		for _, c := range declared(t, puzzle.Name).Cases() {
			if c.Quick {
				cases, sizes[c.Size] = cases+1, true
			}
		}
		if len(sizes) < 3 {
			t.Errorf("%s has no curve in a preview: %v", puzzle.Name, sizes)
		}
	}
	if cases > most {
		t.Errorf("a preview has %d cases", cases)
	}
}

func TestEveryVariantCanBeTimedThroughItsGeneratedLoop(t *testing.T) {
	was := flag.Lookup("test.benchtime").Value.String()
	defer func() { _ = flag.Set("test.benchtime", was) }() // it had that value
	if err := flag.Set("test.benchtime", "1x"); err != nil {
		t.Fatal(err)
	}
	serves := map[string]func(*testing.B){"convert": serveConvert, "password": servePassword, "elevator": serveElevator}
	for puzzle, serve := range serves {
		d := declared(t, puzzle)
		for _, c := range d.Cases() {
			if c.Size != float64(d.FamilyAt(c.Place).Sizes[0]) {
				continue
			}
			_, order, _ := strings.Cut(d.Order(c).Environment()[0], "=")
			t.Setenv(harness.OrderVariable, order)
			failed := true
			testing.Benchmark(func(b *testing.B) { serve(b); failed = b.Failed() })
			if failed {
				t.Error(c.Name)
			}
		}
	}
}
