package main

import (
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"

	"puzzlebench/bench/results"
	"puzzlebench/bench/runner/worker"
	"puzzlebench/bench/stats"
)

// sample is some cases of one package. If they are pairs, each second one is the other's baseline.
type sample struct {
	pkg   string
	names []string
	pairs bool
}

func pairsOf(pkg string, pairs ...[3]string) sample {
	s := sample{pkg: pkg, pairs: true}
	for _, p := range pairs {
		s.names = append(s.names, fmt.Sprintf(p[0], p[1]), fmt.Sprintf(p[0], p[2]))
	}
	return s
}

const (
	puzzles  = "./bench"
	convert  = "Convert/workload=hardest/variant=%s/y=1000000"
	password = "Password/workload=farthest/variant=%s/digits="
	elevator = "Elevator/workload=random/variant=%s/digits=1000000"
)

var longRunSamples = []sample{
	{
		pkg: "strings",
		names: strings.Fields(
			"IndexHard2 ToUpper/longStrinGwitHmixofsmaLLandcAps Fields/Mixed/4096 SplitNSingleByteSeparator",
		),
	},
	{pkg: "sort", names: strings.Fields("SortString1K SearchWrappers")},
	{pkg: "strconv", names: strings.Fields("UnquoteHard Quote")},
	{pkg: "encoding/json", names: strings.Fields("CodeEncoder UnmarshalString")},
	{pkg: "container/heap", names: strings.Fields("Dup")},
	{pkg: knownRatios, names: []string{
		"IdiomSetUpInTheTimer/variant=idiom", "IdiomOnce/variant=idiom", "IdiomParallel/variant=idiom",
		"IdiomDeepStack/variant=idiom", "IdiomGarbage/variant=idiom",
		"IdiomCachedInput/variant=idiom", "IdiomCachedInput/variant=base",
	}},
	pairsOf(puzzles,
		[3]string{convert, "dp-map", "dp-array"},
		[3]string{convert, "bfs-ring", "memo-lanes"},
		[3]string{password + "4", "string-digits", "bfs-index"},
		[3]string{password + "6", "string-digits", "a-star"},
		[3]string{elevator, "recursive-memo", "iterative-dp"},
		[3]string{elevator, "iterative-dp", "swar"},
		[3]string{elevator, "avx2-runs", "read-floor"},
	),
}

// withAlignedFunctions has all that is linked meanwhile start its functions on a cache line.
// Without that a tight loop can differ twofold between go test's one layout and ours, whatever either method does.
func withAlignedFunctions(measure func() error) error {
	before := os.Getenv("GOFLAGS")
	if err := os.Setenv("GOFLAGS", before+" -ldflags=-funcalign=64"); err != nil {
		return err
	}
	return errors.Join(measure(), os.Setenv("GOFLAGS", before))
}

// againstLongRuns holds each case's time, and each published ratio, against go test's runs of a second.
func (c *calibration) againstLongRuns() error {
	var levels, ratios []float64
	for _, s := range longRunSamples {
		gaps, err := c.gapsOf(s)
		if err != nil {
			return err
		}
		for i, name := range s.names {
			levels = append(levels, stats.Median(gaps[name]))
			c.detail("%.2f× the long runs: %s %s", math.Exp(levels[len(levels)-1]), s.pkg, name)
			if s.pairs && i%2 == 1 {
				ratios = append(ratios, levels[len(levels)-2]-levels[len(levels)-1])
				c.detail("%.2f× the long runs: the ratio of those two", math.Exp(ratios[len(ratios)-1]))
			}
		}
	}
	c.addGaps("times against long `go test` runs: the standard library, idioms and puzzles", levels)
	c.addGaps("the puzzles' published ratios against long runs", ratios)
	return nil
}

func (c *calibration) addGaps(what string, logs []float64) {
	worst := 0.0
	for i := range logs {
		logs[i] = math.Abs(logs[i])
		worst = max(worst, logs[i])
	}
	typical := math.Expm1(stats.Median(logs))
	c.add(what, fmt.Sprintf("median of %d within %.0f%%, worst %.2f×", len(logs), 100*typical, math.Exp(worst)),
		"10%, and 1.3×", typical <= 0.1 && math.Exp(worst) <= 1.3)
}

// gapsOf returns, for each case, the logarithm of our time over that of a long run, once for each trial.
// The machine drifts by more than the error sought, so the two methods take turns, two cases at a time.
func (c *calibration) gapsOf(s sample) (map[string][]float64, error) {
	binary := filepath.Join(c.scratch, "long.test")
	folder, _, err := timed("", "go", "list", "-f", "{{.Dir}}", s.pkg)
	if err == nil {
		_, _, err = timed("", "go", "test", "-c", "-o", binary, s.pkg)
	}
	gaps := map[string][]float64{}
	for from := 0; from < len(s.names) && err == nil; from += 2 {
		names := s.names[from:min(from+2, len(s.names))]
		bench := worker.Pattern(names[0]) + "|" + worker.Pattern(names[len(names)-1])
		args := []string{"--bench", bench, "--rounds", "6", "--layouts", "1"}
		if s.pkg != puzzles {
			args = append(args, s.pkg)
		}
		for range c.trials {
			ours, err := c.summary(args...)
			if err != nil {
				return nil, err
			}
			long, err := cellsOf(strings.TrimSpace(string(folder)), binary, "-test.run=^$", "-test.bench="+bench)
			if err != nil {
				return nil, err
			}
			for _, name := range names {
				if long[name] == nil {
					return nil, fmt.Errorf("%s has no benchmark %s", s.pkg, name)
				}
				gaps[name] = append(
					gaps[name],
					math.Log(ours[name].seconds/long[name].Unit(results.TimeUnit).Values[0]),
				)
			}
		}
	}
	return gaps, err
}
